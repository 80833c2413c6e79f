"""Launches and landings, and whether any of them waits for a shard's process to start."""

import asyncio
import json
import math
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from random import Random
from typing import NamedTuple, NoReturn

import numpy as np

from cluster.bench.result import Result, Setup, tell
from cluster.bench.stage import SEED, Stage, own_stage
from cluster.director.loop import OPENING_EVENT
from cluster.local.data_folder import DataFolder
from loadtest.client.client import Client
from loadtest.client.errors import Refused
from loadtest.fleet.routes import ports_of
from shared.protocol import space
from shared.protocol.registry import NumberedIntent

_PILOTS, _SYSTEMS = 25, 5
_MINUTE_S = 60.0
_JOINING = 1.5
"""Times the measured span. Meanwhile the pool grows from nothing, and its waits are counted apart."""
_ON_THE_GROUND_S = 1.0, 3.0
_CHOICES = 3
"""A pilot goes on to one of this many nearest worlds."""


class Trip(NamedTuple):
    kind: str
    world: str
    sent_at: float
    entered_at: float
    """Seconds since 1970, as in the director's log."""


class Opening(NamedTuple):
    world: str
    at: float
    cold: bool


@dataclass
class _Traffic:
    trips: list[Trip] = field(default_factory=list)
    headed_for_at: dict[str, float] = field(default_factory=dict)
    under_way: dict[Client, float] = field(default_factory=dict)
    refusals: Counter[str] = field(default_factory=Counter)


async def launches(setup: Setup) -> Result:
    """25 pilots in 5 systems launch and land for a minute, on whichever world nearby was left alone longest."""
    seconds, traffic = setup.seconds(_MINUTE_S), _Traffic()
    joining_s = _JOINING * seconds
    with own_stage(setup) as stage:
        async with stage.visitor() as scout:
            catalogue = scout.catalogue
        systems = list(dict.fromkeys(body.system for body in catalogue.bodies.values()))
        homes, count = [ports_of(catalogue, it)[0] for it in systems[: setup.scaled(_SYSTEMS)]], setup.scaled(_PILOTS)
        await stage.until_warm()
        tell(f"{count} pilots join over {joining_s:g} s, and then fly for {seconds:g} s")
        tours = [
            asyncio.create_task(_tour(stage, homes[n % len(homes)], joining_s * n / count, Random(SEED + n), traffic))
            for n in range(count)
        ]
        try:
            await asyncio.sleep(joining_s)
            start, started_at = await asyncio.to_thread(stage.read_usage), time.time()
            await asyncio.sleep(seconds)
            ended_at, end = time.time(), await asyncio.to_thread(stage.read_usage)
            # The slowest trips must not be the ones that are left out.
            await stage.until(lambda _: min(traffic.under_way.values(), default=math.inf) > ended_at, "the last trips")
            shards = len(stage.status()["shards"])
        finally:
            for tour in tours:
                tour.cancel()
            endings = await asyncio.gather(*tours, return_exceptions=True)
        openings = read_openings(DataFolder(stage.cluster.data).log("director").read_text("utf-8"))
    trips = [trip for trip in traffic.trips if started_at <= trip.sent_at < ended_at]
    early = [trip for trip in traffic.trips if trip.sent_at < started_at]
    result = Result(failures=[f"a pilot was lost: {ending!r}" for ending in endings if isinstance(ending, Exception)])
    result.figures = {
        "pilots": count,
        "systems": len(homes),
        "shards": shards,
        "server_cores": sum(end.cores_since(start).values()),
        **figures_of(trips, openings, lambda world: catalogue.worlds[world].kind == "station"),
        "waited_for_cold_shard_while_joining": sum(_met(trip, openings, cold=True) for trip in early),
        "refusals": dict(traffic.refusals),
    }
    result.expect("launches", ">=", 100)
    result.expect("landings", ">=", 100)
    result.expect("landings_on_closed_bodies", ">=", 1)
    result.expect("landings_on_closed_stations", ">=", 1)
    result.expect("waited_for_cold_shard", "<=", 0)
    return result


def read_openings(log: str) -> list[Opening]:
    events = (json.loads(line) for line in log.splitlines() if f'"event": "{OPENING_EVENT}"' in line)
    return [Opening(it["world"], datetime.fromisoformat(it["timestamp"]).timestamp(), it["cold"]) for it in events]


def _met(trip: Trip, openings: Sequence[Opening], cold: bool = False) -> bool:
    """Whether its world was opened while it was under way."""
    during = (each for each in openings if each.world == trip.world and trip.sent_at <= each.at <= trip.entered_at)
    return any(each.cold or not cold for each in during)


def figures_of(
    trips: Sequence[Trip], openings: Sequence[Opening], is_station: Callable[[str], bool]
) -> dict[str, float | None]:
    closed = [trip for trip in trips if _met(trip, openings)]
    landings = [is_station(trip.world) for trip in closed if trip.kind == space.Land.NAME]
    figures: dict[str, float | None] = {
        "launches": sum(trip.kind == space.Launch.NAME for trip in trips),
        "landings": sum(trip.kind == space.Land.NAME for trip in trips),
        "landings_on_closed_bodies": landings.count(False),
        "landings_on_closed_stations": landings.count(True),
        "waited_for_cold_shard": sum(_met(trip, openings, cold=True) for trip in closed),
    }
    for name, some in (("entered_ms", trips), ("entered_closed_ms", closed)):
        times_ms = [(trip.entered_at - trip.sent_at) * 1000 for trip in some]
        for key, percent in (("p50", 50), ("p99", 99), ("max", 100)):
            figures[f"{name}_{key}"] = float(np.percentile(times_ms, percent)) if some else None
    return figures


async def _tour(stage: Stage, world: str, after_s: float, dice: Random, traffic: _Traffic) -> NoReturn:
    await asyncio.sleep(after_s)
    async with stage.visitor(start_world=world) as client:
        while True:
            try:
                if client.catalogue.worlds[client.world].kind != "space":
                    await asyncio.sleep(dice.uniform(*_ON_THE_GROUND_S))
                    await client.pilot.go_aboard()
                    await _depart(client, traffic, space.Launch)
                traffic.headed_for_at[world := _next_world(client, world, traffic)] = time.time()
                await client.pilot.approach(world)
                await _depart(client, traffic, space.Land, world)
            except Refused as refused:
                traffic.refusals[str(refused.reason)] += 1
                await asyncio.sleep(dice.uniform(*_ON_THE_GROUND_S))


def _next_world(client: Client, last: str, traffic: _Traffic) -> str:
    others = [it for it in client.catalogue.worlds.values() if it.system == client.world != it.id != last]
    others.sort(key=lambda body: math.dist(body.at, client.position) - body.radius)
    return min((body.id for body in others[:_CHOICES]), key=lambda world: traffic.headed_for_at.get(world, 0))


async def _depart(client: Client, traffic: _Traffic, kind: type[NumberedIntent], *fields: object) -> None:
    traffic.under_way[client] = sent_at = time.time()
    try:
        await client.depart(kind, *fields)
    finally:
        del traffic.under_way[client]
    traffic.trips.append(Trip(kind.NAME, client.world, sent_at, time.time()))
