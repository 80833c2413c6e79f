"""Rocks, salvage, hostiles, and what a ship can take."""

import pytest

from shared.cells import Stack
from shared.protocol.intents import ScanCreature, Travel
from shared.protocol.reasons import Reason
from shared.protocol.social import Ally
from shared.protocol.space import Fire, Launch, Repair, Tow
from tests.sim.flat import CHART, CONTENT, SPACE, STATION
from tests.sim.game import Game
from tests.sim.pilots import OPEN_SPACE, fitted, pilot, shoot_apart
from world_shard.sim.space.hostiles import FIRST_RAID_S
from world_shard.sim.space.rocks import RETURN_S


def by_a_rock(person, blocks=30):
    """Returns its entity, its place and what it drops."""
    person.game.wait(1.2)
    entity, rock = min(person.seen("rock").items())
    person.put(rock.position[0], rock.position[1] + blocks, rock.position[2])
    return entity, rock.position, {drop.item: drop.count for drop in CONTENT.rocks[rock.model].drops}


def raided(game, person):
    game.wait(1.1)
    game.now_s += FIRST_RAID_S[1]
    game.until(lambda: person.seen("hostile"))


def test_a_gun_has_a_range_and_a_cooldown_and_must_be_fitted(coop):
    ada = pilot(coop, "ada", carrying={"scanner_1": 1})
    rock, (x, y, z), _ = by_a_rock(ada, 70)
    assert [ada.aim(Fire, rock, gun) for gun in ("cannon_2", "laser")] == [Reason.NEEDS_MODULE, Reason.OUT_OF_REACH]
    ada.put(x, y + 40, z)
    for _ in range(2):
        ada.submit(Fire, ada.session.visit, rock, "laser")
    assert (ada.aim(ScanCreature, rock, 0), ada.answers[-3:-1]) == (None, [None, Reason.COOLING_DOWN])
    assert ada.session.belongings.progress.knowledge == 4
    coop.decree(asteroid_breaking=False)
    coop.wait(1)
    assert ada.aim(Fire, rock, "laser") == Reason.RULED_OUT


def test_a_broken_rock_floats_as_salvage_through_a_failover_is_taken_once_and_comes_back(coop):
    ada = pilot(coop, "ada")
    rock, place, drops = by_a_rock(ada)
    assert shoot_apart(ada, rock) in (4, 5)
    coop.crash_and_restart_world(SPACE)
    coop.wait(1.5)
    assert place not in [each.position for each in ada.seen("rock").values()]
    ben, (salvage,) = pilot(coop, "ben", at=ada.position), ada.seen("salvage")
    for each in (ada, ben):
        each.submit(Tow, each.session.visit, salvage)
    coop.settle()
    assert (ada.hold, ben.hold, ben.refusals) == (drops, {}, [Reason.NOTHING_THERE])
    coop.crash_and_restart_world(SPACE)
    coop.now_s += RETURN_S
    coop.wait(1.5)
    assert (ada.hold, ada.seen("salvage")) == (drops, {})
    assert place in [each.position for each in ada.seen("rock").values()]


def test_the_tractor_draws_in_what_is_near_and_leaves_what_does_not_fit(coop):
    ada = pilot(coop, "ada")
    rock, (x, y, z), drops = by_a_rock(ada)
    common, rare = drops
    ada.endow(hold=(*[Stack("dirt", 99)] * 47, Stack(common, 97)))
    shoot_apart(ada, rock)
    ada.put(x, y + 15, z)
    coop.wait(1)
    assert (ada.hold[common], ada.session.survival.replies[-1].key) == (99, "reply.hold_full")
    ada.endow(hold=())
    assert (ada.aim(Tow, *ada.seen("salvage")), ada.hold) == (None, {common: 3, rare: 2})


def test_with_no_tractor_the_drops_go_straight_into_the_hold(coop):
    ada = pilot(coop, "ada")
    ada.endow(ship=fitted()._replace(modules=("laser",)))
    rock, _, drops = by_a_rock(ada)
    shoot_apart(ada, rock)
    assert (ada.hold, ada.seen("salvage")) == (drops, {})


