"""`starshard bots`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer


def bots(
    url: Annotated[list[str], typer.Option(help="A gateway, as ws://HOST:PORT/play. Repeat it to use several.")],
    count: Annotated[int, typer.Option(min=1, help="Bots to launch.")] = 10,
    duration: Annotated[float, typer.Option(min=0, help="Seconds to play, from when all are in.")] = 30,
    scenario: Annotated[str, typer.Option(help="helix, waypoints, builders or travellers.")] = "waypoints",
    worlds: Annotated[int, typer.Option(min=1, help="Planets to spread the bots over.")] = 1,
    report: Annotated[Path | None, typer.Option(help="File to write the report to, as JSON.")] = None,
    seed: Annotated[int | None, typer.Option(help="Settles routes and tokens. Unset, one is drawn.")] = None,
    prefix: Annotated[str | None, typer.Option(help="Bots are called PREFIX-0 and up. Unset, one is drawn.")] = None,
    patience_s: Annotated[
        float, typer.Option(min=1, help="Seconds that a bot waits for a gateway, a world or its last answers.")
    ] = 60,
) -> None:
    """Play with a fleet of bots, then audit what the server kept."""
    from loadtest.fleet.command import run_in_foreground
    from loadtest.fleet.plan import Plan

    plan = Plan(url, count, duration, scenario, worlds, patience_s=patience_s)
    plan = replace(plan, seed=plan.seed if seed is None else seed, prefix=plan.prefix if prefix is None else prefix)
    if not run_in_foreground(plan, report).passed:
        raise typer.Exit(1)
