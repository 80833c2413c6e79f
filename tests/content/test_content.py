import json
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from loadtest.own_cluster import STARSHARD
from shared.content import SHAPES, ContentError, load_content
from shared.content.catalogue import PACKAGED, check_content

CONTENT = load_content()
MEADOW = "data/planet_types/meadow.json"


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    for part in ("data", "locales"):
        shutil.copytree(PACKAGED / part, tmp_path / part)
    return tmp_path


def edit(file: Path, key: str, fields: dict) -> None:
    """Change one entry of a list, or the file's only object. None removes a field."""
    document = json.loads(file.read_text(encoding="utf-8"))
    entry = next(entry for entry in document if entry["key"] == key) if isinstance(document, list) else document
    entry.update(fields)
    for name in [name for name, value in fields.items() if value is None]:
        del entry[name]
    file.write_text(json.dumps(document))


def problem(folder: Path) -> str:
    with pytest.raises(ContentError) as caught:
        load_content(folder)
    return str(caught.value)


@pytest.mark.parametrize(
    ("file", "key", "fields", "cause"),
    [
        ("data/blocks.json", "dirt", {"drops": [{"item": "cake"}]}, 'unknown item "cake"'),
        ("data/blocks.json", "dirt", {"hardness": -1}, "hardness: Input should be greater than or equal to 0, not -1"),
        ("data/blocks.json", "dirt", {"hardness": float("nan")}, "hardness"),
        ("data/blocks.json", "dirt", {"hardness": True}, "hardness"),
        ("data/blocks.json", "dirt", {"color": "#000000", "colour": None}, "color: unknown field"),
        ("data/blocks.json", "dirt", {"colour": 808080}, "#rrggbb"),
        ("data/blocks.json", "dirt", {"tier": 2}, "a tool and a tier"),
        ("data/blocks.json", "stone", {"tier": 4}, 'no item is a "drill" of tier 4'),
        ("data/blocks.json", "fern", {"hosts": ["carpet"]}, 'unknown block "carpet"'),
        ("data/blocks.json", "wall", {"drops": [{"item": "wall", "count": 2}]}, "exactly one"),
        ("data/blocks.json", "grass", {"tintable": True}, "exactly one"),
        ("data/items.json", "dirt", {"block": "cake"}, 'unknown block "cake"'),
        ("data/items.json", "dirt", {"block": "bedrock"}, "never be mined"),
        ("data/presets.json", "coop", {"kit": [{"item": "cake"}]}, 'unknown item "cake"'),
        ("data/presets.json", "coop", {"kit": [{"item": "drill_1", "count": 2}]}, "stacks to 1"),
        ("data/presets.json", "coop", {"kit": [{"item": "dirt"}] * 25}, "at most 24"),
        (MEADOW, "meadow", {"amplitude": 300}, "amplitude"),
        (MEADOW, "meadow", {"species": [{"trunk": "log", "leaves": "cake"}]}, 'unknown block "cake"'),
        (MEADOW, "meadow", {"biomes": [{"surface": "water", "soil": "dirt"}]}, "not solid"),
        (MEADOW, "meadow", {"biomes": [{"surface": "ice", "soil": "ice", "cover": 0.1, "plants": ["fern"]}]}, "grow"),
        ("locales/en/names.json", "block.dirt", {"block.dirt": None}, "missing English text"),
        ("locales/de/names.json", "block.cake", {"block.cake": "Kuchen"}, "missing English text"),
        ("locales/de/names.json", "block.dirt", {"block.dirt": " "}, "expected some text"),
    ],
)
def test_a_problem_names_file_entry_and_cause(folder: Path, file: str, key: str, fields: dict, cause: str) -> None:
    edit(folder / file, key, fields)
    message = problem(folder)
    assert message.startswith(f"{folder / file}: {key}: ")
    assert cause in message
    assert "\n" not in message


def test_duplicates_are_refused(folder: Path) -> None:
    (folder / "locales/en/zoo.json").write_text('{"block.dirt": "Soil"}')
    assert "zoo.json: block.dirt: duplicate key" in problem(folder)
    shutil.copy(folder / MEADOW, folder / "data/planet_types/zoo.json")
    assert "zoo.json: meadow: duplicate key, first used in meadow.json" in problem(folder)
    (folder / "data/items.json").write_text('[{"key": "cake", "stack": 1, "stack": 2}]')
    assert 'items.json: cake: duplicate key "stack"' in problem(folder)


