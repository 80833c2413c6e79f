"""What holds for all players at once. Acts go to the first gateway, and players use the second."""

from tests.wire import admin, eventually, fresh_name


def fate(wire, *arguments, **hello):
    return wire.hello(*arguments, **hello).take("welcome", "goodbye").get("reason", "in")


def test_maintenance_turns_newcomers_away_and_then_sends_all_but_admins_out(cluster, dial, command):
    ada, boss = dial(1).enter(), dial(1).enter()
    command("role", boss.name, "admin")
    command("maintenance", "closed", "--note=back at six")
    eventually(lambda: fate(dial(1)) == "maintenance")
    goodbye = dial(1).hello().take("goodbye")
    assert (goodbye["detail"], goodbye["retry_after_s"] > 0) == ("back at six", True)
    ada = dial(1).enter(ada.name, resume=ada.welcome["login"])  # as after a gateway's drain

    command("maintenance", "cleared")
    ada.take("goodbye", reason="maintenance")
    assert fate(dial(1), ada.name, resume=ada.welcome["login"]) == "maintenance"
    assert boss.is_served()
    assert fate(dial(1), boss.name) == "in"
    command("maintenance", "off")
    eventually(lambda: fate(dial(1), ada.name, resume=ada.welcome["login"]) == "in")


def test_the_allow_list_counts_once_it_is_on_and_makes_no_account_for_a_stranger(cluster, dial, command):
    ada, ben, expected, stranger = dial(1).enter(), dial(1).enter(), fresh_name(), fresh_name()
    assert expected.upper() in command("allow", ada.name, expected.upper())
    command("policy", "--allow-list")
    ben.take("goodbye", reason="not_allowed")
    assert (ada.is_served(), fate(dial(1), expected), fate(dial(1), stranger)) == (True, "in", "not_allowed")
    assert admin(cluster, "GET", f"/api/players/{stranger}").status_code == 404
    command("disallow", ada.name)
    ada.take("goodbye", reason="not_allowed")


def test_an_announcement_comes_once_to_all_and_a_greeting_at_each_login_but_no_resume(dial, command):
    ada, ben = dial(0).enter(), dial(1).enter()
    command("announce", "<b>Fireworks</b>", "at", "nine")
    assert [wire.take("announcement")["text"] for wire in (ada, ben)] == ["<b>Fireworks</b> at nine"] * 2
    command("policy", "--greeting=Be kind.")
    cy = dial().enter()
    assert cy.take("announcement")["text"] == "Be kind."
    for wire in (ada, dial().enter(cy.name, resume=cy.welcome["login"])):
        assert wire.is_served()
        assert "announcement" not in [message["type"] for message in wire.unread]


def test_changed_rules_reach_an_open_world_and_hold_in_one_that_opens(dial, command):
    ada = dial(1).enter(start_world="s1p1")
    ada.take("rules", flight=True, free_travel=True)
    assert "flight:           no" in command("rules", "flight=off", "free-travel=no")
    ada.take("rules", flight=False, free_travel=False)
    assert ada.send("travel", seq=1, world="s1p1", to_world="s1p2").take("answer")["refusal"] == "travel_forbidden"
    ada.send("move", visit=ada.me["visit"], x=ada.me["x"], y=ada.me["y"] + 6, z=ada.me["z"]).take("snap")

    command("rescue", ada.name, "--world=s2p1")
    ada.take("entered", world="s2p1")
    assert not ada.take("rules")["flight"]
    assert not dial(1).enter().welcome["free_travel"]
