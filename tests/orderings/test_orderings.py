"""Shards, gateways and clients as they ship, through seeded orderings of crashes, freezes, retries and travel."""

import os
from collections import Counter

import pytest

from shared.store.worlds import Committed
from tests.length import LONG
from tests.orderings.run import FAULTS, Run
from tests.sim.model_store import ModelStore
from world_shard.open_world import OpenWorld

REPLAYED = os.environ.get("STARSHARD_ORDERING")
BLOCK = 100


def try_seeds(seeds):
    struck = Counter()
    for seed in seeds:
        try:
            struck += Run(seed).carry_out().struck
        except Exception as error:
            error.add_note(f"replay with: STARSHARD_ORDERING={seed} make test ARGS='tests/orderings -k promises'")
            raise
    return struck


@pytest.mark.parametrize("first", [int(REPLAYED)] if REPLAYED else range(0, 10_000 if LONG else 300, BLOCK))
def test_the_promises_hold_in_every_ordering(first):
    struck = try_seeds(range(first, first + (1 if REPLAYED else BLOCK)))
    assert REPLAYED or struck.keys() == {fault.__name__ for fault in FAULTS}


def test_a_seed_replays_exactly():
    for seed in range(5):
        first, again = Run(seed).carry_out(), Run(seed).carry_out()
        assert (first.model.history, first.loop.time()) == (again.model.history, again.loop.time())


def test_without_the_fence_an_ordering_fails_and_is_named(monkeypatch):
    commit = ModelStore.commit

    def unfenced(model, claim, number, batch):
        if (outcome := commit(model, claim, number, batch)) is Committed.FENCED and batch.changes:
            model.history += [(claim.world, change) for change in batch.changes]
            return Committed.APPLIED
        return outcome

    monkeypatch.setattr(ModelStore, "commit", unfenced)
    with pytest.raises(AssertionError, match=r"STARSHARD_ORDERING=\d+"):
        try_seeds(range(BLOCK))


def test_without_held_answers_an_ordering_fails(monkeypatch):
    async def hasty(world):
        while True:
            batch = await world._batches.get()
            world._inbox.committed = True
            await world._store_batch(batch)
            world._batches.task_done()

    monkeypatch.setattr(OpenWorld, "_commit", hasty)
    with pytest.raises(AssertionError):
        try_seeds(range(BLOCK))
