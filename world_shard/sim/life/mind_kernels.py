"""What all creatures do in one pass: look round, choose whom to hunt, flee or follow, and take a step."""

import numpy as np
from numpy.typing import NDArray

from shared.geometry import MIN_Y, Point
from shared.kernels import inline_kernel, kernel
from world_shard.sim.entities import ANIMAL, COMPANION, MACHINE, PLAYER, SETTLER, VENDOR, Records
from world_shard.sim.life.stride_kernels import BLOCKED, FLIES, SWIMS, WALKS, height_after_step, is_in_sight
from world_shard.sim.occupancy import Cells, surface_under

HABITATS = "land", "shore", "cave", "water", "lava", "air"
ACTIVE = "day", "night", "twilight", "always"
TEMPERS = "passive", "skittish", "territorial", "aggressive", "pack", "machine"
_WATER, _LAVA, _AIR = 3, 4, 5
_DAY, _NIGHT, _TWILIGHT = range(3)
_PASSIVE, _SKITTISH, _TERRITORIAL, _AGGRESSIVE, _PACK, _MACHINE = range(len(TEMPERS))
BREED = np.dtype([("habitat", "u1"), ("active", "u1"), ("temper", "u1"), ("size", "f8"), ("speed", "f8")], align=True)

PASS_S = 0.1
GONE, BITES = 1, 2
_LOOK_PASSES = 5
_GONE_BLOCKS, _BITE_BLOCKS, _CLOSE_BLOCKS = 70.0, 4.0, 1.8
_NOTICE_BLOCKS = 0.0, 6.0, 3.0, 8.0, 8.0, 28.0
"""By temper."""
_CHASE_S, _UNSEEN_S, _FLIGHT_S, _REST_S = 7.0, 6.0, 3.0, 15.0
_HEEL_BLOCKS, _GUARD_BLOCKS, _LOST_BLOCKS, _HEEL_SPEED = 4.0, 12.0, 24.0, 6.5
_STROLL_BLOCKS, _STROLL_SPEED = 1.6, 0.8
_CHEST = 1.2


@inline_kernel
def _roll(handle: int, turn: int, salt: int) -> float:
    """From 0 to 1."""
    mixed = (int(handle) * 0x9E3779B1 + turn * 0x85EBCA6B + salt * 0x27D4EB2F) & 0x7FFFFFFF
    mixed = ((mixed ^ mixed >> 15) * 0x2C1B3C6D) & 0x7FFFFFFF
    mixed = ((mixed ^ mixed >> 12) * 0x297A2D39) & 0x7FFFFFFF
    return (mixed ^ mixed >> 15) / 0x80000000


@kernel
def _way(body: np.void, x: float, y: float, z: float, span: tuple[float, float]) -> tuple[Point, float]:
    dx = (x - body["x"] + span[0] / 2) % span[0] - span[0] / 2
    dz = (z - body["z"] + span[1] / 2) % span[1] - span[1] / 2
    return (dx, y - body["y"], dz), np.sqrt(dx * dx + (y - body["y"]) ** 2 + dz * dz)


@kernel
def _nearest(body: np.void, places: NDArray[np.float64], span: tuple[float, float]) -> int:
    """Which of the places, (3, n), is nearest; -1 if all are too far."""
    x, y, z, best, found = body["x"], body["y"], body["z"], _GONE_BLOCKS**2, -1
    for n in range(places.shape[1]):
        dx, dz = abs(places[0, n] - x), abs(places[2, n] - z)
        square = min(dx, span[0] - dx) ** 2 + (places[1, n] - y) ** 2 + min(dz, span[1] - dz) ** 2
        if square < best:
            best, found = square, n
    return found


@inline_kernel
def _is_awake(active: int, local_time: float) -> bool:
    from_noon = abs(local_time % 1 - 0.5)
    if active == _TWILIGHT:
        return 0.15 <= from_noon <= 0.35
    return from_noon <= 0.25 if active == _DAY else from_noon > 0.25 or active != _NIGHT


