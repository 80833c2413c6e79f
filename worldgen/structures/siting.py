"""Decides which structures a body has, and finds level, dry ground for each."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from shared.content import PlanetType
from shared.content.structures import Tier
from shared.geometry import Spot
from worldgen.dice import Dice
from worldgen.galaxy import Body
from worldgen.names import draw_name
from worldgen.noise import STEP, Boxed
from worldgen.pads import BLEND_RADIUS, Pad
from worldgen.recipe import STRUCTURE_FACTOR, GalaxyRecipe
from worldgen.sites import SiteKind
from worldgen.structures.canvas import Design
from worldgen.structures.lone import design_chest, design_factory, design_ruin, design_vault
from worldgen.structures.settlements import design_settlement
from worldgen.structures.wrecks import design_wreck
from worldgen.yards import YARD_BLEND, survey_land

MAX_SETTLEMENTS = 8
_TIER_WEIGHTS: list[tuple[Tier, int]] = [("hamlet", 30), ("village", 35), ("town", 25), ("city", 10)]
_LONE_CHANCES: dict[SiteKind, tuple[float, float]] = {
    "vault": (0.75, 0.25),
    "ruin": (0.35, 0.3),
    "chest": (0.35, 0.3),
    "factory": (0.25, 0.2),
}
"""Of a first one, and then of a second."""
_TRIES, _TRIES_IF_PROMISED = 24, 120
_LEVEL_ENOUGH, _MOST_UNEVEN, _WET = 5.0, 14.0, 100.0


class _Wish(NamedTuple):
    kind: SiteKind
    number: int
    design: Design
    pad: Pad | None = None
    """The one that it lies round, if that matters."""
    distance: tuple[int, int] = (120, 700)
    """From the pad to its middle."""
    promised: bool = False
    """With no good ground to be had, the least bad is made good."""


class Placed(NamedTuple):
    kind: SiteKind
    name: str
    origin: Spot
    """Where the design's (0, 0, 0) lies."""
    design: Design


def hospitability(kind: PlanetType) -> float:
    if kind.atmosphere == "none":
        return 0.0
    air = 0.45 if kind.atmosphere == "breathable" else 0.15
    fauna = {"none": 0.0, "sparse": 0.1, "rich": 0.2}[kind.fauna]
    climate = 0.2 * max(0.0, 1 - abs(kind.temperature - 18) / 50)
    return (
        air + fauna + climate + (0.15 * min(1.0, 2 * kind.sea.abundance) if kind.sea and kind.temperature < 70 else 0)
    )


def place_structures(recipe: GalaxyRecipe, body: Body, boxed: Boxed, pads: tuple[Pad, ...]) -> list[Placed]:
    """Choose the sites and enter their yards in the traits."""
    placed: list[Placed] = []
    names = {body.name}
    for wish in _wishes(recipe, body, pads[0]):
        dice = Dice(recipe.seed, body.id, "site", wish.kind, str(wish.number))
        if origin := _find_ground(wish, body, boxed, pads, placed, dice):
            name = draw_name(dice, names) if wish.kind in ("settlement", "ruined_settlement") else ""
            boxed["yards"][0, len(placed)] = *origin, wish.design.size[0], wish.design.size[2]
            placed.append(Placed(wish.kind, name, origin, wish.design))
    boxed["yard_count"] = len(placed)
    return placed


def _wishes(recipe: GalaxyRecipe, body: Body, first_pad: Pad) -> Iterator[_Wish]:
    if not (factor := STRUCTURE_FACTOR[recipe.options.structures]):
        return
    kind = recipe.planet_types[body.planet_type]

    def dice_for(feature: str, number: int = 0) -> Dice:
        return Dice(recipe.seed, body.id, feature, str(number))

    style = recipe.architectures[dice_for("architecture").pick(kind.architectures or sorted(recipe.architectures))]
    dice = dice_for("wreck")
    if dice.chance(factor * dice.between(0.15, 0.3)) or body.starter:
        yield _Wish("wreck", 0, design_wreck(dice, dice.pick(recipe.wrecks)), first_pad, (72, 90), body.starter)

    welcome, dice = hospitability(kind), dice_for("settlements")
    mean = 3 * welcome * body.torus.width / 8000 * dice.between(0, 2.6) * factor
    for n in range(min(max(int(mean + dice.between(0, 1)), body.starter), MAX_SETTLEMENTS)):
        dice, promised = dice_for("settlement", n), body.starter and n == 0
        tier = dice.weighted(_TIER_WEIGHTS[promised:])
        ruined = dice.chance(0.15 + 0.7 * (1 - welcome)) and not promised
        design = design_settlement(dice, tier, style, recipe.templates, ruined)
        if promised:
            yield _Wish("settlement", n, design, first_pad, (190, 360), promised)
        else:
            yield _Wish("ruined_settlement" if ruined else "settlement", n, design)

    for lone, chances in _LONE_CHANCES.items():
        for n, chance in enumerate(chances):
            if not (dice := dice_for(lone, n)).chance(chance * factor):
                break
            if lone == "vault":
                yield _Wish(lone, n, design_vault(dice))
            elif lone == "ruin":
                yield _Wish(lone, n, design_ruin(dice, style))
            else:
                yield _Wish(lone, n, design_chest() if lone == "chest" else design_factory(dice))


def _find_ground(
    wish: _Wish, body: Body, boxed: Boxed, pads: tuple[Pad, ...], others: list[Placed], dice: Dice
) -> Spot | None:
    width, _, depth = wish.design.size
    window, dry = -(-max(width, depth) // STEP) * STEP + STEP, int(boxed["sea_level"][0]) + 2
    # Each as its middle, and how far from there it reshapes the land along x and z.
    taken = [(pad.x + 0.0, pad.z + 0.0, BLEND_RADIUS + 0.0, BLEND_RADIUS + 0.0) for pad in pads]
    for other in others:
        (x, _, z), (across, _, deep) = other.origin, other.design.size
        taken.append((x + across / 2, z + deep / 2, across / 2 + YARD_BLEND, deep / 2 + YARD_BLEND))

    least, best = math.inf if wish.promised else _MOST_UNEVEN, None
    for _ in range(_TRIES_IF_PROMISED if wish.promised else _TRIES):
        pad, (dx, dz) = wish.pad or dice.pick(pads), _draw_offset(dice, *wish.distance)
        x, _, z = body.torus.wrap_spot(pad.x + dx - width // 2, 0, pad.z + dz - depth // 2)
        low, high = survey_land(boxed, x - x % STEP, z - z % STEP, window)
        if (cost := high - low + (_WET + dry - low if low < dry - 1 else 0)) >= least:
            continue
        for other_x, other_z, reach_x, reach_z in taken:
            apart_x, apart_z = body.torus.offset(x + width / 2, z + depth / 2, other_x, other_z)
            if abs(apart_x) < reach_x + width / 2 + YARD_BLEND and abs(apart_z) < reach_z + depth / 2 + YARD_BLEND:
                break
        else:
            least, best = cost, (x, max(math.floor((low + high) / 2), dry), z)
            if cost <= _LEVEL_ENOUGH:
                break
    return best


def _draw_offset(dice: Dice, nearest: int, furthest: int) -> tuple[int, int]:
    while True:
        dx, dz = dice.integer(-furthest, furthest), dice.integer(-furthest, furthest)
        if nearest * nearest <= dx * dx + dz * dz <= furthest * furthest:
            return dx, dz
