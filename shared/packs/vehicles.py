"""Reads a vehicle's file, and applies the rules that hold once its last line is read."""

from collections.abc import Container, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from shared.packs.findings import Findings, quoted
from shared.packs.keys import ORIGIN, Reading, Values, gather, read_lines
from shared.packs.parts import Part, bind_parts
from shared.packs.vehicle_keys import VEHICLE_KEYS

MAX_SEATS = 30
_SEATS, _MOUNTS = ("addseat", "addgunnerseat", "addfixrotseat"), ("addweapon", "addturretweapon")
_OLD_NAMES = {"rotationpitchmin": "minrotationpitch", "rotationpitchmax": "maxrotationpitch"}
_LIMITS = {f"{end}rotation{axis}" for end in ("min", "max") for axis in ("pitch", "roll")}
_USUAL_HUDS = {
    "helicopters": ("heli", "heli_gnr", "gunner"),
    "planes": ("plane", "plane", "gunner"),
    "tanks": ("tank", "tank", "gunner"),
    "vehicles": ("vehicle",) * 3,
}


class Seat(NamedTuple):
    key: str
    figures: Mapping[str, Any]


class Battery(NamedTuple):
    """One weapon that can be chosen. Its mounts fire in turn."""

    weapon: str
    mounts: Sequence[Mapping[str, Any]]
    """Each with `on_turret`."""


class Vehicle(NamedTuple):
    id: str
    kind: str
    values: Values
    """By key. Those of seats, mounts and parts are also in the lists below, in the order of their lines."""
    seats: Sequence[Seat]
    batteries: Sequence[Battery]
    parts: Sequence[Part]
    is_limited: bool
    """Its pitch and roll stay within their limits."""


def read_vehicle(
    vehicle_id: str, kind: str, data: bytes, weapons: Container[str], findings: Findings
) -> Vehicle | None:
    table = VEHICLE_KEYS[kind]
    readings = [each._replace(key=_OLD_NAMES.get(each.key, each.key)) for each in read_lines(data, table, findings)]
    readings = _without_unusable(readings, weapons, findings)
    parts = bind_parts(readings, table, findings)
    if {"hatch", "wing"} <= {table[part.key].part for part in parts}:
        readings = [each for each in readings if table[each.key].part not in ("hatch", "wing", "wing_pylon")]
        parts = [part for part in parts if table[part.key].part not in ("hatch", "wing", "wing_pylon")]
    values = gather(readings, {key: entry for key, entry in table.items() if key not in _OLD_NAMES})
    values |= {"displayname": values["displayname"] or vehicle_id, **_drone_flags(readings, values)}
    if values["enableparachuting"] and values["addrepellinghook"]:
        values |= {"enableparachuting": False, "addrepellinghook": []}

    seats = [Seat(key, figures) for _, key, figures in readings if key in _SEATS]
    if not seats and not values["uav"]:
        findings.report(None, "it has no seat, and is no drone")
        return None
    seats = seats or [Seat("addseat", {"at": ORIGIN, "on_turret": False})]
    usual = (_USUAL_HUDS[kind][min(seat, 2)] for seat in range(len(values["hud"]), max(len(seats), 2)))
    values["hud"] = (*values["hud"], *usual)
    return Vehicle(
        vehicle_id, kind, values, seats, _batteries(readings), parts, any(each.key in _LIMITS for each in readings)
    )


def _without_unusable(readings: list[Reading], weapons: Container[str], findings: Findings) -> list[Reading]:
    kept, seats = [], 0
    for line, key, value in readings:
        seats += key in _SEATS
        if key in _SEATS and seats > MAX_SEATS:
            findings.report(line, f"{key}: a vehicle has at most {MAX_SEATS} seats")
        elif key in _MOUNTS and value["weapon"] not in weapons:
            findings.report(line, f"{key}: there is no weapon {quoted(value['weapon'])}")
        else:
            kept.append(Reading(line, key, value))
    return kept


def _drone_flags(readings: list[Reading], values: Values) -> Values:
    """Either line says whether it is a drone, and the later one decides that and its size."""
    key, is_drone = next((each[1:] for each in reversed(readings) if each.key in ("uav", "smalluav")), ("uav", False))
    return {"uav": is_drone or values["targetdrone"], "smalluav": is_drone and key == "smalluav"}


def _batteries(readings: list[Reading]) -> list[Battery]:
    mounts = (
        value | {"on_turret": key == "addturretweapon", "pilot_may_use": value["pilot_may_use"] or value["seat"] == 1}
        for _, key, value in readings
        if key in _MOUNTS
    )
    return [Battery(weapon, list(run)) for weapon, run in groupby(mounts, lambda mount: mount["weapon"])]
