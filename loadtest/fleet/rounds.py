"""The last part of an audit on foot: bots walk to the containers, and to the cells that were out of their view."""

import asyncio
import math
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial

from loadtest.client.client import Client
from loadtest.client.errors import Refused
from loadtest.fleet.figures import Audit, Stock
from loadtest.fleet.inspection import compare_cells_in_view, log_in_afresh
from loadtest.fleet.ledger import count_items
from loadtest.fleet.plan import Plan
from shared.cells import Cell
from shared.errors import StarshardError
from shared.geometry import ColumnKey, Point, Spot, Torus
from shared.protocol.intents import Open
from shared.protocol.limits import CONTAINER_BLOCKS
from shared.protocol.reasons import Reason

_TRIES = 4
_IN_VIEW_BLOCKS, _TOO_FAR_TO_WALK_BLOCKS = 48, 150


@dataclass
class _Errand:
    world: str
    spot: Spot
    run: Callable[[Client], Awaitable[None]]
    failures: dict[int, str] = field(default_factory=dict)
    """By the bot that tried."""


class Rounds:
    """Nobody stows or loots any more, so it does not matter when a container is seen, or by whom."""

    def __init__(self, plan: Plan, audit: Audit) -> None:
        self._plan, self._audit = plan, audit
        self._errands: list[_Errand] = []
        self._walkers: dict[str, dict[int, tuple[Torus, Point]]] = defaultdict(dict)
        """By world and bot."""

    def add_walker(self, index: int, client: Client) -> None:
        self._walkers[client.world][index] = client.session.terrain.torus, client.position

    def add_container(self, world: str, spot: Spot) -> None:
        self._errands.append(_Errand(world, spot, partial(self._count_contents, spot)))

    def add_cells(self, world: str, owner: str, cells: dict[Spot, Cell]) -> None:
        columns: dict[ColumnKey, dict[Spot, Cell]] = defaultdict(dict)
        for spot, cell in cells.items():
            columns[spot[0] >> 4, spot[2] >> 4][spot] = cell
        self._errands += [_Errand(world, min(left), partial(self._look_at, owner, left)) for left in columns.values()]

    async def make(self, turns: asyncio.Semaphore) -> None:
        """Each errand goes to the nearest bot, and then to the next."""
        for _ in range(_TRIES):
            shares: dict[int, list[_Errand]] = defaultdict(list)
            for errand in self._errands:
                if self._walkers[errand.world]:
                    shares[self._walker_for(errand)].append(errand)
            await asyncio.gather(*(self._walk(index, share, turns) for index, share in shares.items()))
        self._audit.unaudited += len(self._errands)
        for errand in self._errands:
            causes = ", ".join(sorted(set(errand.failures.values()))) or "no bot is there"
            self._audit.findings.append(f"{errand.spot} in {errand.world} could not be audited: {causes}")

    def _walker_for(self, errand: _Errand) -> int:
        def rank(index: int) -> tuple[float, int]:
            torus, position = self._walkers[errand.world][index]
            return torus.distance(position, errand.spot) + _TOO_FAR_TO_WALK_BLOCKS * (index in errand.failures), index

        return min(self._walkers[errand.world], key=rank)

    async def _walk(self, index: int, errands: list[_Errand], turns: asyncio.Semaphore) -> None:
        try:
            async with turns, log_in_afresh(self._plan, index, self._audit, to_walk=True) as fresh:
                for errand in errands:
                    try:
                        async with asyncio.timeout(self._plan.patience_s):
                            await errand.run(fresh)
                        self._errands.remove(errand)
                    except (Refused, TimeoutError) as error:
                        errand.failures[index] = str(error) or "timed out"
                self.add_walker(index, fresh)
        except StarshardError as error:
            for errand in errands:
                errand.failures[index] = str(error)

    async def _count_contents(self, spot: Spot, fresh: Client) -> None:
        await _approach(fresh, spot, CONTAINER_BLOCKS)
        belongings = fresh.session.belongings
        belongings.contents = None
        while belongings.contents is None:  # a failover may hide them
            try:
                await fresh.do(Open, *spot)
            except Refused as refused:
                if refused.reason != Reason.NOTHING_THERE:
                    raise
                self._audit.findings.append(f"there is no container at {spot} in {fresh.world}")
                return
        self._audit.containers += 1
        self._audit.pool(fresh.world, Stock(shown=dict(count_items(list(filter(None, belongings.contents))))))

    async def _look_at(self, owner: str, left: dict[Spot, Cell], fresh: Client) -> None:
        await _approach(fresh, min(left)[::2], _IN_VIEW_BLOCKS)
        while left:  # the window follows a moment later
            await compare_cells_in_view(fresh, owner, left, self._audit)
            await asyncio.sleep(0.1)


async def _approach(fresh: Client, place: tuple[int, ...], within: float) -> None:
    (x, _, z), session = fresh.spot, fresh.session
    blocks = math.hypot(*session.terrain.torus.offset(x, z, place[0], place[-1]))
    if blocks > _TOO_FAR_TO_WALK_BLOCKS and session.rules.free_travel:
        await fresh.travel(fresh.world, (place[0], place[-1]))
    await fresh.go_to(place, within)
