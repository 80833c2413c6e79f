"""What a run of the fleet is to do."""

import hashlib
import math
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from urllib.parse import urlsplit

from shared.errors import StarshardError
from shared.names import clean_name

RADIUS = 5
"""Of every bot's window."""


@dataclass(frozen=True)
class RunSettings:
    """What a report says of its plan. URLs stay out, as they may hold a secret."""

    scenario: str
    count: int
    worlds: int
    duration_s: float
    seed: int
    prefix: str
    processes: int
    ramp_s: float
    warm_up_s: float
    delay_ms: float
    jitter_ms: float
    gateways: int


@dataclass(frozen=True)
class Plan:
    urls: Sequence[str]
    count: int
    duration_s: float
    scenario: str
    worlds: int = 1
    seed: int = field(default_factory=lambda: secrets.randbits(53))
    """Settles where bots start and go, and their tokens."""
    prefix: str = field(default_factory=lambda: f"bot{secrets.token_hex(3)}")
    patience_s: float = 60.0
    """How long a bot waits for a gateway, a world or its last answers."""
    processes: int = 1
    ramp_s: float = 0.0
    warm_up_s: float = 0.0
    delay_ms: float = 0.0
    jitter_ms: float = 0.0
    first_world: str | None = None
    """Unless it is named, wherever the server puts a newcomer."""
    load_test_token: str | None = field(default=None, repr=False)
    ca_file: str | None = None
    """The certificates to trust, in place of the public authorities."""

    def __post_init__(self) -> None:
        if not self.urls or min(self.count, self.worlds, self.processes) < 1:
            raise StarshardError("a run needs a URL, a bot, a world and a process")
        times = self.duration_s, self.patience_s, self.ramp_s, self.warm_up_s, self.delay_ms, self.jitter_ms
        if not all(0 <= time < math.inf for time in times):
            raise StarshardError("a run's times must be finite numbers, of 0 or more")
        if self.load_test_token and not (self.load_test_token.isascii() and self.load_test_token.isprintable()):
            raise StarshardError("the load-test token holds a line break or a character outside ASCII")
        for url in self.urls:
            if not _is_gateway_url(url):
                raise StarshardError(f"{url!r} is not a URL like ws://HOST:PORT/play or quic://HOST:PORT")
        if clean_name(longest := self.name(self.count - 1)) != longest:
            raise StarshardError(f"the prefix gives {longest!r}, which no player may be called")

    def settings(self) -> RunSettings:
        shared = {each.name: getattr(self, each.name) for each in fields(RunSettings) if each.name != "gateways"}
        return RunSettings(**shared, gateways=len(self.urls))

    def name(self, index: int) -> str:
        return f"{self.prefix}-{index}"

    def token(self, index: int) -> str:
        return hashlib.sha256(f"{self.seed}/{self.name(index)}".encode()).hexdigest()

    def urls_for(self, index: int) -> list[str]:
        """Bots are dealt out over the gateways, and each knows the rest to fall back on."""
        first = index % len(self.urls)
        return [*self.urls[first:], *self.urls[:first]]


def _is_gateway_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        is_known = parts.scheme in ("ws", "wss") or (parts.scheme == "quic" and parts.port is not None)
        return is_known and bool((parts.hostname or "").encode("idna")) and parts.port != 0
    except ValueError:
        return False
