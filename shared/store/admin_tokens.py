"""Named tokens of the admin API. Only their hashes are stored."""

import hashlib
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from shared.store.database import Database

_PREFIX = "starshard_"
"""Lets a scanner for leaked secrets know one."""
_COLUMNS = "name, scopes, created_at, until"


@dataclass(frozen=True)
class AdminToken:
    name: str
    scopes: list[str]
    created_at: datetime
    until: datetime | None


def _hashed(secret: str) -> bytes:
    return hashlib.sha256(secret.encode()).digest()


async def add_token(
    database: Database, name: str, scopes: Collection[str], for_s: float | None, latest: datetime | None
) -> str | None:
    """Its secret, or None if the name is taken."""
    secret = _PREFIX + secrets.token_hex(24)
    added = await database.value(
        """INSERT INTO admin_tokens (name, hash, scopes, until)
        VALUES ($1, $2, $3, least(now() + make_interval(secs => $4), $5)) ON CONFLICT DO NOTHING RETURNING true""",
        name,
        _hashed(secret),
        sorted(scopes),
        for_s,
        latest,
    )
    return secret if added else None


async def find_token(database: Database, secret: str) -> AdminToken | None:
    if not secret.startswith(_PREFIX):
        return None
    rows = await database.fetch(
        f"SELECT {_COLUMNS} FROM admin_tokens WHERE hash = $1 AND (until IS NULL OR until > now())", _hashed(secret)
    )
    return AdminToken(*rows[0]) if rows else None


async def list_tokens(database: Database) -> list[AdminToken]:
    return [AdminToken(*row) for row in await database.fetch(f"SELECT {_COLUMNS} FROM admin_tokens ORDER BY name")]


async def revoke_token(database: Database, name: str) -> bool:
    return bool(await database.value("DELETE FROM admin_tokens WHERE name = $1 RETURNING true", name))
