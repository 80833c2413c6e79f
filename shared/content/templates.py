"""Reads a folder of templates, and finds all that would keep one from being built."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from shared.cells import DOOR_FACINGS
from shared.content.definitions import Block
from shared.content.fields import VendorTheme
from shared.content.files import ContentError, Table, json_files
from shared.content.structures import LOOT_BLOCKS, Layout, StationTemplate, TemplateCell

MAX_TEMPLATES, MAX_TEMPLATE_BYTES, MAX_MARKERS = 32, 1 << 20, 64
_HANGAR_BLOCKS = 3
L = TypeVar("L", bound=Layout)


def read_templates(kind: type[L], folder: Path, problems: list[ContentError]) -> Table[L] | None:
    if not folder.is_dir():
        problems.append(ContentError(folder, None, "there is no such folder"))
    elif (count := len(json_files(folder))) > MAX_TEMPLATES:
        problems.append(ContentError(folder, None, f"holds {count} templates, and at most {MAX_TEMPLATES} are allowed"))
    else:
        for file in sorted(folder.glob("[!.]*.json.txt")):
            problems.append(ContentError(file, None, 'the name of a template ends in ".json"'))
        return Table(kind, folder, problems, MAX_TEMPLATE_BYTES)
    return None


def broken_templates(templates: Table[L], blocks: Mapping[str, Block]) -> Iterator[ContentError]:
    for key, template in templates.entries.items():
        faults = [
            f"cells.{n}: {fault}"
            for n, cell in enumerate(template.cells)
            for fault in _cell_faults(template, cell, blocks)
        ]
        yield from (templates.error(key, fault) for fault in faults or _layout_faults(template, blocks))


def _cell_faults(template: Layout, cell: TemplateCell, blocks: Mapping[str, Block]) -> Iterator[str]:
    for spot in filter(None, (cell.at, cell.to)):
        if not all(0 <= along < size for along, size in zip(spot, template.dimensions, strict=True)):
            yield f"{list(spot)} is outside the dimensions {list(template.dimensions)}"
    if cell.to and any(far < near for near, far in zip(cell.at, cell.to, strict=True)):
        yield '"to" is lower than "at" along an axis'
    details = {"vendor": get_args(VendorTheme), "loot": tuple(LOOT_BLOCKS)}.get(cell.marker or "")
    if details and cell.detail not in details:
        yield f'the "detail" of {cell.marker} is one of {", ".join(details)}'
    is_station = isinstance(template, StationTemplate)
    if cell.marker == "hangar" and not is_station:
        yield 'only a station has a "hangar"'
    if cell.block is None or (cell.block == "airlock" and is_station):
        return
    if (block := blocks.get(cell.block)) is None:
        yield f'uses the unknown block "{cell.block}"'
    elif block.slots:
        yield f'"{block.key}" is a container; use the marker "loot"'
    elif block.liquid or block.heat or block.landmark or not (block.mineable or block.key == "air"):
        yield f'"{block.key}" cannot be part of a {"station" if is_station else "settlement"}'
    else:
        if cell.shape not in (None, block.shape) and not block.shapeable:
            yield f'"{block.key}" cannot be shaped'
        if (cell.tint, cell.glow) != (None, None) and not block.tintable:
            yield f'"{block.key}" takes neither tint nor glow'
        if block.door and cell.facing not in DOOR_FACINGS:
            yield 'a door has "facing" 16 or 20 in a wall along x, and 8 or 12 in a wall along z'


def _layout_faults(template: Layout, blocks: Mapping[str, Block]) -> Iterator[str]:
    if len(template.markers) > MAX_MARKERS:
        yield f"has {len(template.markers)} markers, and at most {MAX_MARKERS} are allowed"
        return
    numbers = {key: n for n, key in enumerate(dict.fromkeys(["air", "bedrock", *template.block_keys()]))}
    keys = list(numbers)
    # Bedrock stands in for the ground and for loot. The spare layers on top are sky, also for an index of -1.
    width, height, depth = template.dimensions
    built = np.zeros((width, height + 2, depth), np.uint16)
    is_station = isinstance(template, StationTemplate)
    built[:, 0] = numbers["air" if is_station else "bedrock"]
    for cell in template.cells:
        if cell.block:
            box = tuple(slice(near, far + 1) for near, far in zip(cell.at, cell.to or cell.at, strict=True))
            built[box] = numbers[cell.block]
    for cell in template.markers:
        if cell.marker == "loot":
            built[cell.at] = numbers["bedrock"]

    taken = set()
    for cell in template.markers:
        x, y, z = cell.at
        if cell.at in taken:
            yield f"two markers are at {list(cell.at)}"
        elif cell.marker != "loot" and (built[x, y : y + 2, z].any() or not blocks[keys[built[x, y - 1, z]]].solid):
            yield f"the {cell.marker} at {list(cell.at)} needs two cells of air over a solid block"
        taken.add(cell.at)
    for key in keys:
        if blocks[key].door:
            door = built == numbers[key]
            unpaired = door & (np.roll(door, 1, axis=1) == np.roll(door, -1, axis=1))
            if unpaired.any():
                yield f"the door at {np.argwhere(unpaired)[0].tolist()} is not two cells high"
    if not any(cell.marker == "vendor" for cell in template.markers):
        yield 'needs the marker "vendor"'
    for key in ("mission_board", "medbay", *["airlock"] * is_station):
        if key not in numbers or not (built == numbers[key]).any():
            yield f'needs the block "{key}"'
    if is_station:
        yield from _station_faults(
            template, np.array([blocks[key].solid and not blocks[key].door for key in keys])[built]
        )


def _station_faults(template: Layout, is_wall: NDArray[np.bool_]) -> Iterator[str]:
    """is_wall: (X, Y, Z), with empty layers on top."""
    if len(hangars := [cell.at for cell in template.markers if cell.marker == "hangar"]) != 1:
        yield 'needs one marker "hangar"'
        return
    reached, seen = hangars, set(hangars)
    for x, y, z in reached:
        if not all(0 < along < size - 1 for along, size in zip((x, y, z), template.dimensions, strict=True)):
            yield f"is open to space at {[x, y, z]}; a door does not close it"
            return
        for spot in ((x + 1, y, z), (x - 1, y, z), (x, y + 1, z), (x, y - 1, z), (x, y, z + 1), (x, y, z - 1)):
            if spot not in seen and not is_wall[spot]:
                seen.add(spot)
                reached.append(spot)
    (x, y, z), span = reached[0], range(-_HANGAR_BLOCKS, _HANGAR_BLOCKS + 1)
    if not all((x + dx, y + dy, z + dz) in seen for dx in span for dy in (0, 1) for dz in span):
        yield f"the hangar needs {_HANGAR_BLOCKS} free cells on every side, where traders stand"
