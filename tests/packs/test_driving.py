"""Vehicles move as the format's formulas say, and the community's can do what they were made for."""

import math

import numpy as np
import pytest

from shared.geometry import Torus
from shared.packs.hit_boxes import ORIGIN_HEIGHT
from shared.packs.library import load_library
from shared.packs.pack import read_pack
from tests.packs.samples import SAMPLES, needs_samples, vehicle
from world_shard.sim.occupancy import Occupancy
from world_shard.sim.vehicles.armour import impact, through_armour
from world_shard.sim.vehicles.chassis import CHASSIS, IDLE_SPOOL, MOTION, chassis_of, is_aircraft
from world_shard.sim.vehicles.drive_kernels import drive

LAND, LAKE, STEP, WALL = 24, 72, 120, 168
"""The x of four lanes along z. In each, y = 0 is the top of ground or water; from z = 16 the last two are higher."""


def _course():
    occupancy, torus = Occupancy(Torus(192, 256)), Torus(192, 256)
    for cx, cz in np.ndindex(torus.columns):
        lane, bits = cx // 3, np.zeros((3, 2, 256), np.uint16)
        bits[0] = 0xFFFF
        bits[1, 1], bits[1, 0] = 0xFFFF, 0 if lane == 1 else 0xFFFF
        bits[2] = (0, 0, 0b1, 0xFFFF)[lane] * (1 <= cz < 8)
        occupancy.add_column((cx, cz), 0)
        occupancy.add_chunks((cx, cz), -2, bits)
    return occupancy.cells


CELLS = _course()


class Trial:
    def __init__(self, definition, kind="helicopters", x=LAND, height=0.0, gravity=1.0, **state):
        definition = vehicle(definition, kind)[0] if isinstance(definition, str) else definition
        self._types, self._bodies = np.array([chassis_of(definition)], CHASSIS), np.zeros(1, MOTION)
        self.body, self._gravity, self._tick = self._bodies[0], gravity, 0
        start = {"x": x, "y": height + ORIGIN_HEIGHT, "spool": IDLE_SPOOL, "fuel": definition.values["maxfuel"]}
        self.run(0, **{**start, "is_piloted": True, **state})

    def run(self, ticks, hold=(), **controls):
        """Returns how far the last tick went across, and up. hold: what is set again before each."""
        for key, value in controls.items():
            self.body[key] = value
        for _ in range(ticks):
            self._tick += 1
            self.run(0, **dict(hold))
            before = self.body["y"]
            drive(self._bodies, self._types, CELLS, self._gravity, self._tick)
        rise = self.body["y"] - before if ticks else 0.0
        return math.sqrt(max(self.body["travelled"] ** 2 - rise**2, 0)), rise

    @property
    def height(self):
        return self.body["y"] - ORIGIN_HEIGHT


@pytest.mark.parametrize(
    ("kind", "throttle", "gravity", "rise"),
    [
        ("helicopters", 0.04 / 0.055, 1, 0),
        ("helicopters", 0.04 / 0.055, 0.4, 0),
        ("helicopters", 1, 1, 0.3),
        ("helicopters", 1, 1.5, 0.45),
        ("helicopters", 0, 1, -0.8),
        ("planes", 0.047 / (0.047 + math.sin(math.radians(10)) / 20), 1, 0),
        ("planes", 0, 1, -0.047 * 20),
    ],
)
def test_the_throttle_settles_how_fast_a_level_aircraft_rises(kind, throttle, gravity, rise):
    trial = Trial("ThrottleUpDown = 0", kind, height=500, gravity=gravity, throttle=throttle)
    assert trial.run(300)[1] == pytest.approx(rise, abs=1e-4)


@pytest.mark.parametrize(
    ("kind", "text", "height", "speed"),
    [
        ("planes", "Speed = 1.2", 100, 1.2),
        ("planes", "Speed = 1.8\nMotionFactor = 0.9", 100, math.cos(math.radians(10)) / 10 / (1 - 0.9)),
        ("planes", "Speed = 0.9\nVariableSweepWing = true\nSweepWingSpeed = 1.4", 100, 1.4),
        (
            "tanks",
            "Speed = 1.8\nGravity = -0.1\nMotionFactor = 0.8",
            0,
            math.cos(math.radians(10)) / 10 * 0.8 / (1 - 0.8**2),
        ),
        ("vehicles", "CanMove = true", 0, 0.03 * 0.5 / (1 - 0.5 * 0.99)),
        ("vehicles", "", 0, 0),
    ],
)
def test_top_speed(kind, text, height, speed):
    assert Trial(text, kind, height=height).run(400, ahead=1, wants_sweep=True)[0] == pytest.approx(speed, abs=1e-4)


def test_a_helicopter_flies_the_way_that_it_leans_and_hovers_at_any_throttle():
    trial = Trial("Speed = 0.7", height=300, yaw=90)
    assert trial.run(400, {"pitch": 20}, ahead=1)[0] == pytest.approx(0.7)
    assert (trial.body["vx"], trial.body["vz"]) == pytest.approx((-0.7 * 0.99, 0))
    assert trial.run(900, ahead=0, holds_height=True) == pytest.approx((0, 0), abs=1e-3)


def test_fuel_burns_with_the_throttle_and_an_empty_tank_takes_the_controls():
    trial = Trial("MaxFuel = 100\nFuelConsumption = 2", "planes", throttle=0.5)
    trial.run(200)
    assert trial.body["fuel"] == pytest.approx(100 - 10 * 2 * 1.4 * 0.5)
    trial.run(200, throttle=0.9)
    assert trial.body["fuel"] == pytest.approx(86 - 10 * 2)
    trial.run(100, fuel=1, ahead=1)
    assert trial.body["throttle"] == pytest.approx(0.9 - 100 * 0.0025)


