"""Blocks that do something when they are used: doors, medbays, bunks and factory terminals."""

from shared.cells import ACCESS_ITEM, DOOR_FACINGS
from shared.content import Amount
from shared.geometry import Spot
from shared.protocol.ground import Reply
from shared.protocol.intents import Use
from shared.protocol.limits import CONTAINER_BLOCKS, DOOR_BLOCKS, FULL
from shared.protocol.reasons import Reason
from shared.records import Address, Landmark
from world_shard.sim.access import Verdict, check_reach, is_barred
from world_shard.sim.player import Player
from world_shard.sim.suit.gauges import top_up
from world_shard.sim.supplies import exchange
from world_shard.sim.world import World


def use(world: World, player: Player, intent: Use) -> Verdict:
    spot = world.torus.wrap_spot(intent.x, intent.y, intent.z)
    if verdict := check_reach(world, player, spot, below=1, range_blocks=CONTAINER_BLOCKS):
        return verdict
    if (block := world.block_at(spot)) is None:
        return Reason.NOT_USABLE
    if block.door == "hinged" and world.ships.cell_at(spot) is None:  # doors have no locks
        return check_reach(world, player, spot, range_blocks=DOOR_BLOCKS) or _swing(world, player, spot)
    if is_barred(world, player, spot, using=True):
        return Reason.PROTECTED
    if block.use == "medbay":
        top_up(world, player, health=FULL, oxygen=float("inf"), energy=FULL)
        world.tell_once_stored(player, Reply("reply.treated"))
        return None
    if block.use == "bunk":
        return _choose_bunk(world, player, spot)
    return _claim(world, player, spot) if spot in world.sites.factories else Reason.NOT_USABLE


def _swing(world: World, player: Player, spot: Spot) -> Verdict:
    """With its other half, above or below."""
    door = world.terrain.cell(spot)
    if door.facing not in DOOR_FACINGS:
        return Reason.NOT_USABLE
    swung = door._replace(facing=DOOR_FACINGS[DOOR_FACINGS.index(door.facing) ^ 1])
    for half in ((spot[0], spot[1] + dy, spot[2]) for dy in (-1, 0, 1)):
        if world.terrain.has(half) and world.terrain.cell(half) == door:
            world.set_cell(half, swung, player.id)
    return None


def _choose_bunk(world: World, player: Player, spot: Spot) -> Verdict:
    bunk = Address(world.facts.id, spot) if world.ships.cell_at(spot) is None else Address("", (0, 0, 0))
    is_new = player.progress.bunk != bunk
    player.progress = player.progress._replace(bunk=bunk if is_new else None)
    world.tell_once_stored(player, Reply("reply.bunk" if is_new else "reply.no_bunk"))
    return None


def _claim(world: World, player: Player, terminal: Spot) -> Verdict:
    if (claim := world.landmarks.by_spot.get(terminal)) is not None:
        return Reason.NO_NEED if claim.owner == player.id else Reason.NOT_YOURS
    if not player.rules.creative and exchange(world, player, [Amount(item=ACCESS_ITEM, count=1)]):
        return Reason.NEEDS_ACCESS_CODE
    world.set_landmark(terminal, Landmark("factory", world.cell_at(terminal).block, player.id, player.name, ""))
    world.tell_once_stored(player, Reply("reply.claimed"))
    return None
