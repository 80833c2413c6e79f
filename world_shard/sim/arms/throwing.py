"""Grenades and smoke, thrown by hand."""

from functools import partial

from shared.packs.goods import THROWABLE
from shared.protocol.arms import Throw
from shared.protocol.reasons import Reason
from world_shard.sim.access import Verdict
from world_shard.sim.arms.firing import way_of
from world_shard.sim.arms.hits import is_truce
from world_shard.sim.arms.ordnance import thrown
from world_shard.sim.arms.rounds import launch
from world_shard.sim.cooldowns import cool_down, is_ready
from world_shard.sim.inventory import with_slot
from world_shard.sim.player import Player
from world_shard.sim.suit.vital_kernels import EYES
from world_shard.sim.world import World

_SPEED, _USUAL_TICKS, _LONGEST_TICKS = 1.5, 25, 35
_COOLDOWN, _COOLDOWN_S = "throw", 0.5


def throw(world: World, player: Player, intent: Throw) -> Verdict:
    arms, armoury, (x, y, z) = world.arms, world.rigs.armoury, world.entities.position(player.slot)
    if (stack := player.inventory[intent.slot]) is None:
        return Reason.NOT_IN_INVENTORY
    key = world.rules.pack_ids.get(stack.item, "")
    if not stack.item.startswith(THROWABLE) or key not in armoury.throwables:
        return Reason.NOT_USABLE
    seating = world.rigs.seatings.get(player.slot)
    if is_truce(world, (x, y, z)) or (seating is not None and seating.home is not None):
        return Reason.NOT_HERE
    if not is_ready(world, player, _COOLDOWN):
        return Reason.COOLING_DOWN

    cool_down(world, player, _COOLDOWN, _COOLDOWN_S)
    if not player.rules.creative:
        player.inventory = with_slot(player.inventory, intent.slot, stack._replace(amount=stack.amount - 1))
    world.entities.suits["cloaked"][player.slot] = False
    arms.follow(armoury)
    ordnance = arms.ordnance_for("throwable", key, 0, partial(thrown, armoury.throwables[key]))
    speed = _SPEED * (intent.held_ticks / _USUAL_TICKS if intent.held_ticks <= _LONGEST_TICKS else 1)
    launch(world, ordnance, arms.source_of(player, 0), (x, y + EYES, z), way_of(intent.yaw, intent.pitch, speed))
    return None
