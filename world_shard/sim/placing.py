"""Placing: one item becomes one block, in an empty cell."""

import math

from shared.cells import Cell
from shared.content import Block
from shared.geometry import MIN_Y, Spot
from shared.protocol.intents import Place
from shared.protocol.limits import PLACES_PER_S
from shared.protocol.reasons import Reason
from world_shard.sim import landmarks
from world_shard.sim.access import Verdict, check_access, check_reach
from world_shard.sim.elements.stirring import alter
from world_shard.sim.inventory import with_slot
from world_shard.sim.player import Player
from world_shard.sim.ship import rebuilding
from world_shard.sim.space import outposts
from world_shard.sim.world import World

BURST_S = 2.0
_HEAD_HEIGHT = 1.5


def place(world: World, player: Player, intent: Place) -> Verdict:
    spot = world.torus.wrap_spot(intent.x, intent.y, intent.z)
    ship = rebuilding.ship_to_build_on(world, player, spot)
    if (verdict := (check_access if ship is None else check_reach)(world, player, spot, below=1)) is not None:
        return verdict
    if (stack := player.inventory[intent.slot]) is None:
        return Reason.NOT_IN_INVENTORY
    if (block := world.rules.placed_by(stack.item)) is None:
        return Reason.NOT_PLACEABLE
    if not world.rules.is_free(world.terrain.cell(spot) if ship is None else world.cell_at(spot)):
        return Reason.OCCUPIED
    x, y, z = world.entities.position(player.slot)
    if spot == (math.floor(x), math.floor(y + _HEAD_HEIGHT), math.floor(z)):
        return Reason.IN_THE_WAY
    kind = world.rules.blocks[block]
    if (
        refusal := rebuilding.check_addition(world, ship, spot, kind)
        if ship
        else _check_site(world, player, spot, kind)
    ):
        return refusal
    placed_s = max(player.hands.placed_s, player.hands.earliest_s(world.now_s) - BURST_S) + 1 / PLACES_PER_S
    if placed_s > world.now_s + 1e-6:
        return Reason.TOO_FAST

    player.hands.placed_s = placed_s
    if not player.rules.creative:
        player.inventory = with_slot(player.inventory, intent.slot, stack._replace(amount=stack.amount - 1))
    cell = Cell(block, *kind.placed(stack.shape, intent.up, intent.turn), stack.tint, stack.glow)
    if ship is not None:
        rebuilding.edit_ship(world, player, {world.ships.offset(ship, spot): cell})
        return None
    alter(world, spot, cell, player.id)
    if kind.landmark:
        landmarks.found(world, player, spot, kind)
    if world.is_space:
        outposts.open_if_built(world, player, spot)
    return None


def _check_site(world: World, player: Player, spot: Spot, kind: Block) -> Reason | None:
    if world.is_space and (refusal := outposts.check_building(world, player, spot, kind)):
        return refusal
    if kind.hosts and _key_below(world, spot) not in kind.hosts:
        return Reason.NEEDS_HOST
    return landmarks.check_founding(world, player, spot, kind) if kind.landmark else None


def _key_below(world: World, spot: Spot) -> str | None:
    x, y, z = spot
    block = world.block_at((x, y - 1, z)) if y > MIN_Y else None
    return None if block is None else block.key