@kernel
def _is_prey(records: Records, suits: Records, slot: int, kind: int, now_s: float) -> bool:
    suit = suits[slot]
    is_safe = suit["cloaked"] or suit["aboard"] or (kind == MACHINE and now_s < suit["guarded_s"])
    return not (is_safe or records[slot]["frozen"] or not suit["mortal"])


@kernel
def _sees(cells: Cells, body: np.void, size: float, way: Point) -> bool:
    eyes = 0.8 * size
    return is_in_sight(cells, (body["x"], body["y"] + eyes, body["z"]), (way[0], way[1] + _CHEST - eyes, way[2]))


@kernel
def _stride(body: np.void, cells: Cells, blocks: float, gait: int, size: float, hover: float, tick: int) -> bool:
    """Ahead, unless the way is barred."""
    width, depth, heading = 16.0 * cells[0].shape[0], 16.0 * cells[0].shape[1], np.radians(float(body["yaw"]))
    x, z = body["x"] + blocks * np.sin(heading), body["z"] + blocks * np.cos(heading)
    y = height_after_step(cells, (x, body["y"], z), gait, size, hover)
    if y != BLOCKED:
        body["x"], body["y"], body["z"] = x % width % width, y, (z + depth / 2) % depth % depth - depth / 2
        body["moved_tick"] = tick
    return bool(y != BLOCKED)


@kernel
def _wander(body: np.void, mind: np.void, now_s: float, tick: int) -> None:
    if now_s >= mind["course_s"]:
        mind["walking"] = _roll(body["handle"], tick, 1) < 0.45
        mind["course_s"] = now_s + 2 + 4 * _roll(body["handle"], tick, 2)
        if mind["walking"]:
            body["yaw"] = 360 * _roll(body["handle"], tick, 3) - 180


@kernel
def _stroll(body: np.void, mind: np.void, cells: Cells, span: tuple[float, float], now_s: float, tick: int) -> None:
    _wander(body, mind, now_s, tick)
    if mind["walking"]:
        before = body["x"], body["y"], body["z"]
        has_moved = _stride(body, cells, _STROLL_SPEED * PASS_S, WALKS, 1.8, 0.0, tick)
        is_far = _way(body, mind["home_x"], body["y"], mind["home_z"], span)[1] > _STROLL_BLOCKS
        if not has_moved or is_far or body["y"] != before[1]:
            (body["x"], body["y"], body["z"]), mind["walking"] = before, False


@kernel
def _notice(
    records: Records, suits: Records, slot: int, mind: np.void, breed: np.void, cells: Cells, now_s: float
) -> None:
    """Take up the nearest player as a target, or for a machine keep the one that it still sees."""
    body, temper, span = records[slot], breed["temper"], (16.0 * cells[0].shape[0], 16.0 * cells[0].shape[1])
    if now_s < mind["resting_s"] or (mind["target"] and temper != _MACHINE):
        return
    seen = (mind["target"] or mind["nearest"]) & 0xFFFF
    way, blocks = _way(body, records[seen]["x"], records[seen]["y"], records[seen]["z"], span)
    is_noticed = (
        not suits[seen]["cloaked"] if temper == _SKITTISH else _is_prey(records, suits, seen, body["kind"], now_s)
    )
    if blocks < _NOTICE_BLOCKS[temper] and is_noticed and _sees(cells, body, breed["size"], way):
        if not mind["target"]:
            mind["course_s"] = now_s
        mind["target"], mind["fleeing"] = records[seen]["handle"], temper == _SKITTISH
        mind["target_s"] = now_s + (_UNSEEN_S if temper == _MACHINE else _FLIGHT_S if mind["fleeing"] else _CHASE_S)


@kernel
def _check_target(records: Records, suits: Records, slot: int, mind: np.void, now_s: float) -> None:
    target, kind = mind["target"] & 0xFFFF, records[slot]["kind"]
    is_there = records[target]["handle"] == mind["target"]
    if not (
        is_there and now_s < mind["target_s"] and (mind["fleeing"] or _is_prey(records, suits, target, kind, now_s))
    ):
        mind["target"], mind["walking"] = 0, False
        mind["resting_s"] = now_s + _REST_S * (kind == ANIMAL and not mind["fleeing"])


