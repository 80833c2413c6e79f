import asyncio
import random
from dataclasses import dataclass

import pytest

from shared.cells import AIR, Cell
from shared.geometry import Torus
from shared.records import Batch, Change
from shared.store import rollback_step, rollbacks
from shared.store.database import StoreAwayError
from shared.store.history import block_history
from shared.store.retention import prune_step
from shared.store.rollbacks import RollbackRefusedError, list_rollbacks
from shared.store.selection import Area, Selection
from shared.store.worlds import Committed
from tests.store.building import STONE, Operator, Site, clock

ADA, BEN, CY = 1, 2, 3
WOOD, LAVA, RED_RAMP = Cell(2), Cell(3), Cell(2, 5, 7, 0xFF0000, 0xFFFFFF)
HERE, THERE = (5, -3, -20), (40, 70, 9)


@pytest.fixture
def site(database):
    return Site(database)


@pytest.fixture
def operator(database):
    return Operator(database)


async def test_a_rollback_restores_styles_and_stores_no_generated_block(site, operator):
    await site.edit(ADA, (HERE, RED_RAMP))
    await site.edit(BEN, (HERE, AIR), (THERE, AIR), (THERE, LAVA))
    done = await operator.roll_back(players=(BEN,))
    assert (done.edits, done.restored, done.skipped) == (3, 2, 0)
    assert await site.deltas() == {HERE: RED_RAMP}

    undone = await operator.undo(done.id)
    assert await site.deltas() == {HERE: AIR, THERE: LAVA}
    with pytest.raises(RollbackRefusedError, match=f"already, by rollback {undone.id}"):
        await operator.undo(done.id)
    await operator.undo(undone.id)
    assert await site.deltas() == {HERE: RED_RAMP}
    assert [(r.id, r.undoes, r.undone_by, r.restored) for r in await list_rollbacks(site.database, 9)] == [
        (3, 2, None, 2),
        (2, 1, 3, 2),
        (1, None, 2, 2),
    ]


async def test_later_edits_are_spared_by_a_rollback_and_by_its_undo(site, operator):
    await site.edit(BEN, (HERE, AIR), (THERE, AIR))
    await site.edit(ADA, (HERE, WOOD))
    done = await operator.roll_back(players=(BEN,))
    assert (done.restored, done.skipped, await site.deltas()) == (1, 1, {HERE: WOOD})
    await site.edit(CY, (THERE, LAVA))
    undone = await operator.undo(done.id)
    assert (undone.restored, undone.skipped, await site.deltas()) == (0, 2, {HERE: WOOD, THERE: LAVA})


@pytest.mark.parametrize("order", [[(BEN,), (CY,)], [(CY,), (BEN,)], [(BEN, CY)], "at once"], ids=str)
async def test_two_griefers_who_overwrote_each_other_leave_nothing(site, operator, order):
    await site.edit(ADA, (HERE, WOOD))
    for griefer, cell in ((BEN, AIR), (CY, LAVA), (BEN, RED_RAMP)):
        await site.edit(griefer, (HERE, cell))
    await site.edit(BEN, (THERE, AIR))
    await site.edit(CY, (THERE, LAVA))
    if order == "at once":
        await asyncio.gather(operator.roll_back(players=(BEN,)), operator.roll_back(players=(CY,)))
    else:
        for players in order:
            await operator.roll_back(players=players)
    assert await site.deltas() == {HERE: WOOD}


async def test_only_worlds_with_cells_to_change_are_seized(database, site, operator):
    mended = Site(database, "mended")
    await site.edit(BEN, (HERE, AIR))
    await mended.edit(BEN, (HERE, AIR))
    await mended.edit(ADA, (HERE, WOOD))

    dry = await operator.roll_back(players=(BEN,), dry_run=True)
    assert (dry.id, dry.edits, dry.restored, dry.skipped, dry.worlds) == (None, 2, 1, 1, ["w"])
    assert (await site.deltas(), operator.announced, await list_rollbacks(database, 9)) == ({HERE: AIR}, [], [])
    assert await site.commit(Batch()) is Committed.APPLIED

    await operator.roll_back(players=(BEN,))
    assert operator.announced == ["w"]
    assert await site.commit(Batch()) is Committed.FENCED
    assert await mended.commit(Batch()) is Committed.APPLIED
    assert (await operator.roll_back(players=(BEN,))).id is None


async def test_an_edit_that_lands_just_before_the_seizure_is_spared(site, operator, monkeypatch):
    await site.edit(BEN, (HERE, AIR), (THERE, AIR))
    seize_world = rollback_step.seize_world

    async def seize_late(connection, world):
        assert await site.commit(Batch([Change(HERE, AIR, WOOD, False, ADA)])) is Committed.APPLIED
        await seize_world(connection, world)

    monkeypatch.setattr(rollback_step, "seize_world", seize_late)
    done = await operator.roll_back(players=(BEN,))
    assert (done.restored, done.skipped, await site.deltas()) == (1, 1, {HERE: WOOD})


