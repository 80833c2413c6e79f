"""What a world's owner reads and writes: deltas, players and the commit."""

import struct
from collections.abc import Mapping, Sequence
from enum import StrEnum, auto
from typing import Any

import msgspec

from shared.cells import Cell, Inventory, read_inventory
from shared.geometry import ColumnKey, Spot
from shared.letters import Enquiry, Tidings
from shared.protocol.reasons import read_reason
from shared.records import Batch, Claim, Delta, Edicts, Holdings, Landmark, Place, PlayerRow, PlayerSave, Progress
from shared.store import mail, objects
from shared.store.database import Database
from shared.store.packs import DUE_GENERATION
from shared.store.permissions import GRANTS

_DELTA = struct.Struct(">hhiq")


class Committed(StrEnum):
    APPLIED = auto()
    REPEATED = auto()
    """An earlier try had got through."""
    FENCED = auto()


class WorldStore:
    """One claim's view of the database."""

    def __init__(self, database: Database, claim: Claim) -> None:
        self._database = database
        self.claim = claim

    async def commit(self, number: int, batch: Batch) -> Committed:
        """Write the claim's `number`th batch. After a `StoreAwayError`, call again with the very same arguments."""
        changes = [
            (*spot, player, before.block, before.style, after.block, after.style, generated, was_generated)
            for spot, before, after, generated, player, was_generated in batch.changes
        ]
        return Committed(
            await self._database.value(
                "SELECT commit_world($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)",
                self.claim.world,
                self.claim.id,
                number,
                batch.closing,
                batch.stats,
                changes,
                [_columns_of(save) for save in batch.players],
                batch.items,
                [_row_at(spot, {"slots": slots} if any(slots) else {}) for spot, slots in batch.containers.items()],
                [_row_at(spot, mark._asdict() if mark else {}) for spot, mark in batch.landmarks.items()],
                batch.notes,
                batch.cheats,
                batch.letters,
                batch.errands,
            )
        )

    async def load_edicts(self) -> Edicts:
        ((rules, admins, clock_s, marks, generation, granted),) = await self._database.fetch(
            f"""SELECT rules, ARRAY (SELECT id FROM accounts WHERE role = 'admin'),
                coalesce((SELECT extract(epoch FROM now() - created_at)::float FROM galaxy), 0),
                (SELECT coalesce(jsonb_object_agg(key, count), '{{}}') FROM story_marks),
                {DUE_GENERATION}, {GRANTS} FROM policy"""
        )
        grants = {player: frozenset(names) for player, names in granted}
        return Edicts(rules, frozenset(admins), clock_s, marks, generation, grants)

    async def load_tidings(self, enquiry: Enquiry) -> Tidings:
        return await mail.load_tidings(self._database, enquiry)

    async def load_notes(self) -> dict[str, Any]:
        rows = await self._database.fetch("SELECT key, value FROM notes WHERE world = $1", self.claim.world)
        return {row["key"]: row["value"] for row in rows}

    async def load_containers(self, spots: Sequence[Spot]) -> dict[Spot, Inventory]:
        return await objects.load_containers(self._database, self.claim.world, spots)

    async def load_landmarks(self) -> dict[Spot, Landmark]:
        return await objects.load_landmarks(self._database, self.claim.world)

    async def load_deltas(self, columns: Sequence[ColumnKey]) -> dict[ColumnKey, list[Delta]]:
        """The deltas of those columns that have any."""
        rows = await self._database.fetch(
            """SELECT asked.cx, asked.cz, packed FROM unnest($2::smallint[], $3::smallint[]) AS asked (cx, cz),
            LATERAL (
                SELECT string_agg(int2send(section) || int2send(cell) || int4send(block) || int8send(style), '')
                FROM deltas d WHERE d.world = $1 AND d.cx = asked.cx AND d.cz = asked.cz
            ) AS found (packed) WHERE packed IS NOT NULL""",
            self.claim.world,
            [cx for cx, _ in columns],
            [cz for _, cz in columns],
        )
        return {(cx, cz): _unpack_deltas(packed) for cx, cz, packed in rows}

    async def load_players(self, ids: Sequence[int]) -> dict[int, PlayerRow]:
        """Wherever they are: an entry is refused by what the row says."""
        rows = await self._database.fetch(
            """SELECT p.*, a.name, a.role, l.login AS newest_login, l.ticket, ties_of(p.id) AS ties,
                greatest(extract(epoch FROM a.muted_until - now())::float, 0) AS muted_s,
                extract(epoch FROM now() - saved_at)::float AS age_s,
                extract(epoch FROM now() - acted_at)::float AS idle_s
            FROM players p JOIN accounts a USING (id) JOIN logins l ON l.player = p.id WHERE p.id = ANY ($1)""",
            ids,
        )
        return {
            row["id"]: PlayerRow(
                row["name"],
                row["newest_login"],
                row["ticket"],
                Place(*(row[column] for column in Place._fields)),
                row["present"],
                Holdings(
                    read_inventory(row["inventory"]),
                    row["login"],
                    row["seq"],
                    {int(seq): read_reason(reason) for seq, reason in row["refusals"].items()},
                ),
                row["age_s"],
                row["idle_s"],
                row["role"],
                _read_progress(row["progress"]),
                row["muted_s"],
                tuple(row["vitals"]),
                mail.read_ties(row["ties"]),
            )
            for row in rows
        }


def _columns_of(save: PlayerSave) -> dict[str, Any]:
    holdings = {} if save.holdings is None else save.holdings._asdict()
    if save.progress is not None:
        holdings["progress"] = save.progress._asdict()
    return {"id": save.player, "present": save.present, "vitals": save.vitals, **save.place._asdict(), **holdings}


def _row_at(spot: Spot, columns: dict[str, Any]) -> dict[str, Any]:
    return dict(zip("xyz", spot, strict=True)) | columns


def _read_progress(stored: Mapping[str, Any]) -> Progress:
    return msgspec.convert([stored.get(*field) for field in Progress._field_defaults.items()], Progress)


def _unpack_deltas(packed: bytes) -> list[Delta]:
    cells: dict[tuple[int, int], Cell] = {}
    deltas = []
    for section, index, block, style in _DELTA.iter_unpack(packed):
        if (cell := cells.get((block, style))) is None:
            cell = cells[block, style] = Cell.styled(block, style)
        deltas.append(Delta(section, index, cell))
    return deltas
