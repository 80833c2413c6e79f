"""Survivors in a galaxy with no free travel, and their audit against a server that has been tampered with."""

import asyncio

from loadtest.fleet.plan import Plan
from loadtest.fleet.run import run_fleet
from loadtest.own_cluster import LocalCluster
from tests.wire import admin, eventually, query

DOUBLE_A_DRILL = """UPDATE players SET inventory = jsonb_set(inventory, '{0, 1}', '2')
    WHERE id = (SELECT min(id) FROM players) RETURNING 1"""
EMPTY_THE_CONTAINERS = """WITH gone AS (DELETE FROM containers RETURNING slots)
    SELECT sum((stack ->> 1)::int) FROM gone, jsonb_array_elements(slots) AS stack"""
DROP_AN_EDIT = """DELETE FROM deltas WHERE (cx, cz, section, cell)
    = ($1::int >> 4, $3::int >> 4, $2::int >> 4, (($1 & 15) * 256 + ($3 & 15) * 16 + ($2 & 15))::smallint) RETURNING 1"""


async def test_the_audit_finds_exactly_what_was_lost_and_duplicated(tmp_path):
    stop, taken = asyncio.Event(), []

    def stop_when_all_is_done(phase, progress):
        if progress.deeds.keys() >= {"craft", "stow", "loot", "outrun", "death"}:
            stop.set()

    async def tamper(bots):
        await asyncio.to_thread(eventually, lambda: not admin(galaxy, "GET", "/api/status").json()["worlds"])
        dug = next(spot for bot in bots for spot, cell in bot.ledger.cells["s1p1"].items() if not cell.block)
        for statement in ((DOUBLE_A_DRILL,), (DROP_AN_EDIT, *dug), (EMPTY_THE_CONTAINERS,)):
            ((count,),) = await asyncio.to_thread(query, galaxy.postgres_url, *statement)
        taken.append(count)

    with LocalCluster(tmp_path, "--seed=1", "--preset=pvp", "--linger-s=0", "--warm-shards=1") as galaxy:
        plan = Plan(galaxy.urls, 36, 120, "survivors")
        report = await run_fleet(plan, stop=stop, on_progress=stop_when_all_is_done, before_audit=tamper)
    assert stop.is_set(), report.deeds
    assert (report.edits_lost, report.items_duplicated, report.items_lost) == (1, 1, taken[0]), report.problems
    assert (report.stayed, report.unaudited, report.scenario_errors, report.passed) == (36, 0, 0, False)
