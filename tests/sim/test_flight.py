"""Launching, flying, walking in space, landing, jumping and docking."""

import math

import pytest

from shared.cells import Stack
from shared.protocol import state
from shared.protocol.intents import CallShip, Craft, Loot, Recall, Travel, Use
from shared.protocol.reasons import Reason
from shared.protocol.space import Dock, Helm, Jump, Land, Launch
from shared.records import Landmark, Place
from tests.sim.flat import CHART, CONTENT, FAR, FAR_SPACE, GROUND, MOON, PAD, ROCK, SPACE, STATION, cell
from tests.sim.game import Game
from tests.sim.pilots import OPEN_SPACE, fitted, land, pilot
from world_shard.sim.space.traders import FLIGHT_S, STAY_S, round_of
from worldgen.chart import HIDDEN_SYSTEM
from worldgen.pads import Pad

BERTH = PAD.x, GROUND, PAD.z


def fitting(person, key):
    """Of their parked ship."""
    layout, berth = person.session.catalogue.ships["starter"], person.session.survival.ship.at
    offset = next(at for at, found in layout.items() if found.block == cell(key).block)
    return tuple(map(sum, zip(berth, offset, strict=True)))


def test_a_launch_needs_the_owner_aboard_frees_the_pad_and_begins_beside_the_body(coop):
    ada, ben = coop.join("ada", at=()), coop.join("ben", at=())
    ada.endow(ship=fitted(drain=30.0), hold=(Stack("iron_ore", 7),))
    assert [ben.go(Launch), ada.go(Launch), ada.go(Launch)] == [Reason.NOT_ABOARD, None, Reason.NO_NEED]
    flight = ada.voyage.flight
    assert (ada.world, flight.helm, flight.shield, flight.hull, ada.hold) == (SPACE, True, 55, 100, {"iron_ore": 7})
    assert 20 < math.dist(ada.position, CHART.orbs["alpha"].at) < 60
    assert not ben.session.ships


def test_the_rules_can_ground_all_ships():
    game = Game("coop", rules={"free_flight": False})
    assert game.join("ada", at=()).go(Launch) == Reason.RULED_OUT


@pytest.mark.parametrize("way", [(1, 0, 0), (0, 1, 0), (0, -1, 0), (0.58, -0.58, 0.57)])
@pytest.mark.parametrize(("speed", "is_honest"), [(14, True), (20, False)])
def test_a_ship_has_one_speed_whichever_way(coop, way, speed, is_honest):
    ada = pilot(coop, "ada", at=OPEN_SPACE)
    for _ in range(100):
        ada.move(*(axis + step * speed / 10 for axis, step in zip(ada.session.position, way, strict=True)), ticks=2)
    assert (Reason.TOO_FAST not in ada.session.snaps) == is_honest
    assert set(ada.session.snaps) <= {Reason.TELEPORTED, Reason.TOO_FAST}


def test_pilots_see_each_others_ships_fly_and_further_off_on_the_radar(coop):
    x, y, z = OPEN_SPACE
    ada, ben = pilot(coop, "ada", at=OPEN_SPACE), pilot(coop, "ben", at=(x + 30, y, z))
    ben.move(x + 30, y + 5, z, ticks=8)
    assert [(it.model, it.position) for it in ada.seen("craft").values() if it.name == "ben"] == [
        ("starter", (x + 30, y + 5, z))
    ]
    ben.put(x + 125, y, z)
    coop.wait(1.1)
    assert [it.name for it in ada.seen("craft").values()] == ["ada"]
    assert ada.voyage.radar.blips == (("craft", x + 125, y, z),)


def test_leaving_the_helm_parks_the_ship_and_outside_it_the_air_runs_down(coop):
    ada = pilot(coop, "ada", at=OPEN_SPACE)
    assert [ada.do(Helm, "take"), ada.do(Helm, "leave"), ada.do(CallShip)] == [Reason.NO_NEED, None, Reason.NOT_HERE]
    assert ada.session.ships.is_in_cabin(ada.position)
    assert not ada.seen("craft")
    x, y, z = OPEN_SPACE
    ada.put(x, y, z + 20)
    coop.wait(10)
    assert (ada.vitals.oxygen, ada.do(Helm, "take")) == (pytest.approx(95, abs=1), Reason.NOT_ABOARD)
    for _ in range(60):
        ada.move(x, ada.session.position[1] + 1.4, z + 20, ticks=2)
    assert ada.session.snaps[Reason.TOO_FAST]
    coop.crash_and_restart_world(SPACE)
    coop.settle()
    assert (ada.voyage.flight.helm, ada.session.survival.ship.at) == (False, (x, y - 2, z))
    assert [ada.do(Recall), ada.do(Helm, "take"), ada.voyage.flight.helm] == [None, None, True]


