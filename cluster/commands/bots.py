"""`starshard bots`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from cluster.configuration import BadSettingError
from cluster.options import CaFile


def bots(
    url: Annotated[list[str], typer.Option(help="A gateway, as ws://HOST:PORT/play or quic://HOST:PORT. May repeat.")],
    count: Annotated[int, typer.Option(min=1, max=100_000, help="Bots to launch.")] = 10,
    duration: Annotated[float, typer.Option(min=0, help="Seconds to play, from when all are in and warmed up.")] = 30,
    scenario: Annotated[
        str,
        typer.Option(help="helix, waypoints, flyers, builders, travellers, survivors, traders, pilots, or a FILE.py."),
    ] = "waypoints",
    worlds: Annotated[int, typer.Option(min=1, max=2_000, help="Worlds to spread the bots over.")] = 1,
    world: Annotated[
        str | None, typer.Option(help="The id of the first of them. Unset, where the server puts a newcomer.")
    ] = None,
    report: Annotated[Path | None, typer.Option(help="File to write the report to, as JSON.")] = None,
    processes: Annotated[int, typer.Option(min=1, max=256, help="Processes to run the bots in.")] = 1,
    ramp: Annotated[float, typer.Option(min=0, help="Seconds over which the bots are launched.")] = 0,
    warm_up: Annotated[float, typer.Option(min=0, help="Seconds to play before measuring.")] = 0,
    delay_ms: Annotated[float, typer.Option(min=0, max=5_000, help="Added to every round trip.")] = 0,
    jitter_ms: Annotated[float, typer.Option(min=0, max=5_000, help="Up to this much more, at random.")] = 0,
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**53, help="Settles routes and tokens. Unset, one is drawn.")
    ] = None,
    prefix: Annotated[str | None, typer.Option(help="Bots are called PREFIX-0 and up. Unset, one is drawn.")] = None,
    limit: Annotated[
        list[str] | None, typer.Option(help="Fail unless a figure keeps to it, as in 'answer_ms_p99<=150'. May repeat.")
    ] = None,
    search: Annotated[
        bool, typer.Option("--search", help="Find the most bots that keep to the limits, starting from --count.")
    ] = False,
    max_count: Annotated[int, typer.Option(min=1, max=100_000, help="The most that a search tries.")] = 10_000,
    metrics_port: Annotated[int | None, typer.Option(min=1, max=65_535, help="Serve the fleet's /metrics.")] = None,
    metrics_host: Annotated[str, typer.Option(help="Address that /metrics listens on.")] = "127.0.0.1",
    patience_s: Annotated[
        float, typer.Option(min=1, help="Seconds that a bot waits for a gateway, a world or its last answers.")
    ] = 60,
    load_test_token: Annotated[
        str | None, typer.Option(envvar="STARSHARD_LOAD_TEST_TOKEN", help="The server's, to get past its limits.")
    ] = None,
    ca_file: CaFile = None,
) -> None:
    """Play with a fleet of bots, then audit what the server kept."""
    from loadtest.fleet.command import Foreground
    from loadtest.fleet.limits import read_limit
    from loadtest.fleet.plan import Plan

    if search and count > max_count:
        raise BadSettingError("--count is above --max-count")
    plan = Plan(
        url,
        count,
        duration,
        scenario,
        worlds,
        patience_s=patience_s,
        processes=processes if search else min(processes, count),
        ramp_s=ramp,
        warm_up_s=warm_up,
        delay_ms=delay_ms,
        jitter_ms=jitter_ms,
        first_world=world,
        load_test_token=load_test_token,
        ca_file=None if ca_file is None else str(ca_file.expanduser()),
    )
    plan = replace(plan, seed=plan.seed if seed is None else seed, prefix=plan.prefix if prefix is None else prefix)
    metrics_address = None if metrics_port is None else (metrics_host, metrics_port)
    fleet = Foreground(plan, [read_limit(text) for text in limit or ()], report, metrics_address)
    if not (fleet.search(max_count) if search else fleet.run()):
        raise typer.Exit(1)
