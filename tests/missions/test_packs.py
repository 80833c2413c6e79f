"""Operators' missions, one by one and in packs."""

import asyncio
import json

import pytest

from gateway.missions.packs import read_pack, write_pack
from gateway.missions.plans import BadMissionError, read_plan
from shared.cells import Stack
from shared.letters import Goal
from shared.store.own_postings import MOST_OWN, MOST_PACK_BYTES, Brief
from shared.store.postings import page_of_postings
from tests.missions.serving import GOOD
from tests.sim.flat import CHART, CONTENT, MOON, SPACE, STATION
from tests.sim.game import Game
from tests.sim.test_jobs import post, with_boards
from tests.store.test_contract import OnPostgres
from tests.store.test_errands import GOLD, shards
from worldgen.chart import HIDDEN_BODY

TRIP = {
    "title": "Grüße vom Mond",
    "text": "",
    "objectives": [
        {"kind": "travel", "target": MOON, "count": 1},
        {"kind": "deliver", "target": "berry", "count": 999},
    ],
    "rewards": [{"item": "medpack", "count": 10}] * 2,
    "draft": True,
}


def pack(*missions):
    return json.dumps({"missions": missions}, indent=1, ensure_ascii=False).encode()


def problems(data):
    with pytest.raises(BadMissionError) as raised:
        read_pack(data, CHART)
    return raised.value.problems


async def imported(api, *missions, **options):
    answer = await api.post("missions/pack", content=pack(*missions), params=options)
    return [each["fate"] for each in answer.json()] if answer.is_success else answer.json()["detail"]


async def titles_seen(database):
    return [posting.title for posting in await page_of_postings(database, 0, None, 1_000)]


def test_an_operator_may_post_just_what_a_player_may():
    game = Game()
    (ada,) = with_boards(game, game.join("ada", carrying={"gold_ingot": 99, "medpack": 10}))
    goals = [Goal(kind, item, 1) for kind in ("mine", "collect") for item in ("berry", "cable", "rocks")]
    goals += [Goal("travel", world, 1) for world in (MOON, SPACE, STATION, HIDDEN_BODY, "nowhere")]
    goals += [Goal("travel", MOON, 2), Goal("deliver", "stone", 999), Goal("deliver", "stone", 1_000)]
    cases = [("Ore", [goal]) for goal in goals] + [("Ore", goals[:1] * 2)]
    cases += [(title, goals[:1]) for title in (" ", "x" * 80, "x" * 81, "a\0b", "a\u202eb", "a\tb")]
    verdicts = []
    for title, wanted in cases:
        objectives = [{"kind": kind, "target": target, "count": count} for kind, target, count in wanted]
        try:
            verdicts.append(bool(read_plan(GOOD | {"title": title, "objectives": objectives}, CHART)))
        except BadMissionError:
            verdicts.append(False)
        assert (post(ada, *wanted, title=title, rewards=[Stack("gold_ingot", 1)]) is None) == verdicts[-1], wanted
    assert verdicts.count(True) == 9


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_pack_as_it_is_typed_and_saved_reads_as_a_clean_one(encoding):
    typed = """[{"title": " Grüße  vom Mond", "text": null, "draft": "true",
        "objectives": [{"kind": "Travel", "target": "MOON"}, {"kind": "deliver", "item": "Berry ", "count": "999"}],
        "rewards": [{"item": "medpack", "count": 10.0}, {"item": "medpack", "count": 10}]}]"""
    assert read_pack(typed.replace("\n", "\r\n").encode(encoding), CHART) == read_pack(pack(TRIP), CHART)


def test_each_problem_is_named_with_its_entry():
    rewards = [{"item": "medpack", "count": 11}, {"item": "cabel"}, {"item": "cable", "count": "1.000"}]
    objectives = [{"kind": "mine", "target": "cable"}, {"kind": "travel", "target": "s9p9"}]
    bad = GOOD | {"title": "Bad", "objectives": objectives, "rewards": rewards, "reward": 1}
    assert problems(pack(GOOD, bad, GOOD | {"title": "COLD FEET"}, 7, TRIP | {"rewards": []})) == (
        'mission 2 "Bad": objectives 1: no block yields "cable", so it cannot be mined',
        'mission 2 "Bad": objectives 2: this galaxy has no world with the id "s9p9"',
        'mission 2 "Bad": rewards 1: "medpack" stacks to 10; for more, list it again',
        'mission 2 "Bad": rewards 2, item: there is no item "cabel"; did you mean "cable"?',
        'mission 2 "Bad": rewards 3, count: input should be a valid integer, not "1.000"',
        'mission 2 "Bad": reward: unknown field',
        'mission 3 "COLD FEET": mission 1 has the same title',
        "mission 4: expected an object in { }",
        'mission 5 "Grüße vom Mond": rewards: give at least one',
    )


