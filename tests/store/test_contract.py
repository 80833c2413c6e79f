"""What a shard and a gateway rely on, of Postgres and of the model that stands in for it in simulations."""

import uuid
from functools import partial

import pytest

from shared.cells import AIR, Cell, Stack
from shared.letters import Goal
from shared.protocol.reasons import Reason
from shared.records import (
    Address,
    Batch,
    Change,
    Delta,
    Holdings,
    Job,
    Landmark,
    Place,
    PlayerSave,
    Progress,
    Vehicle,
    Vessel,
)
from shared.store import accounts, ownership
from shared.store.accounts import Newcomer
from shared.store.database import StoreRejectedError
from shared.store.ownership import Owner
from shared.store.worlds import Committed, WorldStore
from tests.sim.model_store import ModelStore

OWNER = Owner("pool", "shard", "127.0.0.1", 1)
KIT = (Stack("stone", 5), None)
GLOWING = Cell(65_535, 13, 23, 0xFFFFFF, 0xFFFFFF)


class OnPostgres:
    def __init__(self, database):
        self.database = database

    def __getattr__(self, name):
        if function := getattr(ownership, name, None) or getattr(accounts, name, None):
            return partial(function, self.database)
        return lambda claim, *arguments: getattr(WorldStore(self.database, claim), name)(*arguments)


class OnModel:
    def __init__(self):
        self.model = ModelStore()

    def __getattr__(self, name):
        async def call(*arguments):
            return getattr(self.model, name)(*arguments)

        return call


@pytest.fixture(params=["postgres", "model"])
def store(request, database):
    return OnPostgres(database) if request.param == "postgres" else OnModel()


async def claim(store, world="w", seen_epoch=0):
    return await store.claim_world(world, seen_epoch, str(uuid.uuid4()), OWNER)


async def sign_up(store, is_resume=False):
    account = await store.open_account("ada", "token", Newcomer(Place("w"), KIT))
    return await store.begin_login(account, "127.0.0.1", is_resume)


def edit(cell, spot=(1, 2, 3), generated=False):
    return Change(spot, AIR, cell, generated, None)


async def cells(store, owner):
    return [delta.cell for deltas in (await store.load_deltas(owner, [(0, 0)])).values() for delta in deltas]


async def test_of_two_claims_on_one_epoch_the_first_wins_and_may_be_repeated(store):
    assert await store.read_route("w") is None
    first = await claim(store)
    assert (first.epoch, await claim(store)) == (1, None)
    await store.commit(first, 1, Batch())
    assert await store.claim_world("w", 0, first.id, OWNER) == first
    assert await store.commit(first, 2, Batch()) is Committed.APPLIED
    assert await store.read_route("w") == (1, first.id, OWNER.host, OWNER.port)


async def test_a_later_claim_fences_the_owner_for_good(store):
    old = await claim(store)
    new = await claim(store, seen_epoch=1)
    assert await store.claim_world("w", 0, old.id, OWNER) is None
    for batch in (Batch([edit(Cell(1))]), Batch(closing=True)):
        assert await store.commit(old, 1, batch) is Committed.FENCED
    assert (await cells(store, new), (await store.read_route("w")).epoch) == ([], 2)


async def test_a_repeated_batch_is_applied_once_and_one_out_of_turn_never(store):
    owner = await claim(store)
    assert await store.commit(owner, 1, Batch([edit(Cell(1))])) is Committed.APPLIED
    assert await store.commit(owner, 1, Batch([edit(Cell(2))])) is Committed.REPEATED
    assert await store.commit(owner, 3, Batch([edit(Cell(3))])) is Committed.FENCED
    assert await store.commit(owner, 2, Batch()) is Committed.APPLIED
    assert await store.commit(owner, 1, Batch([edit(Cell(4))])) is Committed.FENCED  # a try that was held up
    assert await cells(store, owner) == [Cell(1)]


async def test_closing_clears_the_owner_and_its_repeat_is_known_even_after_the_next_claim(store):
    owner = await claim(store)
    assert await store.commit(owner, 1, Batch(closing=True)) is Committed.APPLIED
    assert (await store.read_route("w"), await store.commit(owner, 2, Batch())) == (None, Committed.FENCED)
    await claim(store, seen_epoch=1)
    assert await store.commit(owner, 1, Batch(closing=True)) is Committed.REPEATED
    assert (await store.read_route("w")).epoch == 2


async def test_the_last_edit_of_a_cell_counts_and_a_generated_one_leaves_nothing(store):
    owner, other = await claim(store), await claim(store, "elsewhere")
    far = (17, -1, -2)
    await store.commit(owner, 1, Batch([edit(Cell(1)), edit(Cell(2), far), edit(Cell(3)), edit(GLOWING, far)]))
    assert await cells(store, owner) == [Cell(3)]
    await store.commit(owner, 2, Batch([edit(Cell(4)), edit(Cell(5), generated=True)]))
    assert await store.load_deltas(owner, [(0, 0), (1, -1)]) == {(1, -1): [Delta(-1, 1 << 8 | 14 << 4 | 15, GLOWING)]}
    assert await store.load_deltas(other, [(1, -1)]) == {}


