"""Furnishing and rebuilding ships, modules, fleets, wrecks, and players' stations."""

from itertools import product

from shared.cells import AIR, Stack
from shared.geometry import MAX_Y
from shared.protocol import state
from shared.protocol.intents import CallShip, Craft, Place, Travel
from shared.protocol.reasons import Reason
from shared.protocol.social import Ally
from shared.protocol.space import BuildShip, ClaimWreck, Helm, Launch, Moor, Refit, Repair, SwitchShip
from shared.records import Vessel
from tests.sim.flat import CHART, CONTENT, GROUND, PAD, SPACE, cell
from tests.sim.game import Game
from tests.sim.pilots import OPEN_SPACE, fitted, land, pilot
from worldgen.sites import Site

IN_THE_CABIN, ROOF = (PAD.x + 1, GROUND + 1, PAD.z - 3), (PAD.x + 1, GROUND + 4, PAD.z)


def price_of(*entries):
    return tuple(Stack(part.item, part.count) for entry in entries for part in entry.cost)


def test_furniture_travels_with_the_ship_is_seen_by_others_once_stored_and_comes_back_out(coop):
    ada = coop.join("ada", at=(), carrying={"lamp": 2, "crate": 1, "drill_3": 1})
    ben = coop.join("ben", at=(PAD.x + 0.5, GROUND + 1, PAD.z + 0.5), carrying={"lamp": 1})
    assert [ben.place("lamp", IN_THE_CABIN), ada.place("crate", IN_THE_CABIN)] == [
        Reason.PROTECTED,
        Reason.NOT_PLACEABLE,
    ]
    coop.is_storing = False
    ada.submit(Place, *IN_THE_CABIN, 0)
    coop.wait(0.5)
    assert ben.session.ships.cell(IN_THE_CABIN) == AIR
    coop.is_storing = True
    coop.settle()
    assert (ben.session.ships.cell(IN_THE_CABIN), ben.sees(IN_THE_CABIN)) == (cell("lamp"), AIR)
    assert [ada.go(Launch), land(ada, "beta")] == [None, None]
    assert ada.session.ships.cell(IN_THE_CABIN) == cell("lamp")
    assert [ada.mine(spot, "drill_3", for_s=1) for spot in (ROOF, IN_THE_CABIN)] == [Reason.NEEDS_SPACEWALK, None]
    assert (ada.inventory["lamp"], ada.session.ships.cell(IN_THE_CABIN)) == (2, AIR)


def test_the_hull_is_rebuilt_in_space_yields_nothing_and_stays_small_enough_for_a_pad(coop):
    ada, (x, y, z) = pilot(coop, "ada", at=OPEN_SPACE, carrying={"wall": 9, "drill_3": 1}), OPEN_SPACE
    assert ada.do(Helm, "leave") is None
    assert (ada.mine((x + 1, y + 2, z), "drill_3", for_s=1), ada.inventory["wall"], len(ada.inventory)) == (None, 9, 2)
    outcomes = [ada.place("wall", (x + dx, y - 2, z + 3)) for dx in (7, 6, 7, 8)]
    assert outcomes == [Reason.NEEDS_CORE, None, None, Reason.NEEDS_CORE]
    assert [ada.do(Helm, "take"), land(ada, "alpha")] == [None, None]
    assert [ada.session.ships.cell(spot) for spot in ((PAD.x + 7, GROUND, PAD.z + 3), ROOF)] == [cell("wall"), AIR]
    assert (ada.do(Repair), ada.inventory["wall"], ada.session.ships.cell(ROOF)) == (None, 6, cell("hull"))


def test_modules_cost_their_blueprint_and_parts_and_change_the_ship(coop):
    ada, modules = coop.join("ada", at=(), carrying={"iron_plate": 3}), CONTENT.modules
    assert ada.do(Refit, "armour", "fit") == Reason.NEEDS_BLUEPRINT
    ada.endow(blueprints=("ship_armour", "storage"))
    assert ada.do(Refit, "armour", "fit") == Reason.NOT_IN_INVENTORY
    ada.endow(hold=(*price_of(modules["armour"]), Stack("iron_plate", 5)))
    assert [ada.do(Refit, key, "fit") for key in ("armour", "hold_1", "armour")] == [None, None, Reason.NO_NEED]
    assert (ada.voyage.flight.most_hull, len(ada.session.survival.ship.hold), ada.hold, ada.inventory) == (
        200,
        72,
        {},
        {},
    )
    ada.endow(hold=(*[None] * 60, Stack("dirt", 1)))
    assert [ada.do(Refit, key, "remove") for key in ("hold_1", "reactor", "armour")] == [
        *(Reason.HOLD_IN_USE, Reason.FIXED_PART),
        None,
    ]


