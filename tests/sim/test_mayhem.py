"""The promises hold whatever players do between worlds."""

import os
from collections import Counter
from itertools import chain

import pytest

from shared.cells import Stack
from shared.protocol import social, space, story
from tests.sim.flat import BLOCK_IDS, CONTENT
from tests.sim.mayhem import Mayhem
from world_shard.sim import actions
from world_shard.sim.missions import jobs
from world_shard.sim.space import gunnery

SEEDS = range(*map(int, os.environ.get("STARSHARD_MAYHEM", "0:3").split(":")))
STEPS = 400
"""Too few for salvage to be lost with age."""
_DROPS = {BLOCK_IDS[key]: [(drop.item, drop.count) for drop in block.drops] for key, block in CONTENT.blocks.items()}
_SINKS = {space.Refit.NAME, space.Repair.NAME, space.BuildShip.NAME}
_SELDOM = {story.Examine, story.Argue, space.Jump, space.Tow, space.Moor, space.ClaimWreck}
_SELDOM |= {social.ReadBoard, social.TakeContract, social.EndTrade}


@pytest.fixture
def accepted(monkeypatch):
    """Counts the intents that succeed, and holds the others to changing nothing."""
    counts = Counter()

    def state_of(world):
        players = [(it.inventory, it.progress, it.final_place, it.craft) for it in world.players.values()]
        places = [world.entities.position(slot) for slot in world.players]
        unsaved = world.unsaved.changes, world.unsaved.errands, world.unsaved.notes, world.unsaved.landmarks
        return players, places, dict(world.traffic.docked), list(map(len, unsaved))

    def watched(action):
        def act(world, player, intent):
            before = state_of(world)
            verdict = action(world, player, intent)
            assert verdict is None or state_of(world) == before, verdict
            counts[type(intent)] += verdict is None
            return verdict

        return act

    for kind, action in list(actions.ACTIONS.items()):
        monkeypatch.setitem(actions.ACTIONS, kind, watched(action))
    return counts


@pytest.fixture(autouse=True)
def _book_sources(monkeypatch):
    """What is shot apart and what contracts pay goes into a note, which a crash takes back with the rest."""
    spill, meet_goals = gunnery.spill, jobs.meet_goals

    def book(world, amounts):
        world.note(f"booked/{next(world.revisions)}", amounts)

    def spill_booked(world, player, at, stacks):
        book(world, [stack[:2] for stack in stacks])
        spill(world, player, at, stacks)

    def meet_booked(world, player, goals, counted, rewards):
        if (refusal := meet_goals(world, player, goals, counted, rewards)) is None and rewards:
            book(world, [*(stack[:2] for stack in rewards), *((goal.target, -goal.amount) for goal in goals)])
        return refusal

    monkeypatch.setattr(gunnery, "spill", spill_booked)
    monkeypatch.setattr(jobs, "meet_goals", meet_booked)


def stock_of(store):
    """All items that are stored anywhere, less what has come from sources, and with what has gone into sinks."""
    stacks, amounts = list(chain(*store.containers.values())), []
    for row in store.players.values():
        stacks += [*row.holdings.inventory, *row.progress.hold]
        for ship in (row.progress.ship, *row.progress.hangar):
            stacks += ship.hold
            amounts += chain(*(_DROPS[edit[3]] for edit in ship.edits))
    stacks += chain(*(posting.rewards for posting in store.errands.postings.values()))
    stacks += (letter.stack for letter in store.errands.mail.values())
    for (_, key), note in store.notes.items():
        if note and key.startswith("salvage/"):
            stacks += (Stack(*fields) for fields in note[1])
        elif key.startswith("booked/"):
            amounts += ((item, -amount) for item, amount in note)
        elif key.startswith("claimed/"):
            amounts.append(("dirt", 1))  # the wreck's hull
    for _, change in store.history:
        amounts += [*_DROPS[change.after.block], *((item, -amount) for item, amount in _DROPS[change.before.block])]
    amounts += ((spent.item, abs(spent.amount)) for spent in store.items if spent.intent in _SINKS)
    stock = Counter()
    for item, amount in chain(amounts, (stack[:2] for stack in stacks if stack)):
        stock[item] += amount
    return stock


def assert_one_ship_each(world):
    for player in world.players.values():
        assert (player.craft is not None) + (player.id in world.ships.by_owner) == 1
        assert player.craft is None or world.traffic.pilots[player.craft] is player
    assert all(pilot.craft == craft and not pilot.gone for craft, pilot in world.traffic.pilots.items())
    assert all(world.traffic.docked[other] is one and one.craft is None for one, other in world.traffic.docked.items())


def play(seed):
    mayhem = Mayhem(seed)
    stock = stock_of(mayhem.game.store)
    for step in range(STEPS):
        mayhem.step()
        for shard in mayhem.game.shards.values():
            if shard.world.is_space:
                assert_one_ship_each(shard.world)
        assert step % 10 or stock_of(mayhem.game.store) == stock
    mayhem.finish()
    assert stock_of(mayhem.game.store) == stock


def test_no_tick_throws_no_item_is_made_or_lost_and_nothing_is_left_behind(accepted):
    for seed in SEEDS:
        try:
            play(seed)
        except Exception as error:
            error.add_note(f"replay with: STARSHARD_MAYHEM={seed}:{seed + 1} make test ARGS=tests/sim/test_mayhem.py")
            raise
    wanted = {kind for kind in actions.ACTIONS if kind.__module__ in (social.__name__, space.__name__, story.__name__)}
    assert len(SEEDS) == 1 or not [kind.NAME for kind in wanted - _SELDOM if not accepted[kind]]
