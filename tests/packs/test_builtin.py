"""The game's own pack is whole, and its vehicles do what they were made for."""

import io
import json
import zlib
from collections import Counter

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from cluster.cli import app
from shared.content import load_content
from shared.packs.armoury import armoury_of
from shared.packs.builtin import builtin_pack
from shared.packs.goods import goods_of
from shared.packs.library import load_library
from shared.packs.pack import ASSETS, MANIFEST, Pack, read_pack
from shared.packs.sketches.png import encode_png
from shared.packs.sketches.solids import PER_BLOCK, dot, read_sketch
from shared.packs.vehicle_keys import VEHICLE_KEYS
from shared.protocol.limits import CONTAINER_MODEL
from tests.packs.samples import vehicle
from tests.packs.test_driving import LAKE, STEP, Trial, highest

EYE_BLOCKS = 1.1


@pytest.fixture(scope="module")
def own():
    return load_library([builtin_pack()])


def picture(path):
    return np.array(Image.open(io.BytesIO(builtin_pack().files[f"{ASSETS}textures/{path}.png"])).convert("RGBA"))


def test_it_loads_with_no_problem_and_no_unknown_key(own):
    assert [(found.file, found.problems) for _, found in own.findings if found.problems or found.unknown_keys] == []
    assert (len(own.vehicles), len(own.weapons), len(own.throwables)) == (9, 10, 2)
    container = own.vehicles[CONTAINER_MODEL].values
    assert (container["canride"], container["inventorysize"]) == (False, 54)


def test_it_lies_beneath_every_other_pack():
    other = Pack("a", "a", {f"{ASSETS}tanks/thornfly.txt": b"AddSeat = 0,0,0"}, "")
    assert load_library([other, builtin_pack()]).vehicles["thornfly"].kind == "tanks"


def test_all_that_a_file_names_is_there(own):
    for each in own.vehicles.values():
        assert {piece.part for piece in own.model_of(each)} == {"body", *(part.name for part in each.parts)}, each.id
        mounted = {battery.weapon for battery in each.batteries}
        assert {name for part in each.parts for name in part.figures.get("weapons", ())} <= mounted
        assert {name for rack in each.values["addrack"] for name in rack["takes"]} <= own.vehicles.keys()
    assert {f"bullets/{it['modelbullet']}" for it in own.weapons.values() if it["modelbullet"]} <= own.models.keys()
    assert all(picture(name).shape == (512, 512, 4) for name in own.models)
    usual = [vehicle("", kind, "AddSeat = 0,0,0\n" * 3)[0] for kind in VEHICLE_KEYS]
    scripts = {name for each in (*own.vehicles.values(), *usual) for name in each.values["hud"]}
    scripts |= {command.text for script in own.huds.values() for command in script if command.name == "call"}
    assert scripts - own.huds.keys() == {"none"}


def test_each_has_a_recipe_an_icon_and_five_names(own):
    content = load_content()
    goods, made = goods_of(armoury_of(own), content), {key: it.values for key, it in own.vehicles.items()}
    assert goods.recipes.keys() == goods.items.keys()
    assert len({item.icon for item in goods.items.values()}) == 9
    names = {line["item"] for weapon in own.weapons.values() for line in weapon["item"]}
    for key, values in (made | own.throwables).items():
        assert {"en", *(name["locale"][:2] for name in values["adddisplayname"])} == content.locales.keys()
        assert 0.1 < picture(f"items/{key}")[..., 3].mean() / 255 < 0.8
        names |= {part.item for each in values["addrecipe"] + values["addshapelessrecipe"] for part in each["items"]}
    assert names - content.minecraft_names.keys() == {"starshard:thruster"}
    assert [key for key, weapon in own.weapons.items() if not weapon["item"]] == ["midge_eye"]


