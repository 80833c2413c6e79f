"""The community's packs load as they are."""

from collections import Counter

import numpy as np
import pytest

from shared.packs.library import load_library
from shared.packs.meshes import hull_of
from shared.packs.pack import read_pack
from tests.packs.samples import SAMPLES, needs_samples

pytestmark = needs_samples


@pytest.fixture(scope="module")
def packs():
    return [read_pack(SAMPLES / name) for name in ("mcheli-1.0.3", "sborka-addons", "rework-example")]


@pytest.fixture(scope="module")
def library(packs):
    return load_library(packs)


def test_every_definition_model_and_script_loads(packs, library):
    base = load_library(packs[:1])
    kinds = Counter(vehicle.kind for vehicle in base.vehicles.values())
    assert (kinds, len(base.weapons)) == ({"helicopters": 33, "planes": 51, "tanks": 12, "vehicles": 16}, 229)
    tables = library.vehicles, library.weapons, library.throwables, library.huds, library.models
    assert list(map(len, tables)) == [112 + 35 + 1, 229 + 83, 4, 19 + 4, 25]
    assert packs[2].hash == "3e53fbfb17802ddc501978122bca78c4334e823f207459d883288ff23f6bf541"


def test_only_lines_that_are_wrong_are_reported(library):
    problems = (problem for _, findings in library.findings for problem in findings.problems)
    assert sorted(f"{problem.file.rpartition('/')[2]}:{problem.line}" for problem in problems) == [
        *("ah-64.txt:67", "bm21.txt:47", "kv-2.txt:95", "m26.txt:85", "mgm140.txt:39", "mgm140cluster.txt:44"),
        *("mstab.txt:2", "mstab.txt:3", "vads.txt:29"),
    ]


def test_the_awkward_files(library):
    wanted = {
        "c5": ("inventorysize", 54),
        "ka52": ("camerazoom", 10),
        "fpvdrone": ("speed", 0.8),
        "2s19": ("maxfuel", 600),
    }
    assert {name: (key, library.vehicles[name].values[key]) for name, (key, _) in wanted.items()} == wanted
    assert library.vehicles["bnr32"].values["displayname"] != "bnr32"
    assert (len(library.vehicles["mq-9"].seats), len(library.vehicles["shark"].values["addblade"]) > 0) == (1, True)
    assert "\ufffd" not in library.weapons["2a38_ap"]["displayname"]
    assert "2a46m-1_he" in library.weapons


def test_windows_line_ends_change_nothing(packs, library):
    def with_crlf(pack):
        return pack._replace(files={path: data.replace(b"\n", b"\r\n") for path, data in pack.files.items()})

    other = load_library(map(with_crlf, packs))
    assert (other.vehicles, other.weapons, other.huds) == (library.vehicles, library.weapons, library.huds)
    assert all(np.array_equal(hull_of(model), hull_of(other.models[name])) for name, model in library.models.items())


def test_parts_find_their_objects_and_boxes_cover_every_hull(library):
    apache = library.vehicles["ah-64"]
    assert {part.name for part in apache.parts} <= {piece.part for piece in library.model_of(apache)}
    for vehicle in library.vehicles.values():
        corners, boxes = (
            hull_of(library.models.get(f"{vehicle.kind}/{vehicle.id}", ())).reshape(-1, 3),
            library.boxes_of(vehicle),
        )
        inside = [
            (abs(corners - at) <= np.array([width, height, width]) / 2 + 1e-4).all(axis=1)
            for at, width, height, _ in boxes
        ]
        assert np.any(inside, axis=0).all(), vehicle.id
