"""`starshard packs`."""

import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cluster.commands.pack_changes import commands
from shared.errors import StarshardError

if TYPE_CHECKING:
    from shared.packs.library import Library

packs = typer.Typer(help="Check vehicle packs, and look after those of a galaxy.", rich_markup_mode=None)
packs.add_typer(commands)


@packs.command()
def check(
    paths: Annotated[list[Path], typer.Argument(exists=True, help="Folders or zips. Name all that go together.")],
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 if there is any problem.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with every definition.")] = False,
) -> None:
    """Load packs, and name the file and line of each problem. Exits 1 if a pack is refused."""
    from shared.packs.builtin import builtin_weapons
    from shared.packs.bundle import media_in
    from shared.packs.library import load_library
    from shared.packs.pack import in_load_order, read_pack

    read = in_load_order(map(read_pack, paths))
    media_in(read, library := load_library(read, builtin_weapons()))
    report = _report(library)
    report["packs"] = [{key: value for key, value in pack._asdict().items() if key != "files"} for pack in read]
    print(json.dumps(report, indent=2) if as_json else _in_words(report))
    if strict and report["problems"]:
        raise StarshardError(f"problems found: {len(report['problems'])}")


def _report(library: "Library") -> dict[str, Any]:
    from shared.packs.vehicle_keys import VEHICLE_KEYS

    definitions: dict[str, dict[str, Any]] = {
        kind: {key: vehicle.values for key, vehicle in library.vehicles.items() if vehicle.kind == kind}
        for kind in VEHICLE_KEYS
    }
    scripts = {key: [command._asdict() for command in script] for key, script in library.huds.items()}
    definitions |= {"weapons": library.weapons, "throwable": library.throwables, "hud": scripts}
    unknown_keys = defaultdict[str, Counter[str]](Counter)
    for _, findings in library.findings:
        for key, lines in findings.unknown_keys.items():
            unknown_keys[findings.file.split("/")[2]][key] += lines
    return {
        "counts": {kind: len(found) for kind, found in definitions.items()} | {"models": len(library.models)},
        "problems": [{"pack": pack, **each._asdict()} for pack, found in library.findings for each in found.problems],
        "unknown_keys": unknown_keys,
        "definitions": definitions,
    }


def _in_words(report: dict[str, Any]) -> str:
    from shared.packs.findings import quoted

    lines = [f"{pack['id']}  {pack['hash']}" for pack in report["packs"]]
    for problem in report["problems"]:
        line = "" if problem["line"] is None else f":{problem['line']}"
        lines.append(f"{problem['pack']}/{repr(problem['file'])[1:-1]}{line}: {problem['message']}")
    for kind, keys in report["unknown_keys"].items():
        lines.append(f"keys that {kind} do not have: {', '.join(map(quoted, sorted(keys)))}")
    counts = ", ".join(f"{count} {kind}" for kind, count in report["counts"].items())
    return "\n".join([*lines, f"loaded {counts}; problems: {len(report['problems'])}"])
