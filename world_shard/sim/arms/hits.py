"""What a round or an explosion does to the one that it reaches, and where the rules forbid that."""

import math
from collections.abc import Sequence

from shared.geometry import Point
from shared.link import SLOT_MASK
from world_shard.sim.arms.targets import is_there
from world_shard.sim.entities import MACHINE
from world_shard.sim.ledger import changing
from world_shard.sim.life.targets import provoke
from world_shard.sim.player import Player
from world_shard.sim.story.marks import count_kill
from world_shard.sim.suit.harm import can_be_hurt, hurt, wound
from world_shard.sim.vehicles.damage import SUIT_HEALTH, may_harm, strike
from world_shard.sim.vehicles.rig import Blame
from world_shard.sim.world import World


def is_truce(world: World, at: Point) -> bool:
    """No weapon is used from there."""
    if world.is_space or world.facts.lobby is not None:
        return True
    x, y, z = world.torus.wrap_point(*at)
    return world.terrain.pins.item(int(x) >> 4, math.floor(z) >> 4) > 0 and any(
        world.ships.cabin_at((x, y - down, z)) for down in (0, 1)
    )


def is_in_water(world: World, at: Point) -> bool:
    spot = math.floor(at[0]), math.floor(at[1]), math.floor(at[2])
    return world.terrain.has(spot) and world.terrain.cell(spot).block in world.rules.liquids


def is_fair_game(world: World, handle: int, blame: Blame) -> bool:
    slot = handle & SLOT_MASK
    if not is_there(world, handle):
        return False
    if (rig := world.rigs.by_slot.get(slot)) is not None:
        return rig.type is not None and (rig.type.values["targetdrone"] or may_harm(world, blame, rig.owner.player))
    if (player := world.players.get(slot)) is None:
        return True
    is_in_cabin = world.ships.cabin_at(world.entities.position(slot)) is not None
    return can_be_hurt(world, player) and may_harm(world, blame, player.id) and not is_in_cabin


def hit(
    world: World, handle: int, power: float, factors: Sequence[float], blame: Blame, box_factor: float = 1.0
) -> None:
    """With a round. One that hits the crew costs their rig twice as much."""
    slot, sorts = handle & SLOT_MASK, world.arms.range.targets["sort"]
    damage = power * factors[sorts.item(slot)]
    if is_there(world, handle) and (seating := world.rigs.seatings.get(slot)) is not None:
        strike(world, seating.rig, 2 * damage, blame)
    if is_fair_game(world, handle, blame):
        harm(world, slot, damage, blame, box_factor)


def harm(world: World, slot: int, damage: float, blame: Blame, box_factor: float = 1.0, cause: str = "") -> None:
    """To what is fair game. damage: on the format's scale."""
    if (rig := world.rigs.by_slot.get(slot)) is not None:
        strike(world, rig, damage, blame, box_factor)
    elif (damage := damage * world.preset.vehicle_damage) > 0:
        if (player := world.players.get(slot)) is not None:
            _harm_player(world, player, damage * SUIT_HEALTH, blame, cause)
        else:
            _harm_creature(world, slot, damage, blame)


def _harm_player(world: World, player: Player, damage: float, blame: Blame, cause: str) -> None:
    cause, by = (cause or "blast", "") if blame.player == player.id else (cause or "player", blame.name)
    if (seating := world.rigs.seatings.get(player.slot)) is None:
        hurt(world, player, damage, cause, by)
    elif share := 1.0 if seating.rig.type is None else seating.rig.type.values["damagefactor"]:
        wound(world, player, damage * share * (1 - world.entities.suits["armour"].item(player.slot)), cause, by)


def _harm_creature(world: World, slot: int, damage: float, blame: Blame) -> None:
    """Its health is on the format's scale already. It leaves nothing behind."""
    body, shooter = world.entities.records[slot], world.players_by_id.get(blame.player)
    shooter = None if shooter is None or shooter.final_place is not None else shooter
    body["health"] = max(float(body["health"]) - damage, 0)
    if body["health"] == 0:
        if shooter is not None and body["kind"] == MACHINE:
            with changing(world, shooter, "attack"):
                count_kill(world, shooter)
        world.entities.remove(slot)
    elif shooter is not None:
        provoke(world, slot, shooter)
