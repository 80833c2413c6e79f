"""Items that are activated: consumables, gadgets and packed vehicles."""

import math
from itertools import product

import numpy as np

from shared.cells import AIR
from shared.content.equipment import Effect, Gadget
from shared.geometry import MIN_SECTION, SECTION, Point, Spot
from shared.protocol.ground import Flash, Ores
from shared.protocol.intents import Activate
from shared.protocol.reasons import Reason
from world_shard.sim.access import LATER, Verdict, check_access
from world_shard.sim.cooldowns import cool_down, is_ready
from world_shard.sim.elements.stirring import alter
from world_shard.sim.entities import ANIMAL, PLAYER
from world_shard.sim.inventory import with_slot
from world_shard.sim.mining import is_loose
from world_shard.sim.player import Player
from world_shard.sim.story.tutorial import note_deed
from world_shard.sim.suit.gauges import has_energy, spend_energy, top_up
from world_shard.sim.suit.harm import can_be_hurt, wound
from world_shard.sim.suit.vehicles import deploy
from world_shard.sim.world import World

_MOST_ORES = 256


def activate(world: World, player: Player, intent: Activate) -> Verdict:
    stack = player.inventory[intent.slot]
    if stack is None or (item := world.rules.item_in(stack)) is None:
        return Reason.NOT_IN_INVENTORY
    if item.gadget:
        return _set_off(world, player, item.gadget, intent.at)
    if item.effect:
        refusal = _consume(world, player, item.effect)
    else:
        refusal = deploy(world, player, item.key, item.vehicle) if item.vehicle else Reason.NOT_USABLE
    if refusal is None:
        player.inventory = with_slot(player.inventory, intent.slot, stack._replace(amount=stack.amount - 1))
    return refusal


def _consume(world: World, player: Player, effect: Effect) -> Reason | None:
    if not top_up(world, player, effect.health, effect.oxygen, effect.hunger, effect.energy):
        return Reason.NO_NEED
    if effect.hunger:
        note_deed(world, player, "eat")
    if effect.health < 0 and can_be_hurt(world, player):
        wound(world, player, -effect.health, "poison")
    return None


def _set_off(world: World, player: Player, gadget: Gadget, aim: Spot | None) -> Verdict:
    if not is_ready(world, player, gadget.effect):
        return Reason.COOLING_DOWN
    if not has_energy(world, player, gadget.energy):
        return Reason.NO_ENERGY
    if (is_costly := gadget.effect in ("blast", "pulse")) and not world.turns.are_left(world.tick):
        return LATER
    entities, at = world.entities, world.entities.position(player.slot)
    if gadget.effect == "blast":
        if aim is None:
            return Reason.NOTHING_THERE
        x, y, z = aim = world.torus.wrap_spot(*aim)
        if verdict := check_access(world, player, aim) or _blast(world, player, aim, gadget.radius):
            return verdict
        at = x + 0.5, y + 0.5, z + 0.5
    elif gadget.effect == "pulse":
        if not _is_loaded(world, at, gadget.radius):
            return LATER
        world.tell_once_stored(player, _find_ores(world, at, gadget.radius))
    elif gadget.effect == "heal":
        for slot in entities.within(entities.slots_of(PLAYER), world.torus, at, gadget.radius):
            top_up(world, world.players[slot], health=gadget.strength)
    else:
        frozen = entities.within(entities.slots_of(ANIMAL), world.torus, at, gadget.radius)
        entities.minds["still_s"][frozen] = world.now_s + gadget.strength
    if is_costly:
        world.turns.take(world.tick)
    spend_energy(world, player, gadget.energy)
    cool_down(world, player, gadget.effect, gadget.cooldown_s)
    world.show(at, Flash(gadget.effect, at, gadget.radius))
    return None


def _is_loaded(world: World, middle: Point, radius: int) -> bool:
    x, y, z = map(math.floor, middle)
    return world.terrain.ensure_box((x - radius, y - radius, z - radius), (x + radius, y + radius, z + radius))


def _blast(world: World, player: Player, middle: Spot, radius: int) -> Verdict:
    if not _is_loaded(world, middle, radius):
        return LATER
    for dx, dy, dz in product(range(-radius, radius + 1), repeat=3):
        spot = world.torus.wrap_spot(middle[0] + dx, middle[1] + dy, middle[2] + dz)
        block = world.block_at(spot) if math.hypot(dx, dy, dz) <= radius and world.terrain.has(spot) else None
        if block is not None and is_loose(world, player, spot, block):
            alter(world, spot, AIR, player.id)
    return None


def _find_ores(world: World, middle: Point, radius: int) -> Ores:
    cxs, sections, czs = (range(int((at - radius) // SECTION), int((at + radius) // SECTION) + 1) for at in middle)
    parts = [np.empty((0, 4), np.int64)]
    for cx, section, cz in product(cxs, sections, czs):
        column = world.terrain.columns.get(world.torus.wrap_column(cx, cz))
        if column is not None and max(column.low, MIN_SECTION) <= section <= column.top:
            blocks = column.blocks(section)
            at = np.flatnonzero(world.rules.ores[blocks])
            cells = SECTION * cx + (at >> 8), SECTION * section + (at & 15), SECTION * cz + (at >> 4 & 15), blocks[at]
            parts.append(np.column_stack(cells))
    found = np.concatenate(parts)
    gaps = np.linalg.norm(found[:, :3] + 0.5 - middle, axis=1)
    nearest = found[gaps.argsort(kind="stable")[: min(int((gaps <= radius).sum()), _MOST_ORES)]].tolist()
    return Ores(tuple((*world.torus.wrap_spot(x, y, z), block) for x, y, z, block in nearest))