BAD_FILES = {
    "the file is empty": b"",
    "remove the lines with ```": b"```json\n[]\n```",
    "count: input should be a valid integer, not null": pack(GOOD | {"rewards": [{"item": "cable", "count": None}]}),
    "remove the comma before ]": b'{"missions": [{},]}',
    "line 2, column 1: not valid JSON: it has no comments": b"[\n// soon\n]",
    "save it as UTF-8": pack(TRIP).decode().encode("cp1252"),
    '"text" is there twice in "A"': b'[{"title": "A", "text": "", "text": ""}]',
    "cannot be shown": b'[{"title": "\\ud800", "\\u001b": 1}]',
    "a valid string": b'[{"\\ud800": 1}]',
    "nested too deeply": b"[" * 100_000,
    "too many digits": b"1" * 5_000,
    "at most 4 MiB": b" " * (MOST_PACK_BYTES + 1),
    "at most 500": pack(*[{}] * 501),
    "and 1450 more": pack(*[{}] * 500),
    "a pack is": json.dumps(GOOD).encode(),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause(cause):
    told = " ".join(problems(BAD_FILES[cause]))
    assert (cause in told, told.isprintable()) == (True, True), told


def test_the_largest_export_can_be_imported():
    items = sorted(CONTENT.items, key=len)[-8:]
    goals, rewards = tuple(Goal("deliver", item, 999) for item in items), tuple(Stack(item, 1) for item in items)
    briefs = [Brief(chr(0x20000 + n) * 80, "🚀" * 500, goals, rewards) for n in range(MOST_OWN)]
    assert read_pack(write_pack(briefs), CHART) == briefs


async def test_a_pack_goes_round_without_doubling_and_without_players_missions(api, database):
    (ada,) = await shards(OnPostgres(database), "ada")
    await ada.post()
    assert await imported(api, GOOD, TRIP, dry_run=True) == ["added"] * 2
    assert await titles_seen(database) == ["Ore"]
    fates = await asyncio.gather(*(imported(api, GOOD, TRIP) for _ in range(3)))
    assert sorted(fates) == [["added"] * 2, ["unchanged"] * 2, ["unchanged"] * 2]
    exported = (await api.get("missions/pack")).json()["missions"]
    assert exported == [GOOD | {"draft": False}, TRIP]
    assert await imported(api, *exported) == ["unchanged"] * 2
    assert await titles_seen(database) == ["Cold feet", "Ore"]
    assert await imported(api, GOOD | {"draft": True}, TRIP | {"draft": False}) == ["unchanged", "published"]
    assert await titles_seen(database) == [TRIP["title"], "Cold feet", "Ore"]


async def test_an_import_is_all_or_nothing_and_replaces_only_if_asked(api, database):
    (ada,) = await shards(OnPostgres(database), "ada")
    await imported(api, GOOD)
    await ada.run("take", posting=1, title="Cold feet")
    new, changed = GOOD | {"title": "New"}, GOOD | {"text": "Changed."}
    assert "mission 2" in await imported(api, new, TRIP | {"title": ""})
    assert "id 1 has this title, and differs" in await imported(api, new, changed)
    many = [GOOD | {"title": f"Run {n}", "text": "x" * 500} for n in range(MOST_OWN)]
    assert "would have 501" in await imported(api, *many)
    assert (await api.post("missions/pack", content=b" " * (MOST_PACK_BYTES + 1))).status_code == 413
    assert (await titles_seen(database), await ada.take_mail()) == (["Cold feet"], [])

    assert await imported(api, changed, *many[1:], replace=True) == ["replaced"] + ["added"] * 499
    assert await ada.take_mail() == [("closed", "Cold feet", None)]
    assert (await api.post("missions/generate", json={})).status_code == 409


async def test_a_draft_is_hidden_until_it_is_published(api, database):
    made = (await api.post("missions", json=TRIP)).json()
    assert (made, await titles_seen(database)) == (TRIP | {"id": 1}, [])
    lost = GOOD | {"objectives": [{"kind": "travel", "target": "s9p9"}]}
    refusals = [await api.post("missions", json=each) for each in (TRIP, lost, GOOD | {"rewards": []})]
    assert [each.status_code for each in refusals] == [409, 400, 422]
    assert [(await api.post(f"missions/{n}/publish")).status_code for n in (1, 2)] == [204, 404]
    assert await titles_seen(database) == [TRIP["title"]]


async def test_removing_a_players_mission_returns_the_escrow_once_and_tells_its_takers(api, database):
    ada, ben = await shards(OnPostgres(database), "ada", "ben")
    await ada.post()
    await ada.take_mail()
    await ben.run("take", posting=1, title="Ore")
    await api.post("missions", json=GOOD)
    queries = {}, {"own": True}, {"own": False}, {"poster": "ADA"}, {"poster": "ben"}, {"before": 2}, {"limit": 1}
    found = [(await api.get("missions", params=each)).json() for each in queries]
    assert [[each["id"] for each in page] for page in found] == [[2, 1], [2], [1], [1], [], [1], [2]]
    assert [(each["poster"], each["takers"]) for each in found[0]] == [(None, 0), ("ada", 1)]
    assert [(await api.delete("missions/1")).status_code for _ in range(2)] == [204, 404]
    assert await ada.take_mail() == [("withdrawn", "Ore", GOLD)] * 2
    assert await ben.take_mail() == [("closed", "Ore", None)]
