"""Notes for the history how an intent changed a player's item totals."""

from shared.cells import Inventory
from shared.protocol.state import Slot
from shared.records import ItemChange
from world_shard.sim.player import Player
from world_shard.sim.world import World


def note_items(world: World, player: Player, before: Inventory, changed: list[Slot], intent: str) -> None:
    """Variants of an item count as one, so moving or dyeing a stack leaves no record."""
    gains: dict[str, int] = {}
    for new in changed:
        if (old := before[new.slot]) is not None:
            gains[old.item] = gains.get(old.item, 0) - old.amount
        if new.item is not None:
            gains[new.item] = gains.get(new.item, 0) + new.amount
    world.unsaved.items += [ItemChange(player.id, item, amount, intent) for item, amount in gains.items() if amount]
