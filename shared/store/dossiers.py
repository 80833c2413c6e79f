"""What is stored about a player: in brief for an operator, and whole for the player."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import UTC, datetime

from shared.cells import SHAPES, read_inventory
from shared.store.database import Database

_LOGINS_SHOWN = 20
_PAGE_ROWS = 5_000
_SUMMARY = """a.name, role, world, load_test, CASE WHEN muted_until > now() THEN muted_until END,
    (SELECT at FROM logins WHERE player = a.id)"""


@dataclass(frozen=True)
class AccountSummary:
    name: str
    role: str
    world: str
    load_test: bool
    muted_until: datetime | None
    connected_at: datetime | None


@dataclass(frozen=True)
class Carried:
    slot: int
    item: str
    amount: int
    shape: str
    tint: int
    glow: int


@dataclass(frozen=True)
class PastLogin:
    at: datetime
    address: str


@dataclass(frozen=True)
class Dossier(AccountSummary):
    created_at: datetime
    subject: str | None
    x: float | None
    y: float | None
    z: float | None
    inventory: list[Carried]
    logins: list[PastLogin]


async def search_accounts(database: Database, key_prefix: str, most: int) -> list[AccountSummary]:
    """Those who connected last come first."""
    rows = await database.fetch(
        f"""SELECT {_SUMMARY} FROM accounts a JOIN players USING (id) WHERE starts_with(name_key, $1)
        ORDER BY name_key = $1 DESC, 6 DESC NULLS LAST LIMIT $2""",
        key_prefix,
        most,
    )
    return [AccountSummary(*row) for row in rows]


async def read_dossier(database: Database, player: int) -> Dossier | None:
    rows = await database.fetch(
        f"""SELECT {_SUMMARY}, created_at, subject, x, y, z, inventory
        FROM accounts a JOIN players USING (id) WHERE id = $1""",
        player,
    )
    if not rows:
        return None
    *plain, slots = rows[0]
    stacks = {slot: stack for slot, stack in enumerate(read_inventory(slots)) if stack}
    logins = await database.fetch(
        "SELECT at, host(address) FROM login_history WHERE player = $1 ORDER BY at DESC LIMIT $2", player, _LOGINS_SHOWN
    )
    inventory = [Carried(slot, s.item, s.amount, SHAPES[s.shape], s.tint, s.glow) for slot, s in stacks.items()]
    plain += inventory, [PastLogin(*row) for row in logins]
    return Dossier(*plain)


_NAME_KEY = "(SELECT name_key FROM accounts WHERE id = $1)"
_SHORT_LISTS = {
    "logins": "SELECT at, host(address) AS address FROM login_history WHERE player = $1 ORDER BY at",
    "bans": f"SELECT created_at AS at, until, note FROM bans WHERE name_key = {_NAME_KEY} ORDER BY id",
    "landmarks": "SELECT kind, world, x, y, z, label FROM landmarks WHERE owner = $1",
    "alliances": "SELECT at, (SELECT name FROM accounts WHERE id = other) AS with FROM alliances WHERE player = $1",
    "missions_posted": "SELECT at, title, text, objectives, rewards FROM postings WHERE poster = $1 ORDER BY id",
    "missions_taken": "SELECT id, title FROM takers JOIN postings ON id = posting WHERE player = $1 ORDER BY id",
    "packs_waiting": "SELECT at, label FROM pack_submissions WHERE player = $1 ORDER BY at",
    "packs_approved": "SELECT at, label FROM packs WHERE player = $1 ORDER BY at",
    "permissions": "SELECT permission FROM permissions WHERE player = $1 ORDER BY permission",
    "mail": "SELECT at, subject, about, stack FROM mail WHERE player = $1 ORDER BY id",
    "reports_made": "SELECT at, note FROM complaints WHERE reporter = $1 ORDER BY at",
    # Without the reporter and their words, which are another person's.
    "chat_reported": "SELECT at, lines FROM complaints WHERE accused = $1 ORDER BY at",
    "admin_acts": f"""SELECT at, method, path, CASE WHEN cardinality(about) = 1 THEN body END AS body
        FROM admin_acts WHERE {_NAME_KEY} = ANY (about) ORDER BY at""",
}
_LONG_LISTS = {
    "block_edits": (
        "history",
        """at, world, x, y, z, (SELECT key FROM block_ids WHERE id = block_before) AS before,
        (SELECT key FROM block_ids WHERE id = block_after) AS after""",
    ),
    "item_changes": ("item_history", "at, world, item, amount, intent"),
}


async def export_player(database: Database, player: int) -> AsyncIterator[str]:
    """The pieces of one JSON object."""
    yield '{"account": ' + await database.value(
        """SELECT coalesce((SELECT to_json(found)::text FROM (
            SELECT a.name, role, subject, created_at, muted_until, load_test, world, x, y, z, inventory, progress,
                EXISTS (SELECT FROM allowed WHERE name_key = a.name_key) AS on_allow_list,
                l.at AS connected_at, host(l.address) AS address
            FROM accounts a JOIN players USING (id) LEFT JOIN logins l ON player = id WHERE id = $1
        ) found), 'null')""",
        player,
    )
    for key, query in _SHORT_LISTS.items():
        listed = await database.value(f"SELECT coalesce(json_agg(found), '[]')::text FROM ({query}) found", player)
        yield f',\n"{key}": {listed}'
    for key, (table, columns) in _LONG_LISTS.items():
        yield f',\n"{key}": ['
        separator, after = "\n", (datetime.fromtimestamp(0, UTC), 0)
        while rows := await database.fetch(
            f"""SELECT at, id, (SELECT to_json(found)::text FROM (SELECT {columns}) found) FROM {table}
            WHERE player = $1 AND at >= $2 AND (at, id) > ($2, $3) ORDER BY at, id LIMIT {_PAGE_ROWS}""",
            player,
            *after,
        ):
            yield separator + ",\n".join(row[2] for row in rows)
            separator, after = ",\n", (rows[-1][0], rows[-1][1])
        yield "]"
    yield "}\n"
