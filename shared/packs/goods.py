"""A pack's vehicles and throwables as the game's items and recipes."""

import re
import zlib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from shared.content import Amount, Content, Item, Recipe
from shared.packs.armoury import Armoury
from shared.packs.keys import Values
from shared.packs.prices import MCHELI_ITEMS, dispensed, price_of
from shared.packs.vehicles import Vehicle

__all__ = ["RIG", "THROWABLE", "Goods", "dispensed", "goods_of", "item_key", "price_of"]

RIG, THROWABLE = "rig:", "throw:"
STATION, RECIPES_PER_ITEM = "workshop", 4
_ID_CHARACTERS = 64
_HEAVIEST_FLYER = -0.09
"""The format has no boats: they are planes with more gravity than this."""
_ICONS = {"helicopters": "helicopter", "planes": "plane", "tanks": "tracks", "vehicles": "turret"}
_COLOURS = 0x7C9A5A, 0xC9A45C, 0x6F93B8, 0x9AA5B1, 0xC9704A, 0x58A89A, 0xB8B06A, 0x8F82B8


class Goods(NamedTuple):
    items: dict[str, Item]
    recipes: dict[str, Recipe]
    ids: dict[str, str]
    """By item, the id of its vehicle or throwable."""


def item_key(prefix: str, pack_id: str) -> str:
    """One word, so that it can be typed in a command. A long id ends in a checksum, to stay apart from its like."""
    word = re.sub(r"\s", "_", pack_id)
    if len(word) > _ID_CHARACTERS:
        word = f"{word[: _ID_CHARACTERS - 8]}{zlib.crc32(pack_id.encode()):08x}"
    return prefix + word


def goods_of(armoury: Armoury, content: Content) -> Goods:
    """The keys of these items are none that the content may have, so they are built unchecked."""
    goods = Goods({}, {}, {})
    for pack_id, key, values, icon, stack in _listed(armoury):
        colour = values.get("smokecolor")
        colour = int.from_bytes(bytes(colour)) if colour else _COLOURS[zlib.crc32(key.encode()) % len(_COLOURS)]
        goods.ids[key] = pack_id
        goods.items[key] = Item.model_construct(key=key, category="gear", stack=stack, icon=icon, colour=colour)  # type: ignore[arg-type]
        for number, written in enumerate(_recipes_in(values), 1):
            name = key if number == 1 else f"{key}/{number}"
            goods.recipes[name] = Recipe.model_construct(
                key=name,
                output=Amount.model_construct(item=key, count=written["makes"]),
                inputs=price_of(_ingredients(written, armoury.vehicles), content),
                station=STATION,
                reversible=False,
            )
    return goods


def _listed(armoury: Armoury) -> Iterator[tuple[str, str, Values, str, int]]:
    for pack_id, vehicle in armoury.vehicles.items():
        yield pack_id, item_key(RIG, pack_id), vehicle.values, _icon_of(vehicle), 1
    for pack_id, values in armoury.throwables.items():
        yield pack_id, item_key(THROWABLE, pack_id), values, "grenade", values["stacksize"]


def _icon_of(vehicle: Vehicle) -> str:
    values = vehicle.values
    is_heavy_plane = vehicle.kind == "planes" and values["gravity"] < _HEAVIEST_FLYER
    is_wheeled = values.get("weighttype") == "car" or (values["addpartwheel"] and not values["addcrawlertrack"])
    fitting = {
        "drone": values["uav"],
        "container": not values["canride"] and values["inventorysize"],
        "boat": values["float"] and is_heavy_plane,
        "rover": is_heavy_plane or (vehicle.kind == "tanks" and is_wheeled),
    }
    return next((icon for icon, fits in fitting.items() if fits), _ICONS[vehicle.kind])


def _recipes_in(values: Values) -> list[Mapping[str, Any]]:
    return [*values["addrecipe"], *values["addshapelessrecipe"]][:RECIPES_PER_ITEM]


def _ingredients(written: Mapping[str, Any], vehicles: Mapping[str, Vehicle]) -> Iterator[tuple[str, int, int]]:
    """A vehicle among them is replaced by what its first recipe takes, once: recipes may name each other in a ring."""
    for name, variant, amount in written["items"]:
        owner, _, bare = name.partition(":")
        if owner == MCHELI_ITEMS and bare in vehicles and (recipes := _recipes_in(vehicles[bare].values)):
            yield from ((part.item, part.variant, part.amount * amount) for part in recipes[0]["items"])
        else:
            yield name, variant, amount