def test_landing_needs_nearness_and_only_asteroids_take_a_spacewalker(coop):
    ada = pilot(coop, "ada")
    assert [ada.go(Land, to) for to in (MOON, FAR, SPACE)] == [Reason.OUT_OF_REACH, *[Reason.UNKNOWN_WORLD] * 2]
    assert [ada.do(Helm, "leave"), land(ada, MOON), land(ada, ROCK)] == [None, Reason.NOT_AT_HELM, None]
    assert (ada.world, ada.session.survival.ship.at, ada.voyage.flight.helm) == (ROCK, BERTH, False)
    assert ada.session.ships.is_in_cabin(ada.position)


def test_of_two_ships_for_the_last_pad_one_lands_and_the_other_pilot_comes_on_foot(coop):
    pilots = [pilot(coop, name, at=(CHART.orbs[MOON].at[0], 40, 600 + n)) for n, name in enumerate(("ada", "ben"))]
    coop.wait(1)
    for each in pilots:
        each.submit(Land, MOON)
    coop.until(lambda: all(each.session.world == MOON for each in pilots))
    coop.settle()
    assert sorted(each.session.survival.ship.at == BERTH for each in pilots) == [False, True]
    assert [each.session.ships.berths for each in pilots] == [[BERTH]] * 2


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_crash_during_a_launch_leaves_one_ship_with_its_cargo(coop, is_stored):
    ada = coop.join("ada", at=())
    ada.endow(hold=(Stack("gold_ore", 9),))
    coop.is_storing = is_stored
    ada.submit(Launch)
    coop.tick()
    coop.is_storing = True
    coop.crash_and_restart_world()
    coop.until(lambda: ada.session.world == SPACE)
    coop.settle()
    assert (ada.hold, coop.world.ships.by_owner, ada.refusals) == ({"gold_ore": 9}, {}, [])


def test_the_map_goes_only_where_one_has_been_and_the_ship_returns_to_its_old_berth(coop):
    coop.cosmos.pads.append(Pad(500, GROUND - 1, 100))
    first, ada = coop.join("first", at=()), coop.join("ada", at=())
    assert [ada.go(Travel, MOON), ada.go(Launch), land(ada, MOON)] == [Reason.TRAVEL_FORBIDDEN, None, None]
    first.leave()
    assert ada.go(Travel, "alpha", (9, 9)) is None
    assert (ada.session.survival.ship.at, ada.voyage.visited.worlds) == ((500, GROUND, 100), (SPACE, MOON, "alpha"))
    ada.put(40, GROUND, 40)
    assert ada.go(Travel, MOON) == Reason.NOT_ABOARD


def test_another_system_needs_a_jump_drive_and_the_hidden_one_a_story(coop):
    ada = pilot(coop, "ada")
    assert ada.go(Jump, FAR_SPACE) == Reason.NEEDS_MODULE
    ada.endow(ship=fitted("jump_drive"))
    assert [ada.go(Jump, to) for to in (HIDDEN_SYSTEM, FAR, FAR_SPACE)] == [*[Reason.UNKNOWN_WORLD] * 2, None]
    assert ada.voyage.flight.helm
    assert math.dist(ada.position, CHART.orbs[FAR].at) < 60
    ada.endow(ship=fitted())
    assert ada.go(Travel, "alpha") == Reason.NEEDS_MODULE


def test_a_station_has_air_and_vendors_and_the_hold_at_hand(coop):
    ada = pilot(coop, "ada")
    assert land(ada, STATION) is None
    coop.wait(12)
    assert (ada.vitals.oxygen, ada.vitals.hunger, ada.session.survival.sky.weather) == (100, 100, -1)
    vendor = next(iter(ada.seen("vendor").values()))
    recipe = next(each for each in CONTENT.recipes.values() if each.vendor == vendor.model)
    ada.endow(hold=tuple(Stack(part.item, part.count) for part in recipe.inputs))
    assert ada.do(Craft, recipe.key) == Reason.NEEDS_VENDOR
    ada.put(*vendor.position)
    assert (ada.do(Craft, recipe.key), ada.hold, list(ada.inventory)) == (None, {}, [recipe.output.item])
    x, y, z = map(math.floor, ada.position)
    assert ada.mine((x, y - 1, z)) == Reason.PROTECTED
    assert ada.go(Launch) is None
    assert math.dist(ada.position, CHART.orbs[STATION].at) < 70


