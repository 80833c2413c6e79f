"""Folders and zips: what is kept of them, their hash, their order, and what is refused."""

import json
import zipfile

import pytest
from typer.testing import CliRunner

from cluster.cli import app
from shared.packs.archives import Limits
from shared.packs.findings import PackError
from shared.packs.library import load_library
from shared.packs.pack import is_pack_id, read_pack
from tests.packs.made import tank_files, zip_of

SEAT = "AddSeat = 0,0,0\n"
FILES = {"pack.properties": "id = a\nname: Ä \\\n  b", "README": "", "assets/mcheli/tanks/t.txt": SEAT}


def folder(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    return root


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def test_the_hash_is_the_documented_one(tmp_path):
    pack = read_pack(folder(tmp_path, {"pack.properties": "id=a\n"}))
    assert pack.hash == "f196d187ba03d55d8a31f801a608aef0106f27f1b023caaa4232d2a44e5ac94a"


def test_a_pack_is_the_same_however_it_was_zipped(tmp_path):
    litter = {"__MACOSX/x/._a": "", "x/.git/config": "", "x/assets/Thumbs.db": "", "x/assets/": ""}
    forms = [
        folder(tmp_path / "plain", FILES),
        zipped(tmp_path / "stored.zip", dict(reversed(FILES.items())), zipfile.ZIP_STORED),
        zipped(tmp_path / "wrapped.zip", {f"x/{name}": text for name, text in FILES.items()} | litter),
        zipped(tmp_path / "windows.zip", {".\\" + name.replace("/", "\\"): text for name, text in FILES.items()}),
    ]
    first, *others = map(read_pack, forms)
    assert (first.id, first.name, first.version, others) == ("a", "Ä b", "1.0.0", [first] * 3)
    assert read_pack(zipped(tmp_path / "other.zip", FILES | {"README": "x"})).hash != first.hash


def test_a_pack_with_no_manifest_is_found_at_any_depth_and_only_its_data_is_kept(tmp_path):
    files = {"Assets/MCHeli/Tanks/T 1.5.TXT": SEAT, "Assets/MCHeli/tanks/old/b.txt": SEAT, "Assets/MCHeli/a.json": ""}
    pack = read_pack(
        zipped(tmp_path / "My Tanks.zip", {f"mods/x/{name}": text for name, text in files.items()} | {"a.exe": ""})
    )
    assert (pack.id, len(pack.files), list(load_library([pack]).vehicles)) == ("my-tanks", 2, ["t 1.5"])


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        *(
            ({name: ""}, "leads out")
            for name in ("../a.txt", "assets/mcheli/../../../a.txt", "/a.txt", "C:a.txt", "..\\a")
        ),
        ({"run.exe": ""}, "lies beside"),
        ({"lang/en.txt": ""}, "lies outside"),
        ({"assets/mcheli/A.txt": ""}, "capital"),
        ({"assets/mcheli/a.class": ""}, "is none of"),
        ({"./README": ""}, "twice"),
        *(({"pack.properties": text}, "needs an id") for text in ("name = a", "id = A", "id = original", "id = ../a")),
        ({"pack.properties": "id = a\nname = é".encode("latin-1")}, "not UTF-8"),
        ({"pack.properties": "id = a\nname = \\uZZ"}, "pack.properties"),
        ({"assets/mcheli/big.png": bytes(5_000)}, "more than 4,000 bytes"),
        ({f"assets/mcheli/{n}.png": "" for n in range(20)}, "more than 20 files"),
    ],
)
def test_a_bad_zip_is_refused_with_its_cause(tmp_path, more, cause):
    with pytest.raises(PackError, match=cause):
        read_pack(zipped(tmp_path / "a.zip", FILES | more), Limits(20, 4_000))


def test_names_in_other_scripts_give_different_ids_however_they_are_composed(tmp_path):
    (path := tmp_path / "upload").write_bytes(zip_of(tank_files()))
    names = "戦車", "飛行機", "Танки 2", "Катера 2", "Jäger", "x" * 64 + "1", "x" * 64 + "2"
    ids = [read_pack(path, called=name).id for name in names]
    assert len(set(ids)) == len(names)
    assert all(map(is_pack_id, ids))
    assert read_pack(path, called="JA\u0308GER.zip").id == ids[4]


