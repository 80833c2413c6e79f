"""Turns the Minecraft items that a pack names into the game's own."""

from collections import Counter
from collections.abc import Iterable

from shared.content import Amount, Content
from shared.content.minecraft import UNKNOWN, VEHICLE, Equivalent

OWN_ITEMS, MCHELI_ITEMS = "starshard", "mcheli"
"""What may come before the colon of a name."""
MOST_KINDS, MOST_OF_A_KIND = 8, 9_999
"""As in a recipe."""
_WORDS = 6


def price_of(wanted: Iterable[tuple[str, int, int]], content: Content) -> tuple[Amount, ...]:
    """wanted: each is Minecraft's name of an item, its variant and an amount. The price may name groups of items."""
    total = Counter[str]()
    for name, variant, amount in wanted:
        owner, _, bare = name.lower().rpartition(":")
        if owner == OWN_ITEMS and bare in content.choices:
            total[bare] += amount
        else:
            worth = _equivalent(name, variant, content) or content.minecraft_names[UNKNOWN]
            total[worth.item] += worth.count * amount
    if len(total) > MOST_KINDS:
        plain = content.minecraft_names[UNKNOWN].item
        for item in [item for item, _ in total.most_common() if item != plain][MOST_KINDS - 1 :]:
            total[plain] += total.pop(item)
    # Groups come last, or paying one could use up an item that is also asked for by name.
    ordered = sorted(total, key=lambda item: item not in content.items)
    return tuple(Amount(item=item, count=min(total[item], MOST_OF_A_KIND)) for item in ordered)


def dispensed(name: str, content: Content) -> str | None:
    """The block that a weapon's `DispenseItem` leaves, if any."""
    return None if (worth := _equivalent(name, 0, content)) is None else worth.places


def _equivalent(name: str, variant: int, content: Content) -> Equivalent | None:
    """With its variant, else without, else by its last words: `light_blue_wool` is wool."""
    owner, _, bare = name.lower().rpartition(":")
    words, known = bare.rsplit("_", _WORDS), content.minecraft_names
    others = [VEHICLE] if owner == MCHELI_ITEMS else ["_".join(words[start:]) for start in range(1, len(words))]
    return next((known[each] for each in (f"{bare}/{variant}", bare, *others) if each in known), None)
