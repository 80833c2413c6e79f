"""The world as one call of a hook sees it. Writes are checked at once, and kept aside until the call has returned."""

from collections.abc import Iterable, Mapping
from operator import index

from shared import cells
from shared.geometry import MAX_Y, MIN_Y, Spot
from shared.names import is_printable
from shared.protocol.ground import Reply
from world_shard import plugins
from world_shard.hosting import claims
from world_shard.hosting.lockers import WARD, Draft, checked_key
from world_shard.plugins import Cell, LimitError, Text
from world_shard.sim import inventory
from world_shard.sim.access import is_protected
from world_shard.sim.player import Player
from world_shard.sim.wards import Ward
from world_shard.sim.world import World

CELLS_PER_CALL, LINES_PER_CALL, LINE_CHARACTERS = 512, 2_500, 500
_MOST_VALUES = 10
_STYLES = range(len(cells.SHAPES)), range(24), range(cells.NO_COLOUR, 1 << 24), range(cells.NO_COLOUR, 1 << 24)


class NotLoaded(BaseException):
    """The call needs terrain that is on its way. No `except Exception` of a plugin's catches it."""


def _as_line(text: object) -> str:
    line = str(text)[:LINE_CHARACTERS]
    return line if is_printable(line) else "".join(c if is_printable(c) else " " for c in line)


def reply_of(words: object) -> Reply:
    if isinstance(words, Text):
        return Reply(_as_line(words.key), tuple(map(_as_line, words.values[:_MOST_VALUES])))
    return Reply("reply.text", (_as_line(words),))


def view_of(world: World, player: Player) -> plugins.Player:
    granted = world.grants.get(player.id, frozenset())
    return plugins.Player(player.id, player.name, world.standing_place(player), player.is_admin, granted)


def _player_id(given: int) -> int:
    if not 0 <= (number := index(given)) < 2**63:
        raise ValueError(f"{given} is not the id of a player")
    return number