def test_what_is_no_pack_is_refused(tmp_path):
    (tmp_path / "text.zip").write_text("hello")
    (linked := folder(tmp_path / "linked", FILES)).joinpath("a.txt").symlink_to(tmp_path / "text.zip")
    two = {f"{name}/assets/mcheli/tanks/a.txt": "" for name in "ab"}
    for source, cause in (
        (tmp_path / "text.zip", "no zip"),
        (linked, "a link"),
        (zipped(tmp_path / "bzip.zip", FILES, zipfile.ZIP_BZIP2), "Deflate"),
        (folder(tmp_path / "none", {"a.txt": ""}), "no files under"),
        (folder(tmp_path / "two", two), "several packs"),
    ):
        with pytest.raises(PackError, match=cause):
            read_pack(source)


def test_a_bomb_is_refused_without_being_unpacked_even_if_it_lies_about_its_size(tmp_path, monkeypatch):
    bomb = zipped(tmp_path / "bomb.zip", {"assets/mcheli/a.png": bytes(size := 20_000_000)})
    (liar := tmp_path / "liar.zip").write_bytes(bomb.read_bytes().replace(size.to_bytes(4, "little"), b"\x09\0\0\0"))
    with pytest.raises(PackError, match="damaged"):
        read_pack(liar, Limits(unpacked_bytes=1_000))
    monkeypatch.setattr(zipfile.ZipFile, "open", lambda *_: pytest.fail("it was opened"))
    with pytest.raises(PackError, match="unpacks to more"):
        read_pack(bomb, Limits(unpacked_bytes=1_000))


def test_a_huge_listing_is_refused_without_being_parsed(tmp_path, monkeypatch):
    many = zipped(tmp_path / "many.zip", {f"{n:0300}": "" for n in range(7_000)}, zipfile.ZIP_STORED)
    monkeypatch.delattr(zipfile, "ZipInfo")
    with pytest.raises(PackError, match="more than 20 files"):
        read_pack(many, Limits(files=20))


def test_later_packs_replace_across_kinds_and_all_weapons_come_first(tmp_path):
    def pack(name, files):
        return read_pack(folder(tmp_path / name, {f"assets/mcheli/{path}": text for path, text in files.items()}))

    base = pack("z", {"tanks/t.txt": "", "tanks/u.txt": SEAT + "AddWeapon = w,0,0,0", "planes/t.txt": SEAT})
    folder(tmp_path / "a", FILES)
    later = pack("a", {"weapons/w.txt": "Type = Dummy", "tanks/u.txt": "broken"})
    vehicles = load_library([later, base]).vehicles
    assert (vehicles["t"].kind, [battery.weapon for battery in vehicles["u"].batteries]) == ("tanks", ["w"])
    with pytest.raises(PackError, match="two packs"):
        load_library([later, later])


def test_an_mqo_wins_over_an_obj_and_an_old_pack_keeps_parts_in_files_of_their_own(tmp_path):
    triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3"
    square = 'Object "a" {\nvertex 4 {\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n}\nface 1 {\n4 V(0 1 2 3)\n}\n}'
    files = {"tanks/T.txt": SEAT + "AddTrackRoller = 0,0,0", "models/tanks/t.mqo": square}
    files |= {"models/tanks/t.obj": triangle, "models/tanks/T_track_roller0.obj": triangle}
    library = load_library(
        [read_pack(folder(tmp_path, {f"assets/mcheli/{path}": text for path, text in files.items()}))]
    )
    model = library.model_of(library.vehicles["t"])
    assert [(piece.part, len(piece.corners)) for piece in model] == [("", 2), ("track_roller0", 1)]


def test_check_lists_counts_problems_unknown_keys_and_definitions(tmp_path):
    source = str(folder(tmp_path, FILES | {"assets/mcheli/tanks/t.txt": SEAT + "MaxHp = \x1b[2J\nSpeed = 9\nHorn = 1"}))
    report = json.loads(CliRunner().invoke(app, ["packs", "check", source, "--json"]).stdout)
    assert (report["counts"]["tanks"], report["definitions"]["tanks"]["t"]["speed"]) == (1, 1.8)
    assert [(each["file"], each["line"]) for each in report["problems"]] == [("assets/mcheli/tanks/t.txt", 2)]
    assert report["unknown_keys"] == {"tanks": {"horn": 1}}
    plain, strict = (CliRunner().invoke(app, ["packs", "check", source, *more]) for more in ([], ["--strict"]))
    assert (plain.exit_code, strict.exit_code, "a/assets/mcheli/tanks/t.txt:2: maxhp" in plain.stdout) == (0, 1, True)