def test_the_stick_turns_about_the_vehicles_own_axes_and_mobility_only_caps_it():
    turns = []
    for text, roll in (("", 0), ("MobilityPitch = 9", 0), ("MobilityPitch = 0.5", 0), ("", 90)):
        (trial := Trial(text, "planes", height=300, roll=roll)).run(1, stick_y=400)
        turns.append((trial.body["yaw"], trial.body["pitch"]))
    full, capped = 40 * (1 + 0.95 + 0.95**2) * 0.8 * 0.03, 3 * 20 * 0.8 * 0.03
    assert np.ravel(turns) == pytest.approx([0, -full, 0, -full, 0, -capped, full, 0], abs=1e-6)


def test_a_vtol_plane_rises_on_the_spot_and_the_autopilot_circles_level():
    trial = Trial("EnableVtol = true\nDefaultVtol = true\nSpeed = 1", "planes")
    trial.run(70)
    assert trial.run(400, ahead=1) == pytest.approx((0, 20 / 80), abs=1e-4)
    trial.run(100, wants_vtol=False)
    trial.run(100, holds_height=True, ahead=-1)
    yaw = trial.body["yaw"]
    assert (trial.run(1)[1], trial.body["throttle"]) == pytest.approx((0, 1), abs=1e-6)
    assert trial.body["yaw"] - yaw == pytest.approx(3 * 0.2 * -0.6)


def test_a_tank_backs_up_only_if_it_may_and_steers_the_other_way_then():
    plain, backing = (Trial(f"Gravity = -0.1\nEnableBack = {flag}", "tanks") for flag in ("false", "true"))
    for trial in (plain, backing):
        trial.run(20, ahead=-1, right=1)
    assert (plain.body["z"], plain.body["yaw"]) == pytest.approx((0, 20 * 0.9))
    assert (backing.body["z"] < -0.5, backing.body["yaw"]) == (True, pytest.approx(-18 * 0.9))


@pytest.mark.parametrize(("x", "step", "height"), [(STEP, 1.2, 1), (STEP, 0.9, 0), (WALL, 1.2, 0)])
def test_a_step_is_climbed_if_it_is_low_enough_and_a_wall_stops_it(x, step, height):
    trial, hits, pitches = (
        Trial(f"Gravity = -0.1\nSpeed = 0.6\nStepHeight = {step}\nOnGroundPitchFactor = 2", "tanks", x),
        [],
        [],
    )
    for _ in range(120):
        trial.run(1, ahead=1)
        hits.append(trial.body["wall_speed"])
        pitches.append(trial.body["pitch"])
    assert trial.height == pytest.approx(height)
    if height:
        assert (max(hits), min(pitches) < -2) == (0, True)
    else:
        assert (trial.body["z"], max(hits) > 0.3) == (pytest.approx(15), True)


def test_armour_in_its_order():
    tank, _ = vehicle("ArmorMaxDamage = 100\nArmorDamageFactor = 0.5\nArmorMinDamage = 10", "tanks")
    hits = (500, 1), (60, 0.5), (60, 3), (19, 9), (45, 1)
    assert [through_armour(tank, *hit) for hit in hits] == [40, 5, 60, 0, 12]


def test_impacts():
    (plane, _), (tank, _) = vehicle("", "planes"), vehicle("MaxHp = 200", "tanks")
    assert [impact(plane, 1.25, 99, 0.5), impact(plane, 1.5), impact(plane, closing_speed=1)] == [0, 135, 60]
    assert [impact(tank, 0.3, 4), impact(tank, 0.75), impact(tank, 9)] == pytest.approx([0, 50, 200])
    trial = Trial(tank, height=14, is_piloted=False)
    while not trial.body["is_grounded"]:
        trial.run(1)
    assert impact(tank, drop_blocks=trial.body["drop_blocks"]) == pytest.approx(50, abs=0.5)


@pytest.fixture(scope="module")
def samples():
    return list(load_library(read_pack(path) for path in SAMPLES.iterdir() if path.is_dir()).vehicles.values())


def highest(trial, ticks, hold=()):
    return max((trial.run(1, hold, ahead=1), trial.height)[1] for _ in range(ticks))


@needs_samples
def test_every_aircraft_leaves_the_ground(samples):
    aircraft = [each for each in samples if is_aircraft(each) and each.values["throttleupdown"]]
    grounded = [
        each.id for each in aircraft if highest(Trial(each), 1_500, {"stick_y": 4 * (each.kind == "planes")}) < 10
    ]
    assert (grounded, len(aircraft)) == ([], 87)


@needs_samples
def test_every_tank_climbs_a_step(samples):
    """Of the two guns that are left out, one has no speed and the other no step."""
    tanks = [
        each for each in samples if each.kind == "tanks" and each.values["speed"] and each.values["stepheight"] >= 1
    ]
    stuck = [each.id for each in tanks if not 0.99 < highest(Trial(each, x=STEP, z=14), 900) < 1.5]
    assert (stuck, len(tanks)) == ([], 33)


@needs_samples
def test_every_boat_floats_and_the_rest_sink(samples):
    wrong = []
    for each in (each for each in samples if not each.values["targetdrone"]):
        (trial := Trial(each, x=LAKE, is_piloted=False, fuel=0)).run(600)
        if (trial.height > -6) != each.values["float"]:
            wrong.append((each.id, trial.height))
    assert (wrong, sum(each.values["float"] for each in samples)) == ([], 19)
