"""Reads the files of weapons and of throwables."""

from shared.packs.findings import Findings, quoted
from shared.packs.keys import Field, Key, Reading, Values, alike, each, fields, gather, read_lines, then
from shared.packs.values import flag, name, number, whole, within
from shared.packs.vehicle_keys import NAMING

TYPES = (
    "machinegun1", "machinegun2", "rocket", "bomb", "torpedo", "aamissile", "atmissile", "asmissile", "tvmissile",
    "mkrocket", "cas", "dispenser", "targetingpod", "smoke", "dummy",
)  # fmt: skip
_TARGETS = {"player": "player", "heli": "helicopters", "helicopter": "helicopters"}
_TARGETS |= {"plane": "planes", "tank": "tanks", "vehicle": "vehicles"}
_SPOTTED = "planes", "helicopters", "vehicles", "tanks", "players", "monsters", "others"
_FALLING, _FALL = ("bomb", "dispenser"), -0.03
_PRICE_LINES = 3
_ARGB = fields(Field("", whole(0, 255), width=4))
_VARIANT = Field("variant", whole(), 0)


def _target(text: str) -> str:
    if text.lower() not in _TARGETS:
        raise ValueError(f"{quoted(text)} is none of {', '.join(_TARGETS)}")
    return _TARGETS[text.lower()]


def _spotted(text: str) -> tuple[str, ...]:
    found = {sort for sort in _SPOTTED if sort in text}
    found |= {"vehicles", "tanks"} if found & {"vehicles", "tanks"} else set()
    return ("block",) if "block" in text else tuple(sort for sort in _SPOTTED if sort in found)


WEAPON_KEYS = {
    "displayname": Key(str),
    "type": Key(name),
    "group": Key(name, ""),
    "power": Key(whole(), 0),
    "damagefactor": Key(fields(Field("target", _target), Field("factor", number(0, 1e6))), adds=True),
    **alike("acceleration accelerationinwater", Key(number(0, 100), 1.0)),
    **alike("gravity gravityinwater", Key(within(50), 0.0)),
    "velocityinwater": Key(number(), 0.999),
    "accuracy": Key(number(0, 1_000), 0.0),
    **alike("piercing timefuse delayfuse heatcount maxheatcount", Key(whole(0, 100_000), 0)),
    **alike("explosion explosioninwater", Key(whole(0, 50), 0)),
    "explosionblock": Key(whole(0, 50)),
    **alike("flaming fae ridableonly guidedtorpedo destruct", Key(flag, False)),
    **alike("bomblet modenum", Key(whole(0, 1_000), 0)),
    "bombletstime": Key(whole(0, 1_000), 10),
    "bombletdiff": Key(number(0, 1_000), 0.3),
    "bound": Key(number(0, 100_000), 0.0),
    "explosionaltitude": Key(whole(0, 100), 0),
    "proximityfusedist": Key(number(0, 2_000), 0.0),
    "delay": Key(whole(0, 100_000), 10),
    "reloadtime": Key(whole(3, 1_000), 30),
    "fixmode": Key(whole(0, 10), 0),
    "round": Key(whole(1, 30_000), 0),
    "maxammo": Key(whole(0, 30_000), 0),
    "suppliednum": Key(whole(1, 30_000), 1),
    "item": Key(fields(Field("amount", whole(1, 64)), Field("item", name), _VARIANT), adds=True),
    "locktime": Key(whole(2, 1_000), 30),
    "rigiditytime": Key(whole(0, 10**6), 7),
    "dispenseitem": Key(fields(Field("item", name), _VARIANT)),
    "dispenserange": Key(whole(1, 100), 1),
    "length": Key(whole(1, 300), 0),
    "radius": Key(whole(1, 1_000), 0),
    "marktime": Key(then(whole(1, 30_000), lambda seconds: seconds + 1), 0),
    "target": Key(_spotted, ("others",)),
    # The rest is only seen or heard.
    "sight": Key(lambda text: text.lower() if text.lower() in ("movesight", "missilesight") else None),
    "zoom": Key(each(number(0.1, 10)), ()),
    **alike("modelbullet modelbomblet sound trajectoryparticle", Key(name)),
    **alike("bulletcolor bulletcolorinwater smokecolor", Key(_ARGB)),
    "soundvolume": Key(number(0, 1_000), 1.0),
    "soundpitch": Key(number(0, 1), 1.0),
    **alike("soundpitchrandom smokesize recoil camerarotationspeedpitch", Key(number())),
    **alike("sounddelay soundpattern smokenum smokemaxage trajectoryparticlestarttick", Key(whole())),
    **alike("disablesmoke displaymortardistance fixcamerapitch", Key(flag, False)),
    **alike("addmuzzleflash addmuzzleflashsmoke", Key(each(number()), adds=True)),
    "setcartridge": Key(fields(Field("model", name), Field("figures", default=(), width=0))),
    "recoilbufcount": Key(each(whole())),
}

THROWABLE_KEYS = NAMING | {
    "stacksize": Key(whole(1, 64), 1),
    "explosion": Key(whole(0, 50), 0),
    "timefuse": Key(whole(0, 100_000), 0),
    "alivetime": Key(whole(0, 10**6), 10),
    "bound": Key(number(0, 100_000), 0.2),
    "gravity": Key(within(50), 0.0),
    "gravityinwater": Key(within(50), -0.04),
    "dispenseacceleration": Key(number(0, 1_000), 1.0),
    **alike("smokesize smokevelocityvertical smokevelocityhorizontal", Key(number())),
    "smokenum": Key(whole()),
    "smokecolor": Key(fields(Field("", whole(0, 255), width=3))),
}
"""Its `timefuse` and `alivetime` are in seconds, where a weapon's fuses are in ticks."""


def read_weapon(weapon_id: str, data: bytes, findings: Findings) -> Values | None:
    readings, type_line = [], None
    for reading in read_lines(data, WEAPON_KEYS, findings):
        readings.append(reading)
        if reading.key == "type":
            type_line = reading.line
            readings += [
                Reading(type_line, key, _FALL) for key in ("gravity", "gravityinwater") if reading.value in _FALLING
            ]
    values = gather(readings, WEAPON_KEYS)
    if values["type"] not in TYPES:
        cause = "it has no Type" if type_line is None else f"its Type {quoted(values['type'])} is unknown"
        findings.report(type_line, f"{cause}, so the weapon is left out")
        return None
    return values | _fix_ups(weapon_id, values)


def read_throwable(throwable_id: str, data: bytes, findings: Findings) -> Values:
    values = gather(read_lines(data, THROWABLE_KEYS, findings), THROWABLE_KEYS)
    return values | {"displayname": values["displayname"] or throwable_id}


def _fix_ups(weapon_id: str, values: Values) -> Values:
    is_fae = values["fae"] and values["explosion"] > 0
    return {
        "displayname": values["displayname"] or weapon_id,
        "sound": values["sound"] or f"{weapon_id}_snd",
        "item": values["item"][:_PRICE_LINES],
        "explosionblock": values["explosion"] if values["explosionblock"] is None else values["explosionblock"],
        "round": min(values["round"] or values["maxammo"], values["maxammo"]),
        "fixmode": values["fixmode"] if values["fixmode"] < values["modenum"] else 0,
        "fae": is_fae,
        "explosioninwater": 0 if is_fae else values["explosioninwater"],
        "bound": values["bound"] if values["delayfuse"] else 0.0,
        "bombletstime": max(values["bombletstime"], 1 if values["bomblet"] else 0),
        "delay": 10**6 if values["destruct"] else values["delay"],
    }
