"""Reads content files into definitions, and says where a bad one went wrong."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import ValidationError

from shared.content.fields import Entry

E = TypeVar("E", bound=Entry)


class ContentError(Exception):
    """A content file is wrong. The message is one line: file, entry, cause."""

    def __init__(self, file: Path, entry: str | None, cause: str) -> None:
        super().__init__(file, entry, cause)
        self.file, self.entry, self.cause = file, entry, cause

    def __str__(self) -> str:
        return ": ".join(part for part in (str(self.file), self.entry, self.cause) if part)


@contextmanager
def _noting(problems: list[ContentError]) -> Iterator[None]:
    try:
        yield
    except ContentError as problem:
        problems.append(problem)


class Table(Generic[E]):
    """The entries of one kind, each with the file that it came from."""

    def __init__(
        self, model: type[E], source: Path, problems: list[ContentError], max_bytes: int | None = None
    ) -> None:
        """`source` is a file that holds a list of entries, or a folder of files that hold one each."""
        self.source = source
        self.entries: dict[str, E] = {}
        self._files: dict[str, Path] = {}
        for file, number, raw in _raw_entries(source, problems, max_bytes):
            with _noting(problems):
                entry = _validate(model, file, number, raw)
                if entry.key in self.entries:
                    raise ContentError(file, entry.key, f"duplicate key, first used in {self._files[entry.key].name}")
                self.entries[entry.key], self._files[entry.key] = entry, file

    def adopt(self, other: "Table[E]", key: str) -> None:
        self.entries[key], self._files[key] = other.entries[key], other._files[key]

    def error(self, key: str, cause: str) -> ContentError:
        return ContentError(self._files.get(key, self.source), key, cause)


def read_texts(folder: Path, problems: list[ContentError], known: Iterable[str] | None = None) -> dict[str, str]:
    """Merge one language's files. With `known`, any other key is a problem."""
    allowed = None if known is None else set(known)
    texts: dict[str, str] = {}
    for file in json_files(folder):
        with _noting(problems):
            if not isinstance(document := _read_json(file), dict):
                raise ContentError(file, None, "expected an object from key to text")
            for key, text in document.items():
                if not isinstance(text, str) or not text.strip():
                    problems.append(ContentError(file, key, "expected some text"))
                elif key in texts:
                    problems.append(ContentError(file, key, "duplicate key, already in another file of this language"))
                elif allowed is not None and key not in allowed:
                    problems.append(ContentError(file, key, "missing English text"))
                else:
                    texts[key] = text
    return texts


def json_files(folder: Path) -> list[Path]:
    """Without hidden ones, which editors and macOS leave beside the real files."""
    return sorted(folder.glob("[!.]*.[jJ][sS][oO][nN]"))


def _raw_entries(source: Path, problems: list[ContentError], max_bytes: int | None) -> list[tuple[Path, int, object]]:
    found: list[tuple[Path, int, object]] = []
    for file in json_files(source) if source.is_dir() else [source]:
        with _noting(problems):
            document = _read_json(file, max_bytes)
            if not isinstance(entries := document if file == source else [document], list):
                raise ContentError(source, None, "expected a list of entries")
            found += [(file, number, raw) for number, raw in enumerate(entries, 1)]
    return found


def _read_json(file: Path, max_bytes: int | None = None) -> object:
    def without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
        if len(fields := dict(pairs)) < len(pairs):
            [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
            raise ContentError(file, str(fields.get("key", name)), f'duplicate key "{name}"')
        return fields

    try:
        if max_bytes is not None and (size := file.stat().st_size) > max_bytes:
            raise ContentError(file, None, f"is {size} bytes long, and at most {max_bytes} are allowed")
        return json.loads(file.read_text(encoding="utf-8-sig"), object_pairs_hook=without_repeats)
    except OSError as error:
        raise ContentError(file, None, error.strerror or "cannot be read") from None
    except UnicodeDecodeError:
        raise ContentError(file, None, "not UTF-8 text; save it as UTF-8") from None
    except json.JSONDecodeError as error:
        raise ContentError(file, f"line {error.lineno}", f"not valid JSON: {error.msg}") from None
    except ValueError:
        raise ContentError(file, None, "holds a number with too many digits") from None
    except RecursionError:
        raise ContentError(file, None, "nested too deeply") from None


def _validate(model: type[E], file: Path, number: int, raw: object) -> E:
    try:
        # Strict, so that `true` is no count. Only as JSON does strictness still let a list become a tuple.
        return model.model_validate_json(json.dumps(raw), strict=True)
    except ValidationError as error:
        # A misspelt field is also a missing one, and the misspelling is the more useful to hear of.
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        cause = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            cause = "unknown field"
        elif isinstance(problem["input"], str | int | float) and problem["loc"]:
            cause += f", not {json.dumps(problem['input'])}"
        field = ".".join(map(str, problem["loc"]))
        key = raw.get("key") if isinstance(raw, dict) else None
        entry = key if isinstance(key, str) and key else f"entry {number}"
        raise ContentError(file, entry, f"{field}: {cause}" if field else cause) from None
