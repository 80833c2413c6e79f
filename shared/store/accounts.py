"""Accounts and logins: what a gateway writes about a player."""

import hashlib
import hmac
from typing import NamedTuple

from shared.cells import Inventory
from shared.names import name_key
from shared.protocol.reasons import Reason
from shared.records import Place
from shared.store.database import Database

RETURN_S = 300
"""For this long after they were last seen, a player who resumes counts as never having left."""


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
    load_test: bool = False


class Account(NamedTuple):
    player: int
    name: str
    world: str
    login: int
    ticket: int
    """Both as they were read; 0 before the first login."""
    subject: str | None = None
    is_recent: bool = False


def _hashed(name: str, token: str) -> bytes:
    # A token is a long random secret, not a password, so a fast hash is enough.
    return hashlib.sha256(f"{name_key(name)}\0{token}".encode()).digest()


async def open_account(
    database: Database, name: str, token: str, newcomer: Newcomer | None, subject: str | None = None
) -> Account | Reason:
    """Given a newcomer, a name that nobody has is bound to the token. An account's own subject stands for its token."""
    key, token_hash = name_key(name), _hashed(name, token)
    async with database.connection() as connection:
        if newcomer is not None:
            await connection.execute(
                """WITH made AS (
                    INSERT INTO accounts (name, name_key, token_hash, subject, load_test) SELECT $1, $2, $3, $8, $9
                    WHERE NOT EXISTS (SELECT FROM accounts WHERE name_key = $2) ON CONFLICT DO NOTHING RETURNING id
                ) INSERT INTO players (id, world, x, z, inventory) SELECT id, $4, $5, $6, $7 FROM made""",
                name,
                key,
                token_hash,
                newcomer.place.world,
                newcomer.place.x,
                newcomer.place.z,
                newcomer.inventory,
                subject,
                newcomer.load_test,
            )
        row = await connection.fetchrow(
            f"""SELECT token_hash, id, name, world, coalesce(l.login, 0), coalesce(ticket, 0), subject,
                greatest(saved_at, l.at) > now() - interval '{RETURN_S}s'
            FROM accounts JOIN players USING (id) LEFT JOIN logins l ON player = id WHERE name_key = $1""",
            key,
        )
    if row is None:
        return Reason.REPLACED
    account = Account(*row[1:])
    if subject is not None and account.subject is not None:
        return account if subject == account.subject else Reason.WRONG_TOKEN
    return account if hmac.compare_digest(row[0], token_hash) else Reason.WRONG_TOKEN


async def name_of_subject(database: Database, subject: str) -> str | None:
    name: str | None = await database.value("SELECT name FROM accounts WHERE subject = $1", subject)
    return name


async def tie_account(database: Database, account: Account, token: str, subject: str) -> bool:
    """False if it has been reset since it was opened. The token lets this client resume when its JWT has run out."""
    tied = await database.value(
        """UPDATE accounts SET token_hash = $2, subject = $3
        WHERE id = $1 AND coalesce(subject = $3, token_hash = $2) RETURNING true""",
        account.player,
        _hashed(account.name, token),
        subject,
    )
    return bool(tied)


async def reset_account(database: Database, player: int, name: str, token: str) -> None:
    statement = "UPDATE accounts SET token_hash = $2, subject = NULL WHERE id = $1"
    await database.value(statement, player, _hashed(name, token))


async def begin_login(database: Database, account: Account, address: str, is_resume: bool) -> Login | None:
    """None if another connection has come since the account was read.

    Without that condition, a statement that its gateway had given up on could arrive late and oust the client's retry.
    """
    login = Login(account.player, account.name, account.login + (not is_resume), account.ticket + 1, account.world)
    taken = await database.value(
        """WITH taken AS (
            INSERT INTO logins AS l VALUES ($1, $2, $3, $4, now()) ON CONFLICT (player) DO UPDATE
            SET login = $2, ticket = $3, address = $4, at = now() WHERE l.ticket = $3 - 1 RETURNING true
        ), noted AS (INSERT INTO login_history (player, address) SELECT $1, $4 FROM taken WHERE NOT $5)
        SELECT true FROM taken""",
        login.player,
        login.login,
        login.ticket,
        address,
        is_resume,
    )
    return login if taken else None
