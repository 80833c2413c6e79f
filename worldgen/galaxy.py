"""The star systems of a recipe, and the bodies that orbit in them."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from shared.geometry import SECTION, Torus
from worldgen.dice import Dice
from worldgen.names import draw_name
from worldgen.recipe import GalaxyRecipe

MAP_SIZE = 1000
SYSTEM_SPACING = 60
"""64 systems keep each other out of at most 73 % of the map, so there is always room for the next."""

BodyKind = Literal["planet", "moon", "asteroid", "station", "space"]


class _Ranges(NamedTuple):
    circumference: tuple[int, int]
    gravity: tuple[float, float]
    pads: tuple[int, int]


_RANGES: dict[BodyKind, _Ranges] = {
    "planet": _Ranges((5000, 12000), (0.8, 1.6), (8, 16)),
    "moon": _Ranges((2500, 4000), (0.55, 0.85), (4, 8)),
    "asteroid": _Ranges((800, 1600), (0.35, 0.55), (2, 4)),
}
_STARTER_GRAVITY = (0.9, 1.1)
"""Near enough to 1 that a newcomer's jump clears a block."""


@dataclass(frozen=True, slots=True)
class System:
    id: str
    name: str
    x: int
    y: int


@dataclass(frozen=True, slots=True)
class Body:
    id: str
    name: str
    kind: BodyKind
    system: str
    parent: str | None
    """The planet of a moon or a station."""
    planet_type: str
    torus: Torus
    gravity: float
    """A factor on normal gravity."""
    orbit: float
    """The distance from its parent, or else from the star."""
    pad_count: int
    starter: bool = False


@dataclass(frozen=True, slots=True)
class Galaxy:
    systems: tuple[System, ...]
    bodies: dict[str, Body]
    """By system; within one, each planet is followed by its moons, and the asteroids come last."""
    starters: tuple[str, ...]
    """One pleasant planet in each system. The first is home."""

    def find(self, id_or_name: str) -> Body | None:
        """The body with this id or name, in any case."""
        wanted = id_or_name.strip().casefold()
        return next((body for body in self.bodies.values() if wanted in (body.id, body.name.casefold())), None)


def generate_galaxy(recipe: GalaxyRecipe) -> Galaxy:
    systems: list[System] = []
    bodies: dict[str, Body] = {}
    starters: list[str] = []
    names: set[str] = set()
    for number in range(1, recipe.options.systems + 1):
        system = _place_system(recipe.seed, f"s{number}", systems, names)
        members, starter = _fill_system(recipe, system.id, names)
        systems.append(system)
        bodies |= {body.id: body for body in members}
        starters.append(starter)
    return Galaxy(tuple(systems), bodies, tuple(starters))


def _place_system(seed: int, system_id: str, others: list[System], names: set[str]) -> System:
    dice = Dice(seed, system_id, "place")
    while True:
        x, y = dice.integer(0, MAP_SIZE - 1), dice.integer(0, MAP_SIZE - 1)
        if all((x - other.x) ** 2 + (y - other.y) ** 2 >= SYSTEM_SPACING**2 for other in others):
            return System(system_id, draw_name(Dice(seed, system_id, "name"), names), x, y)


def _fill_system(recipe: GalaxyRecipe, system_id: str, names: set[str]) -> tuple[list[Body], str]:
    """The bodies of one system, and the id of its starter."""
    layout = Dice(recipe.seed, system_id, "layout")
    planets = layout.integer(2, 6)
    starter = f"{system_id}p{layout.integer(1, min(planets, 3))}"
    weights = recipe.weights()

    def draw(body_id: str, kind: BodyKind, orbit: float, parent: str | None = None) -> Body:
        ranges, size = _RANGES[kind], Dice(recipe.seed, body_id, "size")
        least, most = ranges.circumference
        types = [
            (option.key, weight)
            for option, weight in weights
            if (option.group == "asteroid") == (kind == "asteroid")
            and (recipe.can_start_on(option) or body_id != starter)
        ]
        return Body(
            id=body_id,
            name=draw_name(Dice(recipe.seed, body_id, "name"), names),
            kind=kind,
            system=system_id,
            parent=parent,
            planet_type=Dice(recipe.seed, body_id, "type").weighted(types),
            torus=Torus.around(SECTION * size.integer(-(-least // SECTION), most // SECTION)),
            gravity=round(size.between(*(_STARTER_GRAVITY if body_id == starter else ranges.gravity)), 2),
            orbit=float(orbit),
            pad_count=size.integer(*ranges.pads),
            starter=body_id == starter,
        )

    bodies = []
    for n in range(planets):
        planet = draw(f"{system_id}p{n + 1}", "planet", 420 + 520 * n + layout.integer(-70, 70))
        moons = [draw(f"{planet.id}m{m + 1}", "moon", 90 + 55 * m, planet.id) for m in range(layout.integer(0, 3))]
        bodies += [planet, *moons]
    for n in range(layout.integer(2, 3)):
        # Halfway between two planets' orbits.
        orbit = 680 + 520 * layout.integer(0, planets - 1) + layout.integer(-40, 40)
        bodies.append(draw(f"{system_id}a{n + 1}", "asteroid", orbit))
    return bodies, starter
