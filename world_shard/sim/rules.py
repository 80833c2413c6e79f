"""The content and the preset as one galaxy sees them, with blocks under that galaxy's ids."""

from collections.abc import Mapping
from copy import copy

import numpy as np

from shared.cells import AIR, Cell, Stack
from shared.content import Block, Content, Item, Recipe
from shared.content.equipment import Vehicle
from shared.packs.goods import Goods
from world_shard.sim.occupancy import FLUID, OPEN, PARTIAL, SOLID
from world_shard.sim.ship.shipyard import Shipyard
from worldgen.chart import Chart


def _code_of(block: Block) -> int:
    return SOLID if block.solid else FLUID if block.liquid or block.heat else PARTIAL if block.climb else OPEN


class Rules:
    def __init__(self, content: Content, preset: str, block_ids: Mapping[str, int], chart: Chart) -> None:
        self.content = content
        self.preset = content.presets[preset]
        self.block_ids = block_ids
        self.chart = chart
        self.lessons = list(content.lessons.values())
        self.items: Mapping[str, Item] = content.items
        self.recipes: Mapping[str, Recipe] = content.recipes
        self.pack_ids: Mapping[str, str] = {}
        """By item, the id of its vehicle or throwable."""
        self.blocks: dict[int, Block] = {block_ids[key]: block for key, block in content.blocks.items()}
        """An id that is missing here has left the content, or is a newer release's. It is solid and unbreakable."""
        self.codes = np.full(1 << 16, SOLID, np.uint8)
        self.codes[list(self.blocks)] = list(map(_code_of, self.blocks.values()))
        self.liquids = {number for number, block in self.blocks.items() if block.liquid}
        ores = {"data_cache", *(ore.block for kind in content.planet_types.values() for ore in kind.ores)}
        self.ores = np.zeros(1 << 16, np.bool_)
        self.ores[[block_ids[key] for key in ores]] = True
        self.fire, self.ash, self.capsule = (Cell(block_ids[key]) for key in ("fire", "ash", "capsule"))
        self.shipyard = Shipyard(content, self.preset.ship, block_ids, self.codes)

    def with_goods(self, goods: Goods) -> "Rules":
        rules = copy(self)
        rules.items, rules.recipes = self.content.items | goods.items, self.content.recipes | goods.recipes
        rules.pack_ids = goods.ids
        return rules

    def is_free(self, cell: Cell) -> bool:
        """Whether a block may be placed there."""
        return cell in (AIR, self.fire) or (cell.block in self.liquids and cell.facing > 0)

    def is_source(self, cell: Cell) -> bool:
        return cell.block in self.liquids and cell.facing == 0

    def vehicle_kind(self, item_key: str) -> Vehicle | None:
        return None if (item := self.items.get(item_key)) is None else item.vehicle

    def item_in(self, stack: Stack | None) -> Item | None:
        return None if stack is None else self.items.get(stack.item)

    def placed_by(self, item_key: str) -> int | None:
        """The id of the block that an item places."""
        item = self.items.get(item_key)
        return None if item is None or item.block is None else self.block_ids[item.block]

    def stack_limit(self, item_key: str) -> int:
        item = self.items.get(item_key)
        return 1 if item is None else item.stack
