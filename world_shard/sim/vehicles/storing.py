"""A rig is a note of its world, and so changes in the same commit as the players who deal with it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from shared.cells import Inventory, read_inventory
from shared.geometry import Point
from world_shard.sim.entities import RIG, Entities
from world_shard.sim.vehicles.chassis import RESTING_TICKS
from world_shard.sim.vehicles.motor_pool import MotorPool
from world_shard.sim.vehicles.rig import Blame, Rig

AWAITED_TICKS = 300
"""How long a rig hangs where it is for a pilot whose shard or connection has gone."""
_PREFIX, NEXT_ID = "rig/", "next_rig"
_MOTION = (
    "x", "y", "z", "vx", "vy", "vz", "yaw", "pitch", "roll", "throttle", "spool", "fuel", "nozzle", "sweep", "turret",
    "holds_height", "wants_vtol", "wants_sweep", "still_ticks", "is_grounded",
)  # fmt: skip


class _Stored(NamedTuple):
    """Fields are only ever added, at the end and with a default. So are those of `_MOTION`.

    An erasure rewrites `owner` in SQL.
    """

    model: str
    owner: Blame
    health: int
    motion: list[float]
    paint: int
    is_locked: bool
    cargo: Inventory
    rounds: dict[str, int]
    cans: int
    switches: list[str]
    booked: list[tuple[int, int]]
    home: Point | None
    carrier: int | None
    rack: int | None
    wreck_ticks: int
    is_crashed: bool


def note_key(rig: Rig) -> str:
    return f"{_PREFIX}{rig.id}"


def take_unsaved(pool: MotorPool) -> dict[str, Any]:
    taken, pool.unsaved = list(pool.unsaved), set()
    pool.worn.difference_update(taken)
    motions = pool.motion[[rig.row for rig in taken]][list(_MOTION)].tolist() if taken else []
    return {
        note_key(rig): _Stored(
            *(rig.model, rig.owner, rig.health, motion, rig.paint, rig.is_locked, rig.cargo, dict(rig.rounds)),
            *(rig.cans, sorted(rig.switches), list(rig.booked.items()), rig.home),
            *(rig.carrier.id if rig.carrier else None, rig.rack, rig.wreck_ticks, rig.is_crashed),
        )
        for rig, motion in zip(taken, motions, strict=True)
    }


def bring_in(pool: MotorPool, entities: Entities, rig: Rig, at: Point, yaw: float) -> None:
    rig.slot = entities.add(at, -yaw, 0.0, RIG, rig.owner.name, rig.model)
    pool.add(rig, at, yaw)


def load(pool: MotorPool, entities: Entities, notes: Mapping[str, Any], tick: int) -> dict[str, Any]:
    """Returns the notes that are no rigs."""
    pool.next_id = notes.get(NEXT_ID, 1)
    rows = {
        int(key.removeprefix(_PREFIX)): _Stored(*value[: len(_Stored._fields)])
        for key, value in notes.items()
        if key.startswith(_PREFIX)
    }
    for number, row in sorted(rows.items()):
        rig = Rig(number, row.model, Blame(*row.owner), row.health, paint=row.paint, is_locked=row.is_locked)
        rig.cargo, rig.rounds, rig.cans = read_inventory(row.cargo), dict(row.rounds), row.cans
        rig.switches, rig.booked, rig.home = set(row.switches), dict(row.booked), row.home and (*row.home,)
        rig.wreck_ticks, rig.is_crashed = row.wreck_ticks, row.is_crashed
        bring_in(pool, entities, rig, (row.motion[0], row.motion[1], row.motion[2]), row.motion[6])
        body = pool.motion[rig.row]
        for name, value in zip(_MOTION, row.motion, strict=False):
            body[name] = value
        body["is_wreck"], body["awaited_tick"] = rig.wreck_ticks > 0, (tick + AWAITED_TICKS) * (0 in rig.booked)
        if not rig.health:
            pool.wrecks.add(rig)
    for number, row in rows.items():
        rig = pool.by_id[number]
        if (carrier := pool.by_id.get(row.carrier or 0)) is not None:
            rig.carrier, rig.rack = carrier, row.rack
            carrier.loads.append(rig)
            pool.motion["is_racked"][rig.row] = row.rack is not None
        if carrier is not None or "parachute" in rig.switches:
            pool.loads.add(rig)
    return {key: value for key, value in notes.items() if not key.startswith(_PREFIX)}


def save_all(pool: MotorPool) -> None:
    """For a world that is closing."""
    still = pool.motion["still_ticks"].tolist()
    pool.unsaved.update(pool.worn, (rig for rig in pool.rigs if still[rig.row] < RESTING_TICKS))