def test_docking_needs_a_port_and_consent_and_makes_guests_of_both(coop):
    x, y, z = OPEN_SPACE
    ada, ben = pilot(coop, "ada", "docking_port", at=OPEN_SPACE), pilot(coop, "ben", at=(x + 90, y, z))
    assert ada.do(Dock, "ask", "ben") == Reason.OUT_OF_REACH
    ben.put(x + 5, y, z)
    assert [ben.do(Dock, "ask", "ada"), ada.do(Dock, "ask", "Ben"), ada.do(Dock, "cross")] == [
        Reason.NEEDS_MODULE,
        None,
        Reason.NOT_DOCKED,
    ]
    assert ben.do(Dock, "ask", ben.voyage.dock_asked.name) is None
    assert (ada.voyage.docked.partner, len(ada.session.ships.berths), ada.do(Dock, "cross")) == ("ben", 2, None)
    assert [ada.do(Use, *fitting(ben, "medbay")), ada.do(Loot, *fitting(ben, "hold"))] == [None, Reason.PROTECTED]
    ben.leave()
    coop.wait(0.5)
    assert ada.voyage.docked.partner is None
    assert ada.session.ships.is_in_cabin(ada.position)


@pytest.mark.parametrize(("rule", "outcome"), [("off", (Reason.RULED_OUT, None)), ("free", (None, "ada"))])
def test_the_docking_rule(rule, outcome):
    game = Game("coop", rules={"docking": rule})
    ada, ben = pilot(game, "ada", "docking_port", at=OPEN_SPACE), pilot(game, "ben", at=OPEN_SPACE)
    assert (ada.do(Dock, "ask", "ben"), ben.voyage.docked.partner) == outcome


def test_a_trader_flies_in_barters_and_takes_a_pad_but_never_the_last(coop):
    coop.cosmos.pads += [Pad(400, GROUND - 1, 100), Pad(500, GROUND - 1, 100)]
    ada, ben = pilot(coop, "ada"), coop.join("ben", at=())
    number, its = next((n, it) for n in range(99) if (it := round_of(coop.world, 0, n)).port.id == "alpha")
    coop.now_s += 600 * number + FLIGHT_S / 2 - coop.world.clock_s
    coop.wait(0.5)
    space = coop.shard(SPACE).world
    ada.put(*space.entities.position(space.traffic.traders[0].slot))
    assert (its.name, its.theme) in [(it.name, it.model) for it in ada.seen("trader").values()]
    recipe = next(each for each in CONTENT.recipes.values() if each.vendor == its.theme)
    ada.endow(hold=tuple(Stack(part.item, part.count) for part in recipe.inputs))
    assert ada.do(Craft, recipe.key) is None
    coop.now_s += FLIGHT_S
    coop.wait(3)
    assert [it.owner for it in ben.told(state.Landmark) if it.kind == "trader"][-1:] == [its.name]
    assert sorted(berth.spot[0] for berth in coop.world.ships.by_owner.values()) == [300, 500]
    coop.now_s += STAY_S
    coop.wait(2)
    assert -1 not in coop.world.ships.by_owner


def relocate(game, person, world):
    """As an operator would."""
    row = game.store.players[person.key[0]]
    game.store.players[person.key[0]] = row._replace(place=Place(world), present=False)
    game.crash_and_restart_world(row.place.world)
    game.until(lambda: person.session.world == world)
    game.wait(1)


def test_a_wrecked_ship_may_leave_a_station_where_nothing_can_be_mined_to_mend_it(coop):
    ada = coop.join("ada", at=())
    ada.endow(ship=fitted(is_wrecked=True))
    relocate(coop, ada, STATION)
    assert [ada.go(Launch), land(ada, "alpha"), ada.go(Launch)] == [None, None, Reason.SHIP_WRECKED]


def test_the_way_home_from_the_hidden_system_needs_no_jump_drive(coop):
    ada = coop.join("ada", at=())
    relocate(coop, ada, HIDDEN_SYSTEM)
    assert [ada.go(Travel, FAR), ada.go(Travel, "alpha")] == [Reason.TRAVEL_FORBIDDEN, None]


def test_with_room_for_only_one_of_two_ships_docking_parks_neither():
    game, (x, y, z) = Game("coop", rules={"docking": "free"}), OPEN_SPACE
    ada, ben = pilot(game, "ada", "docking_port", at=(x + 100, y, z)), pilot(game, "ben", at=(x + 65, y, z))
    for dx in (0, 60):
        game.shard(SPACE).world.landmarks.put((x + dx, y, z), Landmark("core", 0, 99, "cy", ""))
    assert ada.do(Dock, "ask", "ben") == Reason.NO_LANDING_SITE
    assert (ada.voyage.flight.helm, ben.voyage.flight.helm) == (True, True)


def test_a_search_for_room_to_park_that_fails_is_not_made_again_at_once(coop):
    ada = pilot(coop, "ada", at=OPEN_SPACE)
    coop.shard(SPACE).world.landmarks.put(OPEN_SPACE, Landmark("core", 0, 99, "cy", ""))
    for _ in range(16):
        ada.submit(Helm, "leave")
    coop.wait(1)
    assert ada.refusals in ([Reason.NO_LANDING_SITE] * n for n in (1, 2, 3))
