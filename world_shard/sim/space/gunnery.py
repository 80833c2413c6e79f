"""Ships' guns, against rocks, hostiles and, where the rules allow, other ships."""

from shared.cells import Stack
from shared.content.space import Gun
from shared.protocol.ground import Struck
from shared.protocol.reasons import Reason
from shared.protocol.space import Fire
from world_shard.sim.access import Verdict
from world_shard.sim.cooldowns import cool_down, is_ready
from world_shard.sim.player import Player
from world_shard.sim.space.bearings import check_aim, is_in_haven, ship_place, ship_slot
from world_shard.sim.space.damage import strike
from world_shard.sim.space.hostiles import shoot_down
from world_shard.sim.space.rocks import break_rock
from world_shard.sim.space.salvage import spill
from world_shard.sim.suit.harm import is_mortal
from world_shard.sim.world import World


def fire(world: World, player: Player, intent: Fire) -> Verdict:
    """All guns share one cooldown."""
    if player.craft is None:
        return Reason.NOT_AT_HELM
    if (gun := world.outfit_of(player).guns.get(intent.module)) is None:
        return Reason.NEEDS_MODULE
    if refusal := check_aim(world, player, intent, gun.range):
        return refusal
    if not is_ready(world, player, Fire.NAME):
        return Reason.COOLING_DOWN
    if isinstance(left := _hit(world, player, gun, intent.entity), Reason):
        return left
    cool_down(world, player, Fire.NAME, gun.cooldown_s)
    world.show(world.entities.position(player.slot), Struck(intent.entity, player.slot, left, intent.module))
    return None


def _hit(world: World, player: Player, gun: Gun, slot: int) -> float | Reason:
    """Returns the share that the target has left."""
    rock, foe = world.traffic.rocks.get(slot), world.traffic.foes.get(slot)
    if not (world.preset.asteroid_breaking if rock else world.preset.ship_weapons):
        return Reason.RULED_OUT
    if gun.rocks_only and not rock:
        return Reason.WRONG_TOOL
    if (target := rock or foe) is None:
        victim = world.player_called(world.entities.labels[slot][0])  # a ship bears its owner's name
        if victim is None or ship_slot(world, victim) != slot or not _is_fair_game(world, player, victim):
            return Reason.INVULNERABLE
        return strike(world, victim, gun.damage, player.name)
    health = world.entities.records["health"]
    health[slot] = left = max(health.item(slot) - gun.damage, 0.0)
    if not left:
        at = world.entities.position(slot)
        if rock:
            break_rock(world, slot)
        else:
            shoot_down(world, player, slot)
        spill(world, player, at, [Stack(drop.item, drop.count) for drop in target.kind.drops])
    return float(left / target.kind.hull)


def _is_fair_game(world: World, player: Player, victim: Player) -> bool:
    is_spared = victim is player or (victim.id in player.allies and not world.preset.friendly_fire)
    is_truce = any(is_in_haven(world, ship_place(world, each)) for each in (player, victim))
    return world.preset.pvp and is_mortal(world, victim) and not (is_spared or is_truce)
