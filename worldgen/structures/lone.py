"""The small structures that stand alone: vaults, ruins, chests and factories."""

from itertools import product

from shared.content.structures import Architecture
from worldgen.dice import Dice
from worldgen.sites import Marker
from worldgen.structures.canvas import AIR, DOOR_FACING, Canvas, Design, Frame, Part
from worldgen.structures.decay import crumble

VAULT_DEPTH = 16


def design_vault(dice: Dice) -> Design:
    frame, floor = Frame(0, 0, 13, dice.integer(0, 3)), -VAULT_DEPTH
    niches = dice.shuffled([(1, 4), (1, 8), (11, 4), (11, 8), (4, 11), (8, 11), (6, 11)])
    chests = dice.integer(2, 3)
    stone, paving = Part("basalt_brick"), Part("slate_tile")

    def draw(site: Canvas) -> None:
        canvas = site.within(frame)
        canvas.fill(stone, (0, floor, 0), (12, floor + 6, 12))
        canvas.fill(AIR, (1, floor + 1, 1), (11, floor + 5, 11))
        canvas.fill(paving, (2, floor, 2), (10, floor, 10))
        canvas.fill(Part("light_strip", tint=0x58C8FF), (6, floor, 5), (6, floor, 10))
        for x, z in product((3, 9), (3, 9)):
            canvas.fill(Part("concrete", "cylinder"), (x, floor + 1, z), (x, floor + 4, z))
            canvas.fill(Part("floodlight"), (x, floor + 5, z))
        for x, z in niches[chests : chests + dice.integer(2, 4)]:
            canvas.fill(stone, (x, floor + 1, z))
            canvas.fill(Part("data_cache"), (x, floor + 2, z))

        canvas.fill(stone, (5, floor + 6, 3), (7, -1, 5))
        canvas.fill(stone, (6, floor + 1, 3), (6, floor + 5, 3))
        canvas.fill(paving, (3, 0, 2), (9, 0, 10))
        canvas.ring(stone, (4, 1, 3), (8, 3, 7))
        canvas.fill(AIR, (6, 1, 7), (6, 2, 7))
        canvas.fill(stone, (4, 4, 3), (8, 4, 7))
        canvas.fill(Part("basalt_brick", "slab"), (5, 5, 4), (7, 5, 6))
        canvas.fill(Part("light_strip", tint=0x58C8FF), (6, 4, 5), (6, 7, 5))
        for x in (4, 8):
            canvas.fill(Part("basalt_brick", "ramp", 2), (x, 1, 8))
        canvas.fill(Part("steel_ladder"), (6, floor + 1, 4), (6, 1, 4))

    loot = [Marker("loot", *frame.spot(x, floor + 1, z), "vault") for x, z in niches[:chests]]
    return Design((13, 8, 13), loot, draw, VAULT_DEPTH)


def design_ruin(dice: Dice, style: Architecture) -> Design:
    loot = [Marker("loot", 6, 1, 6, "ruin")]

    def draw(canvas: Canvas) -> None:
        wall = Part(dice.pick(style.walls))
        canvas.fill(Part(style.path), (0, 0, 0), (12, 0, 12))
        if dice.chance(0.5):
            for x, z in product(range(13), repeat=2):
                if 18 < (x - 6) ** 2 + (z - 6) ** 2 <= 32:
                    canvas.fill(wall, (x, 1, z), (x, 12, z))
        else:
            canvas.ring(wall, (3, 1, 3), (9, 8, 9))
            for along, edge in product(range(0, 13, 3), (0, 12)):
                for x, z in ((along, edge), (edge, along)):
                    canvas.fill(Part(style.trim, "cylinder"), (x, 1, z), (x, 8, z))
        canvas.fill(AIR, (6, 1, 0), (6, 2, 5))
        crumble(canvas, dice, loot)

    return Design((13, 13, 13), loot, draw)


def design_chest() -> Design:
    def draw(canvas: Canvas) -> None:
        canvas.fill(Part("mossy_brick"), (0, 0, 0), (2, 0, 2))
        canvas.fill(Part("cobbles", "post"), (0, 1, 0), (0, 2, 0))
        canvas.fill(Part("neon", "sphere", tint=0xC890FF), (0, 3, 0))

    return Design((3, 4, 3), [Marker("loot", 1, 1, 1, "chest")], draw)


def design_factory(dice: Dice) -> Design:
    frame = Frame(0, 0, 17, dice.integer(0, 3))

    def draw(site: Canvas) -> None:
        canvas = site.within(frame)
        wall = Part("steel_plate", tint=dice.pick((0xC87850, 0x6890B8, 0x88A878, 0xD8C070)))
        canvas.fill(Part("concrete"), (0, 0, 0), (16, 0, 16))
        canvas.ring(wall, (2, 2, 3), (14, 6, 14))
        canvas.ring(Part("concrete"), (2, 1, 3), (14, 1, 14))
        canvas.ring(Part("smoked_glass"), (2, 4, 3), (14, 4, 14))
        for x, z in product((2, 6, 10, 14), (3, 14)):
            canvas.fill(Part("girder"), (x, 1, z), (x, 6, z))
        canvas.fill(Part("steel_plate"), (3, 6, 4), (13, 6, 13))
        for z in range(3, 15, 3):
            canvas.fill(Part("solar_panel", "ramp"), (2, 7, z), (14, 7, z))
            canvas.fill(Part("smoked_glass"), (2, 7, z + 1), (14, 7, z + 2))
            canvas.fill(Part("solar_panel", "ramp"), (2, 8, z + 1), (14, 8, z + 1))
            canvas.fill(Part("steel_plate"), (2, 8, z + 2), (14, 8, z + 2))
        for x in (4, 12):
            canvas.fill(Part("pipework", "cylinder"), (x, 1, 15), (x, dice.integer(10, 13), 15))
            canvas.fill(Part("grate", "slab"), (x, 1, 5), (x, 1, 12))
            for z in (6, 11):
                canvas.fill(Part("vent"), (x, 1, z), (x, 2, z + 1))
                canvas.fill(Part("pipework", "cylinder"), (x, 3, z), (x, 5, z))
        for z in (6, 11):
            canvas.fill(Part("floodlight"), (8, 6, z))
        canvas.fill(Part("hazard_stripe"), (8, 0, 0), (8, 0, 11))
        canvas.fill(Part("hazard_stripe"), (7, 1, 3), (9, 3, 3))
        canvas.fill(Part("steel_door", facing=DOOR_FACING), (8, 1, 3), (8, 2, 3))
        canvas.fill(Part("vent"), (7, 1, 13), (9, 3, 13))

    return Design((17, 14, 17), [Marker("terminal", *frame.spot(8, 1, 12))], draw)
