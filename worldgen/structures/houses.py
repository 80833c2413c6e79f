"""One house on its plot. In its own frame the door is in the wall at z = 0."""

from itertools import product
from typing import Literal, NamedTuple

from shared.cells import NO_COLOUR
from shared.content.structures import Architecture
from shared.geometry import Spot
from worldgen.dice import Dice
from worldgen.structures.canvas import DOOR_FACING, Canvas, Frame, Part

PLOT, STOREY, ROOF_HEIGHT = 8, 4, 6
CLOTH_TINTS = (0xC8483C, 0x3C78C8, 0xE0B038, 0x48A060, 0x9058B0)

Purpose = Literal["home", "shop", "clinic"]


class House(NamedTuple):
    frame: Frame
    width: int
    depth: int
    floors: int
    purpose: Purpose

    @property
    def keeper(self) -> Spot:
        """Where its vendor or resident stands."""
        return self.frame.spot(self.width // 2, 1, self.depth - 2)

    @property
    def nook(self) -> Spot:
        return self.frame.spot(self.width - 2, 1, self.depth - 2)


def plan_house(dice: Dice, plot: Frame, floors: int, purpose: Purpose) -> House:
    width, depth = dice.pick((5, 6, 7, 7, 8) if floors < 3 else (7, 8)), dice.integer(6, 7)
    frame = plot._replace(inset=(dice.integer(0, PLOT - width), PLOT - depth))
    return House(frame, width, depth, floors, purpose)


def draw_house(site: Canvas, house: House, style: Architecture, dice: Dice) -> None:
    canvas = site.within(house.frame)
    right, back, top = house.width - 1, house.depth - 1, house.floors * STOREY
    wall, trim = Part(dice.pick(style.walls), tint=dice.pick((NO_COLOUR, *style.tints))), Part(style.trim)
    canvas.ring(wall, (0, 1, 0), (right, top, back))
    for y in range(0, top + 1, STOREY):
        canvas.fill(trim, (0, y, 0), (right, y, back))
        canvas.fill(Part(style.floor), (1, y, 1), (right - 1, y, back - 1))
    for x, z in product((0, right), (0, back)):
        canvas.fill(trim, (x, 1, z), (x, top, z))
    _glaze(canvas, house, Part(style.window), dice)
    _furnish(canvas, house, style, dice)
    _draw_entrance(canvas, house, style, wall, dice)

    roof, roofing = dice.pick(style.roofs), dice.pick(style.roofing)
    if roof == "flat":
        _draw_terrace(canvas, house, style, dice)
    else:
        _draw_pitched_roof(canvas, house, roofing, wall, hipped=roof == "hip", along_x=dice.chance(0.5))
        if dice.chance(0.6):
            canvas.fill(trim, (right - 1, top + 1, back - 1), (right - 1, top + 4, back - 1))
            canvas.fill(Part(style.trim, "cylinder"), (right - 1, top + 5, back - 1))
    if (climb := top if roof == "flat" else top - STOREY) > 0:
        canvas.fill(Part(style.ladder), (1, 1, back - 1), (1, climb, back - 1))


def _glaze(canvas: Canvas, house: House, window: Part, dice: Dice) -> None:
    right, back = house.width - 1, house.depth - 1
    tall, wide = dice.integer(0, 1), dice.chance(0.4)

    def places(last: int) -> list[int]:
        return [n for n in range(1, last) if (min(n, last - n) > 1 if wide else min(n, last - n) % 2)]

    for y in range(2, house.floors * STOREY, STOREY):
        for x, z in (*product(places(right), (0, back)), *product((0, right), places(back))):
            canvas.fill(window, (x, y, z), (x, y + tall, z))


def _furnish(canvas: Canvas, house: House, style: Architecture, dice: Dice) -> None:
    right, back, middle = house.width - 1, house.depth - 1, house.width // 2
    rug = Part("carpet", tint=dice.pick(CLOTH_TINTS))
    for y in range(0, house.floors * STOREY, STOREY):
        canvas.fill(rug, (2, y, 2), (right - 2, y, back - 2))
        canvas.fill(Part(style.lamp, "sphere"), (right - 1, y + 3, 1))
        canvas.fill(Part(style.trim, "cylinder"), (1, y + 1, 1))
        if y or house.purpose != "shop":
            canvas.fill(Part("bunk"), (right - 1, y + 1, back - 2), (right - 1, y + 1, back - 1))
    if house.purpose == "shop":
        canvas.fill(Part(style.trim, "slab"), (middle, 1, back - 2), (right - 1, 1, back - 2))
    elif house.purpose == "clinic":
        canvas.fill(Part("medbay"), (right - 1, 1, 1))


def _draw_entrance(canvas: Canvas, house: House, style: Architecture, wall: Part, dice: Dice) -> None:
    x = house.width // 2
    canvas.fill(Part(style.path), (x, 0, -house.frame.inset[1]), (x, 0, 0))
    canvas.fill(Part(style.door, facing=DOOR_FACING), (x, 1, 0), (x, 2, 0))
    canvas.fill(Part("neon", tint=0x50E080) if house.purpose == "clinic" else wall, (x, 3, 0))
    if house.purpose == "shop":
        stripes = dice.pick(CLOTH_TINTS), NO_COLOUR
        for along in range(house.width):
            canvas.fill(Part("fabric", "low_ramp", tint=stripes[along % 2]), (along, 3, -1))
    elif dice.chance(0.5):
        canvas.fill(Part(style.trim, "slab"), (x - 1, 3, -1), (x + 1, 3, -1))
        for side in (x - 1, x + 1):
            canvas.fill(Part(style.trim, "post"), (side, 1, -1), (side, 2, -1))


def _draw_pitched_roof(canvas: Canvas, house: House, roofing: str, wall: Part, *, hipped: bool, along_x: bool) -> None:
    """along_x: the way that a gable's ridge runs."""
    top = house.floors * STOREY
    for x, z in product(range(-1, house.width + 1), range(-1, house.depth + 1)):
        # How far each eave is, by the turn of a ramp that rises away from it.
        eaves = {0: z + 1, 1: x + 1, 2: house.depth - z, 3: house.width - x}
        slopes = {turn: eaves[turn] for turn in (range(4) if hipped else (0, 2) if along_x else (1, 3))}
        rise = min(slopes.values())
        turns = [turn for turn, far in slopes.items() if far == rise]
        canvas.fill(Part(roofing, "ramp", turns[0]) if len(turns) == 1 else Part(roofing, "slab"), (x, top + rise, z))
        if rise > 1 and min(eaves.values()) > 0:
            canvas.fill(wall, (x, top + 1, z), (x, top + rise - 1, z))


def _draw_terrace(canvas: Canvas, house: House, style: Architecture, dice: Dice) -> None:
    right, back, y = house.width - 1, house.depth - 1, house.floors * STOREY + 1
    canvas.ring(Part(style.trim, "slab"), (0, y, 0), (right, y, back))
    for x, z in product((0, right), (0, back)):
        canvas.fill(Part(style.trim), (x, y, z))
    if dice.chance(0.5):
        canvas.fill(Part("solar_panel", "low_ramp"), (1, y, 1), (right - 1, y, 2))
    else:
        canvas.fill(Part("pipework", "cylinder"), (right - 1, y, 1), (right - 1, y + 1, 1))
        canvas.fill(Part("steel_plate", "dome"), (right - 1, y + 2, 1))
    if dice.chance(0.4):
        canvas.fill(Part("girder", "post"), (right, y + 1, back), (right, y + 3, back))
        canvas.fill(Part("neon", "sphere", tint=0xFF5040), (right, y + 4, back))
