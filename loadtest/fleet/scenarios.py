"""The scenarios by name, and the worlds that they are played on."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple, Protocol

from loadtest.client.session import Session
from loadtest.fleet.bot import Bot
from loadtest.fleet.building import Builder, Traveller, lane_start
from loadtest.fleet.plan import Plan
from loadtest.fleet.roaming import Roamer, helix, waypoints
from shared.errors import StarshardError
from shared.protocol.intents import TerrainMode


class Routine(Protocol):
    """What one bot does. It is stepped only while its bot is in a world and not travelling."""

    start_at: tuple[int, int]

    def walk(self, bot: Bot, elapsed_s: float) -> None:
        """Send one move. It starts as soon as the bot is in."""

    def work(self, bot: Bot, now_s: float) -> None:
        """Submit what is due. It starts once all bots are in."""


class Part(NamedTuple):
    """One bot's place in a run."""

    index_in_run: int
    index_in_world: int
    count_in_world: int
    seed: int
    dice: Random
    worlds: Sequence[str]


class Scenario(NamedTuple):
    terrain: TerrainMode
    routine: Callable[[Part], Routine]


SCENARIOS = {
    "helix": Scenario("mixed", lambda p: Roamer(helix(p.index_in_world, p.count_in_world, p.dice))),
    "waypoints": Scenario("pulled", lambda p: Roamer(waypoints(p.index_in_world, p.count_in_world, p.dice))),
    "builders": Scenario("mixed", lambda p: Builder(lane_start(p.index_in_world, p.seed))),
    "travellers": Scenario("mixed", lambda p: Traveller(lane_start(p.index_in_run, p.seed), p.worlds, p.dice)),
}


def scenario_of(plan: Plan) -> Scenario:
    if plan.scenario not in SCENARIOS:
        raise StarshardError(f"there is no scenario {plan.scenario!r}; choose from {', '.join(SCENARIOS)}")
    return SCENARIOS[plan.scenario]


def part_of(plan: Plan, index: int, worlds: Sequence[str]) -> Part:
    """Bots are dealt out over the worlds in turn."""
    in_world = len(range(index % plan.worlds, plan.count, plan.worlds))
    return Part(index, index // plan.worlds, in_world, plan.seed, Random(f"{plan.seed}/{index}"), worlds)


def choose_worlds(plan: Plan, first: Session) -> list[str]:
    """The world that the first bot was put in, and then the catalogue's first other planets."""
    assert first.welcome is not None
    if not (first.welcome.flight and first.welcome.free_travel):
        raise StarshardError(
            f"{plan.scenario} needs flight and free travel, as in the sandbox preset; "
            f"this galaxy's preset is {first.welcome.preset}"
        )
    others = [body.id for body in first.catalogue.bodies.values() if body.kind == "planet" and body.id != first.world]
    if plan.worlds > 1 + len(others):
        raise StarshardError(f"{plan.worlds} worlds are wanted, but this galaxy has {1 + len(others)} planets")
    return [first.world, *others[: plan.worlds - 1]]
