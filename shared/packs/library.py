"""All that some packs define together."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from shared.packs.findings import Findings
from shared.packs.hit_boxes import Box, declared_boxes, filling_boxes
from shared.packs.hud import Command, compile_hud
from shared.packs.keys import Values
from shared.packs.meshes import Model, hull_of
from shared.packs.mqo import read_mqo
from shared.packs.obj import read_obj
from shared.packs.pack import ASSETS, Pack, in_load_order
from shared.packs.vehicle_keys import VEHICLE_KEYS
from shared.packs.vehicles import Vehicle, read_vehicle
from shared.packs.weapons import read_throwable, read_weapon

_MODEL_READERS = {"obj": read_obj, "mqo": read_mqo}
"""The later wins."""


@dataclass
class Library:
    vehicles: dict[str, Vehicle] = field(default_factory=dict)
    weapons: dict[str, Values] = field(default_factory=dict)
    throwables: dict[str, Values] = field(default_factory=dict)
    huds: dict[str, list[Command]] = field(default_factory=dict)
    models: dict[str, Model] = field(default_factory=dict)
    """By folder and name, as in `tanks/m1a2`."""
    findings: list[tuple[str, Findings]] = field(default_factory=list)
    """Of each file that was read, with the id of its pack."""

    def model_of(self, vehicle: Vehicle) -> Model:
        """With the parts that old packs keep in files of their own. It is empty if there is none."""
        name = f"{vehicle.kind}/{vehicle.id}"
        pieces = list(self.models.get(name, ()))
        for part in sorted({part.name for part in vehicle.parts} - {piece.part for piece in pieces}):
            pieces += [piece._replace(part=part) for piece in self.models.get(f"{name}_{part}", ())]
        return pieces

    def boxes_of(self, vehicle: Vehicle) -> list[Box]:
        declared = declared_boxes(vehicle.values)
        return declared + filling_boxes(hull_of(self.models.get(f"{vehicle.kind}/{vehicle.id}", ())), declared)


def load_library(packs: Iterable[Pack], other_weapons: Iterable[str] = ()) -> Library:
    """A file that is left out leaves in place what an earlier pack has of that id.

    other_weapons: the ids of those that are not loaded here, and may be mounted all the same.
    """
    library, ordered = Library(), in_load_order(packs)

    def files_in(pack: Pack, folder: str, extension: str = "txt") -> Iterator[tuple[str, bytes, Findings]]:
        prefix = f"{ASSETS}{folder}/"
        for path in sorted(path for path in pack.files if path.startswith(prefix) and path.endswith(f".{extension}")):
            if (name := path[len(prefix) : -len(extension) - 1]).count("/") == (folder == "models"):
                library.findings.append((pack.id, findings := Findings(path)))
                yield name, pack.files[path], findings

    for pack in ordered:
        for name, data, findings in files_in(pack, "weapons"):
            if (weapon := read_weapon(name, data, findings)) is not None:
                library.weapons[name] = weapon
    weapons = {*library.weapons, *other_weapons}
    for pack in ordered:
        for kind in VEHICLE_KEYS:
            for name, data, findings in files_in(pack, kind):
                if (vehicle := read_vehicle(name, kind, data, weapons, findings)) is not None:
                    library.vehicles[name] = vehicle
        library.throwables |= {file[0]: read_throwable(*file) for file in files_in(pack, "throwable")}
        for name, data, findings in files_in(pack, "hud"):
            if (script := compile_hud(data, findings)) is not None:
                library.huds[name] = script
        for extension, read in _MODEL_READERS.items():
            for name, data, findings in files_in(pack, "models", extension):
                if (model := read(data, findings)) is not None:
                    library.models[name] = model
    return library
