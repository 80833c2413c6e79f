"""Commands that change the game, and rules that change while it runs."""

import pytest
from msgspec.structs import replace

from shared.protocol import limits, state
from shared.protocol.intents import Command, Craft
from shared.protocol.reasons import Reason
from tests.sim.flat import GROUND, TORUS


def run(person, line):
    refusal = person.do(Command, line)
    return refusal or (person.session.survival.replies[-1].key, *person.session.survival.replies[-1].values)


@pytest.fixture
def boss(coop):
    boss = coop.join("The Boss")
    coop.decree(admins=[boss], cheats=True)
    return boss


def test_a_command_needs_the_role_and_the_rule_and_is_logged(coop, boss):
    ada = coop.join("ada 2")
    assert run(ada, "/give wall") == Reason.ADMINS_ONLY
    assert run(boss, "/GIVE  wall 120 ADA 2") == ("reply.given", "120", "wall")
    assert run(boss, "/give moon") == ("reply.unknown_item", "moon")
    assert run(boss, "/give wall 5 cy") == ("reply.not_here", "cy")
    assert (ada.inventory, boss.inventory) == ({"wall": 120}, {})
    assert "The Boss: /give wall 120 ADA 2" in coop.store.cheats[0]
    coop.decree(cheats=False)
    assert run(boss, "/give wall") == Reason.CHEATS_OFF


@pytest.mark.parametrize("line", ["/give", "/give wall -1", "/tp", "/time 25:00", "/weather hot", "/fly maybe"])
def test_a_bad_line_is_answered_with_its_usage(boss, line):
    key, usage = run(boss, line)
    assert (key, usage.split()[0]) == ("reply.usage", line.split()[0])


def test_every_command_that_clients_send_to_a_world_is_known_there(boss):
    assert Reason.UNSUPPORTED not in [run(boss, f"/{name}") for name in limits.WORLD_COMMANDS]


def test_teleports_go_to_the_ground_to_a_point_or_to_a_player(coop, boss):
    coop.join("ada", at=(90.5, GROUND, 9.5))
    places = [(run(boss, f"/tp {where}"), boss.position)[1] for where in ("500 -100", "-8, 90, 7", "ada")]
    assert places == [(500, GROUND, -100), (TORUS.width - 8, 90, 7), (90.5, GROUND, 9.5)]


def test_time_and_weather_are_set_for_all_and_outlive_a_crash(coop, boss):
    ada = coop.join("ada")
    run(boss, "/time 21:00")
    run(boss, "/weather storm")
    coop.crash_and_restart_world()
    coop.settle()
    sky = ada.session.survival.sky
    assert ((sky.time + 40.5 / TORUS.width) % 1, sky.weather) == (pytest.approx(21 / 24, abs=0.005), 3)


def test_powers_hold_for_their_admin_alone_and_end_with_the_rule(coop, boss):
    ada = coop.join("ada")
    assert [run(boss, f"/{power}")[0] for power in ("fly", "god", "build")] == ["reply.on"] * 3
    assert boss.told(state.Rules)[-1] == state.Rules(True, False, creative=True, harm=False, pvp=False)
    assert [person.do(Craft, "tank_3") for person in (boss, ada)] == [None, Reason.NEEDS_BLUEPRINT]
    for step in range(60):
        boss.move(40.5, GROUND + step / 2, 40.5)
    assert not boss.told(state.Snap)
    coop.decree(cheats=False)
    assert boss.told(state.Rules)[-1] == replace(ada.told(state.Rules)[-1], free_chat=True)
    for y in range(GROUND + 29, GROUND - 1, -1):
        boss.move(40.5, y, 40.5)
    coop.tick(10)
    assert (boss.position[1], boss.vitals.health) == (GROUND, 100)
