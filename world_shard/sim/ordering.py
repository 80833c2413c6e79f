"""Exactly once: takes numbered intents strictly in order, applies each once, and holds its answer for the commit."""

from collections.abc import Callable, Mapping
from typing import Any

from shared.protocol import state
from shared.protocol.limits import MAX_UNANSWERED
from shared.protocol.reasons import Reason
from shared.protocol.registry import Message, NumberedIntent, WorldIntent
from world_shard.sim.access import LATER, Verdict
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.departures import dismiss
from world_shard.sim.ledger import record_changes
from world_shard.sim.movement import is_stalled
from world_shard.sim.player import Player
from world_shard.sim.world import World

Actions = Mapping[type[Message], Callable[[World, Player, Any], Verdict]]
"""What each intent does. It checks first, and then either changes all that it should or nothing."""
Reactions = Mapping[type[Message], Callable[[World, Player, Any, Outbox], None]]
"""For intents that need no place in the order."""

MAX_HELD = 20_000
"""Answers that may wait on Postgres before further intents are turned away."""
ACTIONS_PER_TICK = 16
_RETRY_S = 1.0


def receive(world: World, inbox: Inbox, outbox: Outbox, reactions: Reactions) -> None:
    for handle, _, intent in inbox.intents:
        if (player := world.player_at(handle)) is None:
            continue
        if (reaction := reactions.get(type(intent))) is not None:
            reaction(world, player, intent, outbox)
        elif isinstance(intent, NumberedIntent):
            _receive_numbered(world, player, intent, outbox)
        elif isinstance(intent, WorldIntent):
            if player.queue and not isinstance(player.queue[-1], NumberedIntent):
                player.queue.pop()  # only the latest counts, which keeps the queue bounded
            _enqueue(world, player, intent)


def _enqueue(world: World, player: Player, intent: WorldIntent) -> None:
    player.queue.append(intent)
    world.acting[player.slot] = player


def _receive_numbered(world: World, player: Player, intent: NumberedIntent, outbox: Outbox) -> None:
    numbering, seq = player.numbering, intent.seq
    expected = numbering.received + 1
    if not numbering.applied - MAX_UNANSWERED < seq <= numbering.stored + MAX_UNANSWERED:
        if seq > numbering.stored:
            dismiss(world, player, Reason.BAD_SEQUENCE, outbox)
    elif seq <= numbering.stored:
        outbox.send(player.slot, state.Answer(seq, numbering.refusals.get(seq)))
    elif seq > expected:
        if numbering.asked != expected:
            numbering.asked = expected
            outbox.send(player.slot, state.Resend(expected, Reason.GAP, 0.0))
    elif seq == expected:
        if len(world.unsaved.held) >= MAX_HELD:
            # Not a refusal: one that Postgres does not hold could turn out differently on a resend.
            numbering.asked = expected
            outbox.send(player.slot, state.Resend(expected, Reason.STORAGE_BEHIND, _RETRY_S))
        else:
            numbering.received = seq
            _enqueue(world, player, intent)


def act(world: World, actions: Actions) -> None:
    for player in list(world.acting.values()):  # arrival order settles a contested spot
        if is_stalled(world, player.slot):
            continue
        for _ in range(ACTIONS_PER_TICK):
            if player.final_place is not None:
                player.queue.clear()  # the client sends these again, to the world that it arrives in
            if not player.queue or player in world.dying or not _apply(world, player, player.queue[0], actions):
                break
            player.queue.popleft()
        if not player.queue:
            del world.acting[player.slot]


def _apply(world: World, player: Player, intent: WorldIntent, actions: Actions) -> bool:
    if not isinstance(intent, NumberedIntent):
        return actions[type(intent)](world, player, intent) is not LATER
    before, learnt = player.inventory, player.progress
    verdict: Verdict
    if intent.world != world.facts.id:
        verdict = Reason.WRONG_WORLD
    elif intent.seq <= player.entry.doubt_seq:
        verdict = Reason.CRASHED
    else:
        try:
            verdict = actions[type(intent)](world, player, intent)
        except Exception as error:
            error.add_note(f"while applying {intent!r} of player {player.id}")
            raise
    if verdict is LATER:
        return False

    numbering = player.numbering
    numbering.applied = intent.seq
    numbering.refusals.pop(intent.seq - MAX_UNANSWERED, None)
    if verdict is not None:
        numbering.refusals[intent.seq] = verdict
        world.tally[f"refusals.{verdict}"] += 1
    record_changes(world, player, before, learnt, intent.NAME, state.Answer(intent.seq, verdict))
    return True
