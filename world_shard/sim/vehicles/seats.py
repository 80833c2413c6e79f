"""Who sits where. A seat is stored with its rig, and stays booked for one who is away until another takes it."""

import math

from shared.geometry import Point
from shared.protocol.limits import BODY_HEIGHT
from shared.protocol.rigs import Descent, Seat, Steer
from shared.records import PlayerRow
from world_shard.sim.movement import teleport
from world_shard.sim.occupancy import FLUID, OPEN, probe
from world_shard.sim.player import Player
from world_shard.sim.vehicles.reach import has_way_to, is_open_to, is_standing
from world_shard.sim.vehicles.readiness import review_readiness
from world_shard.sim.vehicles.rig import Rig, Seating
from world_shard.sim.vehicles.storing import AWAITED_TICKS
from world_shard.sim.world import World


def is_free(rig: Rig, number: int, leaving: int | None = None) -> bool:
    """number: counts seats and then racks, from 0. leaving: a seat that is given up for it."""
    assert rig.type is not None
    racks = (len(rig.type.seats) + load.rack for load in rig.loads if load.rack is not None)
    taken = {*rig.seated, *racks} - {leaving}
    groups = (group for group in rig.type.values["exclusionseat"] if number + 1 in group)
    return number not in taken and not any(member - 1 in taken for group in groups for member in group)


def sit(world: World, player: Player, rig: Rig, seat: int, home: Point | None = None) -> None:
    pool = world.rigs
    _vacate(world, player)
    _, _, _, yaw, pitch = world.entities.pose(player.slot)
    has_sight = (
        rig.type is not None and 0 < seat < len(rig.type.seats) and rig.type.vehicle.seats[seat].key != "addseat"
    )
    seating = Seating(player.slot, rig, seat, home, has_sight, Steer(0, 0, yaw=-yaw, pitch=-pitch))
    pool.seatings[player.slot] = rig.seated[seat] = seating
    rig.booked[seat] = player.id
    pool.told.pop(player.slot, None)  # a client forgets the instruments of a rig that has gone out of sight
    if seat == 0:
        rig.home, pool.motion["awaited_tick"][rig.row] = home, 0
    _note_carried(world, player, True)
    pool.note(rig)
    review_readiness(world, rig)
    tell_seat(world, player, seating)


def tell_seat(world: World, player: Player, seating: Seating) -> None:
    world.tell(player, Seat(seating.rig.slot, seating.seat, seating.home is not None, seating.is_gunner))


def get_out(world: World, player: Player) -> None:
    """Out of their seat or their harness, if they are in one. They stay there, or are back at their station."""
    pool = world.rigs
    if not pool.carries(player.slot):
        return
    if (home := pool.home_of(player.slot)) is not None:
        world.entities.move(player.slot, home, world.tick)
    if player.slot in pool.seatings:
        world.tell(player, Seat(None))
    _vacate(world, player)
    _note_carried(world, player, False)


def step_out(world: World, player: Player) -> None:
    seating = world.rigs.seatings[player.slot]
    to = seating.home or _doorstep(world, seating)
    get_out(world, player)
    teleport(world, player, to)


def let_go_of(world: World, player: Player) -> None:
    """Their visit ends. A pilot's rig waits a little, since they may be on their way back."""
    pool = world.rigs
    if (home := pool.home_of(player.slot)) is not None:
        world.entities.move(player.slot, home, world.tick)
    if (seating := pool.seatings.get(player.slot)) is not None and seating.seat == 0:
        pool.motion["awaited_tick"][seating.rig.row] = world.tick + AWAITED_TICKS
    _vacate(world, player, keeps_booking=True)
    pool.opened.pop(player.slot, None)
    pool.told.pop(player.slot, None)


def with_place(world: World, player_id: int, row: PlayerRow) -> PlayerRow:
    """One who was carried arrives at their rig; or, if they have no seat any more, on the ground."""
    if not row.progress.is_carried or row.place.y is None:
        return row
    if (booking := _booking(world, player_id)) is None:
        return row._replace(place=row.place._replace(y=None))
    x, y, z = world.rigs.position(booking[0])
    return row._replace(place=row.place._replace(x=x, y=y, z=z))


def take_booked_seat(world: World, player: Player, row: PlayerRow) -> None:
    """One whom an operator has put elsewhere gives it up."""
    if not player.progress.is_carried:
        return
    if (booking := _booking(world, player.id)) is not None:
        rig, seat = booking
        if row.place.y is not None:
            sit(world, player, rig, seat, rig.home if seat == 0 else None)
            return
        del rig.booked[seat]
        world.rigs.note(rig)
    _note_carried(world, player, False)


def turn_out_strangers(world: World, rig: Rig) -> None:
    """Of those who are away, only its owner keeps a seat. Nobody is put out in the air."""
    for seat, player_id in list(rig.booked.items()):
        if seat not in rig.seated:
            if player_id != rig.owner.player:
                del rig.booked[seat]
        elif is_standing(world, rig) and not is_open_to(world, player := world.players_by_id[player_id], rig):
            step_out(world, player)


def _booking(world: World, player_id: int) -> tuple[Rig, int] | None:
    found = ((rig, seat) for rig in world.rigs.rigs for seat, booked in rig.booked.items() if booked == player_id)
    return next(found, None)


def _note_carried(world: World, player: Player, is_carried: bool) -> None:
    player.progress = player.progress._replace(is_carried=is_carried)
    world.unsaved.learners.add(player)
    world.unsaved.players[player.id] = player


def _vacate(world: World, player: Player, keeps_booking: bool = False) -> None:
    pool = world.rigs
    if pool.descents.pop(player.slot, None) is not None:
        world.show(at := world.entities.position(player.slot), Descent(player.slot, None, at))
    if (seating := pool.seatings.pop(player.slot, None)) is None:
        return
    rig = seating.rig
    del rig.seated[seating.seat]
    if not keeps_booking:
        del rig.booked[seating.seat]
    pool.note(rig)
    review_readiness(world, rig)


def _doorstep(world: World, seating: Seating) -> Point:
    """Never behind a wall."""
    pool, rig, cells = world.rigs, seating.rig, world.terrain.occupancy.cells
    ways = list[Point]()
    if rig.type is not None:
        left, _, ahead = rig.type.seats[min(seating.seat, len(rig.type.seats) - 1)][:3]
        side = math.copysign(min(rig.type.values["width"], 16) / 2 + 1.5, left)
        ways = [(left + side, 0.0, ahead), (left - side, 0.0, ahead)]
        if (given := rig.type.values["unmountposition"]) is not None and rig.type.is_fit_exit(given):
            ways.insert(0, given)
    for way in ways:
        there = pool.point(rig, way)
        for up in range(3):
            spot = math.floor(there[0]), math.floor(there[1]) + up, math.floor(there[2])
            is_clear = all(probe(cells, spot[0], spot[1] + dy, spot[2]) in (OPEN, FLUID) for dy in (0, 1))
            if is_clear and has_way_to(world, rig, (there[0], spot[1] + BODY_HEIGHT / 2, there[2])):
                return there[0], float(spot[1]), there[2]
    return pool.position(rig.bearer)
