"""Mining: the right tool, for long enough, with room for what drops."""

from shared.cells import AIR, Cell, Stack
from shared.content import Block
from shared.protocol.intents import Mine, StartMining
from shared.protocol.mining import mining_pace
from shared.protocol.reasons import Reason
from world_shard.sim.access import LATER, Verdict, check_access
from world_shard.sim.inventory import give_all
from world_shard.sim.player import Player
from world_shard.sim.rules import Rules
from world_shard.sim.world import World

LAG_SLACK_S = 0.4
"""A first hit may have been under way this long. It does not add up, as each block's time follows on the last's."""


def start_mining(world: World, player: Player, intent: StartMining) -> Verdict:
    player.hands.target = world.torus.wrap_spot(intent.x, intent.y, intent.z)
    player.hands.started_s = world.now_s
    return None


def mine(world: World, player: Player, intent: Mine) -> Verdict:
    spot = world.torus.wrap_spot(intent.x, intent.y, intent.z)
    if (verdict := check_access(world, player, spot)) is not None:
        return verdict
    cell = world.terrain.cell(spot)
    block = world.rules.blocks.get(cell.block)
    if cell == AIR:
        return Reason.NOTHING_THERE
    if block is None or not block.mineable:
        return Reason.UNBREAKABLE
    held = world.rules.item_in(player.inventory[intent.slot])
    tool = None if held is None else held.tool
    if (tool.tier if tool else 0) < block.tier or (block.tool and (tool is None or tool.kind != block.tool)):
        return Reason.WRONG_TOOL

    hands = player.hands
    hits, hit_s = mining_pace(block.hardness, tool.power if tool else None)
    earliest_s = hands.earliest_s(world.now_s)
    started_s = min(hands.started_s, earliest_s) if hands.target == spot else earliest_s
    first_hit_s = max(started_s - LAG_SLACK_S, hands.free_s)
    last_hit_s = first_hit_s + (hits - 1) * hit_s
    if world.now_s < last_hit_s:
        return Reason.TOO_FAST
    if (contents := world.containers.get(spot) if block.slots else ()) is None:
        return LATER
    gains = [*_drops(world.rules, block, cell), *filter(None, contents)]
    if (inventory := give_all(player.inventory, gains, world.rules)) is None:
        return Reason.INVENTORY_FULL

    hands.free_s = max(last_hit_s, earliest_s - LAG_SLACK_S) + hit_s
    hands.target = None
    player.inventory = inventory
    world.set_cell(spot, AIR, player)
    if block.slots:
        world.fill_container(spot, ())
    if spot in world.landmarks.by_spot:
        world.set_landmark(spot, None)
    return None


def _drops(rules: Rules, block: Block, cell: Cell) -> list[Stack]:
    style = cell.shape, cell.tint, cell.glow
    return [
        Stack(drop.item, drop.count, *(style if rules.placed_by(drop.item) == cell.block else ()))
        for drop in block.drops
    ]
