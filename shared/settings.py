"""Every setting of a cluster. Each is also a flag, a `STARSHARD_*` variable and a line in a TOML file."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

import platformdirs
from pydantic import BaseModel, ConfigDict, Field, IPvAnyNetwork, SecretStr, field_validator, model_validator

Port = Annotated[int, Field(ge=1, le=65535)]
WEB_ADDRESS = r"^https?://\S+$"
Frequency = Literal["off", "very_rare", "rare", "normal", "frequent"]
FOUNDING = frozenset(
    {"seed", "preset", "systems", "ore", "flora", "exotic", "structures", "stations", "derelicts", "content_dir"}
)
"""The settings that make a galaxy."""


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    data: Path = Field(Path("data"), description="Folder of a local cluster: its database, logs and admin token.")
    cache_dir: Path = Field(
        default_factory=lambda: platformdirs.user_cache_path("starshard"),
        description="Folder for compiled kernels and fetched programs.",
    )
    log_level: Literal["debug", "info", "warning", "error"] = Field("info", description="Least level that is logged.")

    host: str = Field("127.0.0.1", description="Address that the game port listens on.")
    port: Port = Field(7400, description="Game port. Further gateways of `up` take the ports after it.")
    public_url: str | None = Field(
        None,
        pattern=r"^wss?://\S{1,200}$",
        description="Where other gateways' clients can resume on this one. Not needed behind a load balancer.",
    )
    quic_port: Port | None = Field(
        None, description="UDP port for QUIC clients, on `host`. Further gateways of `up` take the ports after it."
    )
    quic_certificate: Path | None = Field(
        None, description="PEM file of its certificate and chain. Unset, `certificate.pem` is made in the data folder."
    )
    quic_key: Path | None = Field(
        None, description="PEM file of that certificate's key, unless it is in the same file."
    )
    public_quic_url: str | None = Field(
        None, pattern=r"^quic://[^\s/]{1,200}:\d{1,5}$", description="As `public_url`, for QUIC: quic://HOST:PORT."
    )
    admin_host: str = Field("127.0.0.1", description="Address that the admin port listens on.")
    admin_port: Port = Field(7500, description="Admin port: probes, metrics and the API.")
    admin_token: SecretStr | None = Field(
        None, min_length=16, description="The admin API's token with every scope. `up` makes one in the data folder."
    )
    gateways: int = Field(1, ge=1, le=64, description="Gateways that `up` starts.")

    postgres_url: SecretStr | None = Field(None, description="Postgres 17 or later. Unset, `up` starts one.")
    postgres_pooler: bool = Field(False, description="Postgres is behind a pooler in transaction mode.")
    postgres_direct_url: SecretStr | None = Field(
        None, description="The same database without the pooler, for backups and restores."
    )
    redis_url: SecretStr | None = Field(None, description="Redis 7 or later. Unset, `up` starts one.")
    ray_address: str | None = Field(
        None, pattern=r"^[^/\s]+:\d{1,5}$", description="Ray head, as HOST:PORT. Unset, `up` starts one."
    )

    seed: int | None = Field(None, ge=0, lt=2**64, description="Seed of a new galaxy. Unset, one is drawn.")
    preset: str | None = Field(
        None,
        min_length=1,
        description="A new galaxy's rules: `sandbox` (if unset), `creative`, `coop`, `family`, `dangerous` or `pvp`.",
    )
    systems: int = Field(8, ge=1, le=64, description="Star systems in a new galaxy.")
    ore: Frequency = Field("normal", description="How much ore a new galaxy has.")
    flora: Frequency = Field("normal", description="How many trees and plants a new galaxy has.")
    exotic: Frequency = Field("normal", description="How many exotic planet types a new galaxy has.")
    structures: Frequency = Field("normal", description="How many settlements and other structures a new galaxy has.")
    stations: Frequency = Field("rare", description="How often a system of a new galaxy has more than one station.")
    derelicts: Frequency = Field("normal", description="How many systems of a new galaxy have a derelict in space.")
    content_dir: Path | None = Field(
        None, description="Folder whose `settlements` and `stations` hold templates for a new galaxy."
    )

    max_players: int = Field(10_000, ge=1, description="Players online in the whole galaxy.")
    max_queue: int = Field(1_000, ge=0, le=20_000, description="Players who may queue for room, at each gateway.")
    world_players: int = Field(2_500, ge=1, le=30_000, description="Players online in one world.")
    starter_players: int = Field(200, ge=1, description="Players on a starter world before newcomers go to the next.")
    address_connections: int = Field(0, ge=0, description="Connections from one address to one gateway; 0 for any.")
    trusted_proxies: tuple[IPvAnyNetwork, ...] = Field(
        (), description="Addresses or networks whose `X-Forwarded-For` is believed."
    )

    server_password: SecretStr | None = Field(None, max_length=256, description="Players must give it to log in.")
    jwks_url: str | None = Field(None, pattern=WEB_ADDRESS, description="The keys of an identity provider.")
    jwt_issuer: str | None = Field(None, min_length=1, description="The `iss` of its tokens.")
    jwt_audience: str | None = Field(None, min_length=1, description="The `aud` of its tokens: the game's client id.")
    jwt_required: bool = Field(False, description="Nobody logs in without such a token.")
    sign_in_url: str | None = Field(None, pattern=WEB_ADDRESS, description="Where the browser client gets one.")
    load_test_token: SecretStr | None = Field(
        None,
        min_length=16,
        description="Lets a fleet past every limit on logins, and marks the accounts that it makes.",
    )

    llm_level: Literal["off", "text", "suggest", "auto"] = Field(
        "off", description="What a language model writes: `text` for flavour, also drafts of missions, or posted ones."
    )
    llm_url: str | None = Field(
        None, pattern=WEB_ADDRESS, description="Its OpenAI-compatible address, such as `http://127.0.0.1:11434/v1`."
    )
    llm_model: str | None = Field(None, min_length=1, description="Its name there.")
    llm_api_key: SecretStr | None = Field(None, max_length=4_096, description="Sent to it as a bearer token.")
    llm_timeout_s: float = Field(8, gt=0, le=120, description="Seconds that it may take over a whole reply.")
    llm_lines_per_hour: int = Field(
        120, ge=0, le=100_000, description="Requests for flavour that players may cause, at each gateway."
    )
    mission_language: Literal["en", "de", "fr", "es", "it"] = Field("en", description="Of generated missions.")

    packs_mib: int = Field(256, ge=1, le=2_048, description="MiB that all active vehicle packs may unpack to.")
    submission_mib: int = Field(8, ge=1, le=64, description="MiB that a pack from a player may have, zipped or not.")
    submissions_mib: int = Field(64, ge=1, le=2_048, description="MiB of all the packs that wait for approval.")

    plugins: tuple[Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,23}$")], ...] = Field(
        (), description="Names of the plugins to load, or `none`. Unset, all that are installed."
    )

    pool: str = Field("main", pattern=r"^[a-z0-9][a-z0-9-]{0,39}$", description="Name of this director's pool.")
    warm_shards: int = Field(2, ge=0, le=64, description="Idle shards kept ready for the next world.")
    max_shards: int = Field(64, ge=1, description="Shards in this pool, warm ones included.")
    shard_cpus: float = Field(
        0.25, ge=0, le=64, description="CPUs that a shard asks of Ray, whose autoscaler follows. 0 on `up`'s own Ray."
    )
    linger_s: float = Field(30, ge=0, description="Seconds that an empty world stays open, unless its shard is needed.")
    owner_timeout_s: float = Field(3, ge=2, description="Seconds without a heartbeat before a world is claimed anew.")
    cached_chunks: int = Field(60_000, ge=0, description="Chunks that a shard holds before it forgets unwatched ones.")
    history_days: float = Field(
        30, gt=0, le=36_500, description="Days that the history of blocks, items and logins is kept."
    )
    close_worlds_on_exit: bool = Field(
        False, description="A stopping director saves its worlds and ends its shards. `up` always does."
    )
    hand_over_s: float = Field(0, ge=0, description="Seconds that it first gives other pools to take them, if any can.")
    stop_timeout_s: float = Field(30, gt=0, description="Seconds that stopping waits for the last saves.")

    @model_validator(mode="after")
    def _describes_whole_provider(self) -> Self:
        needed = self.jwks_url, self.jwt_issuer, self.jwt_audience
        if any((*needed, self.jwt_required, self.sign_in_url)) and not all(needed):
            raise ValueError("signing in needs all of jwks_url, jwt_issuer and jwt_audience")
        return self

    @model_validator(mode="after")
    def _describes_whole_model(self) -> Self:
        if self.llm_level != "off" and not (self.llm_url and self.llm_model):
            raise ValueError(f"llm_level {self.llm_level} needs llm_url and llm_model")
        return self

    @model_validator(mode="after")
    def _has_certificate_for_key(self) -> Self:
        if self.quic_key and not self.quic_certificate:
            raise ValueError("quic_key needs quic_certificate")
        return self

    @field_validator("llm_api_key")
    @classmethod
    def _suits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        """A Secret that was made from a file ends in a line break."""
        if key is None:
            return None
        if not re.fullmatch(r"[!-~]*", text := key.get_secret_value().strip()):
            raise ValueError("a key holds only plain letters, digits and signs")
        return SecretStr(text)
