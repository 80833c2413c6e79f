"""What operators do with the posted missions: list and close any, and keep the galaxy's own."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple

import msgspec

from shared.cells import Stack
from shared.errors import StarshardError
from shared.letters import Goal
from shared.names import name_key
from shared.store.database import Connection, Database

MOST_OWN = 500
MOST_PACK_BYTES = 4 << 20
"""So many missions fit, however long they are."""
_BRIEF = "title, text, objectives, rewards, is_draft"
Fate = Literal["added", "unchanged", "published", "replaced"]


class MissionsClashError(StarshardError):
    """They do not go with those that are there. Its message has a line for each problem."""


class Brief(NamedTuple):
    title: str
    text: str
    objectives: tuple[Goal, ...]
    rewards: tuple[Stack, ...]
    is_draft: bool = False


class Listing(NamedTuple):
    id: int
    poster: str | None
    at: datetime
    takers: int
    brief: Brief


class Put(NamedTuple):
    id: int
    """0 for one that a dry run would have added."""
    fate: Fate


async def list_postings(
    database: Database, is_own: bool | None, poster_key: str | None, before: int | None, most: int
) -> list[Listing]:
    """Newest first, with the drafts."""
    rows = await database.fetch(
        f"""SELECT p.id, a.name, at, (SELECT count(*) FROM takers WHERE posting = p.id), {_BRIEF}
        FROM postings p LEFT JOIN accounts a ON a.id = poster
        WHERE coalesce((poster IS NULL) = $1, true) AND ($2::text IS NULL OR name_key = $2) AND p.id < $3
        ORDER BY p.id DESC LIMIT $4""",
        is_own,
        poster_key,
        before or 2**63 - 1,
        most,
    )
    return [Listing(row[0], row[1], row[2], row[3], msgspec.convert(row[4:], Brief)) for row in rows]


async def load_own(database: Database) -> dict[int, Brief]:
    """By id, oldest first. None of them is a player's, whose rewards are somebody's property."""
    async with database.connection() as connection:
        return await _load_own(connection)


async def _load_own(connection: Connection) -> dict[int, Brief]:
    rows = await connection.fetch(f"SELECT id, {_BRIEF} FROM postings WHERE poster IS NULL ORDER BY id")
    return {row[0]: msgspec.convert(row[1:], Brief) for row in rows}


def require_room(count: int) -> None:
    if count > MOST_OWN:
        raise MissionsClashError(f"the galaxy would have {count} missions of its own, and may have {MOST_OWN}")


async def put_own(
    database: Database, briefs: Sequence[Brief], replace: bool = False, dry_run: bool = False
) -> list[Put]:
    """All or none. A mission is known by its title, and those given have different ones."""
    async with database.connection() as connection, connection.transaction():
        await connection.execute("SELECT await_turn()")
        own = await _load_own(connection)
        ids = {name_key(brief.title): posting for posting, brief in own.items()}
        olds = [ids.get(name_key(brief.title), 0) for brief in briefs]
        puts = [Put(old, _fate_of(brief, own.get(old))) for brief, old in zip(briefs, olds, strict=True)]
        replaced, published = ([put.id for put in puts if put.fate == fate] for fate in ("replaced", "published"))
        if replaced and not replace:
            clash = '"{}": the mission with the id {} has this title, and differs; remove or replace it'
            raise MissionsClashError("\n".join(clash.format(own[old].title, old) for old in replaced))
        require_room(len(own) + olds.count(0))
        if dry_run:
            return puts
        new = {n: brief for n, brief in enumerate(briefs) if puts[n].fate in ("added", "replaced")}
        await connection.execute("SELECT close_posting(id) FROM unnest($1::bigint[]) id", replaced)
        await connection.execute("UPDATE postings SET is_draft = false WHERE id = ANY ($1)", published)
        adding = f"INSERT INTO postings ({_BRIEF}) VALUES ($1, $2, $3, $4, $5) RETURNING id"
        for n, (posting,) in zip(new, await connection.fetchmany(adding, new.values()), strict=True):
            puts[n] = Put(posting, puts[n].fate)
        return puts


def _fate_of(new: Brief, old: Brief | None) -> Fate:
    if old is None:
        return "added"
    if new._replace(is_draft=old.is_draft) != old:
        return "replaced"
    return "published" if old.is_draft and not new.is_draft else "unchanged"


async def publish_posting(database: Database, posting: int) -> bool:
    """Whether there is one."""
    return bool(await database.value("UPDATE postings SET is_draft = false WHERE id = $1 RETURNING true", posting))


async def close_posting(database: Database, posting: int) -> bool:
    """Whether there was one. Its takers are told, and a player gets their escrow back."""
    return bool(await database.value("SELECT close_posting($1)", posting))
