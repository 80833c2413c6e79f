"""No input makes a reader throw, or gives what JSON cannot hold."""

import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.packs.findings import Findings, PackError
from shared.packs.hit_boxes import filling_boxes
from shared.packs.hud import compile_hud
from shared.packs.lines import MAX_TEXT_BYTES
from shared.packs.meshes import hull_of
from shared.packs.mqo import read_mqo
from shared.packs.obj import read_obj
from shared.packs.pack import read_pack
from shared.packs.vehicle_keys import VEHICLE_KEYS
from shared.packs.vehicles import read_vehicle
from shared.packs.weapons import THROWABLE_KEYS, WEAPON_KEYS, read_throwable, read_weapon
from tests.packs.test_packs import FILES, zipped

NUMBERS = "0", "1", "-2.5", "3e38", "-3e38", "1e-50", "2147483647"
WORDS = st.sampled_from([*NUMBERS * 6, "", "nan", "true", "gun", "1/2", "1:2", '"X"', "X", "hp?1:(2", '"%d"', "²", "٣"])
HUD_KEYS = ["if", "endif", "exit", "call", "color", "drawline", "drawstring", "drawtexture"]
MODEL_LINES = [
    *('Object "$a" {', "vertex 3 {", "face 1 {", "}", "{", "facet", "shading 1", "1 2 3", "9e6 0 0", "1 inf 3"),
    *("3 V(0 0 0)", "4 V(0 1 0 1) UV(1)", "3 V(0 1 ²)", "v 1 2 3", "v 9e6 0 0", "v", "vt 1 1", "vn 0 0 0", "g $", "o"),
    *("f 1 1 1", "f 1/1/1 -1//1 2/", "f 0 / //", "f 1 2 -1 1 2"),
]


def texts(keys):
    lines = st.tuples(st.sampled_from(sorted(keys)), st.lists(WORDS, max_size=14).map(",".join)).map("=".join)
    return st.lists(lines, max_size=30).map(lambda lines: "\n".join(lines).encode()) | st.binary(max_size=200)


def read_all(data):
    vehicles = [read_vehicle("a", kind, b"UAV=true\n" + data, {"gun", "1"}, Findings()) for kind in VEHICLE_KEYS]
    others = read_weapon("a", b"Type=Bomb\n" + data, Findings()), read_throwable("a", data, Findings())
    return [*vehicles, *others, compile_hud(data, Findings())]


@settings(max_examples=150)
@given(st.one_of(*map(texts, (*VEHICLE_KEYS.values(), WEAPON_KEYS, THROWABLE_KEYS, HUD_KEYS))))
def test_any_text(data):
    assert json.dumps(read_all(data), allow_nan=False)


@settings(max_examples=200)
@given(st.lists(st.sampled_from(MODEL_LINES), max_size=25), st.binary(max_size=20))
def test_any_model(lines, tail):
    head = 'v 0 0 0\nObject "a" {\nvertex 2 {\n0 0 0\n1 1 1\n}\nface 1 {\n'
    for model in (read((head + "\n".join(lines)).encode() + tail, Findings()) for read in (read_mqo, read_obj)):
        assert all(np.isfinite(piece.corners).all() for piece in model or ())
        assert json.dumps(filling_boxes(hull_of(model or ()), []), allow_nan=False)


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 10_000), st.integers(0, 255)), min_size=1, max_size=4))
def test_any_damage_to_a_zip_leaves_its_files_as_they_were_or_is_refused(tmp_path_factory, damage):
    path = zipped(tmp_path_factory.getbasetemp() / "damaged.zip", FILES)
    data, whole = bytearray(path.read_bytes()), read_pack(path)
    for at, byte in damage:
        data[at % len(data)] = byte
    path.write_bytes(data)
    with suppress(PackError):
        assert set(read_pack(path).files.values()) <= set(whole.files.values())


@pytest.mark.parametrize("filler", ["0", "1", "1,", " ", "(", "%", "%0", " V(", '"', "1/", "\\"])
@pytest.mark.parametrize("start", ["MaxHp=", "Speed=", "AddRecipe=", "If=", "DrawString=0,0,", "f ", "3", "Object"])
def test_a_line_as_long_as_a_file_is_read_before_the_test_times_out(start, filler):
    line = (start + filler * ((MAX_TEXT_BYTES - 100) // len(filler)) + "x").encode()
    assert read_all(line)[0].id == "a"
    assert [read(b'Object "a" {\nface 1 {\n' + line, Findings()) for read in (read_mqo, read_obj)] == [None, None]
