"""The scenarios by name, and the worlds that they are played on."""

from collections.abc import Sequence
from random import Random

from loadtest.client.session import Session
from loadtest.fleet.building import Builder, Traveller, lane_start
from loadtest.fleet.plan import Plan
from loadtest.fleet.roaming import FLIGHT_SPEED, Roamer, helix, straight_on, waypoints
from loadtest.fleet.routine import Part, Scenario
from loadtest.fleet.script import load_script
from shared.errors import StarshardError

SCENARIOS = {
    "helix": Scenario("mixed", lambda p: Roamer(helix(p.index_in_world, p.count_in_world, p.dice))),
    "waypoints": Scenario("pulled", lambda p: Roamer(waypoints(p.index_in_world, p.count_in_world, p.dice))),
    "flyers": Scenario("pulled", lambda p: Roamer(straight_on(p.dice), FLIGHT_SPEED)),
    "builders": Scenario("mixed", lambda p: Builder(lane_start(p.index_in_world, p.seed))),
    "travellers": Scenario("mixed", lambda p: Traveller(lane_start(p.index_in_run, p.seed), p.worlds, p.dice)),
}


def scenario_of(plan: Plan) -> Scenario:
    if plan.scenario.lower().endswith(".py"):
        return load_script(plan.scenario)
    if plan.scenario not in SCENARIOS:
        raise StarshardError(f"there is no scenario {plan.scenario!r}; choose from {', '.join(SCENARIOS)}, or FILE.py")
    return SCENARIOS[plan.scenario]


def part_of(plan: Plan, index: int, worlds: Sequence[str]) -> Part:
    """Bots are dealt out over the worlds in turn."""
    in_world = len(range(index % plan.worlds, plan.count, plan.worlds))
    return Part(index, index // plan.worlds, in_world, plan.seed, Random(f"{plan.seed}/{index}"), worlds)


def choose_worlds(plan: Plan, first: Session) -> list[str]:
    """The world that the first bot was put in, then the catalogue's other planets, and then its moons."""
    assert first.welcome is not None
    if not (first.welcome.flight and first.welcome.free_travel):
        raise StarshardError(
            f"{plan.scenario} needs flight and free travel, as in the sandbox preset; "
            f"this galaxy's preset is {first.welcome.preset}"
        )
    bodies = [body for body in first.catalogue.bodies.values() if body.id != first.world]
    others = [body.id for kind in ("planet", "moon") for body in bodies if body.kind == kind]
    if plan.worlds > 1 + len(others):
        raise StarshardError(f"{plan.worlds} worlds are wanted, but there are {1 + len(others)} planets and moons")
    return [first.world, *others[: plan.worlds - 1]]
