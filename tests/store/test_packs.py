"""Packs in Postgres: changes and their generations, the gateways' copies, and what waits for approval."""

import asyncio
import gzip
import hashlib
import json
import random
import socket
from functools import partial

import httpx
import pytest

from gateway.edge import Edge
from gateway.packs import changing, compiling
from gateway.packs.changing import carry_out
from gateway.packs.jobs import Add, Approve, Done, Failed, Order, Recompile, Remove, Submit
from gateway.packs.mirror import Mirror
from gateway.packs.workshop import Workshop
from shared.cells import INVENTORY_SLOTS
from shared.packs.builtin import builtin_pack
from shared.packs.pack import ASSETS
from shared.records import Place
from shared.settings import Settings
from shared.store.accounts import Newcomer, open_account
from shared.store.database import Database
from shared.store.pack_changes import prune_packs
from shared.store.packs import list_generations, list_packs, read_stamp
from shared.store.submissions import list_submissions
from tests.packs.made import picture, tank_files, zip_of
from world_shard.armouries import Armouries

MIB = 1 << 20


@pytest.fixture
async def do(database, tmp_path):
    """A job is given files in place of a path."""

    async def do(kind, *fields, room=(MIB, MIB, MIB), through=database):
        if kind in (Add, Submit):
            (path := tmp_path / f"{random.random()}").write_bytes(zip_of(fields[0]))
            fields = str(path), *fields[1:]
        return await carry_out(Order(kind(*fields), "", False, *room), through)

    assert await do(Recompile) == Done(1)
    return do


async def armoury_now(database):
    await database.value("UPDATE pack_generations SET due_at = least(due_at, now())")
    return await Armouries(database).of()


async def player(database, name):
    await open_account(database, name, "a-token-of-enough-length", Newcomer(Place("s1p1"), [None] * INVENTORY_SLOTS))
    return await database.value("SELECT id FROM accounts WHERE name = $1", name)


def digest(data):
    return hashlib.sha256(data).hexdigest()


async def test_a_pack_overrides_the_built_in_one_until_it_is_replaced_and_removed(database, do):
    own = await armoury_now(database)
    taken = min(own.vehicles)
    first = await do(Add, tank_files(taken, "MaxHp = 7"), "A Pack.ZIP")
    assert (first.generation, first.label.id, first.replaced) == (2, "a-pack", None)
    assert first.report["problems"] == [f"{ASSETS}tanks/{taken}.txt:2: maxhp: 'many' is no whole number of 32 bits"]
    added = await armoury_now(database)
    assert (added.generation, added.vehicles[taken].values["maxhp"]) == (2, 7)
    assert len(added.boxes[taken]) > 1

    assert (await do(Add, tank_files(), "a-pack")).replaced == first.label
    replaced = await armoury_now(database)
    assert (replaced.vehicles[taken], "mule" in replaced.vehicles) == (own.vehicles[taken], True)
    assert (await do(Remove, "a-pack")).generation == 4
    assert (await armoury_now(database)).index == own.index
    assert [(await do(Remove, name)).status for name in ("a-pack", builtin_pack().id)] == [404, 400]


async def test_shards_wait_until_a_generation_is_due(database, do):
    await do(Add, tank_files(), "a")
    await database.value("UPDATE pack_generations SET due_at = now() + interval '1 hour'")
    assert (await Armouries(database).of()).generation == 1


async def test_a_refused_pack_changes_nothing(database, do):
    notes = {f"{ASSETS}notes.txt": bytes(600_000)}
    await do(Add, notes, "a")
    before = await list_packs(database), await database.value("SELECT count(*) FROM pack_blobs")
    assert "packs_mib allows 1" in (await do(Add, notes | tank_files(), "b")).detail
    assert (await do(Add, {"../x": b""}, "a")).detail == "a is refused: the path '../x' leads out of it"
    assert (await list_packs(database), await database.value("SELECT count(*) FROM pack_blobs")) == before
    assert (await do(Add, notes | tank_files(), "a")).generation == 3