def test_ramming_hurts_once_by_speed_and_the_shield_comes_back(coop):
    ada = pilot(coop, "ada")
    _, (x, y, z), _ = by_a_rock(ada)
    for step in range(20):
        ada.move(x, y + 30 - 1.4 * step, z, ticks=2)
    assert (ada.voyage.flight.shield, ada.voyage.flight.hull) == (pytest.approx(55 - 0.8 * 14, abs=1), 100)
    coop.wait(12)
    assert ada.voyage.flight.shield == 55


def test_drones_come_for_one_pilot_and_can_be_shot_down():
    game = Game("coop", rules={"drones": "normal"})
    ada = pilot(game, "ada", at=OPEN_SPACE)
    raided(game, ada)
    game.until(lambda: ada.voyage.flight.shield < 55)
    assert ada.go(Travel, "alpha") == Reason.UNDER_FIRE
    ben = pilot(game, "ben", at=OPEN_SPACE)
    game.wait(3)
    assert [shoot_apart(ada, drone) for drone in list(ada.seen("hostile"))] == [3, 3]
    for salvage in list(ada.seen("salvage")):
        assert ada.aim(Tow, salvage) is None
    assert (ada.hold, ada.voyage.story.score, ben.voyage.flight.shield) == ({"data_fragment": 2}, 2 + 2, 55)


def test_nothing_comes_near_a_station_and_what_has_come_turns_back():
    game = Game("coop", rules={"drones": "extreme"})
    ada = pilot(game, "ada", at=OPEN_SPACE)
    raided(game, ada)
    x, y, z = CHART.orbs[STATION].at
    ada.put(x, y + 60, z)
    game.now_s += 300
    game.wait(2)
    assert not game.shard(SPACE).world.traffic.foes


@pytest.mark.parametrize("keep_ship", [True, False])
def test_a_ship_that_is_shot_down_is_back_on_its_pad_with_its_cargo(keep_ship):
    game = Game("coop", rules={"drones": "extreme", "keep_ship": keep_ship})
    ada = pilot(game, "ada", at=OPEN_SPACE)
    ada.endow(hold=(Stack("wall", 40),))
    raided(game, ada)
    game.until(lambda: ada.session.world == "alpha")
    game.settle()
    lost = ada.voyage.ship_lost
    assert (lost.by, lost.wrecked, ada.hold, ada.voyage.flight.hull) == (
        "hostile.drone",
        not keep_ship,
        {"wall": 40},
        100,
    )
    if not keep_ship:
        assert [ada.go(Launch), ada.do(Repair), ada.go(Launch), ada.do(Repair)] == [
            *(Reason.SHIP_WRECKED, None),
            *(Reason.SHIP_WRECKED, Reason.NOT_IN_INVENTORY),
        ]
        ada.endow(hold=(Stack("wall", 99),))
        assert ada.do(Repair) is None
    assert ada.go(Launch) is None


def test_ships_shoot_each_other_only_under_pvp_and_spare_allies(coop):
    ada, ben = pilot(coop, "ada", at=OPEN_SPACE), pilot(coop, "ben", at=OPEN_SPACE)
    crafts = {craft.name: entity for entity, craft in ada.seen("craft").items()}
    assert ada.aim(Fire, crafts["ben"], "laser") == Reason.INVULNERABLE
    coop.decree(pvp=True)
    assert [ada.aim(Fire, crafts[name], "laser") for name in ("ada", "ben")] == [Reason.INVULNERABLE, None]
    assert (ada.voyage.flight.shield, ben.voyage.flight.shield) == (55, 41)
    assert [ada.do(Ally, "ben", "ask"), ben.do(Ally, "ada", "ask")] == [None, None]
    coop.wait(1)
    assert ada.aim(Fire, crafts["ben"], "laser") == Reason.INVULNERABLE
    coop.decree(friendly_fire=True)
    assert ada.aim(Fire, crafts["ben"], "laser") is None
    coop.decree(ship_weapons=False)
    coop.wait(1)
    assert ada.aim(Fire, crafts["ben"], "laser") == Reason.RULED_OUT
