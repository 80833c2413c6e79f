"""The scenarios by name, and the worlds that they are played on."""

from collections.abc import Sequence
from functools import partial
from random import Random

from loadtest.client.session import Session
from loadtest.fleet.building import Builder, Traveller, lane_start
from loadtest.fleet.camps import Camps
from loadtest.fleet.pilots import Aviator
from loadtest.fleet.plan import Plan
from loadtest.fleet.roaming import FLIGHT_SPEED, Roamer, helix, straight_on, waypoints
from loadtest.fleet.routes import all_ports
from loadtest.fleet.routine import Part, Scenario
from loadtest.fleet.script import load_script
from loadtest.fleet.survivors import Survivor
from loadtest.fleet.traders import Trader
from shared.errors import StarshardError
from shared.protocol.state import Rules

SCENARIOS = {
    "helix": Scenario("mixed", lambda p: Roamer(helix(p.index_in_world, p.count_in_world, p.dice))),
    "waypoints": Scenario("pulled", lambda p: Roamer(waypoints(p.index_in_world, p.count_in_world, p.dice))),
    "flyers": Scenario("pulled", lambda p: Roamer(straight_on(p.dice), FLIGHT_SPEED)),
    "builders": Scenario("mixed", lambda p: Builder(lane_start(p.index_in_world, p.seed)), creative=False),
    "travellers": Scenario(
        "mixed", lambda p: Traveller(lane_start(p.index_in_run, p.seed), p.worlds, p.dice), creative=False
    ),
    "traders": Scenario("pulled", Trader, spacefaring=True),
    "pilots": Scenario("pulled", Aviator, watch=True, creative=True),
}


def scenario_of(plan: Plan) -> Scenario:
    if plan.scenario.lower().endswith(".py"):
        return load_script(plan.scenario)
    if plan.scenario == "survivors":
        return Scenario("mixed", partial(Survivor, Camps()), watch=True, survival=True)
    if plan.scenario not in SCENARIOS:
        choices = f"{', '.join(SCENARIOS)}, survivors, or FILE.py"
        raise StarshardError(f"there is no scenario {plan.scenario!r}; choose from {choices}")
    return SCENARIOS[plan.scenario]


def part_of(plan: Plan, index: int, worlds: Sequence[str]) -> Part:
    """Bots are dealt out over the worlds in turn."""
    in_world = len(range(index % plan.worlds, plan.count, plan.worlds))
    return Part(index, index // plan.worlds, in_world, plan.seed, Random(f"{plan.seed}/{index}"), worlds)


def choose_worlds(plan: Plan, first: Session) -> list[str]:
    """The world that the first bot was put in, then the catalogue's other planets, and then its moons."""
    scenario = scenario_of(plan)
    if lack := _lack(plan, scenario, first.rules):
        assert first.welcome is not None
        raise StarshardError(f"{plan.scenario} needs {lack}; this galaxy's preset is {first.welcome.preset}")
    if scenario.spacefaring:
        if plan.worlds > len(ports := all_ports(first.catalogue, first.world)):
            raise StarshardError(f"{plan.worlds} worlds are wanted, but traders have {len(ports)} ports")
        return ports[: plan.worlds]
    home = first.catalogue.bodies[first.world]
    bodies = [body for body in first.catalogue.bodies.values() if body is not home]
    if scenario.survival:  # newcomers' worlds first, as they have trees and dry land
        bodies.sort(key=lambda body: body.planet_type != home.planet_type)
    others = [body.id for kind in ("planet", "moon") for body in bodies if body.kind == kind]
    if plan.worlds > 1 + len(others):
        raise StarshardError(f"{plan.worlds} worlds are wanted, but there are {1 + len(others)} planets and moons")
    return [first.world, *others[: plan.worlds - 1]]


def _lack(plan: Plan, scenario: Scenario, rules: Rules) -> str | None:
    if scenario.spacefaring:
        return None if rules.free_flight else "ships that may launch, by the rule free_flight"
    if scenario.creative not in (None, rules.creative):
        return f"the rule creative to be {'on' if scenario.creative else 'off'}"
    if not scenario.survival:
        return None if rules.flight and rules.free_travel else "flight and free travel, as in the sandbox preset"
    if not rules.harm or rules.creative:
        return "the rules of survival, as in the coop and pvp presets"
    return "free travel for --worlds" if plan.worlds > 1 and not rules.free_travel else None