async def test_any_text_in_a_pack_can_be_stored(database, do):
    files = tank_files("a\x01\"'b", "\0key = 1\nDisplayName = \0") | {
        "pack.properties": rb"id=a" b"\n" rb"name=\u0000x\ud800"
    }
    await do(Add, files, "\0")
    ((label, report, *_),) = (await list_packs(database))[1]
    assert (label.name, report["problem_count"]) == ("x", 1)
    assert report["problems"][0].isprintable()


async def test_operators_who_change_packs_at_once_end_with_one_generation_of_all(database, do, postgres_url):
    await do(Add, tank_files("old"), "old")
    others = [Database(postgres_url, size=1) for _ in range(3)]
    jobs = (Add, tank_files("a"), "a"), (Remove, "old"), (Add, tank_files("b"), "b")
    done = await asyncio.gather(*(do(*job, through=other) for job, other in zip(jobs, others, strict=True)))
    await asyncio.gather(*(other.close() for other in others))
    assert sorted(each.generation for each in done) == [3, 4, 5]
    assert (await armoury_now(database)).vehicles.keys() & {"a", "b", "old"} == {"a", "b"}
    assert [each.label.id for each in (await list_packs(database))[1]] == ["a", "b"]


async def test_another_release_compiles_the_same_again_from_the_stored_files_alone(database, do, monkeypatch):
    await do(Add, tank_files(), "a")
    before = await armoury_now(database)
    assert await do(Recompile) == Done()
    for module in (changing, compiling):
        monkeypatch.setattr(module, "release_stamp", lambda: "later")
    await database.value("DELETE FROM pack_blobs WHERE hash NOT IN (SELECT value FROM packs, jsonb_each_text(files))")
    assert [await do(Recompile), await do(Recompile)] == [Done(3), Done()]
    assert (await armoury_now(database)).index == before.index
    assert await database.value("SELECT count(*) FROM pack_blobs WHERE hash = $1", before.index) == 1


async def test_a_gateway_lets_another_release_be_until_that_seems_to_have_gone(database, do, monkeypatch):
    workshop, looks = Workshop(Settings(), database), asyncio.Queue()

    async def look(*arguments):
        await looks.put(stamp := await read_stamp(*arguments))
        await looks.join()
        return stamp

    async def generations_after(change):
        await looks.get()
        await database.value(f"UPDATE pack_generations SET {change}")
        for _ in range(2):
            looks.task_done()
            await looks.get()
        looks.task_done()
        return await list_generations(database)

    monkeypatch.setattr(workshop, "do", lambda job: do(type(job)))
    monkeypatch.setattr("gateway.packs.workshop.read_stamp", look)
    monkeypatch.setattr("gateway.packs.workshop._POLL_S", 0)
    await database.value("UPDATE pack_generations SET stamp = 'earlier'")
    chore = asyncio.create_task(workshop.keep_compiled())
    assert await generations_after("stamp = stamp") == [1, 2]
    assert await generations_after("stamp = 'later'") == [1, 2]
    assert await generations_after("due_at = now() - interval '1 hour'") == [1, 2, 3]
    chore.cancel()


@pytest.fixture
async def served(database):
    mirror, listener = Mirror(database), socket.create_server(("127.0.0.1", 0))
    server = await Edge(Settings(), {}, mirror.respond, set(), print).serve(listener)
    async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}/packs/") as http:
        yield mirror, http
    server.close()


