"""Mining and placing in one's own ship. Its edits are stored with it, and what it was built with yields nothing."""

from collections.abc import Mapping

from shared.cells import AIR, Cell
from shared.content import Block
from shared.content.ships import MAX_SIDE
from shared.geometry import Spot
from shared.protocol.limits import SHIP_EDITS
from shared.protocol.reasons import Reason
from world_shard.sim.elements.stirring import FACES
from world_shard.sim.player import Player
from world_shard.sim.ship.berths import Berth
from world_shard.sim.ship.parking import LARGEST_RADIUS, reshape
from world_shard.sim.world import World


def ship_to_mine(world: World, player: Player, spot: Spot) -> Berth | None:
    berth = world.ships.by_owner.get(player.id)
    return berth if berth is not None and world.ships.offset(berth, spot) in berth.model.cells else None


def ship_to_build_on(world: World, player: Player, spot: Spot) -> Berth | None:
    """In space it can grow, as far as it still fits on a pad."""
    if not world.is_space or (berth := world.ships.by_owner.get(player.id)) is None:
        return ship_to_mine(world, player, spot)
    (x, y, z), cells = world.ships.offset(berth, spot), berth.model.cells
    is_joined = any(cells.get((x + dx, y + dy, z + dz), AIR) != AIR for dx, dy, dz in FACES)
    fits = max(abs(x), abs(z)) <= LARGEST_RADIUS and 0 <= y < MAX_SIDE
    return berth if (x, y, z) in cells or (is_joined and fits) else None


def check_removal(world: World, berth: Berth, spot: Spot) -> Reason | None:
    if is_added(world, berth, spot):  # on a fixed cell too, where a change of the content may have put it
        return None
    if world.ships.offset(berth, spot) in berth.model.plan.fixed:
        return Reason.FIXED_PART
    return None if world.is_space else Reason.NEEDS_SPACEWALK


def is_added(world: World, berth: Berth, spot: Spot) -> bool:
    return world.ships.offset(berth, spot) in berth.model.changed


def take_out(world: World, player: Player, berth: Berth, spot: Spot) -> None:
    at = world.ships.offset(berth, spot)
    edit_ship(world, player, {at: None if berth.model.plan.cells.get(at, AIR) == AIR else AIR})


def check_addition(world: World, berth: Berth, spot: Spot, block: Block) -> Reason | None:
    if not block.suits_ships:
        return Reason.NOT_PLACEABLE
    if (at := world.ships.offset(berth, spot)) in berth.model.plan.fixed:
        return Reason.FIXED_PART
    return Reason.TOO_MANY_EDITS if at not in berth.model.changed and len(berth.model.edits) >= SHIP_EDITS else None


def edit_ship(world: World, player: Player, cells: Mapping[Spot, Cell | None]) -> None:
    """By offset. A wrecked ship is whole again once it has no gap."""
    edits = world.model_of(player).edits_with(cells)
    has_gaps = any(edit[3] == AIR.block for edit in edits)
    player.progress = player.progress.with_ship(edits=edits, is_wrecked=player.progress.ship.is_wrecked and has_gaps)
    reshape(world, player)
