"""A body's animals, assembled from traits."""

import colorsys
from typing import NamedTuple

from shared.content import Content
from worldgen.dice import Dice
from worldgen.names import draw_name

_ACTIVE = ("day", 40), ("night", 30), ("twilight", 20), ("always", 10)
_TEMPERS = ("passive", 42), ("skittish", 30), ("territorial", 16), ("aggressive", 9), ("pack", 3)
_PREY = ("food", 50), ("poison", 30), ("material", 20)
_HOSTILE = "aggressive", "pack", "machine"


class Species(NamedTuple):
    """It begins with the fields of the message."""

    key: str
    name: str
    habitat: str
    active: str
    temper: str
    size: float
    health: float
    colours: tuple[int, int]
    looks: int
    drops: tuple[tuple[str, int], ...]
    speed: float
    bite: float
    """Damage in a second."""
    bait: str = ""
    needed: int = 0
    forgives: int = 0
    """Right answers that tame it, and wrong ones that it puts up with."""

    @property
    def is_hostile(self) -> bool:
        return self.temper in _HOSTILE


def draw_species(seed: int, body: str, count: int, liquid: str, is_starter: bool, content: Content) -> list[Species]:
    """liquid: `water` or `lava` if the body has a sea of it. A starter's first species is one that is easy to meet."""
    habitats = [("land", 50), ("air", 15), ("cave", 10)]
    habitats += {"water": [("water", 15), ("shore", 10)], "lava": [("lava", 15)]}.get(liquid, [])
    baits = sorted(item.key for item in content.items.values() if item.bait)
    found: list[Species] = []
    for n in range(count):
        dice = Dice(seed, body, "species", str(n))
        habitat, active, temper = dice.weighted(habitats), dice.weighted(_ACTIVE), dice.weighted(_TEMPERS)
        if n == 0:
            habitat, active, temper = ("land", "day", "passive") if is_starter else ("land", active, temper)
        size, hue, sort = round(dice.between(0.6, 2.2), 2), dice.between(0, 1), dice.weighted(_PREY)
        prey = sorted(item.key for item in content.items.values() if item.prey == sort)
        found.append(
            Species(
                key=f"species.{body}.{n}",
                name=draw_name(dice, {other.name for other in found}),
                habitat=habitat,
                active=active,
                temper=temper,
                size=size,
                health=round(10 + 8 * size + 10 * (temper in _HOSTILE), 1),
                colours=(_colour(hue, dice), _colour(hue + dice.between(0.1, 0.5), dice)),
                looks=dice.bits(32),
                speed=dice.between(1.5, 4),
                bite=dice.integer(2, 7),
                needed=dice.integer(4, 7) if temper in _HOSTILE else dice.integer(2, 5),
                forgives=0 if temper == "skittish" else dice.integer(0, 4),
                # Last, so that other content changes no other trait.
                drops=((dice.pick(prey), 1 + (size > 1.4)),) if prey else (),
                bait=dice.pick(baits) if baits else "",
            )
        )
    return found


def _colour(hue: float, dice: Dice) -> int:
    parts = colorsys.hsv_to_rgb(hue % 1, dice.between(0.3, 0.7), dice.between(0.55, 0.9))
    return int.from_bytes(bytes(int(255 * part) for part in parts))
