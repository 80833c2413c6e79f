"""Turns the events of a tunnel into lines, for a terminal or as JSON."""

import base64
import json
import struct
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

import msgspec

from cluster.tunnel.frames import Part, Side, split
from cluster.tunnel.recording import Event
from shared.protocol.movers import read_movers
from shared.protocol.registry import BY_NAME
from shared.protocol.state import Movers

_BYTES_SHOWN, _ITEMS_SHOWN, _CHARACTERS_SHOWN = 8, 8, 200
_ARROWS = {"client": ">", "server": "<", None: "-"}
_BYTES_FIELDS = {
    (kind.NAME, field.name)
    for kind in BY_NAME.values()
    for field in msgspec.structs.fields(kind)
    if bytes in (field.type, getattr(field.type, "__origin__", None))
}


@dataclass(frozen=True)
class Display:
    only: Sequence[str] = ()
    hidden: Sequence[str] = ()
    """Both are patterns of messages' names."""
    side: Side | None = None
    client: int | None = None
    as_json: bool = False
    in_full: bool = False

    def lines(self, event: Event) -> Iterator[str]:
        if self.client is not None and event.client != self.client and event.event != "end":
            return
        if event.event != "frame":
            if event.event != "end" or event.note:
                yield self._remark(event)
        elif event.side is not None and self.side in (None, event.side):
            try:
                parts = split(event.frame, event.side)
            except ValueError as error:
                yield self._remark(Event(event.at_s, "withheld", event.client, event.side, note=str(error)))
            else:
                yield from (self._message(event, part) for part in parts if self._is_wanted(part.name))

    def _is_wanted(self, name: str) -> bool:
        is_chosen = not self.only or any(fnmatchcase(name, pattern) for pattern in self.only)
        return is_chosen and not any(fnmatchcase(name, pattern) for pattern in self.hidden)

    def _remark(self, event: Event) -> str:
        if self.as_json:
            return json.dumps(msgspec.to_builtins(event))
        return _line(event, f"[{event.event}] {event.note}".rstrip())

    def _message(self, event: Event, part: Part) -> str:
        if self.as_json:
            fields = msgspec.to_builtins(part.fields)
            line = {"at_s": event.at_s, "event": "message", "client": event.client, "from": event.side}
            return json.dumps(line | {"type": part.name, "fields": fields})
        words = [f"{name}={self._words(_unpacked(part, name, value))}" for name, value in part.fields.items()]
        return _line(event, " ".join([part.name, *words]))

    def _words(self, value: Any) -> str:
        match value:
            case bytes() if len(value) > _BYTES_SHOWN and not self.in_full:
                return f"<{value[:_BYTES_SHOWN].hex()}... {len(value)} bytes>"
            case bytes():
                return f"<{value.hex()}>"
            case str() if len(value) > _CHARACTERS_SHOWN and not self.in_full:
                return f"{self._words(value[:_CHARACTERS_SHOWN])}... {len(value)} characters"
            case float() if not self.in_full:
                return str(round(value, 3))
            case list() | dict():
                keys = [f"{self._words(key)}: " for key in value] if isinstance(value, dict) else [""] * len(value)
                items = [*zip(keys, value.values() if isinstance(value, dict) else value, strict=True)]
                shown = [key + self._words(each) for key, each in items[: None if self.in_full else _ITEMS_SHOWN]]
                inner = ", ".join(shown + [f"... {len(items)} in all"] * (len(shown) < len(items)))
                return f"{{{inner}}}" if isinstance(value, dict) else f"[{inner}]"
        return json.dumps(value, ensure_ascii=False)


def _unpacked(part: Part, name: str, value: Any) -> Any:
    """So that both encodings read alike, and `movers` shows its records."""
    with suppress(ValueError, TypeError, struct.error):
        if isinstance(value, str) and (part.name, name) in _BYTES_FIELDS:
            value = base64.b64decode(value, validate=True)
        if part.kind is Movers and name == "data":
            return [list(mover) for mover in read_movers(value)]
    return value


def _line(event: Event, text: str) -> str:
    return f"{event.at_s:9.3f} {event.client or '-':>2} {_ARROWS[event.side]} {harmless(text)}"


def harmless(text: str) -> str:
    """With nothing in it that a terminal would act on, or that would turn the line round."""
    return text if text.isprintable() else "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
