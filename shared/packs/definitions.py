"""The part of packs that a simulation reads: weapons, vehicles and throwables, with no models or scripts."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from shared.packs.findings import Findings
from shared.packs.keys import Values
from shared.packs.vehicle_keys import VEHICLE_KEYS
from shared.packs.vehicles import Vehicle, read_vehicle
from shared.packs.weapons import read_throwable, read_weapon

ROUNDS: Sequence[Sequence[str]] = ("weapons",), (*VEHICLE_KEYS, "throwable")
"""Of folders. Each round goes through all packs, since a vehicle may use any pack's weapons."""


@dataclass
class Definitions:
    vehicles: dict[str, Vehicle] = field(default_factory=dict)
    weapons: dict[str, Values] = field(default_factory=dict)
    throwables: dict[str, Values] = field(default_factory=dict)
    other_weapons: frozenset[str] = frozenset()
    """The ids of those that are not read here, and may be mounted all the same."""

    def read(self, folder: str, name: str, data: bytes, findings: Findings) -> None:
        """A file that is left out leaves in place what there is of that id."""
        if folder == "throwable":
            self.throwables[name] = read_throwable(name, data, findings)
        elif folder == "weapons":
            if (weapon := read_weapon(name, data, findings)) is not None:
                self.weapons[name] = weapon
        elif vehicle := read_vehicle(name, folder, data, self.weapons.keys() | self.other_weapons, findings):
            self.vehicles[name] = vehicle
