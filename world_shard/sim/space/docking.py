"""Two ships park side by side, and their owners are each other's guests."""

from shared.names import name_key
from shared.protocol.limits import DOCKING_BLOCKS
from shared.protocol.reasons import Reason
from shared.protocol.space import Dock, DockAsked, Docked
from world_shard.sim.access import LATER, Verdict
from world_shard.sim.ledger import changing
from world_shard.sim.movement import teleport
from world_shard.sim.player import Player
from world_shard.sim.space.bearings import LAG_SLACK_BLOCKS, ship_place
from world_shard.sim.space.helm import park, undock
from world_shard.sim.suit.gauges import cool_down, is_ready
from world_shard.sim.world import World

_ASKED_S, _PAUSE_S = 30.0, 2.0
_LOADED_BLOCKS = 32


def dock(world: World, player: Player, intent: Dock) -> Verdict:
    if not world.is_space:
        return Reason.NOT_IN_SPACE
    if intent.step == "ask":
        return _ask(world, player, name_key(intent.name))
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


def _ask(world: World, player: Player, key: str) -> Verdict:
    if world.preset.docking == "off":
        return Reason.RULED_OUT
    here = (each for each in world.players.values() if each is not player and each.final_place is None)
    if (other := next((each for each in here if name_key(each.name) == key), None)) is None or other in world.dying:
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
    """If there is room for only one of the ships, the player's stays parked."""
    for x, y, z in (map(int, ship_place(world, each)) for each in (player, other)):
        reach = _LOADED_BLOCKS  # so that neither `park` has to wait once the other is done
        if not world.terrain.ensure_box((x - reach, y, z - reach), (x + reach, y, z + reach)):
            return LATER
    if player.craft is not None and (verdict := park(world, player)):
        return verdict
    with changing(world, other, Dock.NAME):
        verdict = None if other.craft is None else park(world, other)
    if verdict:
        return Reason.NO_LANDING_SITE
    for one, partner in ((player, other), (other, player)):
        one.hands.dock_wish, world.traffic.docked[one] = (0, 0.0), partner
        world.tell_once_stored(one, Docked(partner.name))
    return None
