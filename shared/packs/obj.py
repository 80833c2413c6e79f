"""Reads Wavefront's format."""

from collections import defaultdict

from shared.packs.findings import Findings, quoted
from shared.packs.meshes import MAX_TRIANGLES, TOO_MANY_TRIANGLES, Corner, Piece, as_triangles, lines_of, numbers_of

_WIDTHS = {"v": 3, "vt": 2, "vn": 3}
_Tables = dict[str, list[Corner | None]]
"""By the word that starts their lines. None stands for a bad line, which keeps its number."""


def read_obj(data: bytes, findings: Findings) -> list[Piece] | None:
    if (lines := lines_of(data, findings)) is None:
        return None
    tables: _Tables = {word: [] for word in _WIDTHS}
    parts, part, count = defaultdict[tuple[str, int], list[Corner]](list), "", 0
    for number, line in enumerate(lines, 1):
        word, *rest = line.partition("#")[0].split() or [""]
        try:
            if word in tables:
                tables[word].append(None)
                tables[word][-1] = numbers_of(rest[: _WIDTHS[word]], _WIDTHS[word])
            elif word in ("g", "o") and rest and rest[0].startswith("$"):
                part = " ".join(rest)[1:].lower()
            elif word == "f" and len(rest) >= 3:
                if (count := count + len(rest) - 2) > MAX_TRIANGLES:
                    findings.report(None, TOO_MANY_TRIANGLES)
                    return None
                corners = [_corner(tables, text) for text in rest]
                width = min(map(len, corners))
                fan = (corners[k][:width] for n in range(2, len(corners)) for k in (0, n - 1, n))
                parts[part, width].extend(fan)
        except ValueError as error:
            findings.report(number, str(error))
    if not parts:
        findings.report(None, "it has no faces")
        return None
    arrays = ((part, as_triangles(corners, width)) for (part, width), corners in parts.items())
    return [Piece(part, each[:, :, :5], 0.0, each[:, :, 5:] if each.shape[2] > 5 else None) for part, each in arrays]


def _corner(tables: _Tables, text: str) -> Corner:
    """With its normal, if it has one."""
    place, mapped, normal = (*text.split("/"), "", "")[:3]
    u, v = _look_up(tables["vt"], mapped) if mapped else (0.0, 1.0)
    return *_look_up(tables["v"], place), u, 1 - v, *(_look_up(tables["vn"], normal) if normal else ())


def _look_up(table: list[Corner | None], text: str) -> Corner:
    """From 1, or back from the latest."""
    digits = text.removeprefix("-")
    index = int(text) if digits.isascii() and digits.isdigit() and len(digits) < 10 else 0
    if not 0 < abs(index) <= len(table) or (found := table[index - (index > 0)]) is None:
        raise ValueError(f"a face names the index {quoted(text)}, which is not there")
    return found