@kernel
def _pursue(
    records: Records, suits: Records, slot: int, mind: np.void, breed: np.void, cells: Cells, now_s: float, tick: int
) -> bool:
    """Turn to or from the target. Returns whether it is bitten."""
    body, span = records[slot], (16.0 * cells[0].shape[0], 16.0 * cells[0].shape[1])
    target = records[mind["target"] & 0xFFFF]
    way, blocks = _way(body, target["x"], target["y"], target["z"], span)
    if now_s >= mind["course_s"]:  # else it is going round something
        body["yaw"] = np.degrees(np.arctan2(-way[0], -way[2]) if mind["fleeing"] else np.arctan2(way[0], way[2]))
    if body["kind"] == COMPANION:
        mind["walking"] = blocks > _HEEL_BLOCKS
        if blocks <= _GUARD_BLOCKS:
            suits[mind["target"] & 0xFFFF]["guarded_s"] = now_s + 1
        elif blocks > _LOST_BLOCKS:
            body["x"], body["y"], body["z"], body["moved_tick"] = target["x"], target["y"], target["z"], tick
        return False
    mind["walking"] = mind["fleeing"] or np.hypot(way[0], way[2]) > _CLOSE_BLOCKS
    if mind["fleeing"] or blocks > _BITE_BLOCKS or now_s < mind["bite_s"] or not _sees(cells, body, breed["size"], way):
        return False
    mind["bite_s"] = now_s + 1
    return True


@kernel
def think(
    records: Records,
    minds: Records,
    suits: Records,
    breeds: Records,
    cells: Cells,
    time: float,
    now_s: float,
    tick: int,
) -> NDArray[np.uint8]:
    """One pass, every second tick. Returns GONE, BITES or 0 for each slot. time: of day, at x = 0."""
    span, events = (16.0 * cells[0].shape[0], 16.0 * cells[0].shape[1]), np.zeros(len(records), np.uint8)
    players = np.flatnonzero((records["kind"] == PLAYER) & (records["handle"] != 0))
    places = np.empty((3, len(players)))
    for n in range(len(players)):
        player = records[players[n]]
        places[0, n], places[1, n], places[2, n] = player["x"], player["y"], player["z"]
    for slot in range(len(records)):
        body, mind = records[slot], minds[slot]
        if body["handle"] == 0 or body["kind"] == PLAYER or body["kind"] >= VENDOR:
            continue
        if body["kind"] == SETTLER:
            if now_s >= mind["still_s"]:
                _stroll(body, mind, cells, span, now_s, tick)
            continue
        breed, is_wild = breeds[mind["breed"]], body["kind"] != COMPANION
        gait = FLIES if breed["habitat"] == _AIR else SWIMS if breed["habitat"] in (_WATER, _LAVA) else WALKS
        is_awake = _is_awake(breed["active"], time + body["x"] / span[0])
        if is_wild and mind["target"]:
            _check_target(records, suits, slot, mind, now_s)
        if (tick // 2 + slot) % _LOOK_PASSES == 0:
            ground = surface_under(cells, int(np.floor(body["x"])), int(np.floor(body["y"])), int(np.floor(body["z"])))
            if gait == WALKS and MIN_Y <= ground != body["y"]:
                body["y"], body["moved_tick"] = ground, tick
            nearest = _nearest(body, places, span) if is_wild else 0
            if nearest < 0:
                events[slot] = GONE
                continue
            if is_wild and is_awake:
                mind["nearest"] = records[players[nearest]]["handle"]
                _notice(records, suits, slot, mind, breed, cells, now_s)
        if now_s < mind["still_s"] or not (is_awake or mind["target"]):
            continue
        if not mind["target"]:
            _wander(body, mind, now_s, tick)
        elif _pursue(records, suits, slot, mind, breed, cells, now_s, tick):
            events[slot] = BITES
        if mind["walking"]:
            speed = (breed["speed"] if mind["target"] else breed["speed"] / 2) if is_wild else _HEEL_SPEED
            if not _stride(body, cells, speed * PASS_S, gait, breed["size"], 1.5 if mind["target"] else 3.0, tick):
                body["yaw"] = 360 * _roll(body["handle"], tick, 4) - 180
                mind["course_s"] = now_s + 0.7
    return events
