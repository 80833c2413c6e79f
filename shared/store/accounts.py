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


class Account(NamedTuple):
    player: int
    name: str
    world: str
    login: int
    ticket: int
    """Both as they were read; 0 before the first login."""


async def open_account(database: Database, name: str, token: str, newcomer: Newcomer | None) -> Account | Reason:
    """Given a newcomer, a name that nobody has is bound to the token."""
    key = name_key(name)
    # A token is a long random secret, not a password, so a fast hash is enough.
    token_hash = hashlib.sha256(f"{key}\0{token}".encode()).digest()
    async with database.connection() as connection:
        if newcomer is not None:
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
        row = await connection.fetchrow(
            """SELECT token_hash, id, name, world, coalesce(l.login, 0), coalesce(ticket, 0)
            FROM accounts JOIN players USING (id) LEFT JOIN logins l ON player = id WHERE name_key = $1""",
            key,
        )
    if row is None:
        return Reason.REPLACED
    return Account(*row[1:]) if hmac.compare_digest(row[0], token_hash) else Reason.WRONG_TOKEN


async def begin_login(database: Database, account: Account, address: str, is_resume: bool) -> Login | None:
    """None if another connection has come since the account was read.

    Without that condition, a statement that its gateway had given up on could arrive late and oust the client's retry.
    """
    login = Login(account.player, account.name, account.login + (not is_resume), account.ticket + 1, account.world)
    taken = await database.value(
        """INSERT INTO logins AS l VALUES ($1, $2, $3, $4, now()) ON CONFLICT (player) DO UPDATE
        SET login = $2, ticket = $3, address = $4, at = now() WHERE l.ticket = $3 - 1 RETURNING true""",
        login.player,
        login.login,
        login.ticket,
        address,
    )
    return login if taken else None
