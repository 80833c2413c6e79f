"""The checks that come before any action on an entity, and how an animal takes offence."""

from shared.protocol.intents import Attack, ScanCreature, Talk, Tame
from shared.protocol.limits import BODY_HEIGHT
from shared.protocol.reasons import Reason
from shared.protocol.social import AskTrade
from shared.protocol.story import Examine
from world_shard.sim.entities import ANIMAL, COMPANION, MACHINE
from world_shard.sim.life.stride_kernels import is_in_sight
from world_shard.sim.player import Player
from world_shard.sim.suit.vital_kernels import EYES
from world_shard.sim.world import World
from worldgen.species import Species

_LAG_SLACK_BLOCKS = 2
"""Both may have moved."""
_PROVOKED_S, _RALLY_BLOCKS = 12.0, 14
_TIMID = "passive", "skittish"


def check_target(
    world: World, player: Player, intent: AskTrade | Attack | Examine | ScanCreature | Talk | Tame, range_blocks: float
) -> Reason | None:
    slot, records = intent.entity, world.entities.records
    if (
        intent.seen_in != player.entry.visit
        or slot == player.slot
        or slot >= len(records)
        or not records[slot]["handle"]
    ):
        return Reason.NOTHING_THERE
    (x, y, z), there = world.standing_place(player), world.entities.position(slot)
    if world.torus.distance((x, y, z), there) > range_blocks + _LAG_SLACK_BLOCKS:
        return Reason.OUT_OF_REACH
    species, (dx, dz) = species_of(world, slot), world.torus.offset(x, z, there[0], there[2])
    height = BODY_HEIGHT if species is None else species.size
    ways = ((dx, there[1] + share * height - y - EYES, dz) for share in (0.9, 0.4))
    is_seen = any(is_in_sight(world.terrain.occupancy.cells, (x, y + EYES, z), way) for way in ways)
    return None if is_seen else Reason.OUT_OF_SIGHT


def species_of(world: World, slot: int) -> Species | None:
    is_creature = world.entities.records["kind"][slot] in (ANIMAL, MACHINE, COMPANION)
    return world.wildlife.species[world.entities.minds["breed"].item(slot)] if is_creature else None


def provoke(world: World, slot: int, player: Player) -> bool:
    """Returns whether it flees. Otherwise it attacks, with its pack."""
    entities, minds = world.entities, world.entities.minds
    species, roused = world.wildlife.species[minds["breed"].item(slot)], [slot]
    if species.temper == "pack":
        near = entities.within(entities.slots_of(ANIMAL), world.torus, entities.position(slot), _RALLY_BLOCKS)
        roused = [other for other in near if minds["breed"][other] == minds["breed"][slot]]
    flees = species.temper in _TIMID
    minds["target"][roused], minds["fleeing"][roused], minds["course_s"][roused] = player.handle, flees, world.now_s
    minds["target_s"][roused] = minds["wary_s"][roused] = world.now_s + _PROVOKED_S
    return flees
