"""A rig whose health is gone. Its wreck lasts half a minute, and for as long as there is cargo in it."""

from shared.protocol.limits import FULL
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.suit.harm import can_be_hurt, wound
from world_shard.sim.vehicles.carrying import detach_all
from world_shard.sim.vehicles.deploying import take_away
from world_shard.sim.vehicles.descents import eject
from world_shard.sim.vehicles.readiness import review_readiness
from world_shard.sim.vehicles.rig import Blast, Rig
from world_shard.sim.vehicles.seats import step_out
from world_shard.sim.world import World

_WRECK_TICKS, _DRONE_WRECK_TICKS = 600, 50
_BLAST, _BURN_TICKS = 2.0, 20


def wreck_rigs(world: World, inbox: Inbox, outbox: Outbox) -> None:
    pool = world.rigs
    for rig in sorted(pool.wrecks, key=lambda rig: rig.id):
        if not rig.wreck_ticks:
            _destroy(world, rig)
        rig.wreck_ticks += 1
        if rig.wreck_ticks == _WRECK_TICKS:  # or a restart would have it wait again
            pool.unsaved.add(rig)
        for seating in rig.seated.values() if rig.wreck_ticks % _BURN_TICKS == 0 else ():
            if can_be_hurt(world, player := world.players[seating.player_slot]):
                wound(world, player, FULL / 20, "heat")
        is_drone = rig.type is not None and rig.type.values["targetdrone"]
        if rig.wreck_ticks > (_DRONE_WRECK_TICKS if is_drone else _WRECK_TICKS) and not any(rig.cargo):
            take_away(world, rig)


def blow_up_fuel(world: World, rig: Rig) -> None:
    """Once."""
    if rig.type is not None and not rig.is_crashed:
        size = min(max(rig.type.values["maxfuel"] / 400, 1.0), 15.0)
        world.rigs.blasts.append(Blast(world.rigs.position(rig), size, max(size / 2, 1.0), rig.wrecker or rig.owner))
        rig.is_crashed = True
        world.rigs.note(rig)


def _destroy(world: World, rig: Rig) -> None:
    pool = world.rigs
    rig.wreck_ticks, rig.cans, pool.motion["is_wreck"][rig.row], pool.motion["still_ticks"][rig.row] = 1, 0, True, 0
    pool.blasts.append(Blast(pool.position(rig), _BLAST, _BLAST, rig.wrecker or rig.owner))
    for seating in list(rig.seated.values()):
        if seating.home is not None:
            step_out(world, world.players[seating.player_slot])
        else:
            eject(world, seating)
    rig.booked = {seat: player for seat, player in rig.booked.items() if seat in rig.seated}
    pool.motion["awaited_tick"][rig.row] = 0
    detach_all(world, rig)
    review_readiness(world, rig)
    pool.note(rig)
    world.tally["rigs_wrecked"] += 1
