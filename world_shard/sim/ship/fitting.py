"""Fits modules, and mends the hull."""

import math

from shared.content import Amount
from shared.protocol.limits import PATCH_ITEM, PLATE_HULL, PLATE_ITEM
from shared.protocol.reasons import Reason
from shared.protocol.space import Refit, Repair
from world_shard.sim.access import Verdict
from world_shard.sim.player import Player
from world_shard.sim.ship.rebuilding import edit_ship
from world_shard.sim.supplies import count_at_hand, exchange, is_at_ship, pay_for_design
from world_shard.sim.world import World


def refit(world: World, player: Player, intent: Refit) -> Verdict:
    if (module := world.rules.content.modules.get(intent.module)) is None:
        return Reason.UNKNOWN_RECIPE
    if not is_at_ship(world, player):
        return Reason.NOT_ABOARD
    if (module.key in world.outfit_of(player).modules) == (intent.step == "fit"):
        return Reason.NO_NEED
    if intent.step == "remove":
        return Reason.FIXED_PART if module.mandatory else _remove(world, player, module.key)
    if refusal := pay_for_design(world, player, module.blueprint, module.cost):
        return refusal
    fit(world, player, module.key)
    return None


def fit(world: World, player: Player, module: str) -> None:
    player.progress = player.progress.with_ship(
        modules=tuple(dict.fromkeys((*world.outfit_of(player).modules, module)))
    )


def _remove(world: World, player: Player, module: str) -> Reason | None:
    ship = player.progress.ship._replace(modules=tuple(key for key in world.outfit_of(player).modules if key != module))
    outfit, hold = world.rules.shipyard.outfit(ship), player.progress.hold
    if any(hold[outfit.hold :]):
        return Reason.HOLD_IN_USE
    ship = ship._replace(damage=min(ship.damage, outfit.hull - 1), drain=min(ship.drain, outfit.shield))
    player.progress = player.progress._replace(ship=ship, hold=hold[: outfit.hold])
    return None


def repair(world: World, player: Player, intent: Repair) -> Verdict:
    if not is_at_ship(world, player):
        return Reason.NOT_ABOARD
    damage, gaps = player.progress.ship.damage, world.model_of(player).gaps
    if not (damage or gaps):
        return Reason.NO_NEED
    if plates := _spend(world, player, PLATE_ITEM, math.ceil(damage / PLATE_HULL)):
        player.progress = player.progress.with_ship(damage=max(damage - plates * PLATE_HULL, 0.0))
    if patches := _spend(world, player, PATCH_ITEM, len(gaps)):
        edit_ship(world, player, dict.fromkeys(gaps[:patches]))
    return None if plates or patches else Reason.NOT_IN_INVENTORY


def _spend(world: World, player: Player, item: str, wanted: int) -> int:
    """Returns how many there were."""
    if player.rules.creative:
        return wanted
    if count := min(wanted, count_at_hand(world, player, item)):
        exchange(world, player, [Amount(item=item, count=1)], count)
    return count
