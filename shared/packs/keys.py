"""How a table describes a key, and the one reader that follows such tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from shared.packs.findings import Findings
from shared.packs.lines import entries_of, split_fields
from shared.packs.values import Read, number

REQUIRED: Any = object()
ORIGIN = 0.0, 0.0, 0.0
Values = dict[str, Any]


class Field(NamedTuple):
    name: str
    read: Read[Any] = number()
    default: Any = REQUIRED
    width: int = 1
    """More than one are read together or not at all, as a tuple. 0 takes all that are left."""


def vector(name: str, default: Any = REQUIRED) -> Field:
    return Field(name, default=default, width=3)


@dataclass(frozen=True, slots=True)
class Key:
    read: Read[Any]
    """Of all that follows the `=`."""
    default: Any = None
    adds: bool = False
    """Its lines gather in a list. Otherwise the last one wins."""
    part: str = ""
    """The name of the model's part that it moves."""


def fields(*parts: Field, least: int = 0, exactly: Sequence[int] = ()) -> Read[Any]:
    """Gives a dict by name; or the value alone, if there is one field."""
    least = least or sum(part.width or 1 for part in parts if part.default is REQUIRED)

    def read(text: str) -> Any:
        given, found = split_fields(text), {}
        if len(given) < least or (exactly and len(given) not in exactly):
            wanted = " or ".join(map(str, exactly)) or f"at least {least}"
            raise ValueError(f"it takes {wanted} fields, and has {len(given)}")
        for part in parts:
            own, given = (given[: part.width], given[part.width :]) if part.width else (given, [])
            if len(own) < max(part.width, 1):
                found[part.name] = part.default
            else:
                found[part.name] = part.read(own[0]) if part.width == 1 else tuple(map(part.read, own))
        return found if len(parts) > 1 else found[parts[0].name]

    return read


def each(read: Read[Any], least: int = 1) -> Read[Any]:
    return fields(Field("", read, width=0), least=least)


def then(read: Read[Any], finish: Callable[[Any], Any]) -> Read[Any]:
    return lambda text: finish(read(text))


def alike(names: str, key: Key) -> dict[str, Key]:
    return dict.fromkeys(names.split(), key)


class Reading(NamedTuple):
    line: int
    key: str
    value: Any


def read_lines(data: bytes, table: Mapping[str, Key], findings: Findings) -> list[Reading]:
    readings = []
    for line, key, text in entries_of(data, findings):
        if not text:
            continue
        if key not in table:
            findings.unknown_keys[key] += 1
            continue
        try:
            readings.append(Reading(line, key, table[key].read(text)))
        except ValueError as error:
            findings.report(line, f"{key}: {error}")
    return readings


def gather(readings: Iterable[Reading], table: Mapping[str, Key]) -> Values:
    """Every key of the table, with its default where the file has none."""
    values: Values = {name: [] if key.adds else key.default for name, key in table.items()}
    for _, name, value in readings:
        if table[name].adds:
            values[name].append(value)
        else:
            values[name] = value
    return values
