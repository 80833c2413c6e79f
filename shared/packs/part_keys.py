"""The keys that move parts of a vehicle's model."""

from typing import Any

from shared.packs.keys import ORIGIN, Field, Key, alike, fields, then, vector
from shared.packs.values import Read, flag, names, pair, whole, within

_PIVOT, _AXIS, _SLIDE = vector("pivot"), vector("axis"), vector("slide")
_TURN = _PIVOT, _AXIS
_SWING = Field("angle", within(180), 90.0)
_ANGLE, _WEAPONS, _RECOIL = Field("angle"), Field("weapons", names), Field("recoil", default=0.0)
_FOLLOWS = Field("follows_yaw", flag), Field("follows_pitch", flag)
_GUN = _WEAPONS, Field("hidden_from_gunner", flag), *_FOLLOWS, _PIVOT
_BLADES = Field("blades", whole()), Field("spacing", whole()), *_TURN


def _part(part: str, read: Read[Any]) -> Key:
    return Key(read, adds=True, part=part)


def _named(only: Field) -> Read[Any]:
    return then(fields(only), lambda value: {only.name: value})


PARTS = {
    "addparthatch": _part("hatch", fields(*_TURN, _SWING)),
    "addpartcanopy": _part("canopy", fields(*_TURN, _SWING)),
    "addpartlighthatch": _part("light_hatch", fields(*_TURN, _SWING)),
    "addpartslidehatch": _part("hatch", _named(_SLIDE)),
    "addpartslidecanopy": _part("canopy", _named(_SLIDE)),
    "addpartweaponbay": _part("wb", fields(_WEAPONS, *_TURN, _SWING)),
    "addpartslideweaponbay": _part("wb", fields(_WEAPONS, _SLIDE)),
    **alike(
        "addpartlg addpartlgrev addpartlghatch",
        _part("lg", fields(*_TURN, _SWING, vector("second_axis", None), _SWING._replace(name="second_angle"))),
    ),
    "addpartsliderotlg": _part("lg", fields(_SLIDE, *_TURN, _SWING)),
    **alike("addpartweapon addpartturretweapon addpartweaponmissile", _part("weapon", fields(*_GUN, _RECOIL))),
    **alike("addpartrotweapon addpartturretrotweapon", _part("weapon", fields(*_GUN, vector("spin", (0.0, 0.0, 1.0))))),
    "addpartweaponchild": _part("weapon_", fields(*_FOLLOWS, _PIVOT, _RECOIL)),
    "addpartcamera": _part(
        "camera", fields(_PIVOT, Field("follows_yaw", flag, True), Field("follows_pitch", flag, False))
    ),
    "addpartthrottle": _part("throttle", fields(*_TURN, _ANGLE, vector("slide", ORIGIN))),
    "addpartrotation": _part("rotpart", fields(*_TURN, Field("speed"), Field("always", flag, True))),
    "addpartwheel": _part(
        "wheel",
        fields(_PIVOT, Field("steer", default=0.0), vector("axis", (0.0, 1.0, 0.0)), vector("steers_about", None)),
    ),
    "addpartsteeringwheel": _part("steering_wheel", fields(*_TURN, _ANGLE)),
    "addtrackroller": _part("track_roller", _named(_PIVOT)),
    "addcrawlertrack": _part(
        "crawler_track",
        fields(Field("reverse", flag), Field("link"), Field("x"), Field("points", pair("/"), width=0), least=7),
    ),
}

HELICOPTER_PARTS = alike(
    "addrotor addrotorold", _part("blade", fields(*_BLADES, Field("folds", flag, False), exactly=[8, 9]))
)

PLANE_PARTS = {
    "addpartrotor": _part("rotor", fields(*_TURN, Field("tilt", default=90.0))),
    "addblade": _part("blade", fields(*_BLADES, exactly=[8])),
    "addpartwing": _part("wing", fields(*_TURN, _ANGLE, exactly=[7])),
    "addpartpylon": _part("wing_pylon", fields(*_TURN, _ANGLE)),
    "addpartnozzle": _part("nozzle", fields(*_TURN, exactly=[6])),
}

_PLAIN = fields(Field("shown_in_first_person", flag), *_FOLLOWS, Field("type", whole()), _PIVOT, _RECOIL)
MOUNT_PARTS = {"addpart": _part("part", _PLAIN), "addchildpart": _part("part_", _PLAIN)}