class Stage:
    """It is a `world_shard.plugins.World`, where each method is described."""

    heights = range(MIN_Y, MAX_Y)

    def __init__(self, world: World, block_keys: Mapping[int, str], state: Draft) -> None:
        self._world, self._block_keys, self.state = world, block_keys, state
        self.id, self.kind, self.clock_s = world.facts.id, str(world.facts.kind), world.clock_s
        self.lines: list[tuple[Player, Reply]] = []
        self.inventories: dict[Player, cells.Inventory] = {}
        self.cells: dict[Spot, tuple[cells.Cell, int]] = {}
        self.wards: dict[str, Ward | None] = {}

    def wrap(self, spot: Spot) -> Spot:
        return self._world.torus.wrap_spot(*map(index, spot))

    def offset(self, start: Spot, end: Spot) -> Spot:
        dx, dz = self._world.torus.offset(start[0], start[2], end[0], end[2])
        return round(dx), end[1] - start[1], round(dz)

    def _present(self, player_id: int) -> Player | None:
        player = self._world.players_by_id.get(player_id)
        return player if player is not None and player.final_place is None else None

    def players(self) -> list[plugins.Player]:
        return [view_of(self._world, player) for player in self._world.players.values() if player.final_place is None]

    def player(self, name_or_id: str | int) -> plugins.Player | None:
        found = self._world.player_called(name_or_id) if isinstance(name_or_id, str) else self._present(name_or_id)
        return None if found is None else view_of(self._world, found)

    def tell(self, player: plugins.Player, words: str | Text) -> None:
        self.state.require_writable()
        if len(self.lines) == LINES_PER_CALL:
            raise LimitError(f"one call tells at most {LINES_PER_CALL} lines")
        if (found := self._present(player.id)) is not None:
            self.lines.append((found, reply_of(words)))

    def _slots(self, player: Player) -> cells.Inventory:
        return self.inventories.get(player, player.inventory)

    def inventory(self, player: plugins.Player) -> list[tuple[str, int] | None]:
        found = self._world.players_by_id.get(player.id)
        return [stack and (stack.item, stack.amount) for stack in self._slots(found)] if found else []

    def _stack(self, item: str, amount: int) -> cells.Stack:
        self.state.require_writable()
        if item not in self._world.rules.items:
            raise ValueError(f"there is no item {item!r}")
        if index(amount) < 1:
            raise ValueError(f"an amount is above 0, not {amount}")
        return cells.Stack(self._world.rules.items[item].key, int(amount))

    def _refill(self, player: Player, slots: cells.Inventory | None) -> bool:
        if slots is not None:
            self.inventories[player] = slots
        return slots is not None

    def give(self, player: plugins.Player, item: str, amount: int = 1) -> bool:
        stack, to = self._stack(item, amount), self._present(player.id)
        return to is not None and self._refill(to, inventory.give_all(self._slots(to), [stack], self._world.rules))

    def take(self, player: plugins.Player, item: str, amount: int = 1) -> bool:
        stack, owner = self._stack(item, amount), self._present(player.id)
        return owner is not None and self._refill(owner, inventory.take_alike(self._slots(owner), [stack]))

    def load(self, spot: Spot) -> bool:
        x, y, z = self.wrap(spot)
        return y not in self.heights or self._world.terrain.ensure((x >> 4, z >> 4), y >> 4)

    def _stored(self, spot: Spot) -> cells.Cell:
        x, y, z = spot
        if y not in self.heights:
            return cells.AIR
        if not self._world.terrain.ensure((x >> 4, z >> 4), y >> 4):
            raise NotLoaded
        return self.cells[spot][0] if spot in self.cells else self._world.terrain.cell(spot)

    def cell(self, spot: Spot) -> Cell:
        block, *style = self._stored(self.wrap(spot))
        return Cell(self._block_keys.get(block, ""), *style)

    def is_plain(self, block: str) -> bool:
        kind = self._world.rules.content.blocks.get(block)
        return block == "air" or (kind is not None and kind.mineable and not (kind.slots or kind.landmark))

    def can_set(self, spot: Spot, by: int) -> bool:
        world, spot = self._world, self.wrap(spot)
        if world.is_space or spot[1] not in self.heights or spot in world.landmarks.by_spot:
            return False
        block = self._block_keys.get(self._stored(spot).block, "")
        return (block == "fire" or self.is_plain(block)) and not is_protected(world, by, spot)

    def set_cell(self, spot: Spot, cell: Cell, by: int) -> bool:
        self.state.require_writable()
        spot, by, style = self.wrap(spot), _player_id(by), [int(index(part)) for part in cell[1:]]
        if not self.is_plain(cell.block):
            raise ValueError(f"{cell.block!r} is not a plain block")
        if not all(part in allowed for part, allowed in zip(style, _STYLES, strict=True)):
            raise ValueError(f"there is no such shape, facing or colour as in {cell}")
        if not self.can_set(spot, by):
            return False
        if len(self.cells) == CELLS_PER_CALL and spot not in self.cells:
            raise LimitError(f"one call sets at most {CELLS_PER_CALL} cells")
        block = self._world.rules.block_ids[cell.block]
        self.cells[spot] = cells.Cell(block, *style) if block else cells.AIR, by
        return True

    def is_claimable(self, low: Spot, high: Spot, by: int) -> bool:
        return claims.is_claimable(self._world, claims.box_between(self._world, low, high), by)

    def protect(self, key: str, low: Spot, high: Spot, allowed: Iterable[int]) -> None:
        key, wards = WARD + checked_key(key), self._world.wards
        ward = claims.box_between(self._world, low, high, frozenset(map(_player_id, allowed)))
        added = [other for name, other in self.wards.items() if other and name != key]
        for column in wards.columns_of(ward):
            others = sum(not name.endswith(f"/{key}") for name in wards.by_column.get(column, ()))
            if others + sum(column in wards.columns_of(other) for other in added) >= claims.BOXES_PER_COLUMN:
                raise LimitError(f"at most {claims.BOXES_PER_COLUMN} boxes touch one column")
        self.state.write(key, [ward.low, ward.size, sorted(ward.allowed)])
        self.wards[key] = ward

    def unprotect(self, key: str) -> None:
        self.state.erase(key := WARD + checked_key(key))
        self.wards[key] = None