async def test_blobs_are_served_until_their_generation_has_long_been_succeeded(database, do, served):
    mirror, http = served
    await do(Add, files := tank_files(), "a")
    index = (await armoury_now(database)).index
    await do(Add, tank_files(colour="blue"), "a")
    await armoury_now(database)
    await prune_packs(database)
    await mirror.catch_up()

    zipped, plain = await http.get(index), await http.get(index, headers={"Accept-Encoding": "identity"})
    assert (digest(zipped.content), digest(plain.content)) == (index, index)
    assert (zipped.headers["Content-Encoding"], "Content-Encoding" in plain.headers) == ("gzip", False)
    paint = await http.get(json.loads(plain.content)["vehicles"]["mule"]["paints"][0])
    assert (paint.content, paint.headers["Content-Type"]) == (picture(), "image/png")
    assert (paint.headers["X-Content-Type-Options"], "immutable" in paint.headers["Cache-Control"]) == ("nosniff", True)
    source = await http.get(digest(files[f"{ASSETS}tanks/mule.txt"]))
    assert (source.status_code, source.headers["Cache-Control"]) == (404, "no-store")

    await prune_packs(database, keep_s=0)
    await mirror.catch_up()
    keys = index, digest(picture()), digest(picture("blue"))
    assert [(await http.get(key)).status_code for key in keys] == [404, 404, 200]
    assert await list_generations(database) == [3]
    stored = await database.fetch("SELECT hash, is_zipped, data FROM pack_blobs")
    kept = {key: gzip.decompress(data) if is_zipped else data for key, is_zipped, data in stored}
    assert set(tank_files(colour="blue").values()) <= set(kept.values())
    assert kept.keys().isdisjoint(keys[:2])


async def test_slow_downloads_hold_only_so_much_memory(database, do, served, monkeypatch):
    (mirror, http), sound = served, random.Random(1).randbytes(12 * MIB)
    await do(Add, {f"{ASSETS}sounds/long.ogg": sound}, "a", room=(16 * MIB, 0, 0))
    await mirror.catch_up()
    monkeypatch.setattr("gateway.packs.mirror.MAX_UNSENT_BYTES", 20 * MIB)
    async with http.stream("GET", digest(sound)) as slow:
        turned_away = await http.get(digest(sound))
        assert (turned_away.status_code, turned_away.headers["Retry-After"]) == (503, "1")
        assert await slow.aread() == sound
    async with http.stream("GET", digest(sound)) as dropped:
        assert dropped.status_code == 200
    while mirror.unsent_bytes:  # noqa: ASYNC110
        await asyncio.sleep(0.01)


async def test_a_waiting_pack_is_neither_served_nor_loaded_until_it_is_approved(database, do, served):
    (mirror, http), ada = served, await player(database, "ada")
    await do(Add, {f"{ASSETS}weapons/peas.txt": b"Type = MachineGun1"}, "arms")
    stale = await do(Submit, tank_files(colour="blue"), "Ada's.zip", ada)
    await armoury_now(database)
    sent = await do(Submit, tank_files(lines="AddWeapon = peas,0,0,0"), "Ada's.zip", ada)
    assert (sent.generation, sent.report["problem_count"]) == (0, 1)
    assert [(each.label, each.player) for each in await list_submissions(database)] == [(sent.label, "ada")]
    await mirror.catch_up()
    assert (await http.get(digest(picture()))).status_code == 404
    assert "mule" not in (await armoury_now(database)).vehicles

    assert (await do(Approve, stale.label.hash)).status == 404
    assert (await do(Approve, sent.label.hash)).label == sent.label
    await mirror.catch_up()
    assert (await http.get(digest(picture()))).status_code == 200
    assert (await armoury_now(database)).vehicles["mule"].batteries[0].weapon == "peas"
    assert (await list_submissions(database), (await list_packs(database))[1][0].player) == ([], "ada")


async def test_submissions_are_capped_for_each_player_and_in_all(database, do):
    ada, ben = await player(database, "ada"), await player(database, "ben")
    submit = partial(do, Submit, room=(MIB, 30_000, 40_000))

    def notes(size_bytes):
        return {f"{ASSETS}notes.txt": bytes(size_bytes)}

    assert "more than 30,000 bytes" in (await submit(notes(30_001), "big", ada)).detail
    for n in range(3):
        assert isinstance(await submit(notes(10_000 + n), f"p{n}", ada), Done)
    assert await submit(notes(1), "p3", ada) == Failed(409, "", "too_many")
    assert await submit(notes(10_000), "copy", ben) == Failed(409, "", "known")
    assert await submit(notes(10_003), "p0", ben) == Failed(409, "", "full")
    assert isinstance(await submit(notes(1), "p0", ada), Done)
    assert isinstance(await submit(notes(10_003), "p0", ben), Done)
    assert [each.player for each in await list_submissions(database)] == ["ada", "ada", "ada", "ben"]
