"""Commands that are typed in chat. The admin uses the first gateway, and players the second."""

import pytest

from tests.wire import eventually, fresh_name


def reply_to(wire, line):
    told = wire.send("say", text=line).take("reply", "notice")
    return (told["key"], *told["values"]) if told["type"] == "reply" else told["reason"]


@pytest.fixture
def boss(dial, act):
    boss = dial(0).enter()
    act("PUT", f"players/{boss.name}/role", role="admin")
    return boss


def test_anybody_lists_commands_and_rules_but_only_an_admin_changes_them(dial, boss, act):
    ada = dial(1).enter()
    assert "/give" in reply_to(ada, "/help")[1]
    assert "pvp off" in reply_to(ada, "/rule")[1]
    assert [reply_to(ada, line) for line in ("/rule pvp on", f"/kick {boss.name}")] == ["admins_only"] * 2

    assert "pvp on" in reply_to(boss, " /Rule  PvP=on")[1]
    assert "machines extreme" in reply_to(boss, "/rule machines extreme")[1]
    ada.take("rules", pvp=True)
    assert reply_to(boss, "/rule oxygen on") == ("reply.usage", "/rule oxygen off | slow | normal | fast")
    assert reply_to(boss, "/rule gravity off") == ("reply.unknown_rule", "gravity")
    assert "vehicle_damage 0.25," in reply_to(boss, "/rule vehicle-damage = .25")[1]
    assert reply_to(boss, "/rule vehicle_damage nan") == ("reply.usage", "/rule vehicle_damage 0 … 100")
    assert "disabled_vehicles ah-64,t 90," in reply_to(boss, "/rule disabled_vehicles AH-64; rig:ah-64, T 90,")[1]
    assert "disabled_vehicles none," in reply_to(boss, "/rule disabled_vehicles none")[1]
    rules = act("GET", "policy")["rules"]
    assert (rules["vehicle_damage"], rules["disabled_vehicles"]) == (0.25, "")
    assert (rules["pvp"], rules["machines"], rules["oxygen"], rules["flight"]) == (True, "extreme", "normal", True)

    act("PUT", f"players/{boss.name}/role", role="player")
    assert reply_to(boss, "/rule pvp off") == "admins_only"
    assert "chat" not in [message["type"] for message in ada.unread + boss.unread]


def test_an_admin_mutes_kicks_and_bans_by_name_and_it_is_logged(dial, boss, act):
    ada = dial(1).enter(f"{fresh_name()} 2h")
    assert reply_to(boss, "/mute nobody at all") == ("reply.unknown_player", "nobody at all")
    assert reply_to(boss, "/mute") == ("reply.usage", "/mute player [10m]")
    assert reply_to(boss, f"/mute {ada.name.upper()} 10m") == ("reply.done",)
    eventually(lambda: ada.send("say", text="hello").take("notice", "chat").get("reason") == "muted", pause_s=0.8)
    reply_to(boss, f"/unmute {ada.name}")
    eventually(lambda: ada.send("say", text="back").take("notice", "chat").get("text") == "back", pause_s=0.8)

    reply_to(boss, f"/kick {ada.name}: calm down")
    assert ada.take("goodbye", reason="kicked")["detail"] == "calm down"
    reply_to(boss, f"/ban {ada.name}: for good")
    (ban,) = [ban for ban in act("GET", "bans") if ban["name"] == ada.name]
    assert (ban["until"], ban["note"]) == (None, "for good")
    assert dial(1).hello(ada.name).take("goodbye")["reason"] == "banned"
    reply_to(boss, f"/unban {ada.name}")
    dial(1).enter(ada.name)

    logged = act("GET", f"audit?player={ada.name}")
    assert [(entry["path"], entry["status"]) for entry in reversed(logged)] == [
        (f"/{name}", 200) for name in ("mute", "unmute", "kick", "ban", "unban")
    ]


def test_a_cheat_changes_the_game_and_is_logged_with_it(dial, boss, act):
    boss = dial().enter(boss.name)  # a world hears of a new role within 3 s, or at an entry
    boss.send("command", seq=1, world=boss.me["world"], text="/give cable 7")
    assert (boss.take("slot", item="cable")["amount"], boss.take("answer")["refusal"]) == (7, None)
    assert act("GET", f"audit?player={boss.name}")[0]["body"] == f"{boss.name}: /give cable 7"
