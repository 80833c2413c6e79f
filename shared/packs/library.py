"""All that some packs define together."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product

from shared.packs.definitions import ROUNDS, Definitions
from shared.packs.findings import Findings
from shared.packs.hit_boxes import Box, declared_boxes, filling_boxes
from shared.packs.hud import Command, compile_hud
from shared.packs.meshes import Model, hull_of
from shared.packs.mqo import read_mqo
from shared.packs.obj import read_obj
from shared.packs.pack import ASSETS, Pack, in_load_order
from shared.packs.vehicles import Vehicle

_MODEL_READERS = {"obj": read_obj, "mqo": read_mqo}
"""The later wins."""


@dataclass
class Library(Definitions):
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
    library, ordered = Library(other_weapons=frozenset(other_weapons)), in_load_order(packs)

    def opened(pack: Pack, path: str) -> tuple[bytes, Findings]:
        library.findings.append((pack.id, findings := Findings(path)))
        return pack.files[path], findings

    for pack, folder, name, path in definition_files(ordered):
        library.read(folder, name, *opened(pack, path))
    for pack in ordered:
        for name, path in _files_in(pack, "hud"):
            if (script := compile_hud(*opened(pack, path))) is not None:
                library.huds[name] = script
        for extension, read in _MODEL_READERS.items():
            for name, path in _files_in(pack, "models", extension):
                if (model := read(*opened(pack, path))) is not None:
                    library.models[name] = model
    return library


def definition_files(packs: Iterable[Pack]) -> Iterator[tuple[Pack, str, str, str]]:
    """Each with its folder, id and path, in the order of reading."""
    for folders, pack in product(ROUNDS, in_load_order(packs)):
        yield from ((pack, folder, *file) for folder in folders for file in _files_in(pack, folder))


def _files_in(pack: Pack, folder: str, extension: str = "txt") -> Iterator[tuple[str, str]]:
    prefix = f"{ASSETS}{folder}/"
    for path in sorted(path for path in pack.files if path.startswith(prefix) and path.endswith(f".{extension}")):
        if (name := path[len(prefix) : -len(extension) - 1]).count("/") == (folder == "models"):
            yield name, path
