"""Operators' missions on a running cluster. Acts go to the first gateway, and players use the second."""

import json
import subprocess

import pytest

from loadtest.own_cluster import STARSHARD
from tests.admin.hosting import gateway_with
from tests.admin.test_chat_commands import reply_to
from tests.missions.serving import KEY, ModelServer, held, raw, says
from tests.wire import admin, eventually


@pytest.fixture
def missions(cluster, act):
    """Runs `starshard missions`, and gives all that it printed."""

    def missions(*arguments, code=0):
        command = [*STARSHARD, "missions", *map(str, arguments), f"--data={cluster.data}"]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        return done.stdout + done.stderr

    yield missions
    for mission in act("GET", "missions"):
        act("DELETE", f"missions/{mission['id']}")


def browsed(wire):
    wire.send("browse").take("browsed")
    found = [message for message in wire.unread if message["type"] == "posting"]
    wire.unread[:] = [message for message in wire.unread if message not in found]
    return [posting["title"] for posting in found]


def test_a_mission_is_written_published_exported_removed_and_imported(dial, missions, act, tmp_path):
    ada, file = dial(1).enter(), tmp_path / "pack.json"
    missions("add", "Tour", "--travel=s1p2", "--mine=iron_ore=3,tin_ore", "--reward=cable=2", "--draft")
    (listed,) = json.loads(missions("list", "--own", "--json"))
    assert ([each["count"] for each in listed["objectives"]], browsed(ada)) == ([3, 1, 1], [])
    missions("publish", listed["id"])
    assert browsed(ada) == ["Tour"]
    missions("export", file)
    missions("remove", listed["id"])
    (tmp_path / "bad.json").write_text(file.read_text().replace("cable", "cabel").replace("s1p2", "s0p1"))
    told = missions("import", tmp_path / "bad.json", code=1).splitlines()
    assert (len(told), 'bad.json: mission 1 "Tour": rewards 1' in told[1], browsed(ada)) == (3, True, [])
    assert "added" in missions("import", file)
    assert browsed(ada) == ["Tour"]
    assert [(each["method"], each["status"]) for each in act("GET", "audit?limit=3")] == [
        ("POST", 200),
        ("POST", 400),
        ("DELETE", 204),
    ]
    assert "llm_level is off" in missions("generate", "glass")


def test_an_admin_has_the_model_write_a_mission_in_chat_and_players_get_its_lines(cluster, dial, missions, act):
    act("PATCH", "policy", rules={"cheats": False})
    flags = "--llm-level=suggest", "--llm-model=small", f"--llm-api-key={KEY}", "--llm-timeout-s=100"
    with ModelServer() as server, gateway_with(cluster, *flags, f"--llm-url={server.url}") as url:
        boss, ada = dial(url).enter(), dial(url).enter()
        assert (reply_to(ada, "/mission"), server.calls) == ("admins_only", [])
        act("PUT", f"players/{boss.name}/role", role="admin")
        boss, server.answer = dial(url).enter(boss.name), held(server.answer)
        boss.send("say", text="/mission something cold")
        eventually(lambda: server.calls)
        assert reply_to(boss, f"/mute {ada.name} 1s") == ("reply.done",)
        server.released.set()
        boss.take("reply", key="reply.mission_by_model")
        posting, title, terms = boss.take("reply", key="reply.mission_draft")["values"]
        assert (title, terms, browsed(ada)) == ("Cold feet", "mine 12 copper_ore → 4 cable", [])
        assert (reply_to(boss, f"/mission publish {posting}"), browsed(ada)) == (("reply.done",), ["Cold feet"])
        assert reply_to(boss, "/mission publish it") == ("reply.usage", "/mission publish id")
        assert act("GET", f"audit?player={boss.name}")[2]["body"] == f"{boss.name}: /mission something cold"

        server.answer = raw(KEY.encode(), 401)
        assert "answered 401" in reply_to(boss, "/mission")[1]
        assert "zahlt sofort" in ada.send("ask_flavour", topic="board", language="de").take("flavour")["text"]
        server.answer = says("Mind the step.")
        eventually(lambda: ada.send("ask_flavour", topic="settler").take("flavour")["text"] == "Mind the step.")
        assert eventually(lambda: act("GET", "logs?containing=llm_api_key"))
        assert act("GET", f"logs?containing={KEY}") == []


def test_stations_space_and_the_story_are_administered_like_the_rest(cluster, dial, act):
    ada = dial(1).enter()
    kinds = {body["id"]: body["kind"] for body in act("GET", "bodies")}
    assert (kinds["s1t1"], kinds["s1"]) == ("station", "space")
    for world in ("s1t1", "s1"):
        act("PUT", f"players/{ada.name}/place", world=world)
        ada.take("entered", world=world)
        assert world in [each["id"] for each in act("GET", "status")["worlds"]]
        assert act("GET", f"players/{ada.name}")["world"] == world
        assert act("GET", f"history/blocks?world={world}&at=0,0,0")["entries"] == []
        assert f'world="{world}"' in admin(cluster, "GET", "/metrics").text
    for story in act("GET", "policy")["rule_choices"]["story"]:
        assert act("PATCH", "policy", rules={"story": story})["rules"]["story"] == story
    assert admin(cluster, "PATCH", "/api/policy", json={"rules": {"story": "untold"}}).status_code == 422
    act("DELETE", f"players/{ada.name}")
    ada.take("goodbye")
