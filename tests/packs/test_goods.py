"""What a pack's vehicles, throwables and ammunition cost here."""

import random

import pytest

from shared.content import Recipe, load_content
from shared.packs.armoury import Armoury
from shared.packs.findings import Findings
from shared.packs.goods import RIG, goods_of, item_key
from shared.packs.library import load_library
from shared.packs.pack import read_pack
from shared.packs.prices import dispensed, price_of
from shared.packs.weapons import read_throwable
from tests.packs.samples import SAMPLES, needs_samples, vehicle

CONTENT = load_content()


def counts(amounts):
    return {amount.item: amount.count for amount in amounts}


def goods(kind="helicopters", **texts):
    return goods_of(Armoury(vehicles={key: vehicle(text, kind)[0] for key, text in texts.items()}), CONTENT)


@pytest.mark.parametrize(
    ("name", "variant", "price"),
    [
        ("iron_block", 0, {"iron_ingot": 18}),
        ("Minecraft:Iron_Block", 0, {"iron_ingot": 18}),
        ("dye", 4, {"cobalt_ingot": 2}),
        ("dye", 2, {"foliage": 4}),
        ("minecraft:light_blue_stained_glass_pane", 0, {"glass": 2}),
        ("mcheli:uav_station", 0, {"drone_station": 2}),
        ("mcheli:sea_boat", 0, {"iron_ingot": 90}),
        ("starshard:thruster", 0, {"thruster": 2}),
        ("starshard:cake", 0, {"iron_ingot": 4}),
        ("othermod:widget", 7, {"iron_ingot": 4}),
        ("", 0, {"iron_ingot": 4}),
    ],
)
def test_what_two_of_an_item_cost(name, variant, price):
    assert counts(price_of([(name, variant, 2)], CONTENT)) == price


def test_a_group_is_paid_after_its_members():
    price = price_of([("cobblestone", 0, 1), ("obsidian", 0, 1)], CONTENT)
    assert [amount.item for amount in price] == ["obsidian", "rocks"]


def test_dispensers():
    names = "water_bucket", "minecraft:lava_bucket", "Flint_And_Steel", "torch", "bucket", "boat", "widget"
    assert [dispensed(name, CONTENT) for name in names] == ["water", "lava", "fire", "lantern", None, None, None]


def test_recipes_are_made_at_a_workshop_and_what_has_none_is_only_an_item():
    made = goods(a='AddRecipe = "XX", "R ", X, iron_block, R, redstone\n' + "AddShapelessRecipe = glass\n" * 9, b="")
    assert (list(made.items), list(made.recipes)) == (["rig:a", "rig:b"], ["rig:a", "rig:a/2", "rig:a/3", "rig:a/4"])
    first = made.recipes["rig:a"]
    assert (first.output.item, counts(first.inputs)) == ("rig:a", {"iron_ingot": 18, "wire": 1})
    assert (first.station, first.reversible, first.blueprint) == ("workshop", False, None)


def test_a_vehicle_as_an_ingredient_costs_what_it_takes_even_in_a_ring():
    made = goods(
        plain="AddShapelessRecipe = glass, glass",
        better="AddShapelessRecipe = mcheli:plain, mcheli:plain, redstone",
        ring="AddShapelessRecipe = mcheli:ring, glass",
    )
    assert counts(made.recipes["rig:better"].inputs) == {"glass": 4, "wire": 1}
    assert counts(made.recipes["rig:ring"].inputs) == {"iron_ingot": 45, "glass": 2}


def test_a_throwable_stacks_and_has_the_colour_of_its_smoke():
    smoke = read_throwable("s", b"StackSize = 9\nSmokeColor = 255, 0, 16\nAddShapelessRecipe = 3, coal", Findings())
    made = goods_of(Armoury(throwables={"s": smoke}), CONTENT)
    item = made.items["throw:s"]
    assert (item.stack, item.colour, made.recipes["throw:s"].output.count) == (9, 0xFF0010, 3)


def test_long_ids_stay_apart():
    first, second = (item_key(RIG, "a b" * 50 + end) for end in "12")
    assert (first != second, len(first), " " in first) == (True, 68, False)


def test_no_recipe_is_free_or_beyond_a_recipes_limits():
    dice, names = random.Random(1), [*CONTENT.minecraft_names, *["mcheli:v0", "mcheli:v1", "x:y", "starshard:"] * 20]
    texts = {f"v{n}": f"AddShapelessRecipe = {', '.join(dice.choices(names, k=9))}" for n in range(200)}
    recipes = goods(**texts).recipes.values()
    for recipe in recipes:
        Recipe(key="checked", output={"item": "checked"}, inputs=recipe.inputs)
        assert counts(recipe.inputs).keys() <= CONTENT.choices.keys()
    assert (len(recipes), max(len(recipe.inputs) for recipe in recipes)) == (200, 8)
    assert counts(price_of([("mcheli:v", 0, 999)], CONTENT)) == {"iron_ingot": 9_999}


@needs_samples
def test_the_table_knows_every_name_in_the_samples():
    packs = [read_pack(path) for path in SAMPLES.iterdir() if path.is_dir()]
    texts = [pack._replace(files={p: data for p, data in pack.files.items() if p.endswith(".txt")}) for pack in packs]
    library = load_library(texts)
    made = [*(each.values for each in library.vehicles.values()), *library.throwables.values()]
    names = {part.item for it in made for each in it["addrecipe"] + it["addshapelessrecipe"] for part in each["items"]}
    names |= {line["item"] for weapon in library.weapons.values() for line in weapon["item"]}
    assert {name.removeprefix("mcheli:") for name in names} - CONTENT.minecraft_names.keys() == {"ah-6"}
