"""A settlement: houses on a grid of streets, or a template."""

from collections.abc import Sequence
from itertools import product
from typing import get_args

from shared.cells import NO_COLOUR
from shared.content.fields import VendorTheme
from shared.content.structures import Architecture, Template, Tier
from worldgen.dice import Dice
from worldgen.sites import Marker
from worldgen.structures.canvas import Canvas, Design, Frame, Part
from worldgen.structures.copies import TEMPLATE_CHANCE, copy_template
from worldgen.structures.decay import crumble
from worldgen.structures.houses import CLOTH_TINTS, PLOT, ROOF_HEIGHT, STOREY, House, Purpose, draw_house, plan_house

_STREET = 3
_PITCH = PLOT + _STREET
_TIERS: dict[Tier, tuple[int, int, int, int]] = {
    "hamlet": (1, 2, 1, 1),
    "village": (2, 2, 1, 2),
    "town": (3, 3, 2, 3),
    "city": (4, 4, 4, 4),
}
"""Plots along x and z, the most floors, and vendors."""
_STALL = 2, 1, 6
"""Where the vendor of a square stands."""


def design_settlement(dice: Dice, tier: Tier, style: Architecture, pool: Sequence[Template], ruined: bool) -> Design:
    fitting = [(template, template.weight) for template in pool if template.tier == tier]
    if dice.chance(TEMPLATE_CHANCE) and fitting:
        design = copy_template(dice.weighted(fitting))
        hoards = [(marker.x, marker.y, marker.z) for marker in design.markers]
    else:
        design, houses = _lay_out_streets(dice, tier, style)
        hoards = [house.nook for house in houses]
    if not ruined:
        return design
    loot = [Marker("loot", *spot, "ruin") for spot in dice.shuffled(hoards)[: _TIERS[tier][3]]]

    def draw(canvas: Canvas) -> None:
        design.draw(canvas)
        crumble(canvas, dice, loot)

    return Design(design.size, loot, draw)


def _lay_out_streets(dice: Dice, tier: Tier, style: Architecture) -> tuple[Design, list[House]]:
    across, deep, floors, vendors = _TIERS[tier]
    themes = dice.shuffled(get_args(VendorTheme))[:vendors]
    middle = (across - 1) // 2, (deep - 1) // 2
    plots = dice.shuffled(list(product(range(across), range(deep))))
    markers, square = [], None
    if len(plots) > 2:
        plots.remove(middle)
        square = _frame(*middle, dice.integer(0, 3))
        markers += [Marker("vendor", *square.spot(*_STALL), themes.pop()), Marker("resident", *square.spot(5, 1, 2))]

    houses = []
    for n, (i, j) in enumerate(plots):
        dx, dz = middle[0] - i, middle[1] - j
        # Doors look towards the square, or without one across the street at each other.
        turns = (3 if dx > 0 else 1) if abs(dx) > abs(dz) else 2 if dz >= 0 else 0
        purpose: Purpose = "clinic" if n == 0 else "shop" if themes else "home"
        tall = floors if n == 0 else dice.integer((floors + 1) // 2, floors)
        houses.append(house := plan_house(dice, _frame(i, j, turns), tall, purpose))
        if purpose == "shop":
            markers.append(Marker("vendor", *house.keeper, themes.pop()))
        elif n == 0 or dice.chance(0.6):
            markers.append(Marker("resident", *house.keeper))
    size = across * _PITCH + _STREET, floors * STOREY + ROOF_HEIGHT, deep * _PITCH + _STREET

    def draw(canvas: Canvas) -> None:
        _draw_streets(canvas, across, deep, style)
        for house in houses:
            draw_house(canvas, house, style, dice)
        if square:
            _draw_square(canvas.within(square), style, dice)
        else:
            _draw_board(canvas, style, _PITCH + 1, _PITCH + 1)

    return Design(size, markers, draw), houses


def _frame(i: int, j: int, turns: int) -> Frame:
    return Frame(_STREET + i * _PITCH, _STREET + j * _PITCH, PLOT, turns)


def _draw_streets(canvas: Canvas, across: int, deep: int, style: Architecture) -> None:
    """Full streets between the plots, and a footpath round them all."""
    path, far_x, far_z = Part(style.path), across * _PITCH + 1, deep * _PITCH + 1
    canvas.ring(path, (1, 0, 1), (far_x, 0, far_z))
    for i in range(1, across):
        canvas.fill(path, (i * _PITCH, 0, 0), (i * _PITCH + _STREET - 1, 0, far_z + 1))
    for j in range(1, deep):
        canvas.fill(path, (0, 0, j * _PITCH), (far_x + 1, 0, j * _PITCH + _STREET - 1))
    for x, z in product(range(1, far_x + 1, _PITCH), range(1, far_z + 1, _PITCH)):
        if (x + z) % 2 == 0 or (1 < x < far_x and 1 < z < far_z):
            canvas.fill(Part(style.trim, "post"), (x, 1, z), (x, 3, z))
            canvas.fill(Part(style.lamp), (x, 4, z))
            canvas.fill(Part(style.trim, "pyramid"), (x, 5, z))


def _draw_board(canvas: Canvas, style: Architecture, x: int, z: int) -> None:
    canvas.fill(Part(style.trim, "post"), (x, 1, z))
    canvas.fill(Part("mission_board"), (x, 2, z))
    canvas.fill(Part(style.roofing[0], "pyramid"), (x, 3, z))
    canvas.fill(Part("air"), (x, 4, z), (x, 5, z))


def _draw_square(canvas: Canvas, style: Architecture, dice: Dice) -> None:
    canvas.fill(Part(style.path), (0, 0, 0), (PLOT - 1, 0, PLOT - 1))
    canvas.ring(Part(style.trim), (0, 0, 0), (PLOT - 1, 0, PLOT - 1))
    stripes = dice.pick(CLOTH_TINTS), NO_COLOUR
    for x in range(5):
        canvas.fill(Part("fabric", "slab", tint=stripes[x % 2]), (x, 4, 5), (x, 4, 7))
    for x, z in product((0, 4), (5, 7)):
        canvas.fill(Part(style.trim, "post"), (x, 1, z), (x, 3, z))
    canvas.fill(Part(style.floor, "slab"), (1, 1, 5), (3, 1, 5))
    canvas.fill(Part(style.floor, "stairs", 2), (1, 1, 0), (3, 1, 0))
    canvas.fill(Part(style.trim), (6, 1, 1))
    canvas.fill(Part(style.walls[0], "cylinder"), (6, 2, 1), (6, 3, 1))
    canvas.fill(Part(style.lamp, "sphere"), (6, 4, 1))
    _draw_board(canvas, style, 6, 6)
