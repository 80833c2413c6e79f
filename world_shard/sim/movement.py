"""Moves players where they say that they are, or snaps them back."""

import math

import numpy as np

from shared.geometry import MIN_SECTION, Point, column_of
from shared.link import MOVE_DTYPE, SLOT_MASK
from shared.protocol import limits, state
from shared.protocol.reasons import Reason
from world_shard.sim import movement_kernels as kernels
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.entities import Records
from world_shard.sim.player import Player
from world_shard.sim.world import World

LONGEST_ABSENCE_S = 10.0
"""The most travel time that is credited to a player who comes back after a crash or a lost connection."""

_REASONS = {
    kernels.TOO_FAST: Reason.TOO_FAST,
    kernels.BLOCKED: Reason.BLOCKED,
    kernels.CANNOT_FLY: Reason.CANNOT_FLY,
    kernels.OUT_OF_BOUNDS: Reason.OUT_OF_BOUNDS,
}


def start_moving(world: World, slot: int, absent_s: float, adrift: bool) -> None:
    """Ready an entity that has just entered. `absent_s` is time in which its client may have gone on moving."""
    body = world.entities.records[slot]
    body["credit_s"] = kernels.CREDIT_S / 2 + min(absent_s, LONGEST_ABSENCE_S)
    body["checked_s"] = body["footing_s"] = world.now_s
    body["footing_y"], body["stalled_s"], body["adrift"] = body["y"], math.inf, adrift
    body["peak_y"] = -math.inf


def set_pace(world: World, player: Player) -> None:
    speed = limits.FLY_SPEED if player.rules.flight else limits.WALK_SPEED
    vehicle = player.progress.vehicle_on(world.facts.id)
    if vehicle and vehicle.riding and vehicle.fuel > 0 and (kind := world.rules.vehicle_kind(vehicle.item)):
        speed = max(speed, kind.boost if player.is_boosting else kind.speed)
    if world.is_space:
        speed = max(speed, limits.SPACEWALK_SPEED) if player.craft is None else world.outfit_of(player).speed
    body = world.entities.records[player.slot]
    body["speed"], body["flies"], body["floats"] = speed, player.rules.flight or world.is_space, world.is_space


def teleport(world: World, player: Player, to: Point) -> None:
    body = world.entities.records[player.slot]
    world.entities.move(player.slot, to := world.torus.wrap_point(*to), world.tick)
    start_moving(world, player.slot, 0.0, adrift=False)
    body["snaps"] += 1
    world.unsaved.players[player.id] = player
    world.tell(player, state.Snap(*to, int(body["snaps"]), Reason.TELEPORTED))


def is_stalled(world: World, slot: int) -> bool:
    """Whether the player says that they are in terrain which is still loading."""
    return bool(0 <= world.now_s - world.entities.records["stalled_s"][slot] < kernels.CREDIT_S)


def apply_early_moves(world: World, inbox: Inbox, outbox: Outbox) -> None:
    """Those that waited for terrain, and then those that came before their player's first action of this tick."""
    if world.stalled_moves:
        waiting, world.stalled_moves = world.stalled_moves, {}
        stalled_s = world.entities.records["stalled_s"]
        _apply(
            world, np.array([move for slot, move in waiting.items() if stalled_s[slot] < math.inf], MOVE_DTYPE), outbox
        )
    if inbox.move_data:
        _apply(world, inbox.moves if inbox.late_moves is None else inbox.moves[~inbox.late_moves], outbox)


def apply_late_moves(world: World, inbox: Inbox, outbox: Outbox) -> None:
    """The rest: a step into a cell that was just mined must not find it solid."""
    if inbox.late_moves is not None:
        _apply(world, inbox.moves[inbox.late_moves], outbox)


def _apply(world: World, moves: Records, outbox: Outbox) -> None:
    if carried := [*world.rigs.seatings, *world.rigs.descents]:
        moves = moves[~np.isin(moves["handle"] & SLOT_MASK, carried)]
    figures = limits.JUMP_SPEED, limits.FALL_SPEED, limits.GRAVITY * world.facts.gravity
    cells = world.terrain.occupancy.cells
    verdicts = kernels.apply_moves(world.entities.records, moves, cells, figures, world.now_s, world.tick)
    for n in np.flatnonzero(verdicts).tolist():
        move = tuple(moves.item(n))
        handle, snaps, x, y, z, _, _ = move
        slot = handle & SLOT_MASK
        if verdicts[n] == kernels.LANDED:
            world.fallen.append((world.players[slot], world.torus.wrap_spot(*map(math.floor, (x, y, z)))))
        elif verdicts[n] == kernels.STALLED:
            world.stalled_moves[slot] = move
            world.terrain.ensure(world.torus.wrap_column(*column_of(x, z)), max(int(y // 16), MIN_SECTION))
        else:
            reason = _REASONS[int(verdicts[n])]
            world.tally[f"snaps.{reason}"] += 1
            outbox.send(slot, state.Snap(*world.entities.position(slot), snaps + 1, reason))
