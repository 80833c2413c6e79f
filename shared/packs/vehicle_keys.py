"""The keys of the four kinds of vehicle, but for their moving parts."""

import math
import re
from typing import Any

from shared.packs import recipes
from shared.packs.keys import ORIGIN, Field, Key, alike, each, fields, then, vector
from shared.packs.part_keys import HELICOPTER_PARTS, MOUNT_PARTS, PARTS, PLANE_PARTS
from shared.packs.values import colour, flag, name, names, negated, number, pair, single, whole, within

_AT = vector("at")
_ON_TURRET = Field("on_turret", flag, False)
_SPOT = fields(_AT)
_OFF = Key(flag, False)
_CAMERA = _AT, vector("camera", None), Field("can_switch_view", flag, False)


def _category(text: str) -> str:
    return re.sub(r"[,;:]", ".", re.sub(r"[ \t]", "", text.upper()))


def _in_order(seat: dict[str, Any]) -> dict[str, Any]:
    return seat | {"pitches": tuple(sorted(seat["pitches"]))}


def _raised(rack: dict[str, Any]) -> dict[str, Any]:
    x, y, z = rack["entry"]
    return rack | {"entry": (x, single(y + 1.5), z)}


def _wheels(wheels: dict[str, Any]) -> dict[str, Any]:
    return wheels | {"z": tuple(sorted(wheels["z"], reverse=True))}


def _wrapped(text: str) -> float:
    return single((number()(text) + 180) % 360 - 180)


def _rotor_speed(text: str) -> float:
    speed = within(10_000)(text)
    return single(speed - math.copysign(min(abs(speed), 0.01), speed))


NAMING = {
    "displayname": Key(str),
    "adddisplayname": Key(fields(Field("locale", str), Field("text", str), exactly=[2]), adds=True),
    "itemid": Key(whole(0, 65_535), 0),
    "addrecipe": Key(recipes.shaped, adds=True),
    "addshapelessrecipe": Key(recipes.shapeless, adds=True),
}

_BODY = {
    "category": Key(_category, "zzz"),
    "addtexture": Key(name, adds=True),
    "maxhp": Key(whole(1, 100_000), 50),
    "armordamagefactor": Key(number(0, 10_000), 1.0),
    "armormindamage": Key(number(0, 1e6), 0.0),
    "armormaxdamage": Key(number(0, 1e6), 100_000.0),
    "damagefactor": Key(number(0, 1), 0.2),
    "submergeddamageheight": Key(within(1_000), 0.0),
    "regeneration": _OFF,
    "stealth": Key(number(0, 1), 0.0),
    "width": Key(number(0.1, 1_000), 2.0),
    "height": Key(number(0.1, 1_000), 0.7),
    "stepheight": Key(number(0, 1_000), 0.0),
    "boundingbox": Key(fields(_AT, Field("width"), Field("height"), Field("factor", default=1.0)), adds=True),
}

_MOTION = {
    "speed": Key(number(0, 0.8), 0.1),
    "motionfactor": Key(number(0, 1), 0.96),
    **alike("gravity gravityinwater", Key(within(50), -0.04)),
    **alike("float enableback", _OFF),
    "floatoffset": Key(negated(number()), 0.0),
    **alike("canmoveonground canrotonground", Key(flag, True)),
    "throttleupdown": Key(number(0, 3), 1.0),
    "throttleupdownonentity": Key(number(0, 100_000), 2.0),
    "pivotturnthrottle": Key(number(0, 1), 0.0),
    **alike("mobilityyaw mobilitypitch mobilityroll mobilityyawonground", Key(number(0, 100), 1.0)),
    "autopilotrot": Key(within(5), -0.6),
    "ongroundpitch": Key(negated(within(90)), 0.0),
    **alike("ongroundpitchfactor ongroundrollfactor", Key(number(0, 180), 0.0)),
    "setwheelpos": Key(then(fields(Field("x"), Field("y"), Field("z", width=0), least=4), _wheels)),
    "minrotationpitch": Key(number(-89.9, 0), -89.9),
    "maxrotationpitch": Key(number(0, 80), 80.0),
    "minrotationroll": Key(number(-80, 0), -89.9),
    "maxrotationroll": Key(number(0, 80), 80.0),
}

_SUPPLY = {
    "maxfuel": Key(whole(0, 10**8), 0),
    "fuelconsumption": Key(number(0, 10_000), 1.0),
    **alike("fuelsupplyrange ammosupplyrange", Key(number(0, 1_000), 0.0)),
    "repairothervehicles": Key(
        fields(Field("range", number(0, 1_000)), Field("hp", whole(0, 10**7), 10)), {"range": 0.0, "hp": 10}
    ),
    "inventorysize": Key(whole(0, 54), 0),
}

