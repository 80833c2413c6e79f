"""The simulation's side of a commit: what goes into a batch, and what is let out once Postgres has it."""

from collections import defaultdict

import numpy as np

from shared.geometry import ColumnKey
from shared.link import SLOT_MASK
from shared.protocol import codec, state
from shared.protocol.limits import REACH_BLOCKS
from shared.protocol.reasons import Reason
from shared.protocol.space import Hull
from shared.records import Batch, Change, Holdings, Place, PlayerSave
from world_shard.sim.access import check_access
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.departures import dismiss, remove
from world_shard.sim.entities import PLAYER
from world_shard.sim.interest import show_by_column
from world_shard.sim.player import Player
from world_shard.sim.suit.gauges import read_vitals
from world_shard.sim.vehicles import storing
from world_shard.sim.world import ChangeSet, World

_PLACE_TICKS, _PLACE_ROUNDS = 20, 5
"""A fifth of the players' places are saved each second."""
_IDLE_ROUNDS = 60
"""One who stands still is saved each minute, since that is how gateways know when a player was last seen."""
_HULL_BLOCKS = 200
"""Further than any ship is in view."""


def save_places(world: World, inbox: Inbox, outbox: Outbox) -> None:
    if world.tick % _PLACE_TICKS:
        return
    first = (round_number := world.tick // _PLACE_TICKS) % _PLACE_ROUNDS
    records = world.entities.records[first::_PLACE_ROUNDS]
    if round_number % _IDLE_ROUNDS >= _IDLE_ROUNDS - _PLACE_ROUNDS:
        records["unsaved"] = True
    due = np.flatnonzero(
        records["unsaved"] & (records["handle"] != 0) & (records["kind"] == PLAYER) & ~records["frozen"]
    )
    records["unsaved"] = False
    for slot in (first + due * _PLACE_ROUNDS).tolist():
        player = world.players[slot]
        world.unsaved.players[player.id] = player


def has_unsaved(world: World) -> bool:
    unsaved = world.unsaved
    return bool(unsaved.players or unsaved.changes or unsaved.notes or world.timers.unsaved or world.rigs.unsaved)


def take_batch(world: World) -> Batch:
    """All that has gathered, as of now. Call between ticks, and not while another is in flight."""
    assert world.in_flight is None
    taken = world.in_flight = world.unsaved
    world.unsaved = ChangeSet()
    saves = [_save_of(world, taken, player) for player in taken.players.values()]
    notes = taken.notes | world.timers.take_unsaved() | storing.take_unsaved(world.rigs)
    objects = taken.containers, taken.landmarks, notes
    return Batch(taken.changes, saves, None, False, taken.items, *objects, taken.cheats, taken.letters, taken.errands)


def take_last_batch(world: World) -> Batch:
    """As `take_batch`, for a world that is closing. Its players get their answers from its next shard."""
    for player in list(world.players.values()):
        remove(world, player, willing=False)
    storing.save_all(world.rigs)
    world.in_flight = None
    batch = take_batch(world)
    batch.closing = True
    return batch


def _save_of(world: World, taken: ChangeSet, player: Player) -> PlayerSave:
    place = player.final_place or Place(
        world.facts.id, *(world.rigs.home_of(player.slot) or world.entities.pose(player.slot))
    )
    numbering, holdings = player.numbering, None
    if player in taken.numbers:
        holdings = Holdings(player.inventory, numbering.login, numbering.applied, dict(numbering.refusals))
    progress = player.progress if player in taken.learners else None
    is_present = place.y is not None and player.id not in taken.left
    vitals = player.final_vitals if player.gone else read_vitals(world, player)
    return PlayerSave(player.id, place, is_present, holdings, progress, vitals)


def release_committed(world: World, inbox: Inbox, outbox: Outbox) -> None:
    if not inbox.committed:
        return
    stored, world.in_flight = world.in_flight, None
    assert stored is not None
    if stored.changes:
        world.terrain.settle(stored.changes)
        _show_changes(world, stored.changes, outbox)
    _show_objects(world, stored, outbox)
    _show_hulls(world, stored.hulls, outbox)
    world.post_office.is_due |= bool(stored.errands)
    for player, seq in stored.numbers.items():
        player.numbering.stored = seq
    for player, messages in stored.held:
        if not player.gone:
            outbox.send_encoded(player.slot, messages)
    for player in stored.travellers:
        if not player.gone and player.final_place is not None:
            dismiss(world, player, Reason.WRONG_WORLD, outbox, player.final_place.world)


def _show_changes(world: World, changes: list[Change], outbox: Outbox) -> None:
    edits: dict[ColumnKey, list[bytes]] = defaultdict(list)
    for change in changes:
        x, y, z = change.spot
        edits[x >> 4, z >> 4].append(codec.encode(state.Edit(x, y, z, *change.after)))
    show_by_column(world, edits, outbox)


def _show_objects(world: World, stored: ChangeSet, outbox: Outbox) -> None:
    contents = {spot: codec.encode(state.Contents(*spot, slots)) for spot, slots in stored.shown.items()}
    for player in world.players.values() if contents else ():
        if (spot := player.container) is not None and spot in contents:
            if isinstance(check_access(world, player, spot, range_blocks=REACH_BLOCKS), Reason):
                player.container = None
            else:
                outbox.send_encoded(player.slot, contents[spot])
    for spot, landmark in stored.landmarks.items():
        for (owner, is_shared), news in world.landmarks.settle(spot, landmark):
            slots = [
                slot
                for slot, player in world.players.items()
                if owner in (None, player.id) or (is_shared and owner in player.allies)
            ]
            outbox.send_to_all(slots, news)


def _show_hulls(world: World, hulls: dict[int, Hull], outbox: Outbox) -> None:
    entities = world.entities
    for handle, hull in hulls.items():
        if entities.records["handle"][slot := handle & SLOT_MASK] == handle:
            entities.trailers[slot] = told = codec.encode(hull)
            near = entities.within(entities.slots_of(PLAYER), world.torus, entities.position(slot), _HULL_BLOCKS)
            outbox.send_to_all(near, told)
