"""Turns a change of what a player has into its part of the next commit: their row, the history, and held messages."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, zip_longest

from shared.cells import Inventory
from shared.protocol import codec, ground, social, state
from shared.protocol.registry import State
from shared.records import ItemChange, Progress
from world_shard.sim.player import Player
from world_shard.sim.ship.news import ship_news
from world_shard.sim.story.news import story_news
from world_shard.sim.suit.gauges import refit
from world_shard.sim.world import World


@contextmanager
def changing(world: World, player: Player, cause: str) -> Iterator[None]:
    """For a change that no intent of the player's own makes."""
    assert player.final_place is None, "their row is no longer this world's to write"
    before, learnt = player.inventory, player.progress
    yield
    record_changes(world, player, before, learnt, cause)


def record_changes(world: World, player: Player, before: Inventory, learnt: Progress, cause: str, *last: State) -> None:
    unsaved, gains, news = world.unsaved, dict[str, int](), list[State]()
    if player.inventory is not before:
        _add_gains(gains, before, player.inventory)
        if any((item := world.rules.items.get(key)) is not None and item.gear for key in gains):
            refit(world, player)
        news += changed_slots(before, player.inventory)
    if player.progress is not learnt:
        _add_gains(gains, learnt.hold, player.progress.hold)
        if learnt.hangar is not player.progress.hangar:
            _add_gains(
                gains, *(tuple(chain(*(ship.hold for ship in each.hangar))) for each in (learnt, player.progress))
            )
        news += progress_news(world, learnt, player.progress)
        unsaved.learners.add(player)
    unsaved.items += [ItemChange(player.id, item, amount, cause) for item, amount in gains.items() if amount]
    if news or last:
        unsaved.held.append((player, codec.encode_all([*news, *last])))
    unsaved.players[player.id] = player
    unsaved.numbers[player] = player.numbering.applied


def _add_gains(gains: dict[str, int], before: Inventory, after: Inventory) -> None:
    """Variants of an item count as one, so moving or dyeing a stack leaves no record."""
    for old, new in zip_longest(before, after):
        if old is not new:
            if old is not None:
                gains[old.item] = gains.get(old.item, 0) - old.amount
            if new is not None:
                gains[new.item] = gains.get(new.item, 0) + new.amount


def changed_slots(before: Inventory, after: Inventory) -> list[state.Slot]:
    return [
        state.Slot(slot, None) if new is None else state.Slot(slot, *new)
        for slot, (old, new) in enumerate(zip(before, after, strict=True))
        if old is not new and old != new
    ]


def progress_news(world: World, before: Progress | None, after: Progress) -> Iterator[State]:
    """before: None for a client that knows nothing yet."""
    if before is None or before[:3] != after[:3]:
        yield state.Progress(after.knowledge, after.scanned, after.blueprints)
    if before is None or (before.missions, before.missions_done) != (after.missions, after.missions_done):
        yield ground.Missions(after.missions, after.missions_done)
    yield from ship_news(world, before, after)
    yield from story_news(world, before, after)
    vehicle = after.vehicle_on(world.facts.id)
    if before is None or before.vehicle_on(world.facts.id) != vehicle:
        yield ground.Vehicle(None) if vehicle is None else ground.Vehicle(*vehicle[1:])
    if before is None or before.jobs is not after.jobs:
        earlier, keys = before.jobs if before else (), {job.key for job in after.jobs}
        yield from (social.JobGone(job.key) for job in earlier if job.key not in keys)
        yield from (social.Job(*job[:7], *job.board or ()) for job in after.jobs if job not in earlier)
