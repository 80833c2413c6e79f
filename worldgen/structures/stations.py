"""The inside of a station, as square rooms that grow out from its hangar; and the chamber where a story ends."""

from collections.abc import Callable, Sequence
from itertools import cycle, product
from typing import get_args

from shared.content.fields import VendorTheme
from shared.content.structures import STATION_BLOCKS, StationTemplate
from shared.geometry import Spot
from worldgen.dice import Dice
from worldgen.recipe import PinnedBlock
from worldgen.sites import Marker
from worldgen.structures.canvas import AIR, DOOR_FACING, Canvas, Design, Frame, Part
from worldgen.structures.copies import TEMPLATE_CHANCE, copy_template

BLOCKS = {key: PinnedBlock(shape={"bunk": "slab", "sliding_door": "panel"}.get(key, "cube")) for key in STATION_BLOCKS}
_PITCH, _HIGH, _MIDDLE = 10, 5, 5
_REACH = 4
"""In rooms, from the hangar."""
_WAYS = (0, -1), (-1, 0), (0, 1), (1, 0)
"""By the turns of a frame, the neighbour beyond its wall at z = 0."""
_ACCENTS = 0x3F8FD6, 0xE8892A, 0x58B878, 0xC8506A, 0x9B7BFF
_SIDE_DOOR = 8
_TIERS = {3: "post", 5: "dock", 10: "depot", 16: "port", 24: "hub"}
"""By rooms."""
CORE_DEPTH = 18

Room = tuple[int, int]


def copy_station(dice: Dice, count: int, pool: Sequence[StationTemplate]) -> tuple[Design, Spot] | None:
    """As `design_station`, if a template is drawn."""
    fitting = [(template, template.weight) for template in pool if template.tier == _TIERS[count]]
    if not (dice.chance(TEMPLATE_CHANCE) and fitting):
        return None
    template = dice.weighted(fitting)
    return copy_template(template), next(cell.at for cell in template.markers if cell.marker == "hangar")


def design_station(dice: Dice, count: int) -> tuple[Design, Spot]:
    """With where its visitors arrive."""
    rooms = _grow(dice, count)
    roles = ["hangar", "market", "ward", "market", "lounge"]
    roles += [dice.pick(("lounge", "garden", "store", "ward", "market")) for _ in range(count - len(roles))]
    accent, themes, markers = dice.pick(_ACCENTS), cycle(dice.shuffled(get_args(VendorTheme))), []
    for room, role in zip(rooms, roles, strict=False):
        if role == "market":
            markers += [Marker("vendor", *_frame(room).spot(x, 1, x), next(themes)) for x in (2, 8)]
        elif role != "store":
            markers.append(Marker("resident", *_frame(room).spot(3, 1, 6)))

    def draw(site: Canvas) -> None:
        for room, role in zip(rooms, roles, strict=False):
            _draw_shell(site, room, rooms, accent)
            _FURNISH[role](site.within(_frame(room)), accent)
        for room, (turns, way) in product(rooms, enumerate(_WAYS[:2])):
            if (room[0] + way[0], room[1] + way[1]) in rooms:
                (x, _, z), facing = _frame(room, turns).spot(_MIDDLE, 0, 0), _SIDE_DOOR if turns else DOOR_FACING
                site.fill(Part("sliding_door", facing=facing), (x, 1, z), (x, 2, z))
                site.fill(Part("lamp", tint=accent), (x, 3, z))

    side = (2 * _REACH + 1) * _PITCH + 1
    return Design((side, _HIGH + 1, side), markers, draw), _frame(rooms[0]).spot(_MIDDLE, 1, 4)


def _grow(dice: Dice, count: int) -> list[Room]:
    """Nothing lies before the hangar's gate."""
    rooms = [(0, 0), (0, 1)]
    while len(rooms) < count:
        (x, z), (dx, dz) = dice.pick(rooms), dice.pick(_WAYS)
        x, z = x + dx, z + dz
        if (x, z) not in rooms and max(abs(x), abs(z)) <= _REACH and not (x == 0 and z < 0):
            rooms.append((x, z))
    return rooms


def _frame(room: Room, turns: int = 0) -> Frame:
    return Frame((room[0] + _REACH) * _PITCH, (room[1] + _REACH) * _PITCH, _PITCH + 1, turns)


