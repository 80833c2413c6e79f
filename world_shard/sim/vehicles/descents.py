"""Leaving a rig: by the door, by ejection seat, under a parachute or down a rope."""

import math

from shared.geometry import MAX_Y, Point
from shared.protocol import rigs
from shared.protocol.limits import PARACHUTE_ITEM
from shared.protocol.reasons import Reason
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.inventory import take
from world_shard.sim.movement import teleport
from world_shard.sim.occupancy import FLUID, OPEN, probe
from world_shard.sim.player import Player
from world_shard.sim.vehicles.attitude_kernels import turned
from world_shard.sim.vehicles.contact_kernels import clearance
from world_shard.sim.vehicles.reach import has_way_to
from world_shard.sim.vehicles.rig import Descent, Rig, Seating
from world_shard.sim.vehicles.seats import get_out, step_out
from world_shard.sim.world import World

_ROPE_BLOCKS, _ROPE_SPEED, _ROPE_DRIFT = 48, 0.3, 0.2
_EJECTION_SPEED, _ROCKET_TICKS, _TOP_SPEED, _IDLE = 2.0, 20, 0.35, 0.07
_FIRST_TROOP = 2


def alight(world: World, player: Player, intent: rigs.Alight) -> Reason | None:
    if (seating := world.rigs.seatings.get(player.slot)) is None:
        return Reason.NOT_SEATED
    if intent.how == "step":
        step_out(world, player)
        return None
    return {"eject": eject, "jump": _jump, "rope": _rope}[intent.how](world, seating)


def eject(world: World, seating: Seating) -> Reason | None:
    pool, rig = world.rigs, seating.rig
    if rig.type is None or not rig.type.values["enableejectionseat"] or seating.seat >= _FIRST_TROOP or seating.home:
        return Reason.NOT_FITTED
    if (rest := take(rig.cargo, {PARACHUTE_ITEM}, 1)) is None:
        return Reason.NO_PARACHUTE
    rig.cargo = rest
    (vx, vy, vz), (dx, dy, dz) = pool.velocity(rig), turned((0.0, _EJECTION_SPEED, 0.0), *pool.angles(rig))
    _begin(
        world, seating, world.entities.position(seating.player_slot), Descent("ejected", (vx + dx, vy + dy, vz + dz))
    )
    return None


def check_drop(world: World, rig: Rig) -> Reason | None:
    """Whether troops can leave it now."""
    if rig.type is None or not (rig.type.values["enableparachuting"] or rig.type.values["addrepellinghook"]):
        return Reason.NOT_FITTED
    body = world.rigs.motion[rig.row]
    if body["is_near_ground"] or body["is_grounded"]:
        return Reason.NO_NEED
    if rig.type.values["enableparachuting"]:
        return None
    if math.hypot(*world.rigs.velocity(rig)) > _ROPE_DRIFT:
        return Reason.TOO_FAST
    return Reason.OUT_OF_REACH if clearance(body, world.terrain.occupancy.cells, _ROPE_BLOCKS) == _ROPE_BLOCKS else None


def drop_troops(world: World, rig: Rig) -> None:
    """The next of them, if it is time."""
    if rig.drop_tick is None or world.tick < rig.drop_tick:
        return
    troops = [seating for seat, seating in sorted(rig.seated.items()) if seat >= _FIRST_TROOP]
    if not troops or rig.type is None or check_drop(world, rig):
        rig.drop_tick = None
        return
    hooks = rig.type.values["addrepellinghook"]
    (_rope if hooks else _jump)(world, troops[0])
    rig.drop_tick = world.tick + (hooks[0] if hooks else rig.type.values["mobdropoption"])["interval"]


def _jump(world: World, seating: Seating) -> Reason | None:
    rig = seating.rig
    if rig.type is None or not rig.type.values["enableparachuting"] or seating.seat < _FIRST_TROOP:
        return Reason.NOT_FITTED
    if refusal := check_drop(world, rig):
        return refusal
    door = _exit(world, rig, rig.type.values["mobdropoption"]["at"])
    _begin(world, seating, door, Descent("parachute", world.rigs.velocity(rig)))
    return None


