"""Mining: the right tool, for long enough, with room for what drops."""

from itertools import product

from shared.cells import AIR, Cell, Stack
from shared.content import Block
from shared.content.equipment import Tool
from shared.geometry import Spot
from shared.protocol.intents import Mine, StartMining
from shared.protocol.mining import mining_pace
from shared.protocol.reasons import Reason
from world_shard.sim.access import LATER, Verdict, check_access, check_reach, is_protected
from world_shard.sim.containers import clear_cell, contents_of
from world_shard.sim.elements.regrowth import note_harvest, wild_fruit
from world_shard.sim.inventory import give_all
from world_shard.sim.missions.goals import count_mined
from world_shard.sim.player import Player
from world_shard.sim.ship import rebuilding
from world_shard.sim.ship.berths import Berth
from world_shard.sim.story.tutorial import note_deed
from world_shard.sim.suit.gauges import has_energy, spend_energy
from world_shard.sim.world import World

LAG_SLACK_S = 0.4
"""A first hit may have been under way this long. It does not add up, as each block's time follows on the last's."""


def start_mining(world: World, player: Player, intent: StartMining) -> Verdict:
    player.hands.target = world.torus.wrap_spot(intent.x, intent.y, intent.z)
    player.hands.started_s = world.now_s
    return None


def mine(world: World, player: Player, intent: Mine) -> Verdict:
    spot = world.torus.wrap_spot(intent.x, intent.y, intent.z)
    held = world.rules.item_in(player.inventory[intent.slot])
    tool, is_creative = None if held is None else held.tool, player.rules.creative
    ship = rebuilding.ship_to_mine(world, player, spot)
    if (verdict := (check_access if ship is None else check_reach)(world, player, spot)) is not None:
        return verdict
    if (cell := world.terrain.cell(spot) if ship is None else world.cell_at(spot)) == AIR:
        return Reason.NOTHING_THERE
    if ship is not None and (refusal := rebuilding.check_removal(world, ship, spot)):
        return refusal
    if (block := world.rules.blocks.get(cell.block)) is None or not block.mineable:
        return Reason.UNBREAKABLE
    is_own = ship is not None and rebuilding.is_added(world, ship, spot)  # nobody can wall themselves in
    if not (is_creative or is_own or _suits(tool, block)):
        return Reason.WRONG_TOOL
    if tool and not has_energy(world, player, tool.energy):
        return Reason.NO_ENERGY

    hands = player.hands
    hits, hit_s = mining_pace(0 if is_creative else block.hardness, tool.power if tool else None)
    earliest_s = hands.earliest_s(world.now_s)
    started_s = min(hands.started_s, earliest_s) if hands.target == spot else earliest_s
    first_hit_s = max(started_s - LAG_SLACK_S, hands.free_s)
    last_hit_s = first_hit_s + (hits - 1) * hit_s
    if world.now_s < last_hit_s:
        return Reason.TOO_FAST
    if (around := _around(world, player, spot, tool) if tool and tool.radius and not ship else []) is None:
        return LATER
    if verdict := _dismantle(world, player, ship, spot, block) if ship else _break(world, player, spot, block):
        return verdict

    for other, kind in around:  # what finds no room is left standing
        _break(world, player, other, kind)
    hands.free_s = max(last_hit_s, earliest_s - LAG_SLACK_S) + hit_s
    hands.target = None
    note_deed(world, player, "mine")
    spend_energy(world, player, tool.energy if tool else 0)
    return None


def is_loose(world: World, player: Player, spot: Spot, block: Block) -> bool:
    """Whether a block may go along with one that is aimed at."""
    is_plain = block.mineable and not (block.liquid or block.slots or block.landmark)
    return is_plain and not is_protected(world, player.id, spot)


def _suits(tool: Tool | None, block: Block) -> bool:
    return block.tool is None or (tool is not None and tool.kind == block.tool and tool.tier >= block.tier)


def _around(world: World, player: Player, middle: Spot, tool: Tool) -> list[tuple[Spot, Block]] | None:
    """None until it is loaded."""
    (x, y, z), reach = middle, tool.radius
    if not world.terrain.ensure_box((x - reach, y - reach, z - reach), (x + reach, y + reach, z + reach)):
        return None
    spots = (world.torus.wrap_spot(x + i, y + j, z + k) for i, j, k in product(range(-reach, reach + 1), repeat=3))
    blocks = ((spot, world.block_at(spot)) for spot in spots if spot != middle and world.terrain.has(spot))
    return [
        (spot, block)
        for spot, block in blocks
        if block and _suits(tool, block) and is_loose(world, player, spot, block)
    ]


def _drops_of(world: World, cell: Cell, block: Block) -> list[Stack]:
    style, placed_by = (cell.shape if block.shapeable else 0, cell.tint, cell.glow), world.rules.placed_by
    return [Stack(d.item, d.count, *(style if placed_by(d.item) == cell.block else ())) for d in block.drops]


def _dismantle(world: World, player: Player, ship: Berth, spot: Spot, block: Block) -> Verdict:
    has_drops = rebuilding.is_added(world, ship, spot) and not player.rules.creative
    drops = _drops_of(world, world.cell_at(spot), block) if has_drops else []
    if (inventory := give_all(player.inventory, drops, world.rules)) is None:
        return Reason.INVENTORY_FULL
    player.inventory = inventory
    rebuilding.take_out(world, player, ship, spot)
    return None


def _break(world: World, player: Player, spot: Spot, block: Block) -> Verdict:
    if (contents := contents_of(world, spot) if block.slots else ()) is None:
        return LATER
    cell, rules = world.terrain.cell(spot), world.rules
    drops = _drops_of(world, cell, block)
    is_wild = bool(block.hosts or player.progress.missions or player.progress.jobs) and world.terrain.is_generated(spot)
    if is_wild:
        drops += wild_fruit(world, spot, block)
    if player.rules.creative:
        drops = []
    if (inventory := give_all(player.inventory, [*drops, *filter(None, contents)], rules)) is None:
        return Reason.INVENTORY_FULL

    player.inventory = inventory
    clear_cell(world, spot, player.id)
    if is_wild:
        count_mined(world, player, drops)
        if block.hosts:
            note_harvest(world, spot, cell.block, player.id)
    return None
