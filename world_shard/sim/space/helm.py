"""Flying a ship. A pilot's moves are the ship's, and a `craft` follows them for others to see."""

import math
from collections.abc import Collection, Iterable

import numpy as np

from shared.geometry import MAX_Y, MIN_Y
from shared.protocol.limits import BOARDING_BLOCKS, HELM_HEIGHT
from shared.protocol.reasons import Reason
from shared.protocol.space import Docked, Helm, Moor
from world_shard.sim.access import LATER, Later, Verdict, is_shared
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.cooldowns import cool_down, is_ready
from world_shard.sim.entities import CRAFT
from world_shard.sim.movement import set_pace, teleport
from world_shard.sim.player import Player
from world_shard.sim.ship.berths import Berth
from world_shard.sim.ship.parking import APART_BLOCKS, add_ship, bring_ship, is_berth_free, is_berth_loaded
from world_shard.sim.space.bearings import LAG_SLACK_BLOCKS, middle_of
from world_shard.sim.suit.beaming import has_headroom
from world_shard.sim.supplies import is_aboard
from world_shard.sim.world import World

_PAUSE_S = 0.5
_SEARCH = "search"
_NUDGES = (0, 0, 0), (0, 24, 0), (0, -24, 0), (24, 0, 0), (-24, 0, 0), (0, 0, 24), (0, 0, -24)
_ROUND_THE_CORE = sorted(np.ndindex(5, 3, 5), key=lambda at: math.dist(at, (2, 0.4, 2)))
_EDGE_BLOCKS = 48


def helm(world: World, player: Player, intent: Helm) -> Verdict:
    if not world.is_space:
        return Reason.NOT_IN_SPACE
    if (player.craft is None) == (intent.step == "leave"):
        return Reason.NO_NEED
    if not is_aboard(world, player):
        return Reason.NOT_ABOARD
    if not is_ready(world, player, Helm.NAME):
        return LATER
    if intent.step == "take":
        undock(world, player)
        teleport(world, player, middle_of(world.ships.by_owner[player.id].spot))
        take_helm(world, player)
    elif verdict := park(world, player):
        return verdict
    cool_down(world, player, Helm.NAME, _PAUSE_S)
    return None


def moor(world: World, player: Player, intent: Moor) -> Verdict:
    if player.craft is None:
        return Reason.NOT_AT_HELM
    x, y, z = core = world.torus.wrap_spot(*intent.at)
    if (station := world.landmarks.by_spot.get(core)) is None or station.kind != "station":
        return Reason.NOTHING_THERE
    if not is_shared(world, player.id, station.owner):
        return Reason.NOT_YOURS
    if world.torus.distance(world.entities.position(player.slot), core) > BOARDING_BLOCKS + LAG_SLACK_BLOCKS:
        return Reason.OUT_OF_REACH
    if not world.terrain.ensure_box((x - 2, y - 1, z - 2), (x + 2, y, z + 2)):
        return LATER
    floors = ((x + dx - 2, y + dy - 1, z + dz - 2) for dx, dy, dz in _ROUND_THE_CORE)
    if (floor := next((floor for floor in floors if has_headroom(world, floor)), None)) is None:
        return Reason.OCCUPIED
    if verdict := park(world, player):
        return verdict
    teleport(world, player, (floor[0] + 0.5, floor[1] + 1.0, floor[2] + 0.5))
    return None


def take_helm(world: World, player: Player) -> None:
    """Where the player is."""
    bring_ship(world, player, None)
    player.craft = add_ship(world, CRAFT, world.entities.position(player.slot), world.model_of(player), player.name)
    world.traffic.pilots[player.craft] = player
    _note_helm(world, player)


def park(world: World, player: Player) -> Verdict:
    if isinstance(berths := find_room(world, player, [player]), Reason | Later):
        return berths
    park_at(world, player, berths[player])
    return None


def find_room(world: World, asker: Player, pilots: Iterable[Player]) -> dict[Player, Berth] | Reason | Later:
    """For all of them, or none."""
    if not is_ready(world, asker, _SEARCH):
        return LATER
    berths: dict[Player, Berth] = {}
    for pilot in pilots:
        if isinstance(berth := _berth_near(world, pilot, berths.values()), Later):
            return LATER
        if berth is None:
            cool_down(world, asker, _SEARCH, _PAUSE_S)
            return Reason.NO_LANDING_SITE
        berths[pilot] = berth
    return berths


def park_at(world: World, player: Player, berth: Berth) -> None:
    """A pilot wakes in their cabin."""
    drop_craft(world, player)
    bring_ship(world, player, berth)
    teleport(world, player, world.ships.waking_place(berth))
    _note_helm(world, player)


def drop_craft(world: World, player: Player) -> None:
    if player.craft is not None:
        world.entities.remove(player.craft)
        del world.traffic.pilots[player.craft]
        player.craft = None


def undock(world: World, player: Player) -> None:
    """A guest is shown home."""
    if (partner := world.traffic.docked.get(player)) is None:
        return
    for one, other in ((player, partner), (partner, player)):
        del world.traffic.docked[one]
        if one.final_place is None:
            world.tell_once_stored(one, Docked(None))
            cabin, own = world.ships.cabin_at(world.entities.position(one.slot)), world.ships.by_owner.get(one.id)
            if own is not None and cabin is not None and cabin.owner == other.id:
                teleport(world, one, world.ships.waking_place(own))


def carry_pilots(world: World, inbox: Inbox, outbox: Outbox) -> None:
    if pilots := world.traffic.pilots:
        records, crafts, slots = world.entities.records, list(pilots), [pilot.slot for pilot in pilots.values()]
        for field in ("x", "y", "z", "yaw", "pitch", "moved_tick"):
            records[field][crafts] = records[field][slots]


def _note_helm(world: World, player: Player) -> None:
    world.entities.suits["sheltered"][player.slot] = is_flying = player.craft is not None
    if player.progress.helm != is_flying:
        player.progress = player.progress._replace(helm=is_flying)
    set_pace(world, player)


def _berth_near(world: World, player: Player, promised: Collection[Berth]) -> Berth | Later | None:
    (x, y, z), model = map(math.floor, world.entities.position(player.slot)), world.model_of(player)
    y = min(max(y - HELM_HEIGHT, MIN_Y + _EDGE_BLOCKS), MAX_Y - _EDGE_BLOCKS)
    for dx, dy, dz in _NUDGES:
        berth = Berth(player.id, world.torus.wrap_spot(x + dx, y + dy, z + dz), model)
        if not is_berth_loaded(world, berth):
            return LATER
        is_apart = all(world.torus.distance(berth.spot, other.spot) > APART_BLOCKS for other in promised)
        if is_apart and is_berth_free(world, berth):
            return berth
    return None
