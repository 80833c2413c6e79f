"""Begins visits. Every entry reads the player's row afresh, and is refused unless the row names this world."""

import math

from shared.cells import INVENTORY_SLOTS
from shared.geometry import MIN_SECTION, Point, column_of
from shared.link import Admitted, Dismissed
from shared.protocol import codec, state
from shared.protocol.limits import TRAVEL_INTERVAL_S
from shared.protocol.reasons import Reason
from shared.records import Place, PlayerRow
from world_shard.sim.boxes import Entry, Inbox, Outbox
from world_shard.sim.departures import dismiss
from world_shard.sim.movement import LONGEST_ABSENCE_S, start_moving
from world_shard.sim.ordering import changed_slots
from world_shard.sim.player import Hands, Numbering, Player
from world_shard.sim.rule_changes import current_rules
from world_shard.sim.world import World

ADMISSIONS_PER_TICK = 20
"""Paces a flood of logins, so that it does not stall those who are playing."""
_LOOKED_AT_PER_TICK = 100
_CATCH_UP_S = 3.0
"""For resent intents to arrive, and for a block that was being mined to break."""


def knock(world: World, inbox: Inbox, outbox: Outbox) -> None:
    """Of two connections for one player, the one with the later ticket wins."""
    for entry in inbox.entries:
        player_id, ticket = entry.request.player, entry.request.ticket
        waiting, present = world.entries.get(player_id), world.players_by_id.get(player_id)
        if (waiting and waiting.request.ticket > ticket) or (present and present.entry.ticket > ticket):
            _turn_away(entry, Reason.REPLACED, outbox)
            continue
        if waiting:
            _turn_away(world.entries.pop(player_id), Reason.REPLACED, outbox)
        if present:
            dismiss(world, present, Reason.REPLACED, outbox)
        world.entries[player_id] = entry


def admit(world: World, inbox: Inbox, outbox: Outbox) -> None:
    for entry, row in inbox.rows:
        if world.entries.get(entry.request.player) is not entry:
            continue
        if row is None or row.ticket != entry.request.ticket:
            _turn_away(world.entries.pop(entry.request.player), Reason.REPLACED, outbox)
        elif row.place.world != world.facts.id:
            _turn_away(world.entries.pop(entry.request.player), Reason.WRONG_WORLD, outbox, row.place.world)
        else:
            entry.row = row

    room = ADMISSIONS_PER_TICK
    for player_id, entry in list(world.entries.items())[:_LOOKED_AT_PER_TICK]:
        if not entry.asked:
            # A row that is read while a write of ours is still to come would be stale.
            if not any(player_id in unsaved.players for unsaved in (world.unsaved, world.in_flight) if unsaved):
                entry.asked = True
                outbox.rows_wanted.append(entry)
        elif entry.row is None:
            continue
        elif len(world.players) >= world.facts.max_players:
            _turn_away(world.entries.pop(player_id), Reason.WORLD_FULL, outbox)
        elif (position := _find_ground(world, player_id, entry.row.place)) is not None and room:
            room -= 1
            _begin_visit(world, world.entries.pop(player_id), entry.row, position, outbox)


def _turn_away(entry: Entry, reason: Reason, outbox: Outbox, to_world: str = "") -> None:
    outbox.dismissed.append((entry.gateway, Dismissed(entry.request.player, entry.request.ticket, reason, to_world)))


def _find_ground(world: World, player_id: int, place: Place) -> Point | None:
    """Where the player stands, once the terrain there is loaded."""
    x, z = place.x, place.z
    if x is None or z is None:
        pad = world.facts.pads[0]
        x, z = pad.x + player_id % 7 - 2.5, pad.z + player_id // 7 % 7 - 2.5
    if place.y is None:
        x, _, z = world.torus.wrap_point(x, 0, z)
    key = column_of(x, z)
    if place.y is not None:
        return (x, place.y, z) if world.terrain.ensure(key, max(int(place.y // 16) - 1, MIN_SECTION)) else None
    if not world.terrain.ensure(key):
        return None
    y = world.terrain.occupancy.surface(math.floor(x), math.floor(z))
    if y is None:  # a shaft leads out of the loaded sections
        world.terrain.ensure(key, MIN_SECTION)
        return None
    return x, float(y), z


def _begin_visit(world: World, entry: Entry, row: PlayerRow, position: Point, outbox: Outbox) -> None:
    request, place, holdings = entry.request, row.place, row.holdings
    same_login = holdings.login == row.login
    continued = same_login and place.y is not None
    seq = holdings.seq if same_login else 0
    saved_s = world.now_s - row.age_s
    slot = world.entities.add(position, place.yaw, place.pitch)
    world.views.open(world.entities.records[slot], slot, request.radius, request.terrain)
    start_moving(world, slot, row.age_s if continued else 0.0, adrift=continued and row.present)
    player = Player(
        entry=request,
        gateway=entry.gateway,
        name=row.name,
        slot=slot,
        handle=int(world.entities.records[slot]["handle"]),
        inventory=holdings.inventory,
        numbering=Numbering(row.login, seq, seq, seq, dict(holdings.refusals) if same_login else {}),
        hands=Hands(),
        progress=row.progress,
        muted_until_s=world.now_s + row.muted_s,
        is_admin=row.role == "admin",
    )
    if continued:
        player.hands.unseen_s = world.now_s - min(row.idle_s, LONGEST_ABSENCE_S), world.now_s + _CATCH_UP_S
    elif place.y is None and seq:
        player.hands.travel_s = saved_s + TRAVEL_INTERVAL_S
    world.players[slot] = world.players_by_id[player.id] = player
    # Stores that this login has been here, and where it landed.
    world.unsaved.players[player.id] = player
    world.unsaved.numbers[player] = seq

    outbox.admitted.append((entry.gateway, Admitted(player.id, request.ticket, player.handle)))
    facts = world.facts
    entered = state.Entered(facts.id, request.visit, facts.epoch, slot, *position, place.yaw, place.pitch, continued)
    slots = changed_slots((None,) * INVENTORY_SLOTS, player.inventory)
    told = codec.encode_all([entered, *slots, current_rules(world), state.Progress(*player.progress)])
    outbox.send_encoded(slot, told + world.landmarks.shown_to(player.id))
