"""Wears and refills all suits at once. Rates are for a second."""

import numpy as np
from numpy.typing import NDArray

from shared.kernels import inline_kernel, kernel
from world_shard.sim.entities import Records
from world_shard.sim.occupancy import FLUID, Cells, probe

TURN_TICKS = 10
"""Each player's surroundings are looked at, and their vitals sent, once in this many."""
DEAD, HUNGRY, CHANGED = 1, 2, 4
EYES = 1.5
_FULL, _HUNGRY_AT = 100.0, 15.0
_HEALING, _CHOKING, _STARVING = 2.0, 5.0, 3.0
_REFILL_OXYGEN, _REFILL_HUNGER, _REFILL_ENERGY = 25.0, 10.0, 20.0
_JETPACK, _CLOAK = 9.0, 3.0


@inline_kernel
def _wears_suit(records: Records, suits: Records, slot: int) -> bool:
    is_worn: bool = suits[slot]["mortal"] and records[slot]["handle"] != 0 and not records[slot]["frozen"]
    return is_worn


@kernel
def look_around(
    records: Records, suits: Records, cells: Cells, pins: NDArray[np.int16], air: tuple[float, float], tick: int
) -> NDArray[np.int64]:
    """For those whose turn it is, as if in the open. Returns those who may be in a ship, a liquid or fire instead.

    pins: (cx, cz), above 0 where a ship stands. air: the heights up to which it is breathable, and toxic.
    """
    unsure, count = np.empty(len(records) // TURN_TICKS + 1, np.int64), 0
    for slot in range(tick % TURN_TICKS, len(records), TURN_TICKS):
        if _wears_suit(records, suits, slot):
            body, suit = records[slot], suits[slot]
            x, y, z = int(np.floor(body["x"])), body["y"], int(np.floor(body["z"]))
            suit["aboard"], suit["heat"], suit["in_fumes"] = suit["sheltered"], 0, y < air[1]
            suit["breathing"] = suit["sheltered"] or y < air[0]
            feet, eyes = probe(cells, x, int(np.floor(y)), z), probe(cells, x, int(np.floor(y + EYES)), z)
            if pins[x >> 4, z >> 4] or FLUID in (feet, eyes):
                unsure[count] = slot
                count += 1
    return unsure[:count]


@kernel
def note_told(records: Records, suits: Records, slot: int) -> bool:
    """Fill in `told`. Returns whether it has changed."""
    suit, has_changed = suits[slot], False
    levels = records[slot]["health"], suit["oxygen"], suit["hunger"], suit["energy"], suit["most_oxygen"]
    for n in range(6):
        # Energy is rounded down, so that what is shown can be spent.
        shown = int(suit["breathing"]) if n == 5 else int(levels[n] if n == 3 else np.ceil(levels[n]))
        has_changed |= shown != suit["told"][n]
        suit["told"][n] = shown
    return has_changed


@kernel
def wear(records: Records, suits: Records, rates: tuple[float, float], step_s: float, tick: int) -> NDArray[np.uint8]:
    """One step. Returns flags for each slot. rates: at which oxygen and food are used."""
    flags = np.zeros(len(records), np.uint8)
    for slot in range(len(records)):
        if not _wears_suit(records, suits, slot):
            continue
        body, suit = records[slot], suits[slot]
        has_air = suit["breathing"] or rates[0] == 0
        air = _REFILL_OXYGEN if has_air else -rates[0] * (1 - suit["extractor"] * suit["in_fumes"])
        food = _REFILL_HUNGER if suit["aboard"] or rates[1] == 0 else -rates[1]
        is_jetting = body["jet_until_s"] == np.inf
        power = _REFILL_ENERGY * suit["aboard"] - _JETPACK * is_jetting - _CLOAK * suit["cloaked"]
        suit["oxygen"] = min(max(suit["oxygen"] + air * step_s, 0.0), suit["most_oxygen"])
        suit["hunger"] = min(max(suit["hunger"] + food * step_s, 0.0), _FULL)
        suit["energy"] = min(max(suit["energy"] + power * step_s, 0.0), _FULL)
        if suit["energy"] == 0:
            suit["cloaked"] = False
            if is_jetting:
                body["jet_until_s"] = -np.inf
        harm = (
            suit["heat"] * (1 - suit["armour"]) + _CHOKING * (suit["oxygen"] == 0) + _STARVING * (suit["hunger"] == 0)
        )
        if body["health"] > 0:
            body["health"] = min(max(body["health"] + (-harm if harm else _HEALING) * step_s, 0.0), _FULL)
        if body["health"] <= 0:
            flags[slot] = DEAD
        elif slot % TURN_TICKS == tick % TURN_TICKS:
            is_hungry = food < 0 and suit["hunger"] <= _HUNGRY_AT
            flags[slot] = HUNGRY * is_hungry | CHANGED * note_told(records, suits, slot)
    return flags
