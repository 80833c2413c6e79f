"""A ship that came down nose first."""

from itertools import product

from shared.cells import NO_COLOUR
from shared.content.ships import CABIN, MAX_SIDE, Ship
from shared.geometry import Spot
from worldgen.dice import Dice
from worldgen.sites import Marker
from worldgen.structures.canvas import AIR, Canvas, Design, Frame, Part

_REACH = MAX_SIDE // 2 + 5
_SUNK, _STEPS = 1, 3
"""How deep the nose lies, and in how many steps the hull rises from there to the tail."""
_SCORCHED = Part("scorched_hull")


def design_wreck(dice: Dice, ship: Ship) -> Design:
    side, length = 2 * _REACH + 1, len(ship.layers[0])
    frame = Frame(0, 0, side, dice.integer(0, 3), (_REACH, _REACH))

    def sink(x: int, y: int, z: int) -> Spot:
        return x, y - _SUNK + (z + length // 2) * _STEPS // length, z

    cabin = {spot for spot, letter in ship.letters.items() if letter == CABIN}
    floor = [(x, y, z) for x, y, z in sorted(cabin) if (x, y - 1, z) not in cabin]
    by_a_wall = [(x, y, z) for x, y, z in floor if ((x - 1, y, z) in cabin) != ((x + 1, y, z) in cabin)]
    hoards = zip(dice.shuffled(by_a_wall or floor), ("salvage", "module", "data", "salvage"), strict=False)
    loot = [Marker("loot", *frame.spot(*sink(*spot)), table) for spot, table in hoards]

    def draw(site: Canvas) -> None:
        canvas = site.within(frame)
        _scar_ground(canvas, dice, length)
        shell = [spot for spot in sorted(ship.letters) if spot not in cabin and sink(*spot)[1] > 1]
        holes = dice.shuffled(shell)[:2]
        for spot, letter in ship.letters.items():
            nearest = min((sum((a - b) ** 2 for a, b in zip(spot, hole, strict=True)) for hole in holes), default=99)
            if letter == CABIN or (nearest <= 3 and spot[1] > 0 and sink(*spot)[1] > 0):
                part = AIR
            elif dice.chance(0.8 if nearest <= 8 else 0.08):
                part = _SCORCHED
            else:
                own = ship.legend[letter]
                part = Part(own.block, own.shape or "cube", own.turn, NO_COLOUR if own.tint is None else own.tint)
            canvas.fill(part, sink(*spot))

    hull = tuple((frame.spot(*sink(*at)), ship.legend[it].block) for at, it in ship.letters.items() if it != CABIN)
    return Design((side, len(ship.layers) + _STEPS - _SUNK, side), loot, draw, _SUNK, ship.key, hull)


def _scar_ground(canvas: Canvas, dice: Dice, length: int) -> None:
    """Ash all round, a heap that the nose pushed up, and torn plates."""
    for x, z in product(range(-_REACH, _REACH + 1), repeat=2):
        if 2 * x * x + z * z < dice.integer(70, _REACH * _REACH):
            canvas.fill(Part("ash"), (x, 0, z))
            if x * x + 2 * (z + length // 2) ** 2 < dice.integer(14, 24):
                canvas.fill(Part("gravel"), (x, 1, z))
            elif abs(x) > 1 and dice.chance(0.04):
                canvas.fill(_SCORCHED, (x, 1, z))