@pytest.mark.parametrize("key", ["thornfly", "packmoth", "dartwing", "reedskip", "ironback", "dustmule", "bramble"])
def test_the_pilot_sees_ahead(own, key):
    """Within ten degrees, no face that is drawn and opaque lies before the eye."""
    each = own.vehicles[key]
    corners, paint = np.concatenate([piece.corners for piece in own.model_of(each)]), picture(f"{each.kind}/{key}")
    u, v = (corners[:, 0, 3:] * len(paint)).astype(int).T
    seen = corners[paint[v, u, 3] == 255, :, :3] - each.seats[0].figures["at"] - (0, EYE_BLOCKS, 0)
    edges = np.cross(seen, np.roll(seen, -1, axis=1))
    seen_from_front = (edges[:, 0] * seen[:, 2]).sum(axis=1) < 0

    def is_blocked(*way):
        return ((edges @ way < 0).all(axis=1) & seen_from_front).any()

    assert not any(is_blocked(x, y, 1) for x in (-0.17, 0.01, 0.17) for y in (-0.1, 0.01, 0.17))
    assert is_blocked(0.01, -1, 0.6)


@pytest.mark.parametrize("key", ["thornfly", "packmoth", "dartwing", "midge"])
def test_an_aircraft_leaves_the_ground(own, key):
    assert highest(Trial(own.vehicles[key]), 400) > 20


@pytest.mark.parametrize("key", ["ironback", "dustmule"])
def test_a_land_vehicle_climbs_a_step(own, key):
    (trial := Trial(own.vehicles[key], x=STEP, z=8)).run(120, ahead=1)
    assert (trial.height, trial.body["z"] > 30) == (pytest.approx(1), True)


def test_the_boat_floats_with_its_deck_dry_and_makes_way_only_on_water(own):
    afloat, aground = Trial(own.vehicles["reedskip"], x=LAKE), Trial(own.vehicles["reedskip"])
    assert afloat.run(300, ahead=1)[0] > 0.5
    under_way = afloat.height
    afloat.run(800, ahead=-1)
    assert -0.8 < afloat.height < under_way < 0
    assert aground.run(100, ahead=1) == pytest.approx((0, 0), abs=1e-6)


@pytest.mark.parametrize(
    ("line", "volume"),
    [
        ("box red 1 2 3 1 2 3", 6),
        ("both box red 1 2 3 1 2 3", 12),
        ("mirror slab red 0 0 -2; 1 0 0; 2 0 0; 1 1 0", 1),
        ("hull red 5; 1 0 1 1 1 1; -1 0 1 1 1 1", 4),
        ("rod red 4; 0 0 0 1; 0 -3 0 0", 2),
        ("ring red 4 1 2; 0 0 0; 3 4 0", 30),
    ],
)
def test_a_solid_is_closed_and_faces_outwards(line, volume):
    faces = read_sketch(f"$body\n{line} # a note")["body"]
    edges = Counter((face.corners[n - 1], corner) for face in faces for n, corner in enumerate(face.corners))
    assert edges == Counter((end, start) for start, end in edges.elements())
    assert sum(dot(face.corners[0], face.normal) for face in faces) / 6 / PER_BLOCK**3 == pytest.approx(volume, 0.01)


def test_the_bytes_do_not_depend_on_a_compressor_or_on_chance(monkeypatch):
    pixels = np.random.default_rng(1).integers(0, 256, (150, 130, 4))
    assert (np.array(Image.open(io.BytesIO(encode_png(pixels)))) == pixels).all()
    monkeypatch.delattr(zlib, "compress")
    monkeypatch.delattr(zlib, "compressobj")
    assert builtin_pack.__wrapped__().hash == builtin_pack().hash


def test_the_example_is_a_pack_that_passes_the_check_and_overwrites_nothing(tmp_path):
    def run(*words):
        return CliRunner().invoke(app, ["packs", *map(str, words)])

    assert "--id takes" in str(run("example", tmp_path / "mine", "--id", "original").exception)
    assert run("example", tmp_path / "mine", "--id", "my-pack").exit_code == 0
    pack = read_pack(tmp_path / "mine")
    assert (pack.id, pack.files) == ("my-pack", {**builtin_pack().files, MANIFEST: pack.files[MANIFEST]})
    assert "is not empty" in str(run("example", tmp_path / "mine").exception)
    assert read_pack(tmp_path / "mine") == pack

    for weapon in (tmp_path / "mine" / ASSETS / "weapons").iterdir():
        weapon.unlink()
    report = json.loads(run("check", tmp_path / "mine", "--json").stdout)
    assert (report["problems"], report["counts"]["weapons"], report["counts"]["tanks"]) == ([], 0, 2)
