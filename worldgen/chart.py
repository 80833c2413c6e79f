"""Every world of a galaxy, bodies and voids alike, and where each lies in its system's space."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from shared.geometry import Point, Torus
from worldgen.dice import Dice
from worldgen.galaxy import MAP_SIZE, Body, Galaxy, System, generate_galaxy
from worldgen.names import draw_name
from worldgen.recipe import Frequency, GalaxyRecipe

HIDDEN_SYSTEM, HIDDEN_BODY = "s0", "s0p1"
"""Where a story ends."""
VOID = "void"
"""The planet type of a station, and of space."""
_SPACE, _STATION = Torus(4096, 4096), Torus(384, 384)
_CHANCES: dict[Frequency, float] = {"off": 0, "very_rare": 0.05, "rare": 0.15, "normal": 0.4, "frequent": 0.75}
_ROOMS = (3, 38), (5, 30), (10, 17), (16, 10), (24, 5)
_ORBIT_SCALE, _INNERMOST = 0.35, 110
_CLEARANCE, _TRIES = 45, 40


class Orb(NamedTuple):
    at: Point
    radius: float


STAR = Orb((_SPACE.width / 2, 0.0, 0.0), 50.0)


@dataclass(frozen=True, slots=True)
class Chart:
    home: str = ""
    systems: tuple[System, ...] = ()
    worlds: dict[str, Body] = field(default_factory=dict)
    """A system's space has the system's id."""
    orbs: dict[str, Orb] = field(default_factory=dict)
    """Of bodies and stations."""
    derelicts: dict[str, Point] = field(default_factory=dict)
    """By system."""

    def is_known(self, world: str) -> bool:
        """Without a story."""
        return world in self.worlds and self.worlds[world].system != HIDDEN_SYSTEM

    def members(self, system: str) -> list[Body]:
        """Its bodies, and then its stations."""
        return [body for body in self.worlds.values() if body.system == system and body.id in self.orbs]


def rooms_of(seed: int, station: str) -> int:
    return Dice(seed, station, "rooms").weighted(_ROOMS)


def chart_galaxy(recipe: GalaxyRecipe) -> Chart:
    galaxy = generate_galaxy(recipe)
    names = {each.name for each in galaxy.systems} | {each.name for each in galaxy.bodies.values()}
    hidden, last = _hidden(recipe, galaxy, names)
    chart = Chart(galaxy.starters[0], (*galaxy.systems, hidden), {**galaxy.bodies, last.id: last})
    for system in chart.systems:
        planets = [body for body in chart.worlds.values() if body.system == system.id and body.kind == "planet"]
        stations = [] if system is hidden else _stations(recipe, system.id, planets, names)
        chart.worlds.update({station.id: station for station in stations})
        _lay_out(recipe, system.id, chart)
        chart.worlds[system.id] = Body(system.id, system.name, "space", system.id, None, VOID, _SPACE, 1.0, 0.0, 0)
    return chart


def _hidden(recipe: GalaxyRecipe, galaxy: Galaxy, names: set[str]) -> tuple[System, Body]:
    dice = Dice(recipe.seed, HIDDEN_SYSTEM, "hidden")
    places = [(dice.integer(0, MAP_SIZE - 1), dice.integer(0, MAP_SIZE - 1)) for _ in range(_TRIES)]
    x, y = max(places, key=lambda at: min((at[0] - it.x) ** 2 + (at[1] - it.y) ** 2 for it in galaxy.systems))
    kind = min(recipe.planet_types.values(), key=lambda it: (it.group != "asteroid", it.key))
    body = Body(
        HIDDEN_BODY, draw_name(dice, names), "planet", HIDDEN_SYSTEM, None, kind.key, Torus.around(4096), 0.8, 420, 8
    )
    return System(HIDDEN_SYSTEM, draw_name(dice, names), x, y), body


def _stations(recipe: GalaxyRecipe, system: str, planets: list[Body], names: set[str]) -> list[Body]:
    """Unless they are off, a system has at least one, by its starter planet."""
    dice, count = Dice(recipe.seed, system, "stations"), int(recipe.options.stations != "off")
    if dice.chance(_CHANCES[recipe.options.stations]) and dice.chance(0.25):
        count += 1 + dice.chance(0.3)
    hosts = [next(planet for planet in planets if planet.starter), dice.pick(planets), dice.pick(planets)]
    return [
        Body(f"{system}t{n}", draw_name(dice, names), "station", system, host.id, VOID, _STATION, 1.0, 500.0, 0)
        for n, host in enumerate(hosts[:count], 1)
    ]


def _lay_out(recipe: GalaxyRecipe, system: str, chart: Chart) -> None:
    dice, placed = Dice(recipe.seed, system, "orbs"), [STAR]

    def place(around: Point, distance: float, radius: float) -> Orb:
        """At the first angle that leaves room, or else the one that leaves most. Whole numbers suit every machine."""
        tried = []
        for _ in range(_TRIES):
            angle, rise = dice.between(0, math.tau), dice.integer(-20, 20)
            x, z = around[0] + round(distance * math.cos(angle)), around[2] + round(distance * math.sin(angle))
            orb = Orb((x, around[1] + rise, z), radius)
            tried.append((min(_CLEARANCE, *(math.dist(orb.at, it.at) - it.radius - radius for it in placed)), orb))
        placed.append(orb := max(tried, key=lambda each: each[0])[1])
        return orb

    members = [body for body in chart.worlds.values() if body.system == system]
    for body in sorted(members, key=lambda body: body.parent is not None):
        radius = max(body.torus.width // 220, 9)
        if body.parent is None:
            chart.orbs[body.id] = place(STAR.at, _INNERMOST + body.orbit * _ORBIT_SCALE, radius)
        elif body.kind == "moon":
            chart.orbs[body.id] = place((host := chart.orbs[body.parent]).at, host.radius + body.orbit, radius)
        else:
            radius = 12 + rooms_of(recipe.seed, body.id) // 2
            chart.orbs[body.id] = place(chart.orbs[body.parent].at, 100 + body.orbit * _ORBIT_SCALE / 2, radius)
    if system != HIDDEN_SYSTEM and dice.chance(_CHANCES[recipe.options.derelicts]):
        chart.derelicts[system] = place(STAR.at, dice.integer(300, 600), 8).at
