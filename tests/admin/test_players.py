"""Dealing with one player, through the command line."""

import json
import subprocess

from loadtest import connect
from loadtest.own_cluster import STARSHARD
from shared.protocol.intents import Place
from tests.admin.conftest import LOAD_TEST_TOKEN
from tests.wire import TOKEN, admin, eventually, fresh_name, query


def says(wire):
    """What comes of a line of chat."""
    reply = wire.send("say", text="hello").take("chat", "notice")
    return reply.get("reason", "heard")


def test_a_mute_reaches_the_other_gateway_outlasts_a_login_and_ends(dial, command):
    ada = dial(1).enter()
    command("mute", ada.name.upper(), "--for", "1h 30m")
    eventually(lambda: says(ada) == "muted")
    again = dial(1).enter(ada.name)
    assert says(again) == "muted"
    command("unmute", ada.name)
    eventually(lambda: says(again) == "heard")
    command("mute", ada.name, "--for=2s")
    eventually(lambda: says(again) == "muted")
    eventually(lambda: says(again) == "heard")


def test_a_players_place_inventory_and_logins_are_shown(dial, command):
    name = f"Jörg {fresh_name()}"
    dial().enter(name, start_world="s1p2").close()
    dial().enter(name)
    dossier = json.loads(command("player", name.upper(), "--json"))
    assert (dossier["name"], dossier["world"], dossier["inventory"][1]["amount"]) == (name, "s1p2", 99)
    assert [login["address"] for login in dossier["logins"]] == ["127.0.0.1"] * 2
    assert "drill_3" in command("player", name)
    assert name in command("players", "jörg")
    assert name in command("players", "JÖRG", "--all")


def test_a_stuck_player_is_moved_with_their_items_and_their_neighbour_plays_on(dial, command):
    ada, ben = (dial(n).enter(start_world="s1p1", start_at=(300, 300)) for n in (1, 0))
    ada.send("move_stack", seq=1, world="s1p1", slot=1, to_slot=23, amount=9).take("answer")
    ada.unread.clear()
    command("rescue", ada.name, "--at", "-40, 50")
    entered = ada.take("entered")
    assert (entered["world"], entered["z"], entered["continued"]) == ("s1p1", 50.5, False)
    assert ben.take("entered")["continued"]
    command("rescue", ada.name, "--world=S1P2")
    ada.take("entered", world="s1p2")
    assert ada.take("slot", slot=23)["amount"] == 9
    assert ada.send("move_stack", seq=2, world="s1p2", slot=23, to_slot=22, amount=9).take("answer")["refusal"] is None


def test_a_reset_token_locks_the_old_one_out(dial, command):
    ada = dial(1).enter()
    code = command("reset-token", ada.name).strip()
    ada.take("goodbye", reason="kicked")
    assert dial().hello(ada.name, resume=ada.welcome["login"]).take("goodbye")["reason"] == "wrong_token"
    assert dial().enter(ada.name, token=code).is_served()


async def test_only_an_admin_builds_on_a_pad(cluster, act):
    name, refusals = fresh_name(), []
    for role in ("player", "priority", "admin"):
        async with connect(cluster.url, name, TOKEN, start_world="s1p2"):
            act("PUT", f"players/{name}/role", role=role)
        async with connect(cluster.url, name, TOKEN) as client:
            x, y, z = client.spot
            refusals.append(await client.submit(lambda seq: Place(seq, "s1p2", x, y + 4, z, 1)))  # noqa: B023
    assert refusals == ["protected", "protected", None]


