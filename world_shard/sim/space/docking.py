"""Two ships park side by side, and their owners are each other's guests."""

from shared.protocol.limits import DOCKING_BLOCKS
from shared.protocol.reasons import Reason
from shared.protocol.space import Dock, DockAsked, Docked
from world_shard.sim.access import Later, Verdict
from world_shard.sim.cooldowns import cool_down, is_ready
from world_shard.sim.ledger import changing
from world_shard.sim.movement import teleport
from world_shard.sim.player import Player
from world_shard.sim.space.bearings import LAG_SLACK_BLOCKS, ship_place
from world_shard.sim.space.helm import find_room, park_at, undock
from world_shard.sim.world import World

_ASKED_S, _PAUSE_S = 30.0, 2.0


def dock(world: World, player: Player, intent: Dock) -> Verdict:
    if not world.is_space:
        return Reason.NOT_IN_SPACE
    if intent.step == "ask":
        return _ask(world, player, intent.name)
    if (partner := world.traffic.docked.get(player)) is None:
        return Reason.NOT_DOCKED
    if intent.step == "end":
        undock(world, player)
        return None
    cabin = world.ships.cabin_at(world.entities.position(player.slot))
    if cabin is None or cabin.owner not in (player.id, partner.id):
        return Reason.NOT_ABOARD
    teleport(world, player, world.ships.waking_place(world.ships.by_owner[player.id + partner.id - cabin.owner]))
    return None


def _ask(world: World, player: Player, name: str) -> Verdict:
    if world.preset.docking == "off":
        return Reason.RULED_OUT
    if (other := world.player_called(name)) is None or other is player or other in world.dying:
        return Reason.NOTHING_THERE
    if player in world.traffic.docked or other in world.traffic.docked:
        return Reason.ALREADY_DOCKED
    if world.torus.distance(ship_place(world, player), ship_place(world, other)) > DOCKING_BLOCKS + LAG_SLACK_BLOCKS:
        return Reason.OUT_OF_REACH
    handle, until_s = other.hands.dock_wish
    if handle == player.handle and world.now_s < until_s:
        return _join(world, player, other)
    if not world.outfit_of(player).dock:
        return Reason.NEEDS_MODULE
    if not is_ready(world, player, Dock.NAME):
        return Reason.COOLING_DOWN
    if world.preset.docking == "free":
        if verdict := _join(world, player, other):
            return verdict
    else:
        player.hands.dock_wish = other.handle, world.now_s + _ASKED_S
        world.tell(other, DockAsked(player.name))
    cool_down(world, player, Dock.NAME, _PAUSE_S)
    return None


def _join(world: World, player: Player, other: Player) -> Verdict:
    pilots = [each for each in (player, other) if each.craft is not None]
    if isinstance(berths := find_room(world, player, pilots), Reason | Later):
        return berths
    if player in berths:
        park_at(world, player, berths[player])
    if other in berths:
        with changing(world, other, Dock.NAME):
            park_at(world, other, berths[other])
    for one, partner in ((player, other), (other, player)):
        one.hands.dock_wish, world.traffic.docked[one] = (0, 0.0), partner
        world.tell_once_stored(one, Docked(partner.name))
    return None
