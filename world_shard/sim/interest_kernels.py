"""Who sees whom, in bulk. A player sees an entity when their columns come within 96 blocks."""

import numpy as np
from numpy.typing import NDArray

from shared.kernels import inline_kernel, kernel
from world_shard.sim.entities import PLAYER, Records, short_way
from world_shard.sim.grid import Heads, Ints, link_up, unlink

NEAR_BLOCKS, FAR_COLUMNS = 32, 6
NEAR_COLUMNS = NEAR_BLOCKS // 16
FAR_EVERY = 3
"""Passes. At ten passes a second, a far mover is seen 3.3 times."""
REFRESH_EVERY = 7 * FAR_EVERY
"""Those who stand still are sent this often, for the reader who was too slow for their last step."""
LINGER_TICKS = 8
"""How long an entity is still sent after its last move: past one far pass."""

Bytes = NDArray[np.uint8]


@inline_kernel
def columns_in_sight(dx: int, dz: int) -> bool:
    gap_x, gap_z = max(abs(dx) - 1, 0), max(abs(dz) - 1, 0)
    return gap_x * gap_x + gap_z * gap_z < FAR_COLUMNS * FAR_COLUMNS


@inline_kernel
def _wrapped(index: int, span: int) -> int:
    """Cheaper than `%` for an index less than one span out. A negative one already counts from the end."""
    return index - span if index >= span else index


@kernel
def _columns(records: Records) -> tuple[Ints, Ints]:
    return np.floor(records["x"] / 16).astype(np.int32), np.floor(records["z"] / 16).astype(np.int32)


@kernel
def _newly_paired(
    heads: Heads,
    cx: Ints,
    cz: Ints,
    here: NDArray[np.bool_],
    other_cx: Ints,
    other_cz: Ints,
    there: NDArray[np.bool_],
    sees: NDArray[np.bool_],
) -> NDArray[np.uint32]:
    """`subject << 16 | viewer` for the pairs that see each other in one state and not in the other."""
    across, deep = heads.shape
    changed = (here != there) | (cx != other_cx) | (cz != other_cz)
    nexts = link_up(heads, cx, cz, here)
    pairs = [np.uint32(0) for _ in range(0)]
    for slot in np.flatnonzero(changed & here):
        for dx in range(-FAR_COLUMNS, FAR_COLUMNS + 1):
            for dz in range(-FAR_COLUMNS, FAR_COLUMNS + 1):
                other = heads[_wrapped(cx[slot] + dx, across), cz[slot] + dz] - 1 if columns_in_sight(dx, dz) else -1
                while other >= 0:
                    apart_x = short_way(other_cx[slot] - other_cx[other], across)
                    apart_z = short_way(other_cz[slot] - other_cz[other], deep)
                    if other != slot and not (there[slot] and there[other] and columns_in_sight(apart_x, apart_z)):
                        if sees[other]:
                            pairs.append(np.uint32(slot << 16 | other))
                        if sees[slot] and not changed[other]:  # else its own turn adds the mirror pair
                            pairs.append(np.uint32(other << 16 | slot))
                    other = nexts[other] - 1
    unlink(heads, cx, cz)
    found = np.empty(len(pairs), np.uint32)
    for n in range(len(pairs)):
        found[n] = pairs[n]
    return found


