"""The grammar and the keys of vehicles, weapons and throwables."""

import pytest

from shared.packs.findings import PROBLEMS_PER_FILE, Findings
from shared.packs.lines import MAX_TEXT_BYTES
from shared.packs.recipes import Ingredient
from shared.packs.vehicles import read_vehicle
from shared.packs.weapons import read_throwable, read_weapon
from tests.packs.samples import vehicle, weapon

TEXT = "DisplayName = 戦車\nMaxHp = 70\nAddSeat = 0, 1, 2\n"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("cp932"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.upper().replace(" = ", "\t=").replace("2\n", "2,, ,\x1a").encode(),
        f"; a\n# MaxHp = x\n// b = c\n\nstray words\nSpeed =\n{TEXT}".encode(),
    ],
)
def test_a_file_reads_alike_however_it_was_saved(data):
    findings = Findings()
    assert read_vehicle("a", "tanks", data, (), findings) == read_vehicle("a", "tanks", TEXT.encode(), (), Findings())
    assert (findings.problems, findings.unknown_keys) == ([], {})


def test_a_file_in_gbk_loads_with_its_names_garbled():
    read = read_vehicle("a", "tanks", TEXT.replace("戦車", "坦克").encode("gbk"), (), Findings())
    assert (read.values["maxhp"], read.values["displayname"] != "坦克") == (70, True)


@pytest.mark.parametrize(
    ("line", "key", "value"),
    [
        ("Speed = .5", "speed", 0.5),
        ("Speed = 5.", "speed", 0.8),
        ("Width = 1.5f", "width", 1.5),
        ("Width = 2d", "width", 2),
        ("Width = +1e2", "width", 100),
        ("Width = 1.23456789", "width", 1.2345679),
        ("MaxHp = -4", "maxhp", 1),
        ("MaxHp = 9\nMaxHp = 0000000000008", "maxhp", 8),
        ("Float = TRUE", "float", True),
        ("Float = true;note", "float", False),
        ("Float = 1", "float", False),
        ("CanRide = flase", "canride", True),
        ("CanRide = False", "canride", False),
        ("DisplayName = a = b ;c\u2028d\u3000", "displayname", "a = b ;c\u2028d\u3000"),
        ("Category = m, a;b", "category", "M.A.B"),
        ("FloatOffset = 0.5", "floatoffset", -0.5),
        ("OnGroundPitch = 100", "ongroundpitch", -90),
        ("RotorSpeed = -5", "rotorspeed", -4.99),
        ("FlareType = 1\nFlareType = 0, 12", "flaretype", (1, 10)),
        ("SetWheelPos = 1, 0, -2, 3, 0", "setwheelpos", {"x": 1, "y": 0, "z": (3, 0, -2)}),
        ("BoundingBox = 1,2,3,4,5,6,x", "boundingbox", [{"at": (1, 2, 3), "width": 4, "height": 5, "factor": 6}]),
        ("HUD = A", "hud", ("a", "heli_gnr")),
    ],
)
def test_a_line_gives_its_value(line, key, value):
    read, problems = vehicle(line)
    assert (read.values[key], problems) == (value, [])


@pytest.mark.parametrize(
    "line",
    [
        *(f"MaxHp = {text}" for text in ("5.0", "1_0", "0x10", "2147483648", "5 ;note", "9" * 5_000)),
        *(f"Speed = {text}" for text in ("NaN", "Infinity", "1e39", "0,5", "1_0", "-")),
        *("BoundingBox = 1,2,3,4", "BoundingBox = 1,,3,4,5", "AddDisplayName = en, a, b"),
        "AddRotor = 1,2,3,4,5,6,7,8,9,0",
        *("AddWeapon = cannon, 0,0,0", "AddPartWeaponChild = true,true,0,0,0", "AddSearchLight = 0,0,0,red,0,1,1"),
    ],
)
def test_a_bad_line_is_reported_and_skipped_and_the_rest_is_read(line):
    read, problems = vehicle(f"Stealth = 0.5\n{line}\nMaxFuel = 7")
    clean, _ = vehicle("Stealth = 0.5\nMaxFuel = 7")
    assert (problems, read.values | {"addpartweaponchild": []}, read.parts) == ([2], clean.values, [])


def test_a_recipe_is_the_items_that_it_takes():
    values = vehicle('AddShapelessRecipe = Iron, dye, 2, iron\nAddRecipe = 4, "X X", " DF", X, iron, D,dye,2')[0].values
    items = [Ingredient("iron", 0, 2), Ingredient("dye", 2, 1)]
    assert values["addshapelessrecipe"] + values["addrecipe"] == [{"makes": makes, "items": items} for makes in (1, 4)]


def test_the_kinds_differ_in_their_keys_defaults_and_ranges():
    text = "Speed = 9\nEnableVtol = true\nRotationPitchMin = -100"
    heli, plane, mount = (vehicle(text, kind)[0] for kind in ("helicopters", "planes", "vehicles"))
    assert [each.values["speed"] for each in (heli, plane, mount)] == [0.8, 1.8, 0.8]
    assert [each.values.get("enablevtol") for each in (heli, plane)] == [None, True]
    assert [(each.values["minrotationpitch"], each.is_limited) for each in (heli, plane, mount)] == [
        *((-20, False), (-89.9, False)),
        (-90, True),
    ]


