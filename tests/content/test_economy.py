import json
import random
from pathlib import Path

import numpy as np
import pytest

from shared.cells import ACCESS_ITEM
from shared.content import Amount, Recipe, load_content
from shared.content.catalogue import PACKAGED, check_content
from shared.content.economy import free_loops
from shared.content.references import RIG_ITEMS
from tests.content.editing import edit
from tests.worldgen.worlds import KEYS, world

CONTENT = load_content()


def test_all_can_be_reached_from_each_kit_and_nothing_comes_from_nothing() -> None:
    assert check_content(PACKAGED) == []


def test_every_material_and_component_has_a_use() -> None:
    prices = [*(recipe.inputs for recipe in CONTENT.recipes.values()), *(b.cost for b in CONTENT.blueprints.values())]
    used = {item for price in prices for part in price for item in CONTENT.choices[part.item]}
    used |= {ACCESS_ITEM, *RIG_ITEMS, *(key for key, item in CONTENT.items.items() if item.bait)}
    ingredients = {key for key, item in CONTENT.items.items() if item.category in ("material", "component")}
    assert ingredients - used == set()


@pytest.mark.parametrize(
    ("file", "key", "fields", "found"),
    [
        ("recipes", "sand", {"output": {"item": "stone", "count": 3}}, "recipes.json: sand: is in, or fed by, a loop"),
        (
            "recipes",
            "refined_iron",
            {"output": {"item": "iron_ingot", "count": 2}},
            "recipes.json: refined_iron: is in",
        ),
        ("blocks", "dirt", {"drops": [{"item": "dirt", "count": 2}]}, "blocks.json: dirt: is in"),
        ("recipes", "barter_ration", {"output": {"item": "iron_ore", "count": 5}}, "barter_ration: is in"),
        ("recipes", "barter_gold_ingot", {"output": {"item": "iron_ore", "count": 99}}, "barter_gold_ingot: is in"),
        ("missions", "cable_run", {"rewards": [{"item": "cable", "count": 6}]}, "missions.json: cable_run: is in"),
        ("missions", "first_iron", {"needs": ["foothold"]}, "missions.json: foothold: cannot be reached"),
        ("blueprints", "refining", {"needs": ["steelwork"]}, "blueprints.json: steelwork: cannot be reached"),
        ("blueprints", "optics", {"knowledge": 500}, "items.json: lens: cannot be reached"),
        ("recipes", "drill_2", {"inputs": [{"item": "drill_3"}]}, "items.json: drill_2: cannot be reached"),
    ],
)
def test_a_broken_economy_is_found(folder: Path, file: str, key: str, fields: dict, found: str) -> None:
    edit(folder / f"data/{file}.json", key, fields)
    assert found in "".join(map(str, check_content(folder)))


def test_a_kit_with_no_drill_does_only_while_one_can_be_made_without_one(folder: Path) -> None:
    edit(folder / "data/presets.json", "coop", {"kit": [{"item": "berry"}]})
    assert check_content(folder) == []
    for drill in ("auger", "drill_1"):
        edit(folder / "data/recipes.json", drill, {"inputs": [{"item": "iron_ore"}]})
    assert 'items.json: stone: cannot be reached from the kit of "coop"' in "".join(map(str, check_content(folder)))


def test_a_station_that_needs_itself_is_found(folder: Path) -> None:
    ship = folder / "data/ships/starter.json"
    edit(ship, "starter", {"legend": json.loads(ship.read_text())["legend"] | {"W": {"block": "hull"}}})
    assert check_content(folder) == []
    edit(folder / "data/recipes.json", "workshop", {"station": "workshop"})
    assert 'items.json: wire: cannot be reached from the kit of "sandbox"' in "".join(map(str, check_content(folder)))


def test_an_ore_that_its_own_drill_needs_is_found(folder: Path) -> None:
    edit(folder / "data/recipes.json", "drill_2", {"inputs": [{"item": "titanium_ore"}]})
    assert check_content(folder) == []
    edit(folder / "data/recipes.json", "barter_titanium_ore", {"output": {"item": "stone"}})
    assert "items.json: titanium_ore: cannot be reached" in "".join(map(str, check_content(folder)))


def with_recipes(*recipes: Recipe):
    fields = dict(CONTENT) | {"recipes": {recipe.key: recipe for recipe in recipes} | CONTENT.recipes}
    return type(CONTENT)(**{name: fields[name] for name in type(CONTENT).model_fields})


def test_any_barter_that_pays_back_more_than_a_recipe_took_is_found() -> None:
    simple = [r for r in CONTENT.recipes.values() if len(r.inputs) == 1 and r.inputs[0].item in CONTENT.items]
    for recipe in random.Random(1).sample(simple, 12):
        more = Amount(item=recipe.inputs[0].item, count=recipe.inputs[0].count + 1)
        barter = Recipe(key="bargain", inputs=(recipe.output,), output=more, station="market", reversible=False)
        assert ("recipes", "bargain") in free_loops(with_recipes(barter)), recipe.key


def test_disassembly_that_pays_back_more_than_a_barter_took_is_found() -> None:
    def bargain(ore: int) -> Recipe:
        price, drill = (Amount(item="iron_ore", count=ore),), Amount(item="drill_1")
        return Recipe(key="bargain", inputs=price, output=drill, station="market", reversible=False)

    dear = Recipe(key="dear", inputs=(Amount(item="iron_ore", count=2000),), output=Amount(item="drill_1"))
    assert free_loops(with_recipes(dear, bargain(900)))
    assert free_loops(with_recipes(dear.model_copy(update={"reversible": False}), bargain(900))) == []


@pytest.mark.parametrize("planet_type", sorted(CONTENT.planet_types))
def test_every_block_that_counts_as_a_source_is_really_generated(planet_type: str) -> None:
    missing = {"data_cache", *CONTENT.planet_types[planet_type].block_keys()}
    for seed in range(40):
        terrain = world.__wrapped__(planet_type, seed, structures="off")
        for n in range(150):
            plan = terrain.plan(*terrain.body.torus.wrap_column(7 * n, 3 * n))
            first = plan.ground if n % 30 else -32
            counts = np.bincount(terrain.sections(plan, first, plan.top - first + 1).ravel())
            missing -= {KEYS[block] for block in np.flatnonzero(counts)}
        if not missing:
            break
    assert missing == set()


def test_what_machines_drop_can_be_had_without_them() -> None:
    wild = {key for kind in CONTENT.planet_types.values() for key in kind.block_keys()}
    others = {drop.item for key in wild for drop in CONTENT.blocks[key].drops}
    others |= {item for table in CONTENT.loot.values() for item in table.items}
    assert {drop.item for machine in CONTENT.machines.values() for drop in machine.drops} <= others
