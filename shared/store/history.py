"""Reads the history of blocks and of items."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from shared.cells import SHAPES, Cell
from shared.store.database import Database
from shared.store.selection import Arguments, Selection, selected_rows


@dataclass(frozen=True)
class Contents:
    """Of a cell."""

    block: str
    shape: str
    facing: int
    tint: int
    glow: int


@dataclass(frozen=True)
class BlockEntry:
    at: datetime
    world: str
    x: int
    y: int
    z: int
    player: str | None
    rollback: int | None
    """The rollback that made this change."""
    rolled_back_by: int | None
    before: Contents
    after: Contents


@dataclass(frozen=True)
class ItemEntry:
    at: datetime
    world: str
    player: str | None
    item: str
    amount: int
    intent: str


async def find_accounts(database: Database, name_keys: Collection[str]) -> dict[str, tuple[int, str]]:
    """The id and name of those that exist."""
    rows = await database.fetch("SELECT name_key, id, name FROM accounts WHERE name_key = ANY ($1)", list(name_keys))
    return {key: (player, name) for key, player, name in rows}


async def block_history(database: Database, selection: Selection, most: int) -> list[BlockEntry]:
    """Newest first."""
    arguments = Arguments()
    rows = await database.fetch(
        f"""SELECT at, world, x, y, z, (SELECT name FROM accounts WHERE id = h.player), rollback,
            (SELECT m.rollback FROM marks m WHERE edit = h.id AND struck),
            (SELECT key FROM block_ids WHERE id = block_before), style_before,
            (SELECT key FROM block_ids WHERE id = block_after), style_after
        FROM ({selected_rows("history", selection, arguments, most)}) h ORDER BY at DESC, id DESC""",
        *arguments,
    )
    return [
        BlockEntry(at, world, x, y, z, name, rollback, struck_by, _contents(old, old_style), _contents(new, new_style))
        for at, world, x, y, z, name, rollback, struck_by, old, old_style, new, new_style in rows
    ]


def _contents(key: str, style: int) -> Contents:
    cell = Cell.styled(0, style)
    return Contents(key, SHAPES[cell.shape], cell.facing, cell.tint, cell.glow)


async def item_history(database: Database, selection: Selection, most: int) -> list[ItemEntry]:
    """Newest first. Items have a world but no area."""
    arguments = Arguments()
    rows = await database.fetch(
        f"""SELECT at, world, (SELECT name FROM accounts WHERE id = h.player), item, amount, intent
        FROM ({selected_rows("item_history", selection, arguments, most)}) h ORDER BY at DESC, id DESC""",
        *arguments,
    )
    return [ItemEntry(*row) for row in rows]
