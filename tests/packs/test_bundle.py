"""What clients and shards are given of some packs."""

import hashlib
import json
import math

import msgpack
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from gateway.packs.compiling import compile_packs
from shared.packs.armoury import armoury_of
from shared.packs.builtin import builtin_pack
from shared.packs.digest import decode_digest, read_in_steps
from shared.packs.findings import Findings, PackError
from shared.packs.library import load_library
from shared.packs.meshes import Piece
from shared.packs.obj import read_obj
from shared.packs.pack import ASSETS, Pack, content_hash, read_pack
from shared.packs.shading import normals_of
from tests.packs.made import CUBE, picture, tank_files
from tests.packs.samples import SAMPLES, needs_samples


def pack_of(files, pack_id="a"):
    return Pack(pack_id, pack_id, files, content_hash(files))


def index_of(compiled):
    return json.loads(compiled.blobs[compiled.index_hash][1])


def test_the_index_leads_to_a_vehicles_model_paints_and_names():
    files = tank_files(lines="AddTexture = Lost\nAddTexture = Blue\nSpeed = 0.5\nAddDisplayName = de_DE, Maultier")
    files |= {f"{ASSETS}textures/tanks/blue.png": picture("blue", kind="JPEG"), f"{ASSETS}sounds/hum.ogg": b"OggS"}
    compiled = compile_packs([pack_of(files)])
    index = index_of(compiled)
    assert all(hashlib.sha256(data).hexdigest() == key for key, (_, data) in compiled.blobs.items())
    assert [pack["id"] for pack in index["packs"]] == ["original", "a"]

    mule = index["vehicles"]["mule"]
    assert (mule["values"]["speed"], "maxhp" in mule["values"], index["defaults"]["tanks"]["maxhp"]) == (0.5, False, 50)
    assert [key and compiled.blobs[key][0] for key in mule["paints"]] == ["image/png", None, "image/jpeg"]
    assert compiled.blobs[index["files"]["sounds/hum.ogg"]] == ("audio/ogg", b"OggS")
    (item,) = [item for item in index["items"] if item["key"] == mule["item"]]
    assert item["names"] == {"en": "mule", "de": "Maultier"}

    (body,) = msgpack.unpackb(compiled.blobs[mule["model"]][1])
    places, normals = (np.frombuffer(body[name], "<f4").reshape(36, 3) for name in ("positions", "normals"))
    assert (body["part"], len(body["uvs"])) == ("body", 36 * 8)
    assert (((places - (0, 1, 0)) / (1, 1, 3) * normals).sum(axis=1) == 1).all()  # each points out of its own side


def test_a_picture_that_no_browser_could_show_is_reported_and_left_out():
    pictures = {"wide": picture(size=(8_193, 1)), "page": b"<script>", "good": picture()}
    compiled = compile_packs([pack_of({f"{ASSETS}textures/gui/{name}.png": data for name, data in pictures.items()})])
    assert [path for path in index_of(compiled)["files"] if path.split("/")[-1][:-4] in pictures] == [
        "textures/gui/good.png"
    ]
    assert compiled.reports["a"]["problems"] == [
        f"{ASSETS}textures/gui/page.png: it is no picture, so it is left out",
        f"{ASSETS}textures/gui/wide.png: it has more than 8,192 pixels to a side, so it is left out",
    ]


def test_more_definitions_than_a_shard_should_hold_are_refused():
    with pytest.raises(PackError, match="more than 5,000 files"):
        compile_packs([pack_of({f"{ASSETS}weapons/{n}.txt": b"" for n in range(5_000)})])


@pytest.mark.parametrize(("facet", "is_smooth", "is_round"), [(89, True, False), (90, True, True), (90, False, False)])
def test_faces_are_shaded_as_one_within_the_facet_angle(facet, is_smooth, is_round):
    (cube,) = read_obj(CUBE.encode(), Findings())
    normals = normals_of(cube._replace(facet_degrees=facet), is_smooth)
    outward = np.sign(cube.corners[:, :, :3] - (0, 1, 0))
    assert np.allclose(normals, outward / math.sqrt(3), atol=1e-6) == is_round
    assert (np.abs(normals).max(axis=2) == 1).all() != is_round


@given(arrays(np.float32, (30, 3, 8), elements=st.sampled_from([0, 1, -1, 2**-100, 2**23])), st.booleans())
def test_every_normal_has_length_one_however_degenerate_the_faces(numbers, has_own):
    normals = normals_of(Piece("", numbers[:, :, :5], 180, numbers[:, :, 5:] if has_own else None))
    assert np.allclose(np.linalg.norm(normals, axis=2), 1)


@needs_samples
def test_a_shard_reads_from_the_digest_just_what_the_samples_define():
    packs = [read_pack(path) for path in sorted(SAMPLES.iterdir()) if path.is_dir()]
    compiled = compile_packs(packs)
    *_, armoury = read_in_steps(decode_digest(compiled.digest), 7, "index")
    assert armoury == armoury_of(load_library([builtin_pack(), *packs]), 7, "index")
    assert len(armoury.vehicles) > 112
    assert index_of(compiled)["vehicles"].keys() == armoury.vehicles.keys()
