"""The blocks, items and bodies that come with `welcome`, and what follows from them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from loadtest.client.ships import layout_of
from shared.cells import Stack
from shared.geometry import Torus
from shared.protocol.ground import MissionType, ShipType
from shared.protocol.mining import mining_pace
from shared.protocol.space import CraftType, ModuleType
from shared.protocol.state import BlockType, BlueprintType, Body, ItemType, RecipeType, StarSystem

Entry = (
    BlockType
    | ItemType
    | RecipeType
    | BlueprintType
    | StarSystem
    | Body
    | MissionType
    | ShipType
    | ModuleType
    | CraftType
)


class Grip(NamedTuple):
    """A way to mine a block: the slot to hold, and the pace that it gives."""

    slot: int
    hits: int
    hit_s: float


class Catalogue:
    def __init__(self, entries: Sequence[Entry] = ()) -> None:
        self.blocks = {entry.id: entry for entry in entries if isinstance(entry, BlockType)}
        self.items = {entry.key: entry for entry in entries if isinstance(entry, ItemType)}
        self.recipes = {entry.key: entry for entry in entries if isinstance(entry, RecipeType)}
        self.blueprints = {entry.key: entry for entry in entries if isinstance(entry, BlueprintType)}
        self.missions = {entry.key: entry for entry in entries if isinstance(entry, MissionType)}
        self.ships = {entry.key: layout_of(entry) for entry in entries if isinstance(entry, ShipType)}
        self.modules = {entry.key: entry for entry in entries if isinstance(entry, ModuleType)}
        self.crafts = {(entry.kind, entry.key): entry for entry in entries if isinstance(entry, CraftType)}
        self.systems = {entry.id: entry for entry in entries if isinstance(entry, StarSystem)}
        self.worlds = {entry.id: entry for entry in entries if isinstance(entry, Body)}
        hidden = {system.id for system in self.systems.values() if system.hidden}
        grounds = (body for body in self.worlds.values() if body.kind not in ("station", "space"))
        self.bodies = {body.id: body for body in grounds if body.system not in hidden}
        """The worlds that have ground, but for a story's hidden one."""
        self.block_ids = {block.key: block.id for block in self.blocks.values()}
        self.passable = frozenset(block.id for block in self.blocks.values() if not (block.solid or block.liquid))
        """Air and plants: all that is not ground to stand or swim on."""
        self.fleeting = frozenset(
            block.id
            for block in self.blocks.values()
            if block.liquid or block.hosts or block.key == "fire" or block.landmark == "capsule"
        )
        """The blocks that a world puts down by itself."""

    def torus(self, world: str) -> Torus:
        return Torus(self.worlds[world].width, self.worlds[world].depth)

    def best_grip(self, block_id: int, inventory: Sequence[Stack | None]) -> Grip | None:
        """The quickest way to mine a block, or None if nothing in the inventory can."""
        if (block := self.blocks.get(block_id)) is None or not block.mineable:
            return None
        holds: dict[ItemType | None, int] = {}
        for slot, stack in enumerate(inventory):
            item = None if stack is None else self.items.get(stack.item)
            holds.setdefault(item if item is not None and item.tool else None, slot)
        grips = [
            Grip(slot, *mining_pace(block.hardness, tool.power if tool else None))
            for tool, slot in holds.items()
            if (tool.tier if tool else 0) >= block.tier and block.tool in (None, tool and tool.tool)
        ]
        return min(grips, key=lambda grip: grip.hits * grip.hit_s, default=None)


@lru_cache(maxsize=4)
def catalogue_of(entries: tuple[Entry, ...]) -> Catalogue:
    """One object for all the clients of a galaxy."""
    return Catalogue(entries)
