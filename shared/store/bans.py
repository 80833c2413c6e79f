"""Bans, by name or by network."""

from dataclasses import dataclass
from datetime import datetime
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network

from shared.store.database import Database

_COLUMNS = "id, name_key, network, note, until"
_IN_FORCE = "(until IS NULL OR until > now())"


@dataclass(frozen=True)
class Ban:
    id: int
    name: str | None
    """Case-folded."""
    network: IPv4Network | IPv6Network | None
    note: str
    until: datetime | None


async def add_ban(
    database: Database, name_key: str | None, network: IPv4Network | IPv6Network | None, note: str, for_s: float | None
) -> Ban:
    rows = await database.fetch(
        f"""INSERT INTO bans (name_key, network, note, until) VALUES ($1, $2, $3, now() + make_interval(secs => $4))
        RETURNING {_COLUMNS}""",
        name_key,
        network,
        note,
        for_s,
    )
    return Ban(*rows[0])


async def lift_ban(database: Database, ban_id: int) -> bool:
    return bool(await database.value("DELETE FROM bans WHERE id = $1 RETURNING true", ban_id))


async def list_bans(database: Database) -> list[Ban]:
    return [Ban(*row) for row in await database.fetch(f"SELECT {_COLUMNS} FROM bans WHERE {_IN_FORCE} ORDER BY id")]


async def find_ban(database: Database, name_key: str, address: IPv4Address | IPv6Address) -> Ban | None:
    rows = await database.fetch(
        f"SELECT {_COLUMNS} FROM bans WHERE (name_key = $1 OR network >>= $2::inet) AND {_IN_FORCE} LIMIT 1",
        name_key,
        address,
    )
    return Ban(*rows[0]) if rows else None
