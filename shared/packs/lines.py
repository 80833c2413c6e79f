"""The line grammar that definitions and HUD scripts share."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from shared.packs.findings import Findings

MAX_TEXT_BYTES = 256 << 10
_BLANKS = "".join(map(chr, range(0x21)))
_LINE_END = re.compile(r"\r\n|\r|\n")


class Entry(NamedTuple):
    line: int
    key: str
    """In lower case."""
    value: str | None
    """None for a line with no `=`."""


def split_lines(text: str) -> list[str]:
    return _LINE_END.split(text)


def entries_of(data: bytes, findings: Findings) -> Iterator[Entry]:
    if len(data) > MAX_TEXT_BYTES:
        findings.report(None, f"it has {len(data):,} bytes, and at most {MAX_TEXT_BYTES:,} are read")
        return
    for number, line in enumerate(split_lines(_decode(data)), 1):
        if (line := line.strip(_BLANKS)) and not line.startswith((";", "#", "//")):
            key, sign, value = line.partition("=")
            yield Entry(number, key.strip(_BLANKS).lower(), value.strip(_BLANKS) if sign else None)


def split_fields(value: str, separator: str = ",") -> list[str]:
    fields = [field.strip(_BLANKS) for field in value.split(separator)]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def _decode(data: bytes) -> str:
    """The format defines its text as UTF-8, and else Windows-31J."""
    data = data.removeprefix(b"\xef\xbb\xbf")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp932", "replace")
