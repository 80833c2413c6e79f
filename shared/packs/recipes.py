"""Reads a recipe as the Minecraft items that it takes. Where they lie in the grid does not matter here."""

from collections import Counter
from typing import NamedTuple

from shared.packs.lines import split_fields
from shared.packs.values import whole

_GRID_CELLS = 9


class Ingredient(NamedTuple):
    item: str
    variant: int
    amount: int


def shaped(text: str) -> dict[str, object]:
    """Quoted rows of letters, and then each letter with its item. A letter that has none is an empty cell."""
    makes, fields = _split(text)
    rows = [field for field in fields if field.startswith('"')]
    letters, rest = Counter("".join(rows).replace('"', "").replace(" ", "")), fields[len(rows) :]
    if not 0 < letters.total() <= _GRID_CELLS:
        raise ValueError(f"it needs quoted rows, with 1 to {_GRID_CELLS} letters in all")
    legend = {}
    while len(rest) > 1:
        legend[rest[0]], rest = _item(rest[1:])
    return _recipe(makes, [legend[letter] for letter in letters.elements() if letter in legend])


def shapeless(text: str) -> dict[str, object]:
    (makes, rest), items = _split(text), list[tuple[str, int]]()
    while rest and len(items) < _GRID_CELLS:
        item, rest = _item(rest)
        items.append(item)
    return _recipe(makes, items)


def _split(text: str) -> tuple[int, list[str]]:
    """A number in front says how many it makes."""
    fields = split_fields(text)[: 4 * _GRID_CELLS]
    return (whole(1, 64)(fields[0]), fields[1:]) if fields and fields[0].isdecimal() else (1, fields)


def _item(fields: list[str]) -> tuple[tuple[str, int], list[str]]:
    has_variant = len(fields) > 1 and fields[1].isdecimal()
    return (fields[0].lower(), whole()(fields[1]) if has_variant else 0), fields[1 + has_variant :]


def _recipe(makes: int, items: list[tuple[str, int]]) -> dict[str, object]:
    if not items:
        raise ValueError("it names no item")
    return {"makes": makes, "items": [Ingredient(*item, amount) for item, amount in Counter(items).items()]}