def _rope(world: World, seating: Seating) -> Reason | None:
    rig = seating.rig
    if rig.type is None or not (hooks := rig.type.values["addrepellinghook"]) or seating.seat < _FIRST_TROOP:
        return Reason.NOT_FITTED
    if refusal := check_drop(world, rig):
        return refusal
    x, y, z = hook = _exit(world, rig, hooks[seating.seat % len(hooks)]["at"])
    _begin(world, seating, (x, y - 2, z), Descent("rope", (0.0, -_ROPE_SPEED, 0.0), hook))
    return None


def _exit(world: World, rig: Rig, local: Point) -> Point:
    assert rig.type is not None
    return world.rigs.point(rig, local if rig.type.is_fit_exit(local) else (0.0, 0.0, 0.0))


def _begin(world: World, seating: Seating, at: Point, descent: Descent) -> None:
    player = world.players[seating.player_slot]
    if not has_way_to(world, seating.rig, at):
        at = world.rigs.position(seating.rig.bearer)
    get_out(world, player)
    player.progress, descent.steer = player.progress._replace(is_carried=True), seating.steer
    world.rigs.descents[player.slot] = descent
    world.entities.move(player.slot, at := world.torus.wrap_point(*at), world.tick)
    world.tell(player, rigs.Descent(player.slot, descent.how, at, descent.rope_from))


def descend(world: World, inbox: Inbox, outbox: Outbox) -> None:
    for slot, descent in list(world.rigs.descents.items()):
        x, y, z = at = world.entities.position(slot)
        spot = math.floor(x), math.floor(y), math.floor(z)
        if not world.terrain.ensure_box((spot[0] - 4, spot[1] - 8, spot[2] - 4), (spot[0] + 4, spot[1], spot[2] + 4)):
            continue
        descent.ticks += 1
        at, has_landed = _glide(world, at, descent)
        world.entities.move(slot, at := world.torus.wrap_point(*at), world.tick)
        record = world.entities.records[slot]
        record["yaw"], record["pitch"], record["unsaved"] = -descent.steer.yaw, -descent.steer.pitch, True
        if has_landed:
            world.tell(player := world.players[slot], rigs.Descent(slot, None, at))
            get_out(world, player)
            teleport(world, player, at)
        elif world.tick % 2 == 0:
            world.show(at, rigs.Descent(slot, descent.how, at, descent.rope_from))


def _glide(world: World, at: Point, descent: Descent) -> tuple[Point, bool]:
    """One tick on, and whether they have come down."""
    (vx, vy, vz), gravity = descent.velocity, world.facts.gravity
    is_thrown = descent.how == "ejected" and descent.ticks <= _ROCKET_TICKS
    if descent.how != "rope":
        vy -= (0.01 if is_thrown else 0.03) * gravity
    if descent.how == "ejected" and vy < -0.1 * gravity:
        descent.how = "parachute"
    if descent.how == "parachute":
        is_pressed = descent.steer.ahead > 0
        descent.spool += ((_TOP_SPEED if is_pressed else _IDLE) - descent.spool) / 35
        dx, _, dz = turned((0.0, 0.0, 0.05 * descent.spool * is_pressed), descent.steer.yaw, 0.0, 0.0)
        kept = _TOP_SPEED / max(math.hypot(vx + dx, vz + dz), _TOP_SPEED)
        vx, vz = (vx + dx) * kept, (vz + dz) * kept
    cells, (x, y, z) = world.terrain.occupancy.cells, at

    def is_clear(x: float, y: float, z: float) -> bool:
        return all(probe(cells, math.floor(x), math.floor(y + up), math.floor(z)) in (OPEN, FLUID) for up in (0, 1.5))

    steps = math.ceil(2 * max(map(abs, (vx, vy, vz)))) or 1
    for _ in range(steps):
        vx, vz = (vx, vz) if is_clear(x + vx / steps, y, z + vz / steps) else (0.0, 0.0)
        x, z = x + vx / steps, z + vz / steps
        if vy < 0 and probe(cells, math.floor(x), math.floor(y + vy / steps), math.floor(z)) != OPEN:
            return (x, math.floor(y + vy / steps) + 1.0, z), True
        vy = vy if vy < 0 or (y < MAX_Y and is_clear(x, y + vy / steps, z)) else 0.0
        y += vy / steps
    across, down = {"rope": (1.0, 1.0), "parachute": (0.95, 0.9)}.get(descent.how, (1.0, 0.95 if is_thrown else 0.9))
    descent.velocity = vx * across, vy * down, vz * across
    return (x, y, z), False
