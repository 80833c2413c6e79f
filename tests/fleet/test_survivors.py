"""Survivors in a galaxy with no free travel, and their audit against a server that has been tampered with."""

import asyncio

from loadtest.fleet.plan import Plan
from loadtest.fleet.run import run_fleet
from loadtest.own_cluster import LocalCluster
from tests.length import long_only
from tests.wire import admin, eventually, query

TAKE_TWO_TOOLS = """UPDATE players SET inventory = jsonb_set(jsonb_set(inventory, '{1}', 'null'), '{2}', 'null')
    WHERE id = (SELECT min(id) FROM players) RETURNING 1"""
FILL_A_CRATE = """INSERT INTO containers
    VALUES ('s1p1', $1, $2, $3, '[["scanner_1", 1, 0, -1, -1], ["drill_1", 1, 0, -1, -1]]')
    ON CONFLICT (world, x, z, y) DO UPDATE SET slots = excluded.slots || containers.slots RETURNING 1"""
DROP_AN_EDIT = """DELETE FROM deltas WHERE (cx, cz, section, cell)
    = ($1::int >> 4, $3::int >> 4, $2::int >> 4, (($1 & 15) * 256 + ($3 & 15) * 16 + ($2 & 15))::smallint)
    RETURNING 1"""


@long_only
async def test_the_audit_finds_exactly_what_was_lost_and_duplicated(tmp_path):
    """A blade vanishes, a drill is copied into a crate, and a scanner is only moved there."""
    stop = asyncio.Event()

    def stop_when_all_is_done(phase, progress):
        if progress.deeds.keys() >= {"craft", "crate", "stow", "loot", "outrun", "death"}:
            stop.set()

    async def tamper(bots):
        await asyncio.to_thread(eventually, lambda: not admin(galaxy, "GET", "/api/status").json()["worlds"])
        dug = next(spot for bot in bots for spot, cell in bot.ledger.cells["s1p1"].items() if not cell.block)
        crate = next(spot for bot in bots for spot in bot.ledger.crates("s1p1"))
        for statement in ((TAKE_TWO_TOOLS,), (FILL_A_CRATE, *crate), (DROP_AN_EDIT, *dug)):
            assert len(await asyncio.to_thread(query, galaxy.postgres_url, *statement)) == 1

    with LocalCluster(tmp_path, "--seed=1", "--preset=pvp", "--linger-s=0", "--warm-shards=1") as galaxy:
        plan = Plan(galaxy.urls, 36, 120, "survivors")
        report = await run_fleet(plan, stop=stop, on_progress=stop_when_all_is_done, before_audit=tamper)
    assert stop.is_set(), report.deeds
    assert (report.edits_lost, report.items_duplicated, report.items_lost) == (1, 1, 1), report.problems
    assert report.problems[:2] == [
        "the fleet on s1p1 has 35 blade_1, not 36",
        "the fleet on s1p1 has 37 drill_1, not 36",
    ]
    assert (report.stayed, report.unaudited, report.scenario_errors, report.passed) == (36, 0, 0, False)