@kernel
def sight_changes(heads: Heads, records: Records) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Who appeared to whom since the last call, and who vanished, each as `subject << 16 | viewer`."""
    cx, cz = _columns(records)
    alive, sees = records["handle"] != 0, records["kind"] == PLAYER
    old_cx, old_cz, seen = records["seen_cx"].copy(), records["seen_cz"].copy(), records["seen"].copy()
    appeared = _newly_paired(heads, cx, cz, alive, old_cx, old_cz, seen, sees)
    vanished = _newly_paired(heads, old_cx, old_cz, seen, cx, cz, alive, sees)
    for slot in range(len(records)):
        record = records[slot]
        record["seen"], record["seen_cx"], record["seen_cz"] = alive[slot], cx[slot], cz[slot]
    return appeared, vanished


@inline_kernel
def _put_short(data: Bytes, at: int, value: int) -> None:
    data[at] = value & 255
    data[at + 1] = value >> 8 & 255


@kernel
def _put_record(data: Bytes, at: int, records: Records, slot: int) -> None:
    """As `shared.protocol.movers.RECORD`."""
    record = records[slot]
    _put_short(data, at, slot)
    data[at + 2] = int(np.floor(record["x"] * 16)) & 255
    data[at + 3] = int(np.floor(record["z"] * 16)) & 255
    _put_short(data, at + 4, int(np.floor(record["y"] * 16)))
    data[at + 6] = int(np.floor(record["yaw"] * 256 / 360 + 0.5)) & 255
    data[at + 7] = int(np.floor(record["pitch"] + 0.5)) & 255


@kernel
def encode_movers(
    heads: Heads, records: Records, tick: int, turn: int
) -> tuple[Bytes, NDArray[np.uint32], NDArray[np.uint32], NDArray[np.uint16]]:
    """Each column's movers as one group, with the viewers that it is due to on this pass, the `turn`th.

    Returns the groups back to back, their sizes in bytes, the sizes of their audiences, and the audiences.
    """
    across = heads.shape[0]
    cx, cz = _columns(records)
    nexts = link_up(heads, cx, cz, records["handle"] != 0)
    data = np.empty(14 * len(records), np.uint8)
    sizes, counts = np.empty(len(records), np.uint32), np.empty(len(records), np.uint32)
    audience = np.empty(len(records) * (2 * FAR_COLUMNS + 1) ** 2, np.uint16)
    groups = written = listed = 0
    for first in range(len(records)):
        if heads[cx[first], cz[first]] != first + 1:
            continue
        # Columns take their far turns in rotation, which evens out the load.
        phase = turn + cx[first] + cz[first]
        end, slot, last = written + 6, first, first
        west = south = np.inf
        east = north = -np.inf
        while slot >= 0:
            if phase % REFRESH_EVERY == 0 or tick - records[slot]["moved_tick"] <= LINGER_TICKS:
                _put_record(data, end, records, slot)
                end, last = end + 8, slot
                x, z = records[slot]["x"] - 16 * cx[first], records[slot]["z"] - 16 * cz[first]
                west, east, south, north = min(west, x), max(east, x), min(south, z), max(north, z)
            slot = nexts[slot] - 1
        movers = (end - written - 6) // 8
        if movers == 0:
            continue
        far = phase % FAR_EVERY == 0
        reach = FAR_COLUMNS if far else NEAR_COLUMNS
        start = listed
        for dx in range(-reach, reach + 1):
            for dz in range(-reach, reach + 1):
                viewer = heads[_wrapped(cx[first] + dx, across), cz[first] + dz] - 1 if columns_in_sight(dx, dz) else -1
                while viewer >= 0:
                    # From the viewer to the box round the movers, both as seen from the corner of their column.
                    x, z = records[viewer]["x"] + 16 * (dx - cx[viewer]), records[viewer]["z"] + 16 * (dz - cz[viewer])
                    gap_x, gap_z = max(west - x, x - east, 0.0), max(south - z, z - north, 0.0)
                    near = gap_x * gap_x + gap_z * gap_z <= NEAR_BLOCKS * NEAR_BLOCKS
                    if (far or near) and records[viewer]["kind"] == PLAYER and not (movers == 1 and viewer == last):
                        audience[listed] = viewer
                        listed += 1
                    viewer = nexts[viewer] - 1
        if listed > start:
            _put_short(data, written, cx[first])
            _put_short(data, written + 2, cz[first])
            _put_short(data, written + 4, movers)
            sizes[groups], counts[groups] = end - written, listed - start
            groups, written = groups + 1, end
    unlink(heads, cx, cz)
    return data[:written], sizes[:groups], counts[:groups], audience[:listed]