def test_seats_keep_the_order_of_their_lines_and_optional_fields_come_in_groups():
    read, problems = vehicle(
        "AddGunnerSeat = 1,1,1, 5,5\nAddSeat = 2,2,2,true\nAddGunnerSeat = 3,3,3, 5,5,5, true, 99,-9"
    )
    assert [seat.figures["at"][0] for seat in read.seats] == [1, 2, 3, 0]
    assert [(seat.figures["camera"], seat.figures["pitches"]) for seat in read.seats[:3:2]] == [
        (None, (-30, 70)),
        ((5, 5, 5), (-9, 90)),
    ]
    assert (read.values["hud"], problems) == (("heli", "heli_gnr", "gunner", "gunner"), [])
    assert vehicle("AddSeat = 0,0,0\n" * 29 + "AddSeat = 0,0,0")[1] == [31]


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("UAV = true", (True, False)),
        ("UAV = true\nSmallUAV = true", (True, True)),
        ("TargetDrone = true", (True, False)),
    ],
)
def test_only_a_drone_may_have_no_seat(text, flags):
    drone, _ = vehicle(text, seat="")
    assert (drone.values["uav"], drone.values["smalluav"], len(drone.seats)) == (*flags, 1)
    assert vehicle("MaxHp = 4", seat="") == (None, [None])


def test_adjacent_mounts_merge_once_the_unknown_are_dropped():
    mounts = "gun,0,0,0,0,0,false,1,270", "lost,0,0,0", "GUN,1,0,0", "rocket,0,0,0,0,0,false,2", "gun,2,0,0"
    read, _ = vehicle("\n".join(f"AddWeapon = {mount}" for mount in mounts))
    assert [(each.weapon, len(each.mounts)) for each in read.batteries] == [("gun", 2), ("rocket", 1), ("gun", 1)]
    first, second = (each.mounts[0] for each in read.batteries[:2])
    assert (first["pilot_may_use"], first["default_yaw"], second["pilot_may_use"]) == (True, -90, False)


def test_parts_are_named_for_their_order_and_a_plane_cannot_have_hatches_and_wings():
    turn = "0,0,0, 0,1,0"
    lines = [
        *(f"AddPartLG = {turn}", f"AddPartSlideRotLG = 1,1,1, {turn}", f"AddPartThrottle = {turn}, 9"),
        *(
            f"AddPartRotation = {turn}, 9",
            f"AddPartRotor = {turn}",
            f"AddPartRotor = {turn}",
            f"AddBlade = 3,120, {turn}",
        ),
        *(f"AddPartWing = {turn}, 9", f"AddPartPylon = {turn}, 9", f"AddPartPylon = {turn}, 9"),
        *("AddPartWeapon = gun/rocket, true,true,true, 0,0,0", "AddPartWeaponChild = true,true, 0,0,0"),
    ]
    names = ["lg0", "lg1", "throttle0", "rotpart1", "rotor0", "rotor1", "blade1"]
    names += ["wing0", "wing0_pylon0", "wing0_pylon1", "weapon0", "weapon0_0"]
    assert [part.name for part in vehicle("\n".join(lines), "planes")[0].parts] == names
    both, _ = vehicle("\n".join([*lines, "AddPartSlideHatch = 1,0,0"]), "planes")
    assert [part.name for part in both.parts] == [name for name in names if "wing" not in name]


def test_parachuting_and_ropes_cancel_each_other():
    values = vehicle("EnableParachuting = true\nAddRepellingHook = 0,0,0")[0].values
    assert (values["enableparachuting"], values["addrepellinghook"]) == (False, [])


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Gravity = -1\nType = Bomb\nGravityInWater = -2", {"gravity": -0.03, "gravityinwater": -2}),
        ("MaxAmmo = 40\nRound = 90", {"round": 40}),
        ("MaxAmmo = 40", {"round": 40}),
        ("Round = 9", {"round": 0}),
        ("ModeNum = 2\nFixMode = 2", {"fixmode": 0}),
        ("FAE = true\nExplosionInWater = 3", {"fae": False, "explosioninwater": 3}),
        ("FAE = true\nExplosionInWater = 3\nExplosion = 4", {"fae": True, "explosioninwater": 0, "explosionblock": 4}),
        ("Explosion = 4\nExplosionBlock = 0\nBound = 1", {"explosionblock": 0, "bound": 0}),
        ("Bomblet = 2\nBombletSTime = 0\nDestruct = true", {"bombletstime": 1, "delay": 10**6}),
        (
            "MarkTime = 10\nTarget = tanks/Players/monsters",
            {"marktime": 11, "target": ("vehicles", "tanks", "monsters")},
        ),
        ("Target = planes block", {"target": ("block",), "sound": "test_snd", "displayname": "test"}),
    ],
)
def test_a_weapon_is_fixed_up(text, wanted):
    assert wanted.items() <= weapon(f"Type = ROCKET\n{text}").items()


@pytest.mark.parametrize(("text", "line"), [("Power = 1", None), ("Power = 1\nType = laser", 2)])
def test_a_weapon_needs_a_known_type(text, line):
    findings = Findings()
    assert (read_weapon("a", text.encode(), findings), [each.line for each in findings.problems]) == (None, [line])


def test_a_throwable_has_its_own_keys():
    findings = Findings()
    values = read_throwable("a", b"StackSize = 99\nSmokeColor = 1,2,300\nPower = 4", findings)
    assert (values["stacksize"], values["smokecolor"], findings.unknown_keys) == (64, (1, 2, 255), {"power": 1})


def test_the_size_of_a_file_and_the_number_of_its_problems_are_bounded():
    assert len(vehicle("MaxHp = x\n" * 500)[1]) == PROBLEMS_PER_FILE + 1
    assert vehicle(";" * MAX_TEXT_BYTES)[0] is None
