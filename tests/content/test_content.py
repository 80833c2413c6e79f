import json
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from loadtest.own_cluster import STARSHARD
from shared.content import SHAPES, ContentError, load_content
from shared.content.catalogue import PACKAGED
from tests.content.editing import edit

CONTENT = load_content()
MEADOW = "data/planet_types/meadow.json"
TRANSLATED = ("de", "es", "fr", "it")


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
        ("data/blocks.json", "fern", {"hosts": ["cake"]}, 'unknown block "cake"'),
        ("data/blocks.json", "wall", {"drops": [{"item": "wall", "count": 2}]}, "exactly one"),
        ("data/blocks.json", "grass", {"tintable": True}, "exactly one"),
        ("data/items.json", "dirt", {"block": "cake"}, 'unknown block "cake"'),
        ("data/items.json", "dirt", {"block": "bedrock"}, "never be mined"),
        ("data/presets.json", "coop", {"kit": [{"item": "cake"}]}, 'unknown item "cake"'),
        ("data/presets.json", "coop", {"kit": [{"item": "drill_1", "count": 2}]}, "stacks to 1"),
        ("data/presets.json", "coop", {"kit": [{"item": "dirt"}] * 25}, "at most 24"),
        ("data/presets.json", "coop", {"ship": "cake"}, 'unknown ship "cake"'),
        ("data/items.json", "tank_1", {"gear": {"oxygen": -5}}, "gear.oxygen"),
        ("data/items.json", "berry", {"effect": None}, 'the field "effect" go together'),
        ("data/recipes.json", "wire", {"vendor": "miners"}, "has a vendor"),
        ("data/recipes.json", "barter_ration", {"reversible": True}, '"reversible": false'),
        ("data/loot.json", "vault", {"items": ["cake"]}, 'unknown item "cake"'),
        ("data/machines.json", "drone", {"drops": [{"item": "cake"}]}, 'unknown item "cake"'),
        ("data/missions.json", "larder", {"needs": ["cake"]}, 'unknown mission "cake"'),
        ("data/missions.json", "larder", {"repeats": True}, "only deliveries"),
        ("data/ships/starter.json", "starter", {"layers": [["h.?"]]}, 'the letter "?"'),
        ("data/minecraft.json", "anvil", {"item": "cake"}, 'unknown item or group "cake"'),
        ("data/minecraft.json", "anvil", {"count": 0}, "count"),
        ("data/minecraft.json", "anvil", {"places": "cake"}, 'unknown block "cake"'),
        ("data/minecraft.json", "anvil", {"places": "crate"}, "a container or a landmark"),
        ("data/minecraft.json", "anvil", {"also": ["bucket"]}, 'also a name of "bucket"'),
        ("data/architectures.json", "adobe", {"door": "glass"}, "not a door"),
        (MEADOW, "meadow", {"architectures": ["cake"]}, 'unknown architecture "cake"'),
        (MEADOW, "meadow", {"atmosphere": "none"}, "has air"),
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


def test_the_game_speaks_five_languages() -> None:
    assert set(CONTENT.locales) == {"en", *TRANSLATED}
    assert set(CONTENT.locales["en"]) >= {f"shape.{shape}" for shape in SHAPES}


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_translation_has_the_english_keys(language: str) -> None:
    # From the files, because loading fills the gaps with English.
    files = (PACKAGED / "locales" / language).glob("*.json")
    keys = {key for file in files for key in json.loads(file.read_bytes())}
    assert keys == set(CONTENT.locales["en"])


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_translation_has_the_english_blanks(language: str) -> None:
    for key, english in CONTENT.locales["en"].items():
        translated = CONTENT.locales[language][key]
        assert sorted(re.findall(r"{\w+}", translated)) == sorted(re.findall(r"{\w+}", english)), key


def test_the_packaged_planet_types_keep_to_the_rules() -> None:
    kinds = CONTENT.planet_types.values()
    assert Counter(kind.group for kind in kinds) == {"common": 12, "exotic": 7, "asteroid": 1}
    drawn = [kind for kind in kinds if kind.group != "asteroid"]
    assert Counter(kind.atmosphere for kind in drawn) == {"breathable": 8, "toxic": 10, "none": 1}
    assert {kind.landform for kind in kinds} == {"none", "mesas", "dunes", "spires", "craters", "islands"}
    for kind in kinds:
        assert 3 <= kind.weight <= 14
        assert 6 <= len(kind.ores) <= 11
        for key in {key for biome in kind.biomes for key in (biome.surface, biome.soil)}:
            block = CONTENT.blocks[key]
            [drop] = block.drops
            assert (block.hardness <= 1, block.tool, drop.count) == (True, None, 1)
            assert CONTENT.items[drop.item].block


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
