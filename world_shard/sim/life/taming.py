"""Taming, and the companions that come of it. They are stored with their player, and stay on their own body."""

from shared.content import Amount
from shared.protocol.ground import Mood
from shared.protocol.intents import Tame
from shared.protocol.limits import COMPANIONS_PER_WORLD, TAMING_BLOCKS
from shared.protocol.reasons import Reason
from world_shard.sim.access import Verdict
from world_shard.sim.entities import ANIMAL, COMPANION
from world_shard.sim.life.spawning import add_creature
from world_shard.sim.life.targets import check_target, provoke, species_of
from world_shard.sim.player import Player, Taming
from world_shard.sim.suit.gauges import gear_of
from world_shard.sim.supplies import exchange
from world_shard.sim.world import World
from worldgen.species import Species

_ANSWERS = {"hungry": "feed", "nervous": "calm", "curious": "approach", "angry": "back_off"}
_PATIENCE_S = 20.0
_HOSTILE_KNOWLEDGE = 3


def tame(world: World, player: Player, intent: Tame) -> Verdict:
    slot, entities = intent.entity, world.entities
    if intent.answer == "release":
        return _release(world, player, slot) if intent.seen_in == player.entry.visit else Reason.NOTHING_THERE
    if refusal := check_target(world, player, intent, TAMING_BLOCKS):
        return refusal
    if not any(gear.translator for gear in gear_of(world, player)):
        return Reason.NEEDS_TRANSLATOR
    species, handle = species_of(world, slot), int(entities.records["handle"][slot])
    if species is None or entities.records["kind"][slot] != ANIMAL or species.habitat in ("water", "lava"):
        return Reason.UNTAMEABLE
    if len(player.companions) >= COMPANIONS_PER_WORLD:
        return Reason.TOO_MANY_COMPANIONS
    if world.now_s < entities.minds["wary_s"][slot]:
        return Reason.COOLING_DOWN
    taming = player.taming if player.taming and player.taming.animal == handle else None
    if intent.answer == "greet":
        taming = player.taming = taming or Taming(handle, world.dice.choice(list(_ANSWERS)))
    elif taming is None:
        return Reason.NOTHING_THERE
    elif refusal := _answer(world, player, intent, taming, species):
        return refusal

    entities.minds["still_s"][slot] = world.now_s + _PATIENCE_S
    if taming.right >= species.needed:
        taming.mood, player.taming = "tamed", None
        _adopt(world, player, slot, species)
    elif taming.wrong > species.forgives:
        entities.minds["still_s"][slot] = world.now_s
        taming.mood, player.taming = "fled" if provoke(world, slot, player) else "enraged", None
    forgives = max(species.forgives - taming.wrong, 0)
    world.tell_once_stored(player, Mood(slot, taming.mood, species.bait, taming.right, species.needed, forgives))
    return None


def _answer(world: World, player: Player, intent: Tame, taming: Taming, species: Species) -> Reason | None:
    if intent.answer == "feed":
        if (bait := world.rules.items.get(intent.bait or "")) is None or not bait.bait:
            return Reason.NOT_IN_INVENTORY
        if not player.rules.creative and (refusal := exchange(world, player, [Amount(item=bait.key, count=1)])):
            return refusal
    is_right = intent.answer == _ANSWERS[taming.mood] and (intent.answer != "feed" or intent.bait == species.bait)
    taming.right, taming.wrong = taming.right + is_right, taming.wrong + (not is_right)
    taming.mood = world.dice.choice([mood for mood in _ANSWERS if mood != taming.mood])
    return None


def _adopt(world: World, player: Player, slot: int, species: Species) -> None:
    progress = player.progress
    if species.key not in progress.tamed:
        knowledge = progress.knowledge + species.needed + _HOSTILE_KNOWLEDGE * species.is_hostile
        progress = progress._replace(knowledge=knowledge, tamed=(*progress.tamed, species.key))
    player.progress = progress._replace(companions=(*progress.companions, species.key))
    world.entities.remove(slot)
    _add_companion(world, player, species.key, beside=slot)


def _release(world: World, player: Player, slot: int) -> Verdict:
    if slot not in player.companions:
        return Reason.NOT_YOURS
    key, companions = world.entities.labels[slot][1], list(player.progress.companions)
    companions.remove(key)
    player.progress = player.progress._replace(companions=tuple(companions))
    player.companions.remove(slot)
    world.entities.remove(slot)
    add_creature(world, ANIMAL, world.wildlife.breed_of[key], world.entities.position(slot))
    return None


def bring_companions(world: World, player: Player) -> None:
    for key in player.progress.companions:
        if key in world.wildlife.breed_of:
            _add_companion(world, player, key, beside=player.slot)


def _add_companion(world: World, player: Player, key: str, beside: int) -> None:
    slot = add_creature(world, COMPANION, world.wildlife.breed_of[key], world.entities.position(beside), player.name)
    world.entities.minds["target"][slot] = player.handle
    player.companions.append(slot)