def _draw_shell(site: Canvas, room: Room, rooms: list[Room], accent: int) -> None:
    canvas = site.within(_frame(room))
    canvas.fill(Part("floor"), (0, 0, 0), (_PITCH, 0, _PITCH))
    canvas.fill(Part("floor", tint=accent), (_MIDDLE, 0, 1), (_MIDDLE, 0, _PITCH - 1))
    canvas.fill(Part("floor", tint=accent), (1, 0, _MIDDLE), (_PITCH - 1, 0, _MIDDLE))
    canvas.fill(Part("hull"), (0, _HIGH, 0), (_PITCH, _HIGH, _PITCH))
    canvas.ring(Part("hull"), (0, 1, 0), (_PITCH, _HIGH - 1, _PITCH))
    canvas.ring(Part("hull", tint=accent), (0, _HIGH - 1, 0), (_PITCH, _HIGH - 1, _PITCH))
    for x, z in product((3, 7), repeat=2):
        canvas.fill(Part("lamp"), (x, _HIGH, z))
    for turns, (dx, dz) in enumerate(_WAYS):
        if (room[0] + dx, room[1] + dz) not in rooms:
            site.within(_frame(room, turns)).fill(Part("glass"), (2, 2, 0), (8, 3, 0))


def _hangar(canvas: Canvas, accent: int) -> None:
    canvas.fill(Part("hazard_stripe"), (1, 0, 1), (9, 0, 1))
    canvas.fill(Part("hazard_stripe"), (1, 1, 0), (9, 4, 0))
    canvas.fill(Part("glass"), (2, 1, 0), (8, 3, 0))
    canvas.fill(Part("airlock"), (_MIDDLE, 1, 0), (_MIDDLE, 2, 0))
    canvas.fill(Part("mission_board"), (8, 1, 9), (8, 2, 9))
    canvas.fill(Part("steel_plate"), (1, 1, 8), (2, 1, 9))


def _market(canvas: Canvas, accent: int) -> None:
    for start, end in (((1, 1, 3), (3, 1, 3)), ((7, 1, 7), (9, 1, 7))):
        canvas.fill(Part("steel_plate", "slab", tint=accent), start, end)
    canvas.fill(Part("mission_board"), (8, 1, 1), (8, 2, 1))
    canvas.fill(Part("workshop"), (1, 1, 9))


def _ward(canvas: Canvas, accent: int) -> None:
    canvas.fill(Part("medbay"), (9, 1, 8), (9, 1, 9))
    for x in (1, 3, 7, 9):
        canvas.fill(Part("bunk"), (x, 1, 1), (x, 1, 2))


def _lounge(canvas: Canvas, accent: int) -> None:
    for x, z in ((2, 2), (8, 2), (8, 8)):
        canvas.fill(Part("steel_plate", "cylinder"), (x, 1, z))
        for side in (-1, 1):
            canvas.fill(Part("fabric", "slab", tint=accent), (x + side, 1, z))


def _garden(canvas: Canvas, accent: int) -> None:
    for x, z in ((1, 1), (7, 1), (7, 7)):
        canvas.fill(Part("moss"), (x, 0, z), (x + 2, 0, z + 2))
        canvas.fill(Part("log"), (x + 1, 1, z + 1), (x + 1, 2, z + 1))
        canvas.fill(Part("leaves"), (x, 3, z), (x + 2, 3, z + 2))


def _store(canvas: Canvas, accent: int) -> None:
    for n, (x, z) in enumerate(product((1, 8), repeat=2)):
        canvas.fill(Part("steel_plate", tint=accent if n % 2 else 0x8D939C), (x, 1, z), (x + 1, 1 + n % 3, z + 1))


_FURNISH: dict[str, Callable[[Canvas, int], None]] = {
    "hangar": _hangar,
    "market": _market,
    "ward": _ward,
    "lounge": _lounge,
    "garden": _garden,
    "store": _store,
}


def design_core() -> Design:
    """A lit chamber under a ring of lamps. Its y = 0 is the surface, and there is no way in but to dig."""
    floor = -CORE_DEPTH

    def draw(canvas: Canvas) -> None:
        canvas.fill(Part("steel_plate", tint=0x4D5560), (0, floor, 0), (_PITCH, floor + _HIGH + 1, _PITCH))
        canvas.fill(AIR, (1, floor + 1, 1), (_PITCH - 1, floor + _HIGH, _PITCH - 1))
        canvas.ring(Part("lamp", tint=0xFF4A3A), (0, floor + 3, 0), (_PITCH, floor + 3, _PITCH))
        for x, z in product((0, _PITCH), repeat=2):
            canvas.fill(Part("lamp", "post", tint=0xFF4A3A), (x, 1, z), (x, 3, z))

    return Design((_PITCH + 1, 4, _PITCH + 1), [Marker("core", _MIDDLE, floor + 1, _MIDDLE)], draw, CORE_DEPTH)
