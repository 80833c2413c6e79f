import asyncio
from datetime import timedelta

import pytest

from cluster.director.pruning import keep_pruning
from shared.cells import AIR
from shared.records import ItemChange
from shared.store.history import block_history, item_history
from shared.store.retention import move_window, prune_step, window_start
from shared.store.rollbacks import RollbackRefusedError
from shared.store.selection import Selection
from tests.length import LONG
from tests.store.building import STONE, Operator, Site, clock

ADA, SPOT, HOUR_S = 1, (1, 2, 3), 3600
TOGGLES = 100_000 if LONG else 10_000


async def let_pass(database, hours):
    for table, columns in (
        ("history", ["at"]),
        ("item_history", ["at"]),
        ("marks", ["at"]),
        ("rollbacks", ["at", "reaches"]),
        ("history_window", ["starts_at"]),
    ):
        moved = ", ".join(f"{column} = {column} - $1::interval" for column in columns)
        await database.value(f"UPDATE {table} SET {moved}", timedelta(hours=hours))


async def prune(database, keep_s):
    await move_window(database, keep_s)
    while await prune_step(database, most=100):
        pass


async def test_toggling_one_block_levels_off_and_a_rollback_past_the_window_is_refused(database):
    site, operator = Site(database), Operator(database)
    items = [ItemChange(ADA, "stone", 1, "mine"), ItemChange(ADA, "stone", -1, "place")]
    starts, rows, sizes, rounds = [], [], [], 20
    for _ in range(rounds):
        starts.append(await clock(database))
        await asyncio.sleep(0.05)
        for _ in range(TOGGLES // rounds // 100):
            await site.edit(ADA, *[(SPOT, AIR), (SPOT, STONE)] * 50, items=items * 50)
        # The retention is three rounds, however fast this machine is. Two directors prune at once.
        keep_s = (await clock(database) - starts[-3:][0]).total_seconds()
        await asyncio.gather(prune(database, keep_s), prune(database, keep_s))
        await database.value("VACUUM history, item_history")
        rows.append(await database.value("SELECT (SELECT count(*) FROM history) + count(*) FROM item_history"))
        sizes.append(await database.value("SELECT pg_total_relation_size('history')"))
    assert max(rows) == 2 * 3 * TOGGLES // rounds
    assert sizes[-1] < 1.3 * sizes[rounds // 2]

    await prune(database, 100 * HOUR_S)  # a longer retention brings nothing back
    for past in ({"since": starts[0]}, {"until": starts[0]}):
        with pytest.raises(RollbackRefusedError, match="has been pruned"):
            await operator.roll_back(players=(ADA,), **past)
    await site.edit(ADA, (SPOT, AIR))
    assert (await operator.roll_back(since=starts[-1])).restored == 1
    assert await site.deltas() == {}


async def test_a_galaxy_that_has_lost_nothing_can_be_rolled_back_to_any_time(database):
    await Site(database).edit(ADA, (SPOT, AIR))
    await prune(database, HOUR_S)
    assert await window_start(database) is None
    assert (await Operator(database).roll_back(since=await clock(database) - timedelta(days=99))).restored == 1


async def test_what_lies_before_the_window_is_hidden_at_once_and_deleted_in_steps(database):
    await Site(database).edit(ADA, *(((x, 0, 0), AIR) for x in range(25)), items=[ItemChange(ADA, "a", 1, "mine")])
    await let_pass(database, hours=2)
    await move_window(database, HOUR_S)
    assert await block_history(database, Selection(), 9) == await item_history(database, Selection(), 9) == []
    assert [await prune_step(database, most=10) for _ in range(3)] == [True, True, False]


async def test_a_rollback_that_reaches_the_edge_of_the_window_can_be_undone_for_a_day(database):
    site, operator = Site(database), Operator(database)
    await site.edit(ADA, (SPOT, AIR))
    await let_pass(database, hours=99)
    done = await operator.roll_back(players=(ADA,))
    await let_pass(database, hours=23)
    await prune(database, 100 * HOUR_S)
    assert (await operator.undo(done.id, dry_run=True)).restored == 1

    await let_pass(database, hours=2)
    await prune(database, 100 * HOUR_S)
    with pytest.raises(RollbackRefusedError, match="cannot be undone"):
        await operator.undo(done.id)
    await let_pass(database, hours=100)
    await prune(database, 100 * HOUR_S)
    for table in ("history", "marks", "rollbacks"):
        assert await database.value(f"SELECT count(*) FROM {table}") == 0


async def test_a_director_prunes_by_its_setting(database):
    site = Site(database)
    await site.edit(ADA, (SPOT, AIR))
    await let_pass(database, hours=2)
    await site.edit(ADA, (SPOT, STONE))
    await let_pass(database, hours=47)
    pruning = asyncio.create_task(keep_pruning(database, history_days=2))
    async with asyncio.timeout(30):
        while (left := await database.value("SELECT count(*) FROM history")) == 2:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    pruning.cancel()
    assert left == 1
