import pytest

from shared.protocol.intents import Craft, Label, Loot, Open, Scan, Stow
from shared.protocol.reasons import Reason
from tests.sim.flat import GROUND, TORUS

CORE = 42, GROUND, 40
KIT = {"base_core": 1, "beacon": 9, "crate": 1, "workshop": 1, "drill_3": 1, "scanner_1": 1, "iron_ore": 9, "dirt": 9}


def labels(person):
    return [(mark.kind, mark.owner, mark.label) for mark in person.session.belongings.landmarks.values()]


def test_a_base_keeps_strangers_from_every_action_but_looking_until_its_core_is_gone(game):
    ada = game.join("ada", carrying=KIT)
    crate, bench, free = ((41, GROUND, z) for z in (41, 42, 43))
    assert [ada.place(*each) for each in (("base_core", CORE), ("crate", crate), ("workshop", bench))] == [None] * 3
    ben = game.join("ben", carrying=KIT)
    game.crash_and_restart_world()
    game.wait(4)

    def tries():
        using = [ben.do(kind, *crate) for kind in (Open, Stow, Loot)]
        return {*using, ben.do(Craft, "iron_ingot", 1, bench), ben.place("dirt", free), ben.mine(crate, "drill_3", 1)}

    assert tries() | {ben.mine(CORE, "drill_3", 1), ben.do(Label, *CORE, "mine")} == {Reason.PROTECTED}
    assert ben.do(Scan, *CORE, 5) is None
    assert (labels(ada), labels(ben)) == ([("base", "ada", "")], [])
    assert ada.mine(CORE, "drill_3", 1) is None
    assert (tries(), labels(ada)) == ({None}, [])


def test_a_claim_is_a_cube_that_crosses_both_seams(game):
    edge = TORUS.depth // 2
    ada = game.join("ada", at=(1.5, GROUND, edge - 1.5), carrying=KIT)
    assert ada.place("base_core", (0, GROUND, edge - 1)) is None
    ben = game.join("ben", at=(TORUS.width - 4.5, GROUND + 4, 4.5 - edge), carrying=KIT)
    corner = -8, GROUND + 8, edge + 7
    outside = [(-9, *corner[1:]), (-8, GROUND + 9, edge + 7), (*corner[:2], edge + 8)]
    assert [ben.place("dirt", spot) for spot in (corner, *outside)] == [Reason.PROTECTED, None, None, None]


@pytest.mark.parametrize(("x", "reason"), [(58, Reason.BASE_TOO_NEAR), (59, None)])
def test_claims_do_not_overlap(game, x, reason):
    game.join("ada", carrying=KIT).place("base_core", CORE)
    assert game.join("ben", at=(56.5, GROUND, 40.5), carrying=KIT).place("base_core", (x, GROUND, 40)) == reason


def test_a_player_has_one_base_and_a_few_beacons_on_a_body(game):
    ada = game.join("ada", carrying={**KIT, "base_core": 2})
    assert [ada.place("base_core", (x, GROUND, 45)) for x in (40, 41)] == [None, Reason.ONE_BASE_ONLY]
    assert [ada.place("beacon", (x, GROUND, 43)) for x in range(38, 43)] == [*[None] * 4, Reason.TOO_MANY_BEACONS]
    ada.mine((38, GROUND, 43), "drill_3", 1)
    assert ada.place("beacon", (42, GROUND, 43)) is None


def test_the_whole_world_sees_a_beacon_once_it_is_stored_and_only_its_owner_or_an_admin_renames_it(game):
    ada, ben, far = game.join("ada", carrying=KIT), game.join("ben"), game.join("cy", at=(400.5, GROUND, 0.5))
    ada.place("beacon", CORE)
    refusals = [ada.do(Label, *CORE, text) for text in ("x" * 25, "a\nb", "\0", " Höhle <b> ")]
    assert (refusals, ben.do(Label, *CORE, "mine")) == ([*[Reason.BAD_LABEL] * 3, None], Reason.NOT_YOURS)
    assert labels(far) == [("beacon", "ada", "Höhle <b>")]
    game.world.players_by_id[ben.key[0]].is_admin, game.is_storing = True, False
    ben.submit(Label, *CORE, "Camp")
    game.tick(5)
    assert labels(far) == [("beacon", "ada", "Höhle <b>")]
    game.is_storing = True
    game.settle()
    assert labels(far) == labels(game.join("di")) == [("beacon", "ada", "Camp")]


def test_a_core_that_has_lost_its_owner_goes_to_whoever_names_it(game):
    ada = game.join("ada", carrying=KIT)
    ada.place("base_core", CORE)
    ada.leave()
    game.store.landmarks.clear()
    game.crash_and_restart_world()
    ben = game.join("ben")
    assert (ben.do(Label, *CORE, "Found"), labels(ben)) == (None, [("base", "ben", "Found")])
    assert game.join("cy", carrying=KIT).mine(CORE, "drill_3", 1) == Reason.PROTECTED


def test_no_base_is_founded_round_another_player_or_takes_their_beacon_or_lets_them_watch_on(game):
    ada, ben = game.join("ada", carrying=KIT), game.join("ben", at=(50.5, GROUND, 40.5), carrying=KIT)
    beacon, crate = (47, GROUND, 40), (46, GROUND, 41)
    assert [ben.place("beacon", beacon), ben.place("crate", crate), ben.do(Open, *crate)] == [None] * 3
    assert ada.place("base_core", CORE) == Reason.PLAYER_TOO_NEAR
    ben.move(51.1, GROUND, 40.5)
    assert [ada.place("base_core", CORE), ada.do(Stow, *crate), ben.mine(beacon, "drill_3", 1)] == [None] * 3
    assert not any(ben.session.belongings.contents)


def test_a_muted_player_names_nothing(game):
    ada = game.join("ada", carrying=KIT)
    ada.place("beacon", CORE)
    game.store.players[1] = game.store.players[1]._replace(muted_s=60)
    ada.connect()
    game.wait(1)
    assert [ada.do(Label, *CORE, text) for text in ("hey", "")] == [Reason.MUTED, None]
