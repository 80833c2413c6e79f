"""What a plugin keeps in a world: notes under its name, each the text of a JSON value, within limits."""

import json
import math
from typing import Any

from shared.names import is_printable
from world_shard.plugins import LimitError

KEY_CHARACTERS, VALUE_BYTES, DEPTH = 100, 64 << 10, 16
MOST_KEYS, MOST_BYTES, BYTES_PER_CALL = 20_000, 8 << 20, 256 << 10
STATE, WARD = "state/", "ward/"


def _size(key: str, text: str | None) -> int:
    return 0 if text is None else len(key) + len(text)


def _check(value: object, depth: int) -> None:
    if depth > DEPTH:
        raise LimitError(f"a value is nested at most {DEPTH} deep")
    if isinstance(value, dict):
        if not all(isinstance(key, str) for key in value):
            raise ValueError("only text can be the key of a stored dict")
        value = [*value, *value.values()]
    if isinstance(value, list | tuple):
        for part in value:
            _check(part, depth + 1)
    elif isinstance(value, str):
        if "\0" in value:
            raise ValueError("text with a NUL cannot be stored")
        value.encode()  # raises for a lone surrogate
    elif isinstance(value, float):
        if not math.isfinite(value):
            raise ValueError(f"{value} cannot be stored")
    elif not (value is None or isinstance(value, int)):
        raise ValueError(f"a {type(value).__name__} cannot be stored")


def checked_key(key: str) -> str:
    if not (isinstance(key, str) and 0 < len(key) <= KEY_CHARACTERS and is_printable(key)):
        raise ValueError(f"a key is 1 to {KEY_CHARACTERS} printable characters, not {key!r:.120}")
    return key


class Locker:
    """As text, a value comes back from Postgres exactly as it went in, and nobody can change it in place."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        self.size_bytes = 0

    def set(self, key: str, text: str | None) -> None:
        self.size_bytes += _size(key, text) - _size(key, self.texts.pop(key, None))
        if text is not None:
            self.texts[key] = text


class Draft:
    """One call's changes, over a locker that they leave alone."""

    def __init__(self, locker: Locker, is_writable: bool) -> None:
        self._locker, self.is_writable = locker, is_writable
        self.changes: dict[str, str | None] = {}
        self._size_bytes, self._count, self._written_bytes = locker.size_bytes, len(locker.texts), 0

    def require_writable(self) -> None:
        if not self.is_writable:
            raise RuntimeError("a guard may only read, and a world is of no use after the call that it was given to")

    @property
    def room_bytes(self) -> int:
        return MOST_BYTES - self._size_bytes if self._count < MOST_KEYS else 0

    def _text(self, key: str) -> str | None:
        return self.changes[key] if key in self.changes else self._locker.texts.get(key)

    def write(self, key: str, value: object) -> None:
        _check(value, 0)
        if len(text := json.dumps(value, separators=(",", ":"))) > VALUE_BYTES:
            raise LimitError(f"a value has at most {VALUE_BYTES} bytes as JSON, not {len(text)}")
        self._replace(key, text)

    def erase(self, key: str) -> None:
        self._replace(key, None)

    def _replace(self, key: str, text: str | None) -> None:
        self.require_writable()
        if (old := self._text(key)) == text:
            return
        size_bytes = self._size_bytes + _size(key, text) - _size(key, old)
        count = self._count + (old is None) - (text is None)
        if text is not None and (size_bytes > MOST_BYTES or count > MOST_KEYS):
            raise LimitError(f"a plugin keeps at most {MOST_KEYS} keys and {MOST_BYTES} bytes in a world")
        written_bytes = self._written_bytes + _size(key, text) - _size(key, self.changes.get(key))
        if written_bytes > BYTES_PER_CALL:
            raise LimitError(f"one call writes at most {BYTES_PER_CALL} bytes")
        self.changes[key], self._size_bytes, self._count, self._written_bytes = text, size_bytes, count, written_bytes

    def get(self, key: str, default: Any = None) -> Any:
        return default if (text := self._text(STATE + key)) is None else json.loads(text)

    def put(self, key: str, value: object) -> None:
        self.write(STATE + checked_key(key), value)

    def delete(self, key: str) -> None:
        self.erase(STATE + checked_key(key))

    def keys(self, prefix: str = "") -> list[str]:
        start = STATE + prefix
        found = {key for keys in (self._locker.texts, self.changes) for key in keys if key.startswith(start)}
        return sorted(key.removeprefix(STATE) for key in found if self._text(key) is not None)
