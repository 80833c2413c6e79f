"""Pronounceable names for stars and bodies."""

from worldgen.dice import Dice

_OPENINGS = (
    "Al", "Ar", "Bel", "Bran", "Cal", "Cor", "Dal", "Dor", "El", "Er", "Fal", "Fen", "Gal", "Hal", "Hes", "Il",
    "Is", "Jor", "Kel", "Kor", "Lum", "Lyr", "Mar", "Mer", "Nem", "Nov", "Ol", "Or", "Pel", "Quil", "Ran", "Ros",
    "Sel", "Sol", "Tal", "Ther", "Tor", "Ul", "Val", "Ves", "Wyn", "Yar", "Zel", "Zeph",
)  # fmt: skip
_MIDDLES = ("ad", "am", "an", "ar", "av", "ed", "el", "en", "er", "eth", "id", "il", "in", "is", "om", "on", "or", "un")
_ENDINGS = ("a", "ae", "ara", "ea", "eon", "es", "eth", "ia", "ion", "is", "ix", "o", "ora", "os", "um", "une", "yn")


def draw_name(dice: Dice, taken: set[str]) -> str:
    """A name that is not in `taken`, to which it is added."""
    while True:
        name = dice.pick(_OPENINGS) + (dice.pick(_MIDDLES) if dice.chance(0.6) else "") + dice.pick(_ENDINGS)
        if name not in taken:
            taken.add(name)
            return name
