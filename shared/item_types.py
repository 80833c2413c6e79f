"""Items and recipes as clients are told of them."""

from collections.abc import Iterable, Mapping

from shared.content import Amount, Item, Recipe
from shared.content.fields import Definition
from shared.protocol import state


def item_type(item: Item, block_ids: Mapping[str, int]) -> state.ItemType:
    return state.ItemType(
        item.key,
        item.category,
        item.stack,
        None if item.block is None else block_ids[item.block],
        tool=item.tool.kind if item.tool else None,
        tier=item.tool.tier if item.tool else 0,
        power=item.tool.power if item.tool else 0.0,
        **item.model_dump(include={"scan", "groups", "icon", "colour"}),
        use=_use_of(item),
        figures=figures_in(item.tool, item.weapon, item.effect, item.gear, item.gadget, item.vehicle),
        fuel=item.vehicle.fuel if item.vehicle else None,
    )


def recipe_type(r: Recipe) -> state.RecipeType:
    return state.RecipeType(
        r.key, r.output.item, r.output.count, pairs_of(r.inputs), r.station, r.blueprint, r.reversible, r.vendor
    )


def _use_of(item: Item) -> str | None:
    uses = {"weapon": item.weapon, "bait": item.bait, "consume": item.effect, "deploy": item.vehicle}
    return item.gadget.effect if item.gadget else next((name for name, part in uses.items() if part), None)


def figures_in(*parts: Definition | None) -> tuple[tuple[str, float], ...]:
    fields = (field for part in parts if part for field in part)
    return tuple((name, float(value)) for name, value in fields if value and isinstance(value, int | float))


def pairs_of(amounts: Iterable[Amount]) -> tuple[tuple[str, int], ...]:
    return tuple((amount.item, amount.count) for amount in amounts)
