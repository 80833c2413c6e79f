"""Accounts and logins: what a gateway writes about a player."""

import hashlib
import hmac
from typing import NamedTuple

from shared.cells import Inventory
from shared.names import name_key
from shared.protocol.reasons import Reason
from shared.records import Place
from shared.store.database import Database


class Login(NamedTuple):
    player: int
    name: str
    login: int
    ticket: int
    world: str


class Newcomer(NamedTuple):
    """What a player starts with, should the name be new."""

    place: Place
    inventory: Inventory


async def log_in(
    database: Database, name: str, token: str, address: str, resume: int, newcomer: Newcomer
) -> Login | Reason:
    """Begin a login, or with `resume` carry one on, which fails if a later one has begun."""
    key = name_key(name)
    # A token is a long random secret, not a password, so a fast hash is enough.
    token_hash = hashlib.sha256(f"{key}\0{token}".encode()).digest()
    async with database.connection() as connection:
        if not resume:
            await connection.execute(
                """WITH made AS (
                    INSERT INTO accounts (name, name_key, token_hash) SELECT $1, $2, $3
                    WHERE NOT EXISTS (SELECT FROM accounts WHERE name_key = $2) ON CONFLICT DO NOTHING RETURNING id
                ) INSERT INTO players (id, world, x, z, inventory) SELECT id, $4, $5, $6, $7 FROM made""",
                name,
                key,
                token_hash,
                newcomer.place.world,
                newcomer.place.x,
                newcomer.place.z,
                newcomer.inventory,
            )
        account = await connection.fetchrow(
            "SELECT id, name, token_hash, world FROM accounts JOIN players USING (id) WHERE name_key = $1", key
        )
        if account is None:
            return Reason.REPLACED
        if not hmac.compare_digest(account["token_hash"], token_hash):
            return Reason.WRONG_TOKEN
        if resume:
            counters = await connection.fetchrow(
                """UPDATE logins SET ticket = ticket + 1, address = $2, at = now()
                WHERE player = $1 AND login = $3 RETURNING login, ticket""",
                account["id"],
                address,
                resume,
            )
        else:
            counters = await connection.fetchrow(
                """INSERT INTO logins AS l VALUES ($1, 1, 1, $2, now()) ON CONFLICT (player) DO UPDATE
                SET login = l.login + 1, ticket = l.ticket + 1, address = $2, at = now() RETURNING login, ticket""",
                account["id"],
                address,
            )
    if counters is None:
        return Reason.REPLACED
    return Login(account["id"], account["name"], counters["login"], counters["ticket"], account["world"])