async def test_a_save_of_the_place_alone_keeps_the_holdings(store):
    ada, owner = await sign_up(store), await claim(store)
    holdings = Holdings((None, Stack("glass", 2, 5, 255, 0)), ada.login, 7, {6: Reason.OCCUPIED})
    place = Place("w", 1.25, 64.0, -3.5, 90.0, -45.0)
    assert (await store.load_players(owner, [ada.player]))[ada.player].holdings == (KIT, 0, 0, {})
    await store.commit(owner, 1, Batch(players=[PlayerSave(ada.player, Place("w"), False, holdings)]))
    await store.commit(owner, 2, Batch(players=[PlayerSave(ada.player, place, True, None)]))
    (row,) = (await store.load_players(owner, [ada.player, 999])).values()
    assert row[:6] == ("ada", 1, 1, place, True, holdings)


async def test_a_batch_that_saves_another_world_s_player_is_rejected_whole(store):
    ada, owner = await sign_up(store), await claim(store)
    await store.commit(owner, 1, Batch(players=[PlayerSave(ada.player, Place("elsewhere"), False, None)]))
    with pytest.raises(StoreRejectedError, match="not in it"):
        await store.commit(owner, 2, Batch([edit(Cell(1))], [PlayerSave(ada.player, Place("w"), True, None)]))
    assert (await cells(store, owner), (await sign_up(store)).world) == ([], "elsewhere")
    assert await store.commit(owner, 2, Batch()) is Committed.APPLIED


async def test_a_resume_raises_the_ticket_alone_and_makes_no_account(store):
    assert await store.open_account("ada", "token", None) == Reason.REPLACED
    logins = [await sign_up(store, is_resume) for is_resume in (False, True, False)]
    assert [(each.login, each.ticket) for each in logins] == [(1, 1), (1, 2), (2, 3)]


async def test_a_login_that_arrives_after_its_retry_changes_nothing(store):
    for is_resume in (False, True):
        held_up = await store.open_account("ada", "token", Newcomer(Place("w"), KIT))
        retry = await sign_up(store, is_resume)
        assert await store.begin_login(held_up, "127.0.0.1", is_resume) is None
        assert (await store.open_account("ada", "token", None))[3:5] == (retry.login, retry.ticket)


async def test_containers_landmarks_and_progress_are_kept_until_they_are_changed(store):
    ada, owner, here, there = await sign_up(store), await claim(store), (17, -2, -3), (1, 2, 3)
    base, learnt = Landmark("base", 7, ada.player, "ada", "Höhle"), Progress(3, ("block.ice",), ("optics",))
    saves = [PlayerSave(ada.player, Place("w"), True, None, learnt)]
    batch = Batch([edit(Cell(7), here)], saves, containers={here: KIT, there: KIT}, landmarks={here: base, there: base})
    await store.commit(owner, 1, batch)
    await store.commit(owner, 2, Batch(players=[saves[0]._replace(progress=None)], containers={there: (None, None)}))
    assert (await store.load_players(owner, [ada.player]))[ada.player].progress == learnt
    assert await store.load_containers(owner, [here, there, (0, 0, 0)]) == {here: KIT, there: (), (0, 0, 0): ()}
    assert await store.load_landmarks(owner) == {here: base}  # the other has no block
    assert await store.load_landmarks(await claim(store, "elsewhere")) == {}
    await store.commit(owner, 3, Batch(landmarks={here: None}))
    assert await store.load_landmarks(owner) == {}


async def test_a_claimed_factory_needs_no_block_of_its_own(store):
    ada, owner = await sign_up(store), await claim(store)
    claimed = {(4, 5, 6): Landmark("factory", 9, ada.player, "ada", "")}
    await store.commit(owner, 1, Batch(landmarks=claimed))
    assert await store.load_landmarks(owner) == claimed


async def test_vitals_and_every_field_of_progress_come_back_as_they_were_saved(store):
    ada, owner = await sign_up(store), await claim(store)
    rover = Vehicle("w", "rover", (1.5, 64.0, -2.25), 80.0, 12.5, riding=True)
    places = Address("w", (1, 2, 3)), Address("", (0, 0, 0))
    jobs = (("iron", (3, 0)),), ("cables",), (("w/1", -4),)
    job = Job("posted.1", "ben", "Ore", "é", (Goal("mine", "stone", 2),), KIT[:1], (1,), 1, places[0])
    progress = Progress(
        3, ("ice",), ("optics",), KIT, *places, *jobs, ("a",), ("b",), (rover,), ("fly",), (job,), (0, 2, 1)
    )
    ship = Vessel("scout", ("cockpit",), ((1, -2, 3, *GLOWING),), 2.5, 7.0, True, KIT)
    visited, tallies = (("w", (1, 2, 3)), ("s1", None)), (("lesson", 4),)
    progress = progress._replace(ship=ship, hangar=(Vessel(), ship), helm=True, visited=visited, tallies=tallies)
    progress = progress._replace(is_carried=True)
    for full, empty in ((progress, Progress()), (ship, Vessel())):
        assert all(value != default for value, default in zip(full, empty, strict=True))
    vitals = 50.5, 0.0, 100.0, 7.25
    await store.commit(owner, 1, Batch(players=[PlayerSave(ada.player, Place("w"), True, None, progress, vitals)]))
    row = (await store.load_players(owner, [ada.player]))[ada.player]
    assert (row.progress, row.vitals) == (progress, vitals)


async def test_a_world_s_notes_are_its_own_and_last_until_they_are_deleted(store):
    owner = await claim(store)
    await store.commit(owner, 1, Batch(notes={"sky": {"rain": [1, 2.5]}, "looted": True}))
    await store.commit(owner, 2, Batch(notes={"looted": None, "never": None}))
    assert await store.load_notes(owner) == {"sky": {"rain": [1, 2.5]}}
    assert await store.load_notes(await claim(store, "elsewhere")) == {}
