"""`starshard chaos`."""

import asyncio
import json
import shutil
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cluster.commands.isolation import forget_other_clusters
from cluster.configuration import BadSettingError
from cluster.options import AsJson, with_settings
from shared.settings import Settings

if TYPE_CHECKING:
    from loadtest.chaos.runs import Outcome

_LEAST_CAMP = 3
_COLUMNS = {
    "strikes": "strikes",
    "median_stall_s": "median stall s",
    "longest_stall_s": "longest stall s",
    "disconnects": "disconnects",
    "edits_accepted": "edits",
    "edits_lost": "edits lost",
    "items_lost": "items lost",
    "items_duplicated": "duplicated",
}


@with_settings("cache_dir")
def chaos(
    settings: Settings,
    faults: Annotated[list[str] | None, typer.Argument(help="The faults to inject. Unset, all of them.")] = None,
    builders: Annotated[int, typer.Option(min=0, max=5_000, help="Bots that mine and place.")] = 100,
    travellers: Annotated[int, typer.Option(min=0, max=5_000, help="Bots that build and change world.")] = 100,
    survivors: Annotated[
        int, typer.Option(min=0, max=5_000, help="Bots that craft, share, fight and loot, in place of both of those.")
    ] = 0,
    traders: Annotated[
        int, typer.Option(min=0, max=5_000, help="Bots that fly, trade and post missions, in place of all of those.")
    ] = 0,
    worlds: Annotated[int, typer.Option(min=2, max=16, help="Worlds that they play on.")] = 4,
    repeats: Annotated[int, typer.Option(min=1, max=300, help="Strikes of the faults that hit one shard.")] = 5,
    outage_s: Annotated[float, typer.Option(min=2, max=60, help="Length of an outage of Postgres or Redis.")] = 30,
    seed: Annotated[int, typer.Option(min=0, max=2**31, help="Of the galaxy and of the choice of victims.")] = 1,
    patience_s: Annotated[
        float, typer.Option(min=5, max=600, help="How long bots wait to be served again after a fault.")
    ] = 120,
    sabotage: Annotated[
        str | None,
        typer.Option(help="Run a build without `epoch-check`, `held-answers` or `one-winner`, which must fail."),
    ] = None,
    list_faults: Annotated[bool, typer.Option("--list", help="List the faults.")] = False,
    as_json: AsJson = False,
) -> None:
    """Break a cluster of its own in every way, under load, and audit what was lost. Exits 0 if nothing was."""
    from loadtest.chaos.builds import SABOTAGES
    from loadtest.chaos.runs import FAULTS, run_faults
    from loadtest.chaos.testbed import Scale

    if list_faults:
        print(*(f"{name:18}{fault.strike.__doc__}" for name, fault in FAULTS.items()), sep="\n")
        return
    if unknown := [name for name in faults or () if name not in FAULTS]:
        raise BadSettingError(f"there is no fault {unknown[0]}; choose from {', '.join(FAULTS)}")
    if sabotage not in (None, *SABOTAGES):
        raise BadSettingError(f"there is no sabotage {sabotage}; choose from {', '.join(SABOTAGES)}")
    if survivors and traders:
        raise BadSettingError("give --survivors or --traders, not both")
    if sabotage == "one-winner" and not traders:
        raise BadSettingError("only --traders can notice the sabotage one-winner")
    if survivors or traders:
        builders, travellers, kind = 0, 0, "traders" if traders else "survivors"
        if survivors + traders < _LEAST_CAMP * worlds:
            raise BadSettingError(f"every world needs {_LEAST_CAMP} {kind}; raise --{kind} or lower --worlds")
    elif builders < worlds:
        raise BadSettingError("every world needs a builder; raise --builders or lower --worlds")
    _enter_namespace(settings)

    folder, outcomes = Path(tempfile.mkdtemp(prefix="starshard-chaos-")), []
    table = sys.stderr if as_json else sys.stdout
    print(f"{'fault':18}", *_COLUMNS.values(), "verdict", sep="  ", file=table, flush=True)
    scale = Scale(builders, travellers, worlds, repeats, outage_s, seed, patience_s, survivors, traders)
    try:
        for outcome in run_faults(faults or list(FAULTS), scale, folder, sabotage):
            outcomes.append(outcome)
            print(_row(outcome), file=table, flush=True)
    finally:
        if failed := any(outcome.verdict == "FAILED" for outcome in outcomes):
            print(f"data and logs are kept in {folder}", file=sys.stderr)
        else:
            shutil.rmtree(folder, ignore_errors=True)
    if as_json:
        print(json.dumps({**asdict(scale), "faults": [asdict(outcome) for outcome in outcomes]}, indent=2))
    raise typer.Exit(int(failed))


def _row(outcome: "Outcome") -> str:
    cells = []
    for key, heading in _COLUMNS.items():
        value = getattr(outcome, key)
        cells.append(
            ("-" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)).rjust(len(heading))
        )
    return "  ".join([f"{outcome.fault:18}", *cells, outcome.verdict, "; ".join(outcome.problems)]).rstrip()


def _enter_namespace(settings: Settings) -> None:
    """Run this command again where nothing can be reached from outside or left behind, if the system allows."""
    from cluster.local import programs
    from loadtest.chaos import lifeline
    from loadtest.chaos.network import in_namespace
    from loadtest.own_cluster import STARSHARD

    forget_other_clusters(settings)
    if not lifeline.is_held() and (command := in_namespace([*STARSHARD, *sys.argv[1:]])):
        for program in (programs.POSTGRES, programs.REDIS):  # nothing can be fetched in there
            asyncio.run(programs.locate(program, settings.cache_dir.absolute()))
        raise typer.Exit(lifeline.hold(command))
    lifeline.stop_when_asked()