def test_a_plate_mends_ten_and_no_more_are_used_than_needed(coop):
    ada = coop.join("ada", at=(), carrying={"iron_plate": 2})
    ada.endow(ship=fitted(damage=35.0))
    assert (ada.do(Repair), ada.voyage.flight.hull, ada.do(Repair)) == (None, 85, Reason.NOT_IN_INVENTORY)
    ada.endow(hold=(Stack("iron_plate", 9),))
    assert (ada.do(Repair), ada.voyage.flight.hull, ada.hold) == (None, 100, {"iron_plate": 7})


def test_each_ship_of_a_fleet_keeps_its_hold_and_switching_makes_no_item(coop):
    ada, hauler = coop.join("ada", at=()), CONTENT.ships["hauler"]
    ada.endow(blueprints=(hauler.blueprint,), hold=(*price_of(hauler), Stack("gold_ore", 3)))
    assert [ada.do(BuildShip, key) for key in ("starter", "hauler")] == [Reason.UNKNOWN_RECIPE, None]
    history = list(coop.store.items)
    assert [ada.do(SwitchShip, 2), ada.do(SwitchShip, 1)] == [Reason.NOTHING_THERE, None]
    coop.crash_and_restart_world()
    coop.settle()
    assert [ship[0] for ship in ada.voyage.fleet.ships] == ["hauler", "starter"]
    assert (ada.hold, ada.voyage.fleet.stored, coop.store.items) == ({}, (("gold_ore", 3),), history)
    assert [ship.model for ship in ada.seen("ship").values()] == ["hauler"]
    assert ada.session.ships.is_in_cabin(ada.position)
    assert (ada.do(SwitchShip, 1), ada.hold) == (None, {"gold_ore": 3})


def test_a_wreck_is_claimed_once_when_its_hull_is_whole():
    hull = tuple(((40 + n, GROUND, 44), "hull") for n in range(3))
    game = Game("coop", sites=[Site("wreck", "", (38, GROUND - 2, 42), (6, 6, 6), (), "scout", hull)])
    ada, ben = game.join("ada", carrying={"hull": 1}), game.join("ben")
    game.lay({spot: cell("hull") for spot, _ in hull[:2]})
    assert ada.do(ClaimWreck) == Reason.HULL_BREACHED
    assert ada.voyage.breaches.cells == ((42, GROUND, 44, cell("hull").block),)
    assert [ada.place("hull", hull[2][0]), ada.do(ClaimWreck)] == [None, None]
    assert ([ship[0] for ship in ada.voyage.fleet.ships], ben.sees(hull[0][0])) == (["starter", "scout"], AIR)
    game.crash_and_restart_world()
    game.settle()
    game.lay({spot: cell("hull") for spot, _ in hull})
    assert ben.do(ClaimWreck) == Reason.NOTHING_THERE


def outpost(game, person):
    """A closed room round a core, with all but its door in place."""
    x, y, z = OPEN_SPACE
    assert person.do(Helm, "leave") is None
    person.put(x + 30.5, y, z + 0.5)
    core = x + 30, y - 1, z
    assert person.place("station_core", core) is None
    for dx, dy, dz in product((-2, -1, 0, 1, 2), (-1, 0, 1, 2), (-1, 0, 1)):
        is_shell = abs(dx) == 2 or abs(dz) == 1 or dy in (-1, 2)
        if is_shell and (dx, dy, dz) not in ((0, -1, 0), (2, 1, 0)):
            assert person.place("wall", (x + 30 + dx, y + dy, z + dz)) is None
    return core


def test_a_core_claims_space_and_opens_as_a_station_with_air_a_kiosk_and_a_place_on_the_map(coop):
    goods = {"station_core": 1, "wall": 99, "sliding_door": 1, "kiosk": 1}
    ada, ben = pilot(coop, "ada", at=OPEN_SPACE, carrying=goods), pilot(coop, "ben", carrying=goods)
    x, y, z = core = outpost(coop, ada)
    assert (ada.vitals.breathing, ben.do(Moor, core)) == (False, Reason.NOTHING_THERE)
    assert [ada.place("sliding_door", (x + 2, y + 2, z)), ada.place("kiosk", (x - 1, y + 1, z))] == [None, None]
    coop.crash_and_restart_world(SPACE)
    coop.wait(2)
    assert (ada.vitals.breathing, ben.told(state.Landmark)[-1].kind) == (True, "station")
    recipe = next(each for each in CONTENT.recipes.values() if each.vendor and len(each.inputs) == 1)
    assert [ada.do(Craft, recipe.key, 1, at) for at in (None, (x - 1, y + 1, z))] == [
        Reason.NEEDS_VENDOR,
        Reason.NOT_IN_INVENTORY,
    ]
    ben.put(x, y, z + 60)
    assert [ben.do(Moor, core), ben.do(Helm, "leave")] == [Reason.NOT_YOURS, None]
    ben.put(x, y, z + 5)
    assert [ben.mine((x, y, z + 1)), ben.place("wall", (x, y, z + 2))] == [Reason.PROTECTED] * 2

    ada.put(OPEN_SPACE[0] + 0.5, y, z + 0.5)
    assert [ada.go(Travel, "alpha"), ada.go(Travel, SPACE, (x, z)), ada.do(Moor, core)] == [None] * 3
    assert ada.position == (x + 0.5, y + 1, z + 0.5)


