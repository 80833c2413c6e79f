"""Reads Metasequoia's text format."""

import re
from dataclasses import dataclass, field

from shared.packs.findings import Findings, quoted
from shared.packs.meshes import MAX_TRIANGLES, TOO_MANY_TRIANGLES, Corner, Piece, as_triangles, lines_of, numbers_of

_UNITS_PER_BLOCK = 100
_OBJECT = re.compile(r'object\s+"([^"]*)"', re.IGNORECASE)
_INDICES, _UVS = (re.compile(rf"\s{tag}\(([^()]*)\)", re.IGNORECASE) for tag in ("V", "UV"))
_TRIANGLES = {3: (2, 1, 0), 4: (2, 1, 0, 3, 2, 0)}
"""By a face's corners. Other faces are dropped."""


@dataclass(slots=True)
class _Object:
    part: str
    is_smooth: bool = False
    facet_degrees: float = 45.0
    vertices: list[Corner | None] = field(default_factory=list)
    """None for a bad line, which keeps its number."""
    corners: list[Corner] = field(default_factory=list)


def read_mqo(data: bytes, findings: Findings) -> list[Piece] | None:
    if (lines := lines_of(data, findings)) is None:
        return None
    objects, blocks, corners = list[_Object](), list[str](), 0
    for number, line in enumerate(map(str.strip, lines), 1):
        if (named := _OBJECT.match(line)) is not None:
            earlier = objects[-1].part if objects else ""
            objects.append(_Object(named[1][1:].lower() if named[1].startswith("$") else earlier))
            blocks = ["object"]
        elif line.endswith("{"):
            blocks.append(line.split(maxsplit=1)[0].lower())
        elif line == "}":
            del blocks[-1:]
        elif line and blocks[:1] == ["object"] and len(blocks) <= 2:
            try:
                corners += _take(objects[-1], blocks[-1], line) if objects else 0
            except ValueError as error:
                findings.report(number, str(error))
            if corners > 3 * MAX_TRIANGLES:
                findings.report(None, TOO_MANY_TRIANGLES)
                return None
    if not corners:
        findings.report(None, "it has no faces; it must be saved as text, with triangles or quads")
        return None
    drawn = (each for each in objects if each.corners)
    return [Piece(each.part, as_triangles(each.corners, 5), each.facet_degrees * each.is_smooth) for each in drawn]


def _take(target: _Object, block: str, line: str) -> int:
    """Returns how many corners it has added."""
    if block == "face":
        target.corners += (corners := _face(target, line))
        return len(corners)
    words = line.split()
    if block == "vertex":
        target.vertices.append(None)
        target.vertices[-1] = tuple(axis / _UNITS_PER_BLOCK for axis in numbers_of(words[:3], 3))
    elif block == "object" and words[0].lower() == "shading":
        target.is_smooth = words[1:] == ["1"]
    elif block == "object" and words[0].lower() == "facet":
        target.facet_degrees = min(max(numbers_of(words[1:2], 1)[0], 0), 180)
    return 0


def _face(target: _Object, line: str) -> list[Corner]:
    if (listed := _INDICES.search(line)) is None:
        raise ValueError(f"the face {quoted(line)} has no V()")
    if (order := _TRIANGLES.get(len(words := listed[1].split()))) is None:
        return []
    indices = [int(word) if word.isascii() and word.isdigit() and len(word) < 10 else -1 for word in words]
    places = [place for index in indices if 0 <= index < len(target.vertices) and (place := target.vertices[index])]
    if len(places) < len(indices):
        raise ValueError(f"the face {quoted(line)} names a vertex that is not there")
    uvs = numbers_of(mapped[1].split(), 2 * len(places)) if (mapped := _UVS.search(line)) else (0.0,) * 8
    return [(*places[corner], *uvs[2 * corner : 2 * corner + 2]) for corner in order]
