"""Writes a sketch as an OBJ file."""

from collections.abc import Mapping

from shared.packs.sketches.paints import places_in_texture
from shared.packs.sketches.solids import PER_BLOCK, Face, Vector, unit


def encode_obj(parts: Mapping[str, list[Face]]) -> bytes:
    lines: list[str] = []
    tables: dict[str, dict[Vector, int]] = {"v": {}, "vt": {}, "vn": {}}

    def index_of(word: str, *numbers: float) -> int:
        if numbers not in (table := tables[word]):
            table[numbers] = len(table) + 1
            lines.append(" ".join([word, *[f"{number:z.4f}" for number in numbers]]))
        return table[numbers]

    for part, faces in parts.items():
        lines.append(f"o ${part}")
        for face in faces:
            normal = index_of("vn", *unit(face.normal))
            corners = [
                f"{index_of('v', x / PER_BLOCK, y / PER_BLOCK, z / PER_BLOCK)}/{index_of('vt', u, 1 - v)}/{normal}"
                for (x, y, z), (u, v) in zip(face.corners, places_in_texture(face), strict=True)
            ]
            # Triangles alone, which is what MCHeli 1.0.3 needs.
            lines += [f"f {corners[0]} {corners[n - 1]} {corners[n]}" for n in range(2, len(corners))]
    return "\n".join([*lines, ""]).encode()