async def test_a_player_is_exported_and_then_erased_but_for_what_they_built(cluster, dial, command, act, tmp_path):
    name, ben = fresh_name(), dial().enter(start_world="s1p1")
    async with connect(cluster.urls[1], name, TOKEN, start_world="s1p1", start_at=(400, 200)) as ada:
        x, y, z = ada.spot
        await ada.place((x, y + 5, z), "glass")
        act("POST", "rollbacks", player=[ben.name, name])
        await ada.until(lambda: ada.session.entries > 1)
        await ada.place((x, y + 6, z), "brick")
        ben.send("complain", name=name, note="a tower").take("complaint_filed")
        command("allow", name)
        command("mute", name)
        command("export", name, str(tmp_path / "ada.json"))
        exported = json.loads((tmp_path / "ada.json").read_text())
        assert [edit["after"] for edit in exported["block_edits"]] == ["glass", "brick"]
        assert [len(exported[key]) for key in ("logins", "item_changes", "chat_reported")] == [1, 2, 1]
        assert (exported["account"]["name"], ben.name in str(exported)) == (name, False)

        assert "cancelled" in command("erase", name, code=1)
        command("erase", name, "--yes")
    for (table,) in query(cluster.postgres_url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"):
        assert query(cluster.postgres_url, f"SELECT t::text FROM {table} t WHERE strpos(t::text, $1) > 0", name) == []
    assert act("GET", "audit")[0]["path"] == "/api/players/(erased)"
    (edit,) = act("GET", f"history/blocks?world=s1p1&at={x},{y + 6},{z}")["entries"]
    assert (edit["player"], edit["after"]["block"]) == (None, "brick")
    assert dial().enter(name, token="x" * 20).welcome["login"] == 1
    assert ben.is_served()


def test_a_load_test_passes_maintenance_and_is_cleared_away_alone(cluster, dial, command, act):
    act("DELETE", "load-tests")  # what other tests have left
    ada, deltas = dial().enter(), "SELECT count(*) FROM deltas"
    before = query(cluster.postgres_url, deltas)
    act("PATCH", "policy", maintenance="closed")
    bots = [*STARSHARD, "bots", f"--url={cluster.url}", "--scenario=builders", "--count=4", "--duration=1"]
    refused = subprocess.run([*bots, "--load-test-token=a-guess"], capture_output=True, text=True)
    assert "not the server's load-test token" in refused.stderr
    subprocess.run([*bots, f"--load-test-token={LOAD_TEST_TOKEN}"], check=True, capture_output=True)
    assert query(cluster.postgres_url, deltas) > before
    assert "erased 4 accounts" in command("clear-load-tests")
    assert query(cluster.postgres_url, deltas) == before
    assert admin(cluster, "GET", f"/api/players/{ada.name}").is_success


def test_mistakes_get_one_line(dial, command):
    ada = dial().enter().name
    for arguments, code, words in (
        (["kick", "nobody"], 1, "no player of that name is online"),
        (["player", "nobody"], 1, "no player is called nobody"),
        (["player", "a/b"], 2, "is not a name"),
        (["mute", ada, "--for=soon"], 2, "not a length of time"),
        (["ban"], 2, "give either a name or a network"),
        (["ban", "--address=10.0.0.300"], 2, "bad network"),
        (["role", ada, "king"], 2, "'player', 'priority' or 'admin'"),
        (["rescue", ada, "--world=mars"], 1, "no world has the id"),
        (["rescue", ada, "--at=1,x"], 2, "bad at"),
        (["rules", "gravity=off"], 2, "bad gravity"),
        (["token", "create", "x", "--scope=all"], 2, "bad scopes"),
    ):
        (line,) = command(*arguments, code=code).splitlines()
        assert words in line


def test_the_other_commands_do_what_they_say(dial, command):
    ada, ben = dial().enter(), dial().enter()
    ben.send("complain", name=ada.name, note="rude").take("complaint_filed")
    (report,) = [each for each in json.loads(command("reports", "--json")) if each["accused"] == ada.name]
    assert ada.name not in command("reports", f"--dismiss={report['id']}")
    command("kick", ben.name, "--note=calm down")
    assert ben.take("goodbye")["detail"] == "calm down"
    undo = command("ban", ada.name, "--for=7d").split()[-2:]
    ada.take("goodbye", reason="banned")
    assert ada.name in command("bans")
    command(*undo)
    assert dial().enter(ada.name).is_served()
    assert command("token", "create", "helper", "--scope=read,moderate").startswith("starshard_")
    assert "moderate | read" in command("token", "list")
    command("token", "revoke", "helper")
    assert "DELETE  /api/tokens/helper" in command("audit", "--limit=1")
    line = json.loads(eventually(lambda: command("logs", "world opened", "--limit=1")))
    assert (line["role"], line["epoch"] > 0, "world" in line) == ("shard", True, True)
    assert json.loads(eventually(lambda: command("logs", ben.name)).splitlines()[0])["player"] == ben.name
