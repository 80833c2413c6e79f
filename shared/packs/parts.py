"""Binds a vehicle's part lines to the objects of its model, which are named for their order."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from shared.packs.findings import Findings
from shared.packs.keys import Key, Reading

_PARENTS = {"addpartweaponchild": "weapon", "addchildpart": "part", "addpartpylon": "wing", "addblade": "rotor"}


class Part(NamedTuple):
    name: str
    """Of its object, without the `$`."""
    key: str
    parent: str | None
    figures: Mapping[str, Any]


def bind_parts(readings: Iterable[Reading], table: Mapping[str, Key], findings: Findings) -> list[Part]:
    counts, parts = Counter[str](), []
    for line, key, figures in (reading for reading in readings if table[reading.key].part):
        stem, parent = table[key].part, None
        if (sort := _PARENTS.get(key)) is not None:
            if not counts[sort]:
                findings.report(line, f"{key}: no {sort} comes before it")
                continue
            parent = f"{sort}{counts[sort] - 1}"
            stem = parent + stem.removeprefix(sort)
        if sort == "rotor":
            number, stem = counts[sort] - 1, table[key].part
        else:
            number = counts["throttle" if stem == "rotpart" else stem]  # which packs' models are made for
            counts[stem] += 1
        parts.append(Part(f"{stem}{number}", key, parent, figures))
    return parts