def test_a_core_needs_open_space_and_a_spacewalk(coop):
    ada = coop.join("ada", carrying={"station_core": 1})
    assert ada.place("station_core", (42, GROUND, 42)) == Reason.NOT_IN_SPACE
    ben, (x, y, z) = pilot(coop, "ben", carrying={"station_core": 1}), map(int, CHART.orbs["alpha"].at)
    ben.put(x, y + 100, z)
    assert ben.place("station_core", (x + 3, y + 100, z)) == Reason.NEEDS_SPACEWALK
    assert ben.do(Helm, "leave") is None
    ben.put(x + 12, y + 100, z)
    assert ben.place("station_core", (x + 14, y + 100, z)) == Reason.NO_ROOM_FOR_STATION


def test_a_ship_that_is_moored_at_an_allys_station_is_still_there_after_a_failover(coop):
    ada = pilot(coop, "ada", at=OPEN_SPACE, carrying={"station_core": 1, "wall": 99, "sliding_door": 1})
    x, y, z = core = outpost(coop, ada)
    ben = pilot(coop, "ben", at=(x, y, z + 30))
    assert ada.place("sliding_door", (x + 2, y + 2, z)) is None
    assert [ada.do(Ally, "ben", "ask"), ben.do(Ally, "ada", "ask"), ben.do(Moor, core)] == [None] * 3
    berth = ben.session.survival.ship.at
    coop.crash_and_restart_world(SPACE)
    coop.wait(1)
    assert (ben.voyage.flight.helm, ben.session.survival.ship.at) == (False, berth)


def test_a_ship_that_has_grown_does_not_return_to_a_berth_under_the_top_of_the_world(coop):
    ada, mast = pilot(coop, "ada"), tuple((0, y, 0, *cell("wall")) for y in range(5, 15))
    ada.endow(ship=fitted(edits=mast), visited=(("alpha", (40, MAX_Y - 8, 40)),))
    assert (ada.go(Travel, "alpha"), ada.session.survival.ship.at) == (None, (PAD.x, GROUND, PAD.z))


def test_what_the_owner_has_built_in_comes_out_by_hand_even_from_a_fixed_cell(coop):
    """Or they could wall themselves in. Edits come to lie on fixed cells when the content changes a ship's type."""
    ada, plan = coop.join("ada", at=(), carrying={"wall": 1}), coop.world.rules.shipyard.model(fitted()).plan
    hold = next(at for at, found in plan.cells.items() if found.block == cell("hold").block)
    ada.endow(ship=Vessel("withdrawn", edits=((*hold, *cell("lamp")),)))
    coop.crash_and_restart_world()
    coop.wait(1)
    hold = PAD.x + hold[0], GROUND + hold[1], PAD.z + hold[2]
    assert ada.place("wall", IN_THE_CABIN) is None
    assert [ada.mine(spot, for_s=4) for spot in (IN_THE_CABIN, hold)] == [None, None]
    assert (ada.do(Repair), ada.inventory, ada.session.ships.cell(hold)) == (None, {"lamp": 1}, cell("hold"))


def test_asking_after_a_wreck_without_end_leaves_others_their_turns():
    site = Site("wreck", "", (38, GROUND - 2, 42), (6, 6, 6), (), "scout", (((40, GROUND, 44), "hull"),))
    game = Game("coop", sites=[site])
    ada, ben = game.join("ada"), game.join("ben", at=(PAD.x + 20.5, GROUND, PAD.z + 0.5))
    for _ in range(60):
        ada.submit(ClaimWreck)
    game.tick()
    ben.submit(CallShip)
    game.tick(15)
    assert (ben.answers, set(ada.answers)) == ([None], {Reason.HULL_BREACHED})
