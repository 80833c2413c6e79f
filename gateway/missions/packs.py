"""Reads and writes a mission pack: a JSON file of the galaxy's own missions."""

import json
from collections import Counter
from collections.abc import Iterable

from gateway.missions.plans import BadMissionError, quoted, read_plan, write_plan
from shared.names import name_key
from shared.store.own_postings import MOST_OWN, MOST_PACK_BYTES, Brief
from worldgen.chart import Chart

_MOST_PROBLEMS = 50


def read_pack(data: bytes, chart: Chart) -> list[Brief]:
    briefs: list[Brief] = []
    problems: list[str] = []
    numbers: dict[str, int] = {}
    for number, entry in enumerate(_entries(data), 1):
        title = entry.get("title") if isinstance(entry, dict) else None
        called = f"mission {number} {quoted(title)}" if isinstance(title, str) else f"mission {number}"
        try:
            briefs.append(brief := read_plan(entry, chart))
            if (first := numbers.setdefault(name_key(brief.title), number)) != number:
                raise BadMissionError(f"mission {first} has the same title")
        except BadMissionError as error:
            problems += [f"{called}: {problem}" for problem in error.problems]
    if more := len(problems[_MOST_PROBLEMS:]):
        problems[_MOST_PROBLEMS:] = [f"and {more} more"]
    if problems:
        raise BadMissionError(*problems)
    return briefs


def write_pack(briefs: Iterable[Brief]) -> bytes:
    return (json.dumps({"missions": list(map(write_plan, briefs))}, indent=2, ensure_ascii=False) + "\n").encode()


def _entries(data: bytes) -> list[object]:
    document = _parse(data)
    if isinstance(document, dict) and "missions" in document:
        if unknown := sorted(document.keys() - {"missions"}):
            raise BadMissionError(f"{quoted(unknown[0])}: unknown field")
        document = document["missions"]
    if not isinstance(document, list):
        raise BadMissionError('a pack is {"missions": [ ... ]}')
    if len(document) > MOST_OWN:
        raise BadMissionError(f"it has {len(document)} missions, and at most {MOST_OWN} are allowed")
    return document


def _parse(data: bytes) -> object:
    if len(data) > MOST_PACK_BYTES:
        raise BadMissionError(f"a pack holds at most {MOST_PACK_BYTES >> 20} MiB")
    try:
        return json.loads(data, object_pairs_hook=_without_repeats)
    except UnicodeDecodeError:
        raise BadMissionError("not UTF-8 text; save it as UTF-8") from None
    except json.JSONDecodeError as error:
        raise BadMissionError(f"line {error.lineno}, column {error.colno}: not valid JSON: {_cause(error)}") from None
    except ValueError:
        raise BadMissionError("it holds a number with too many digits") from None
    except RecursionError:
        raise BadMissionError("it is nested too deeply") from None


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not (before or after):
        return "the file is empty"
    if after.startswith("```"):
        return "remove the lines with ```"
    if after.startswith(("//", "/*", "#")):
        return "it has no comments"
    if before.endswith(",") and after.startswith(("]", "}")):
        return f"remove the comma before {after[0]}"
    return error.msg.removesuffix(" at").removesuffix(" starting")


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(fields := dict(pairs)) < len(pairs):
        [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
        raise BadMissionError(f"{quoted(name)} is there twice in {quoted(fields.get('title', fields))}")
    return fields