_CREW = {
    "addseat": Key(fields(_AT, _ON_TURRET), adds=True),
    "addgunnerseat": Key(
        then(fields(*_CAMERA, Field("pitches", within(90), (-30.0, 70.0), 2), _ON_TURRET), _in_order), adds=True
    ),
    "addfixrotseat": Key(fields(*_CAMERA, Field("facing", default=(0.0, 0.0), width=2), _ON_TURRET), adds=True),
    "canride": Key(lambda text: text.lower() != "false", True),
    "unmountposition": Key(_SPOT),
    "turretposition": Key(_SPOT, ORIGIN),
    **alike("enablegunnermode concurrentgunnermode enableejectionseat enableparachuting", _OFF),
    **alike("enableentityradar enablenightvision uav smalluav targetdrone defaultfreelook", _OFF),
    "mobdropoption": Key(fields(_AT, Field("interval", whole(), 12)), {"at": ORIGIN, "interval": 12}),
    "addrepellinghook": Key(fields(_AT, Field("interval", whole(1, 100_000), 10)), adds=True),
    "addrack": Key(
        then(
            fields(
                *(Field("takes", names), _AT, vector("entry"), Field("range", default=6.0)),
                *(Field("chute_altitude", number(0, 1e6), 20.0), Field("yaw", default=0.0)),
                *(Field("pitch", default=0.0), _ON_TURRET),
            ),
            _raised,
        ),
        adds=True,
    ),
    "riderack": Key(fields(Field("carrier", name), Field("rack", whole(1, 10_000))), adds=True),
    "exclusionseat": Key(each(whole(1, 10_000), least=2), adds=True),
    "cameraposition": Key(
        fields(_AT, Field("always", flag, False), Field("yaw", default=None), Field("pitch", default=None)), adds=True
    ),
    "camerazoom": Key(whole(1, 10), 8),
    "camerarotationspeed": Key(number(0, 10_000), 1_000.0),
    "hud": Key(each(name), ()),
}

_MOUNT = fields(
    *(Field("weapon", name), _AT, Field("yaw", default=0.0), Field("pitch", default=0.0)),
    *(Field("pilot_may_use", flag, True), Field("seat", whole(1, 30), 1), Field("default_yaw", _wrapped, 0.0)),
    *(Field(limit, default=0.0) for limit in ("min_yaw", "max_yaw", "min_pitch", "max_pitch")),
)
_ARMS = {
    **alike("addweapon addturretweapon", Key(_MOUNT, adds=True)),
    "flaretype": Key(each(whole(1, 10)), ()),
    "flareoption": Key(_SPOT, ORIGIN),
}

_LIGHT = fields(
    *(_AT, Field("colours", colour, width=2), Field("length"), Field("radius")),
    *(Field(angle, default=0.0) for angle in ("yaw", "pitch", "steer")),
)
_LOOKS = {
    "smoothshading": Key(flag, True),
    **alike("hideentity enableseasurfaceparticle", _OFF),
    **alike("entitywidth entityheight", Key(within(100), 1.0)),
    **alike("entitypitch entityroll", Key(within(360), 0.0)),
    "particlesscale": Key(number(0, 50), 1.0),
    "addparticlesplash": Key(fields(_AT, Field("figures", default=(), width=0)), adds=True),
    **alike("addsearchlight addfixedsearchlight addsteeringsearchlight", Key(_LIGHT, adds=True)),
    "rotorspeed": Key(_rotor_speed, 47.94),
    **alike("trackrollerrot partwheelrot", Key(number(), 30.0)),
    **alike("sound rotorsound", Key(name, "")),
    "soundrange": Key(number(1, 1_000)),
    **alike("soundvolume soundpitch rotorsoundvolume", Key(number(0, 10), 1.0)),
    **alike("soundpitchcurve rotorsoundpitchcurve", Key(each(pair(":")), ())),
    "weaponsound": Key(fields(Field("weapon", name), Field("sound", name), Field("pitch", default=1.0)), adds=True),
    **alike("engineposition fueltankposition", Key(_SPOT)),
    "parttexture": Key(each(name), adds=True),
}

_COMMON = NAMING | _BODY | _MOTION | _SUPPLY | _CREW | _ARMS | _LOOKS | PARTS
_QUICK = {"speed": Key(number(0, 1.8), 0.1)}
_FULL_PITCH = {"minrotationpitch": Key(number(-90, 0), -90.0), "maxrotationpitch": Key(number(0, 90), 90.0)}

VEHICLE_KEYS: dict[str, dict[str, Key]] = {
    "helicopters": {
        **_COMMON,
        **HELICOPTER_PARTS,
        "enablefoldblade": _OFF,
        "rotorspeed": Key(_rotor_speed, 79.99),
        "minrotationpitch": Key(number(-89.9, 0), -20.0),
        "maxrotationpitch": Key(number(0, 80), 20.0),
    },
    "planes": {
        **_COMMON,
        **_QUICK,
        **PLANE_PARTS,
        **alike("enablevtol defaultvtol variablesweepwing enableautopilot", _OFF),
        "vtolyaw": Key(number(0, 1), 0.3),
        "vtolpitch": Key(number(0.01, 1), 0.2),
        "sweepwingspeed": Key(number(0, 5), 0.1),
    },
    "tanks": {
        **_COMMON,
        **_QUICK,
        "weighttype": Key(lambda text: text.lower() if text.lower() in ("tank", "car") else None),
        "weightedcenterz": Key(within(1_000), 0.0),
        "setwheelpos": Key(_MOTION["setwheelpos"].read, {"x": 1.5, "y": -0.24, "z": (2.0, -2.0)}),
    },
    "vehicles": {
        **_COMMON,
        **MOUNT_PARTS,
        **_FULL_PITCH,
        "rotationpitchmin": _FULL_PITCH["minrotationpitch"],
        "rotationpitchmax": _FULL_PITCH["maxrotationpitch"],
        **alike("canmove canrotation", _OFF),
        "camerazoom": Key(whole(1, 10), 1),
    },
}
"""By kind, which is the name of its folder."""
