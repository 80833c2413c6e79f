"""A pack's vehicles and throwables as the game's items and recipes."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from shared.content import Amount, Content, Item, Recipe
from shared.packs.armoury import Armoury

RIG, THROWABLE = "rig:", "throw:"
_ID_CHARACTERS = 64


class Goods(NamedTuple):
    items: dict[str, Item]
    recipes: dict[str, Recipe]
    ids: dict[str, str]
    """By item, the id of its vehicle or throwable."""


def item_key(prefix: str, pack_id: str) -> str:
    """One word, so that it can be typed in a command."""
    return prefix + re.sub(r"\s", "_", pack_id)[:_ID_CHARACTERS]


def goods_of(armoury: Armoury, content: Content) -> Goods:
    goods = Goods({}, {}, {})
    for prefix, table in ((RIG, armoury.vehicles), (THROWABLE, armoury.throwables)):
        for pack_id in table:
            stack = armoury.throwables[pack_id]["stacksize"] if prefix == THROWABLE else 1
            goods.ids[key := item_key(prefix, pack_id)] = pack_id
            goods.items[key] = Item.model_construct(key=key, category="gear", stack=stack, icon="bike")
    return goods


def price_of(wanted: Iterable[tuple[str, int, int]], content: Content) -> tuple[Amount, ...]:
    """wanted: each is Minecraft's name of an item, its variant and an amount."""
    return tuple(Amount(item="iron_ingot", count=amount) for _, _, amount in wanted)
