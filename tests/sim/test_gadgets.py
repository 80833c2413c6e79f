"""Gadgets, beam pads, doors and the hover vehicle."""

import pytest

from shared.protocol import state
from shared.protocol.intents import Beam, Ride, Use
from shared.protocol.reasons import Reason
from tests.sim.flat import BLOCK_IDS, GROUND, ORE_Y, cell

AIR = cell("air")


def test_a_pulse_lists_the_ore_in_its_radius_nearest_first(coop):
    ada = coop.join("ada", at=(34.5, GROUND, 34.5), carrying={"ore_pulse": 1})
    assert [ada.activate("ore_pulse"), ada.activate("ore_pulse")] == [None, Reason.COOLING_DOWN]
    coop.tick(10)
    assert ada.session.survival.ores.cells[0] == (34, ORE_Y, 34, BLOCK_IDS["iron_ore"])
    assert ada.vitals.energy == 90


def test_a_blast_spares_what_is_protected_or_holds_items_and_drops_nothing(coop):
    ben = coop.join("ben", at=(56.5, GROUND, 40.5), carrying={"base_core": 1})
    ada = coop.join("ada", carrying={"blaster": 1, "crate": 1})
    assert [ben.place("base_core", (55, GROUND, 40)), ada.place("crate", crate := (45, GROUND, 41))] == [None, None]
    assert ada.activate("blaster", (70, GROUND - 1, 40)) == Reason.OUT_OF_REACH
    assert ada.activate("blaster", (45, GROUND - 1, 40)) is None
    assert [ada.sees((x, GROUND - 1, 40)) == AIR for x in (41, 42, 46, 47)] == [False, True, True, False]
    assert (ada.sees(crate), ada.inventory) == (cell("crate"), {"blaster": 1})


def test_a_healer_reaches_those_who_are_near(coop):
    people = [coop.join(f"p{x}", at=(x, GROUND, 40.5), carrying={"healer": 1}) for x in (40.5, 45.5, 50.5)]
    coop.world.entities.records["health"][[person.entity for person in people]] = 10
    people[0].activate("healer")
    coop.tick(10)
    assert [person.vitals.health for person in people] == pytest.approx([57, 57, 12], abs=2)


def test_beam_pads_carry_only_their_owner_and_cost_energy(coop):
    ada = coop.join("ada", at=(200.5, GROUND, 40.5), carrying={"beam_pad": 2})
    ada.place("beam_pad", far := (202, GROUND, 40))
    ada.put(40.5, GROUND, 40.5)
    ada.place("beam_pad", near := (42, GROUND, 40))
    assert coop.join("ben").do(Beam, near, far) == Reason.NOT_YOURS
    assert [ada.do(Beam, far, near), ada.do(Beam, near, far)] == [Reason.OUT_OF_REACH, None]
    assert (ada.do(Beam, far, near), ada.position) == (Reason.COOLING_DOWN, (202.5, GROUND + 1, 40.5))
    assert ada.vitals.energy == 94


def test_anybody_swings_both_halves_of_a_door_but_cannot_mine_it_from_a_base(coop):
    ada, halves = coop.join("ada", carrying={"door": 2, "base_core": 1}), [(42, GROUND, 40), (42, GROUND + 1, 40)]
    for item, spot in zip(("door", "door", "base_core"), (*halves, (38, GROUND, 40)), strict=True):
        assert ada.place(item, spot) is None
    ben, shut = coop.join("ben", carrying={"drill_1": 1}), ada.sees(halves[0])
    assert ben.do(Use, *halves[0]) is None
    assert shut != ada.sees(halves[0]) == ada.sees(halves[1])
    assert ben.mine(halves[0], "drill_1", for_s=1) == Reason.PROTECTED
    ben.do(Use, *halves[1])
    assert ada.mine(halves[0], for_s=1) == Reason.WRONG_TOOL
    assert ada.sees(halves[0]) == shut


def drive(person, blocks_a_second, seconds):
    x, y, z = person.position
    for step in range(1, 20 * seconds + 1):
        person.move(x + step * blocks_a_second / 20, y, z)
    person.game.settle()


def test_a_vehicle_is_fast_burns_fuel_outlives_a_crash_and_packs_into_one_item(coop):
    ada, ben = coop.join("ada", carrying={"hover_bike": 1, "energy_cell": 1}, radius=3), coop.join("ben")
    assert [ada.activate("hover_bike"), ada.do(Ride, "mount")] == [None, None]
    drive(ada, 13, 4)
    assert not ada.told(state.Snap)
    (seen,) = [other for other in ben.session.others.rest.values() if other.kind == "vehicle"]
    assert seen.position[0] == pytest.approx(92.5, abs=3)
    assert ada.do(Ride, "dismount") is None
    coop.crash_and_restart_world()
    coop.settle()
    vehicle = ada.session.survival.vehicle
    assert (vehicle.at[0], vehicle.fuel) == pytest.approx((92.5, 1 - 52 / 830), abs=0.01)
    assert [ada.do(Ride, step) for step in ("pack", "service", "pack", "pack")] == [
        Reason.NEEDS_SERVICE,
        None,
        None,
        Reason.NOTHING_THERE,
    ]
    assert ada.inventory == {"hover_bike": 1}
    drive(ada, 13, 4)
    assert ada.told(state.Snap)