@pytest.mark.parametrize(
    ("text", "cause"),
    [(b'[\n{"key": }]', "line 2: not valid JSON"), (b"{}", "a list"), (b"[3]", "entry 1"), (b"[\xfc]", "UTF-8")],
)
def test_a_broken_file_is_named(folder: Path, text: bytes, cause: str) -> None:
    (folder / "data/blocks.json").write_bytes(text)
    assert "blocks.json" in problem(folder)
    assert cause in problem(folder)


def test_a_missing_folder_is_named(tmp_path: Path) -> None:
    assert "blocks.json: No such file" in problem(tmp_path)


def test_files_saved_on_windows_load_alike(folder: Path) -> None:
    for file in folder.rglob("*.json"):
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert load_content(folder) == CONTENT


def test_german_falls_back_to_english(folder: Path) -> None:
    edit(folder / "locales/de/names.json", "", {"block.dirt": None})
    german = load_content(folder).locales["de"]
    assert (german["block.dirt"], german["block.stone"]) == ("Dirt", "Stein")


def test_the_packaged_text_is_whole_in_both_languages() -> None:
    def keys(language: str) -> set[str]:
        files = (PACKAGED / "locales" / language).glob("*.json")
        return {key for file in files for key in json.loads(file.read_text(encoding="utf-8"))}

    assert keys("de") == keys("en") >= {f"shape.{shape}" for shape in SHAPES}


def test_the_packaged_planet_types_keep_to_the_rules() -> None:
    kinds = CONTENT.planet_types.values()
    assert Counter(kind.group for kind in kinds) == {"common": 11, "exotic": 7, "asteroid": 1}
    drawn = [kind for kind in kinds if kind.group != "asteroid"]
    assert Counter(kind.atmosphere for kind in drawn) == {"breathable": 8, "toxic": 9, "none": 1}
    assert {kind.landform for kind in kinds} == {"none", "mesas", "dunes", "spires", "craters", "islands"}
    for kind in kinds:
        assert 3 <= kind.weight <= 14
        assert 6 <= len(kind.ores) <= 11
        for key in {key for biome in kind.biomes for key in (biome.surface, biome.soil)}:
            block = CONTENT.blocks[key]
            [drop] = block.drops
            assert (block.hardness <= 1, block.tool, drop.count) == (True, None, 1)
            assert CONTENT.items[drop.item].block


def test_all_can_be_reached_from_each_kit_and_nothing_comes_from_nothing() -> None:
    assert check_content(PACKAGED) == []


def test_every_material_and_component_has_a_use() -> None:
    prices = [*(recipe.inputs for recipe in CONTENT.recipes.values()), *(b.cost for b in CONTENT.blueprints.values())]
    used = {item for price in prices for part in price for item in CONTENT.choices[part.item]}
    assert [
        key for key, item in CONTENT.items.items() if item.category not in ("block", "tool") and key not in used
    ] == []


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
        ("recipes", "workshop", {"station": "workshop"}, 'items.json: wire: cannot be reached from the kit of "coop"'),
        ("blueprints", "refining", {"needs": ["steelwork"]}, "blueprints.json: steelwork: cannot be reached"),
        ("blueprints", "optics", {"knowledge": 500}, "items.json: lens: cannot be reached"),
        ("recipes", "drill_2", {"inputs": [{"item": "titanium_ore"}]}, "items.json: titanium_ore: cannot be reached"),
    ],
)
def test_a_broken_economy_is_found(folder: Path, file: str, key: str, fields: dict, found: str) -> None:
    edit(folder / f"data/{file}.json", key, fields)
    assert found in "".join(map(str, check_content(folder)))


def test_the_command_lists_every_problem(folder: Path) -> None:
    def check() -> tuple[int, list[str]]:
        done = subprocess.run([*STARSHARD, "content", "check", folder], capture_output=True, text=True)
        return done.returncode, [line.removeprefix(f"{folder}/data/") for line in done.stdout.splitlines()]

    assert check()[0] == 0
    edit(folder / "data/recipes.json", "wire", {"station": "forge", "inputs": [{"item": "cake"}]})
    edit(folder / "data/blueprints.json", "optics", {"needs": ["magic"]})
    assert check() == (
        1,
        [
            'recipes.json: wire: takes the unknown item or group "cake"',
            'recipes.json: wire: no block is the station "forge"',
            'blueprints.json: optics: needs the unknown blueprint "magic"',
        ],
    )
