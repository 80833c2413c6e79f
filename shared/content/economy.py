"""Checks the content as an economy: all can be had from a starting kit, and nothing comes from nothing."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from shared.content.definitions import FACTORY, MARKET
from shared.content.fields import Amount
from shared.content.presets import Preset
from shared.content.whole import Content

_SLACK = 1 - 1e-9


class _Exchange(NamedTuple):
    kind: str
    key: str
    inputs: Sequence[Amount]
    outputs: Mapping[str, float]


def _exchanges(content: Content) -> Iterator[_Exchange]:
    for recipe in content.recipes.values():
        yield _Exchange("recipes", recipe.key, recipe.inputs, {recipe.output.item: recipe.output.count})
    for recipe in content.reversals.values():
        halves = {part.item: part.count / 2 for part in recipe.inputs if part.item in content.items}
        yield _Exchange("recipes", recipe.key, [recipe.output], halves)
    for mission in content.missions.values():
        if mission.repeats:
            yield _Exchange("missions", mission.key, mission.objectives, {r.item: r.count for r in mission.rewards})
    for contract in content.contracts.values():
        yield _Exchange(
            "contracts", contract.key, [Amount(item=contract.wants, count=contract.rate)], {contract.pays: 1}
        )
    for item in content.items.values():
        if item.block is not None:
            drops = {drop.item: float(drop.count) for drop in content.blocks[item.block].drops}
            yield _Exchange("blocks", item.block, [Amount(item=item.key)], drops)


def free_loops(content: Content) -> list[tuple[str, str]]:
    """The kind and key of each entry that is in, or fed by, a chain of exchanges which may end with more than it began.

    Values start alike, and fall until no exchange gives more value than it takes. If they come to rest, then no chain
    can raise the value of what a player holds.
    """
    exchanges, values = list(_exchanges(content)), dict.fromkeys(content.items, 1.0)
    gaining: list[tuple[str, str]] = []
    for _ in range(len(values)):
        gaining = []
        for kind, key, inputs, outputs in exchanges:
            taken = sum(part.count * min(values[item] for item in content.choices[part.item]) for part in inputs)
            if taken < _SLACK * (given := sum(count * values[item] for item, count in outputs.items())):
                gaining.append((kind, key))
                # The dearest output alone: cheapening the others too could go round for ever with no loop at fault.
                worth, dearest = max((count * values[item], item) for item, count in outputs.items())
                values[dearest] *= max(1 - (given - taken) / worth, taken / given / len(outputs))
        if not gaining or math.isclose(min(values.values()), 0, abs_tol=1e-200):
            break
    return list(dict.fromkeys(gaining))


def out_of_reach(content: Content, preset: Preset) -> list[tuple[str, str]]:
    """The kind and key of each item, blueprint, mission, ship and module that a player who goes anywhere cannot get."""
    kit, held, known, size = {slot.item for slot in preset.kit}, _found(content), set[str](), -1
    aboard = {content.blocks[part.block].station for part in content.ships[preset.ship].legend.values()}
    done = set[str]()
    wild = {"data_cache", *(key for kind in content.planet_types.values() for key in kind.block_keys())}

    def has(amounts: Sequence[Amount]) -> bool:
        return all(not held.isdisjoint(content.choices[amount.item]) for amount in amounts)

    while size < (size := len(held) + len(known) + len(done)):
        items = [content.items[key] for key in held | kit]  # the kit is no supply of ingredients
        stations = {
            None,
            MARKET,
            FACTORY,
            *aboard,
            *(content.blocks[item.block].station for item in items if item.block),
        }
        knowledge = len(wild) * any(item.scan for item in items)
        for block in map(content.blocks.__getitem__, wild):
            tiers = [item.tool.tier for item in items if item.tool and item.tool.kind == block.tool]
            held |= {drop.item for drop in block.drops if max(tiers, default=0) >= block.tier}
            held.update(block.fruit or ())
        for mission in content.missions.values():
            if done.issuperset(mission.needs) and has(mission.objectives):
                done.add(mission.key)
                held |= {reward.item for reward in mission.rewards}
        for blueprint in content.blueprints.values():
            if known.issuperset(blueprint.needs) and knowledge >= blueprint.knowledge and has(blueprint.cost):
                known.add(blueprint.key)
        for recipe in content.recipes.values():
            if recipe.station in stations and recipe.blueprint in (None, *known) and has(recipe.inputs):
                held.add(recipe.output.item)
    missing = [("blueprints", key) for key in content.blueprints if key not in known]
    missing += [("missions", key) for key in content.missions if key not in done]
    for kind, built in ("ships", content.ships), ("modules", content.modules):
        missing += [(kind, key) for key, it in built.items() if it.blueprint not in (None, *known) or not has(it.cost)]
    return missing + [("items", key) for key in content.items if key not in held | kit]


def _found(content: Content) -> set[str]:
    """What animals and machines drop. Loot does not count, since it is gone once somebody has taken it."""
    dropped = {drop.item for machine in content.machines.values() for drop in machine.drops}
    return dropped | {item.key for item in content.items.values() if item.prey}