async def test_an_area_wraps_round_both_seams(site, operator):
    inside = [(x, 0, z) for x in (126, 127, 0, 2) for z in (29, 31, -32, -31)]
    outside = [(125, 0, 31), (3, 0, 31), (0, 0, 28), (0, 0, -30), (0, 3, 31), (64, 0, 0)]
    await site.edit(BEN, *((spot, AIR) for spot in inside + outside))
    area = Area.between(Torus(128, 64), (0, 0, 31), (0, 0, 31), margin=2)
    for players in ((), (BEN,)):
        found = await block_history(site.database, Selection(players, "w", area), 99)
        assert sorted((entry.x, entry.y, entry.z) for entry in found) == sorted(inside)
    await operator.roll_back(world="w", area=area)
    assert (await site.deltas()).keys() == set(outside)


async def test_a_span_of_time_spares_what_came_before_and_after(database, site, operator):
    await site.edit(BEN, (HERE, WOOD))
    since = await clock(database)
    await site.edit(BEN, (HERE, AIR), (THERE, AIR))
    until = await clock(database)
    await site.edit(BEN, (THERE, LAVA))
    await operator.roll_back(since=since, until=until)
    assert await site.deltas() == {HERE: WOOD, THERE: LAVA}


async def test_no_filter_too_many_edits_and_an_unknown_id_are_refused(site, operator, monkeypatch):
    await site.edit(BEN, (HERE, AIR), (THERE, AIR))
    monkeypatch.setattr(rollbacks, "MAX_EDITS", 1)
    with pytest.raises(RollbackRefusedError, match="needs a player"):
        await operator.roll_back()
    with pytest.raises(RollbackRefusedError, match="more than 1 edits"):
        await operator.roll_back(players=(BEN,))
    with pytest.raises(RollbackRefusedError, match="no rollback 7"):
        await operator.undo(7)
    assert len(await site.deltas()) == 2


async def test_a_rollback_that_stops_part_way_is_finished_by_the_next(database, site, operator, monkeypatch):
    await site.edit(BEN, *(((x, 0, 0), AIR) for x in range(25)))
    monkeypatch.setattr(rollbacks, "STEP_EDITS", 10)

    async def fail_after_the_first(database, step, *rest):
        if 0 not in step.xs:
            raise StoreAwayError("gone")
        return await rollback_step.apply_step(database, step, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(rollbacks, "apply_step", fail_after_the_first)
        with pytest.raises(StoreAwayError, match="rollback 1 stopped part way"):
            await operator.roll_back(players=(BEN,))
    await operator.roll_back(players=(BEN,))
    assert await site.deltas() == {}
    assert [(r.restored, r.finished) for r in await list_rollbacks(database, 9)] == [(15, True), (10, False)]


@dataclass
class Edit:
    at: object
    player: int
    spot: tuple
    cell: Cell
    struck: bool = False
    turned_by: int | None = None


@pytest.mark.parametrize("seed", range(4))
async def test_the_world_is_always_a_replay_of_the_edits_that_stand(database, site, operator, seed):
    """Pruning included: the model forgets nothing, and only leaves old edits as they are."""
    dice, edits, undoable, kept_from = random.Random(seed), [], [], 0
    for _ in range(150):
        roll, player, turned, done = dice.random(), dice.choice((ADA, BEN, CY)), [], None
        if roll < 0.5:
            spot, cell = dice.choice((HERE, THERE)), dice.choice((STONE, AIR, WOOD, RED_RAMP))
            edits.append(Edit(await clock(database), player, spot, cell))
            await site.edit(player, (spot, cell))
        elif roll < 0.8:
            turned = [edit for edit in edits[kept_from:] if edit.player == player and not edit.struck]
            done = await operator.roll_back(players=(player,))
        elif roll < 0.9 and undoable:
            target = undoable.pop(dice.randrange(len(undoable)))
            turned = [edit for edit in edits if edit.turned_by == target]
            done = await operator.undo(target)
        elif kept_from < len(edits):
            kept_from, undoable = dice.randrange(kept_from, len(edits)), []
            await database.value("UPDATE history_window SET starts_at = $1", edits[kept_from].at)
            await prune_step(database, most=1)
        if done is not None:
            assert done.edits == len(turned)
            undoable += [done.id] if turned else []
        for edit in turned:
            edit.struck, edit.turned_by = not edit.struck, done.id
        replayed = {edit.spot: edit.cell for edit in edits if not edit.struck}
        assert await site.deltas() == {spot: cell for spot, cell in replayed.items() if cell != STONE}
