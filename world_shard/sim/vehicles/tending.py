"""What a player does to a rig by hand: fuel, rounds, repairs, paint and its lock."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial

from shared.content import Amount
from shared.packs.prices import price_of
from shared.protocol import limits
from shared.protocol.reasons import Reason
from shared.protocol.rigs import Tend
from world_shard.sim.player import Player
from world_shard.sim.supplies import exchange, has_all
from world_shard.sim.vehicles import carrying
from world_shard.sim.vehicles.cargo import show_cargo
from world_shard.sim.vehicles.deploying import pack
from world_shard.sim.vehicles.descents import check_drop
from world_shard.sim.vehicles.reach import check_working, find_rig, is_near, is_owner, is_standing
from world_shard.sim.vehicles.rig import Rig
from world_shard.sim.vehicles.seats import turn_out_strangers
from world_shard.sim.world import World

_UNDER_FIRE_TICKS, _PLATES_FOR_ALL = 100, 10
_FROM_AFAR = "release", "unhook", "load", "hook"
"""What the operator of a drone can do with it."""


def tend(world: World, player: Player, intent: Tend) -> Reason | None:
    if isinstance(rig := find_rig(world, player, intent, needs_reach=False), Reason):
        return rig
    is_flown = (seating := world.rigs.seatings.get(player.slot)) is not None and seating.rig is rig
    if not ((is_flown and intent.step in _FROM_AFAR) or is_near(world, player, rig)):
        return Reason.OUT_OF_REACH
    if intent.step == "open":
        show_cargo(world, player, rig)
        return None
    if intent.step in _ANY_STATE:
        refusal = _ANY_STATE[intent.step](world, player, rig)
    elif intent.step == "rearm":
        refusal = check_working(rig) or _rearm(world, player, rig, intent.weapon)
    else:
        refusal = check_working(rig) or _STEPS[intent.step](world, player, rig)
    if refusal is None and world.rigs.has(rig):
        world.rigs.note(rig)
    return refusal


def _buy(world: World, player: Player, price: Sequence[Amount], most: int) -> int:
    """As many times as the player can pay for, up to the most."""
    if player.rules.creative:
        return most

    def is_too_dear(times: int) -> bool:
        return not has_all(world, player, [part.model_copy(update={"count": part.count * times}) for part in price])

    times = bisect_left(range(1, most + 1), True, key=is_too_dear)
    return 0 if exchange(world, player, price, times) else times


def _refuel(world: World, player: Player, rig: Rig) -> Reason | None:
    assert rig.type is not None
    lacking = rig.type.values["maxfuel"] - int(world.rigs.motion["fuel"][rig.row]) - rig.cans
    room = limits.CANS_PER_RIG - math.ceil(rig.cans / limits.FUEL_PER_CAN)
    if (cans := min(math.ceil(lacking / limits.FUEL_PER_CAN), room)) <= 0:
        return Reason.NO_NEED
    bought = _buy(world, player, [Amount(item=limits.FUEL_ITEM)], cans)
    rig.cans += bought * limits.FUEL_PER_CAN
    return None if bought else Reason.NOT_IN_INVENTORY


def _rearm(world: World, player: Player, rig: Rig, only: int | None) -> Reason | None:
    assert rig.type is not None
    if not is_standing(world, rig):
        return Reason.NOT_GROUNDED
    refusal: Reason | None = Reason.NO_NEED
    for number, (key, battery) in enumerate(zip(rig.type.magazines, rig.type.vehicle.batteries, strict=True)):
        weapon, rounds = world.rigs.armoury.weapons[battery.weapon], rig.rounds.get(key, 0)
        if only in (None, number) and rounds < weapon["maxammo"]:
            price = price_of(
                ((each["item"], each["variant"], each["amount"]) for each in weapon["item"]), world.rules.content
            )
            times = _buy(world, player, price, math.ceil((weapon["maxammo"] - rounds) / weapon["suppliednum"]))
            rig.rounds[key] = min(rounds + times * weapon["suppliednum"], weapon["maxammo"])
            refusal = refusal and (None if times else Reason.NOT_IN_INVENTORY)
    return refusal


def _repair(world: World, player: Player, rig: Rig) -> Reason | None:
    assert rig.type is not None
    if rig.health >= (most := rig.type.values["maxhp"]):
        return Reason.NO_NEED
    if world.tick < rig.hit_tick + _UNDER_FIRE_TICKS:
        return Reason.UNDER_FIRE
    each = math.ceil(most / _PLATES_FOR_ALL)
    plates = _buy(world, player, [Amount(item=limits.PLATE_ITEM)], math.ceil((most - rig.health) / each))
    rig.health = min(rig.health + plates * each, most)
    return None if plates else Reason.NOT_IN_INVENTORY


def _paint(world: World, player: Player, rig: Rig) -> Reason | None:
    assert rig.type is not None
    if not (others := rig.type.values["addtexture"]):
        return Reason.NOT_FITTED
    rig.paint = (rig.paint + 1) % (len(others) + 1)
    return None


def _set_lock(world: World, player: Player, rig: Rig, is_locked: bool) -> Reason | None:
    if not is_owner(world, player, rig):
        return Reason.NOT_YOURS
    rig.is_locked = is_locked
    if is_locked:
        turn_out_strangers(world, rig)
    return None


def _drop(world: World, player: Player, rig: Rig) -> Reason | None:
    if (pilot := rig.seated.get(0)) is None or pilot.player_slot != player.slot:
        return Reason.NOT_PILOT
    if (refusal := check_drop(world, rig)) is None:
        rig.drop_tick = world.tick
    return refusal


_Step = Callable[[World, Player, Rig], Reason | None]
_STEPS: dict[str, _Step] = {
    "refuel": _refuel,
    "repair": _repair,
    "paint": _paint,
    "load": carrying.load,
    "hook": carrying.hook,
    "drop": _drop,
}
_ANY_STATE: dict[str, _Step] = {
    "lock": partial(_set_lock, is_locked=True),
    "unlock": partial(_set_lock, is_locked=False),
    "pack": pack,
    "release": carrying.release,
    "unhook": carrying.unhook,
}
