"""Publishes columns and announces sections to all who are owed them, and matches reports with what was announced."""

import numpy as np
from numpy.typing import NDArray

from shared.geometry import MIN_SECTION
from shared.kernels import kernel
from world_shard.sim.entities import Records, short_way
from world_shard.sim.grid import Ints
from world_shard.sim.packing_kernels import put_bytes_length, put_int, put_start
from world_shard.sim.shelf import ABSENT, GROUND, SURFACE, TOP
from world_shard.sim.views import (
    FLAGS,
    SECTIONS,
    SENT,
    UNPUBLISHED,
    WANTED,
    WANTS,
    WANTS_SURFACE,
    Bytes,
    has_bit,
    pane_of,
    set_bit,
)

Hashes = NDArray[np.uint64]
Shelved = tuple[Ints, Ints, Hashes]
"""A shelf's levels, numbers and hashes."""
Lacks = list[tuple[int, int, int]]

COLUMNS_PER_TURN = 32
_LONGEST_TURN_BYTES = COLUMNS_PER_TURN * (16 + SECTIONS * 16)
_NONE = -1


@kernel
def _put_sections(data: Bytes, at: int, tag: int, cx: int, cz: int, first: int, numbers: Ints, hashes: Hashes) -> int:
    at = put_bytes_length(data, put_start(data, at, tag, 4, cx, cz, first), 8 * len(numbers))
    for number in numbers:
        for byte in range(8):
            data[at + byte] = hashes[number] >> np.uint64(8 * byte) & np.uint64(255)
        at += 8
    return at


@kernel
def _announce_column(
    record: np.void,
    slot: int,
    pane: int,
    views: tuple[Bytes, Ints],
    column: tuple[int, int, int],
    shelved: Shelved,
    data: Bytes,
    at: int,
    tag: int,
) -> tuple[int, int]:
    """Returns the end of its messages, and the lowest level that is wanted but absent."""
    (panes, offered), (cx, cz, row), (levels, numbers, hashes) = views, column, shelved
    top = levels[row, TOP] - MIN_SECTION
    surface = levels[row, SURFACE] - MIN_SECTION if panes[slot, pane, FLAGS] & WANTS_SURFACE else SECTIONS
    first = lacking = _NONE
    for level in range(top + 2):
        is_wanted = level <= top and (level >= surface or has_bit(panes, slot, pane, WANTED, level))
        is_due = is_wanted and not has_bit(panes, slot, pane, SENT, level)
        if is_due and numbers[row, level] != ABSENT:
            first = level if first == _NONE else first
            set_bit(panes, slot, pane, SENT, level)
            offered[slot, record["unreported"]] = numbers[row, level]
            record["unreported"] += 1
            continue
        if is_due and lacking == _NONE:
            lacking = level
        if first != _NONE:
            at = _put_sections(data, at, tag, cx, cz, first + MIN_SECTION, numbers[row, first:level], hashes)
            first = _NONE
    return at, lacking


@kernel
def announce(
    records: Records,
    views: tuple[Bytes, Ints],
    disc: Ints,
    column_rows: Ints,
    shelved: Shelved,
    data: Bytes,
    tags: tuple[int, int],
    first_turn: int,
    budget: int,
) -> tuple[NDArray[np.uint32], NDArray[np.uint16], Lacks, int, int]:
    """Gives players turns, nearest columns first, until `budget` columns are sent or `data` is full.

    Returns the size and slot of each one's messages in `data`; cx, cz and section of what is wanted but absent;
    whose turn is next; and what is left of the budget.
    """
    (across, deep), (panes, offered), levels = column_rows.shape, views, shelved[0]
    sizes, slots = np.empty(len(records), np.uint32), np.empty(len(records), np.uint16)
    lacks = [(0, 0, 0) for _ in range(0)]
    at = told = 0
    for turn in range(first_turn, first_turn + len(records)):
        slot = turn - len(records) if turn >= len(records) else turn
        record = records[slot]
        if not (record["is_owed"] and record["handle"]):
            continue
        if budget <= 0 or at + _LONGEST_TURN_BYTES > len(data):
            return sizes[:told], slots[:told], lacks, slot, 0
        record["is_owed"], turn_start, columns = False, at, 0
        for n in range(len(disc)):
            dx, dz = disc[n, 0], disc[n, 1]
            if dx * dx + dz * dz > record["radius"] ** 2:
                break
            pane, column_start = pane_of(record, dx, dz), at
            if not panes[slot, pane, FLAGS] & (UNPUBLISHED | WANTS):
                continue
            cx, cz = (record["view_cx"] + dx) % across, short_way(record["view_cz"] + dz, deep)
            row = column_rows[cx, cz]
            if row == 0 or columns == COLUMNS_PER_TURN or record["unreported"] + SECTIONS > offered.shape[1]:
                record["is_owed"] = True
                continue
            if panes[slot, pane, FLAGS] & UNPUBLISHED:
                panes[slot, pane, FLAGS] ^= UNPUBLISHED
                at = put_start(data, at, tags[0], 4, cx, cz, levels[row, GROUND])
                at = put_int(data, at, levels[row, TOP])
            if panes[slot, pane, FLAGS] & WANTS:
                at, lacking = _announce_column(record, slot, pane, views, (cx, cz, row), shelved, data, at, tags[1])
                if lacking == _NONE:
                    panes[slot, pane, FLAGS] ^= WANTS
                else:
                    lacks.append((cx, cz, lacking + MIN_SECTION))
                    record["is_owed"] = True
            columns += at > column_start
        if columns:
            sizes[told], slots[told] = at - turn_start, slot
            told, budget = told + 1, budget - columns
    return sizes[:told], slots[:told], lacks, first_turn, budget


@kernel
def take_reported(
    records: Records, slot: int, offered: Ints, hashes: Hashes, ordered: Hashes, order: NDArray[np.int64]
) -> Ints:
    """Strikes off one offer for each reported hash, and returns its shelf number; ABSENT for one that had none.

    ordered: the reported hashes, sorted. order: where each stood in the report.
    """
    record = records[slot]
    found, matched = np.zeros(len(order), np.int32), np.zeros(len(order) + 1, np.int64)
    kept = 0
    for n in range(record["unreported"]):
        number = offered[slot, n]
        first = np.searchsorted(ordered, hashes[number])
        at = first + matched[first]
        if at < len(ordered) and ordered[at] == hashes[number]:
            found[order[at]] = number
            matched[first] += 1
        else:
            offered[slot, kept] = number
            kept += 1
    record["unreported"] = kept
    return found


@kernel
def mark_offered(records: Records, offered: Ints, count: int) -> NDArray[np.bool_]:
    marks = np.zeros(count, np.bool_)
    for slot in range(len(records)):
        for n in range(records[slot]["unreported"] if records[slot]["handle"] else 0):
            marks[offered[slot, n]] = True
    return marks
