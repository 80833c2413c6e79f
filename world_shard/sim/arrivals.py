"""Begins visits. Every entry reads the player's row afresh, and is refused unless the row names this world."""

from shared.cells import INVENTORY_SLOTS
from shared.link import Admitted, Dismissed
from shared.names import name_key
from shared.protocol import codec, state
from shared.protocol.intents import Travel
from shared.protocol.limits import TRAVEL_INTERVAL_S
from shared.protocol.reasons import Reason
from shared.records import PlayerRow
from world_shard.sim.arrival_places import Arrival, plan_arrival
from world_shard.sim.boxes import Entry, Inbox, Outbox
from world_shard.sim.departures import dismiss
from world_shard.sim.elements.sky import sky_now
from world_shard.sim.entities import PLAYER
from world_shard.sim.ledger import changed_slots, changing, progress_news
from world_shard.sim.life.taming import bring_companions
from world_shard.sim.missions.goals import count_visit
from world_shard.sim.movement import LONGEST_ABSENCE_S, start_moving
from world_shard.sim.player import Hands, Numbering, Player
from world_shard.sim.rule_changes import rules_for
from world_shard.sim.ship.parking import bring_ship
from world_shard.sim.social.alliances import take_ties
from world_shard.sim.space.approach import plan_approach
from world_shard.sim.space.helm import take_helm
from world_shard.sim.story.marks import count_flight
from world_shard.sim.suit.gauges import suit_up, vitals_news
from world_shard.sim.suit.vehicles import bring_vehicle
from world_shard.sim.vehicles.own_rigs import tell_of_own_rigs
from world_shard.sim.vehicles.reloading import packs_news
from world_shard.sim.vehicles.seats import take_booked_seat, with_place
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

    room, plan = ADMISSIONS_PER_TICK, plan_approach if world.is_space else plan_arrival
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
        elif (arrival := plan(world, player_id, with_place(world, player_id, entry.row))) is not None and room:
            room -= 1
            _begin_visit(world, world.entries.pop(player_id), entry.row, arrival, outbox)


def _turn_away(entry: Entry, reason: Reason, outbox: Outbox, to_world: str = "") -> None:
    outbox.dismissed.append((entry.gateway, Dismissed(entry.request.player, entry.request.ticket, reason, to_world)))


def _begin_visit(world: World, entry: Entry, row: PlayerRow, arrival: Arrival, outbox: Outbox) -> None:
    request, place, holdings, position = entry.request, row.place, row.holdings, arrival.position
    same_login = holdings.login == row.login
    continued = same_login and not arrival.is_moved
    seq = holdings.seq if same_login else 0
    saved_s = world.now_s - row.age_s
    yaw = place.yaw if arrival.yaw is None else arrival.yaw
    slot = world.entities.add(position, yaw, place.pitch, PLAYER, row.name)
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
        rules=rules_for(world, row.role == "admin", row.progress),
        muted_until_s=world.now_s + row.muted_s,
        is_admin=row.role == "admin",
    )
    if continued:
        player.hands.unseen_s = world.now_s - min(row.idle_s, LONGEST_ABSENCE_S), world.now_s + _CATCH_UP_S
    elif place.y is None and seq:
        player.hands.travel_s = saved_s + TRAVEL_INTERVAL_S
    world.players[slot] = world.players_by_id[player.id] = world.players_by_name[name_key(row.name)] = player
    # Stores that this login has been here, and where it landed.
    world.unsaved.players[player.id] = player
    world.unsaved.numbers[player] = seq
    _bring_in(world, player, arrival)
    suit_up(world, player, row.vitals)
    bring_vehicle(world, player)
    bring_companions(world, player)
    take_ties(world, player, row.ties)

    outbox.admitted.append((entry.gateway, Admitted(player.id, request.ticket, player.handle)))
    facts = world.facts
    entered = state.Entered(facts.id, request.visit, facts.epoch, slot, *position, yaw, place.pitch, continued)
    slots = changed_slots((None,) * INVENTORY_SLOTS, player.inventory)
    news = [player.rules, *progress_news(world, None, player.progress), vitals_news(world, player), sky_now(world)]
    news += [world.saga.news, packs_news(world)]
    world.telling.owed.append(player.handle)
    told = codec.encode_all([entered, *slots, *news])
    outbox.send_encoded(slot, told + world.gazetteer + world.landmarks.shown_to(player.id))
    take_booked_seat(world, player, row)
    tell_of_own_rigs(world, player)
    if player.progress.jobs:
        with changing(world, player, Travel.NAME):
            count_visit(world, player)


def _bring_in(world: World, player: Player, arrival: Arrival) -> None:
    """Their ship, and that they have been here."""
    stored, is_flying = player.progress, world.is_space and arrival.berth is None
    player.progress = stored._replace(helm=is_flying).with_visit(world.facts.id)
    world.entities.suits["sheltered"][player.slot] = world.facts.kind == "station"
    if is_flying:
        take_helm(world, player)
        count_flight(world, player)
    else:
        bring_ship(world, player, arrival.berth)
    if player.progress != stored:
        world.unsaved.learners.add(player)
