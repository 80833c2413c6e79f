"""Ends visits: when a player leaves, their gateway is lost, or the world has no more use for them."""

from shared.link import Dismissed
from shared.names import name_key
from shared.protocol.reasons import Reason
from shared.records import Place
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.player import Player
from world_shard.sim.ship.parking import take_off
from world_shard.sim.space.helm import drop_craft, undock
from world_shard.sim.suit.gauges import read_vitals
from world_shard.sim.vehicles.seats import let_go_of
from world_shard.sim.world import World


def let_go(world: World, inbox: Inbox, outbox: Outbox) -> None:
    for gateway, player_id, ticket in inbox.leaves:
        entry, player = world.entries.get(player_id), world.players_by_id.get(player_id)
        if entry is not None and (entry.gateway, entry.request.ticket) == (gateway, ticket):
            del world.entries[player_id]
        if player is not None and (player.gateway, player.entry.ticket) == (gateway, ticket):
            remove(world, player, willing=True)
    for gateway in inbox.lost_gateways:
        world.entries = {key: entry for key, entry in world.entries.items() if entry.gateway != gateway}
        for player in [player for player in world.players.values() if player.gateway == gateway]:
            remove(world, player, willing=False)


def dismiss(world: World, player: Player, reason: Reason, outbox: Outbox, to_world: str = "") -> None:
    outbox.dismissed.append((player.gateway, Dismissed(player.id, player.entry.ticket, reason, to_world)))
    remove(world, player, willing=True)


def remove(world: World, player: Player, willing: bool) -> None:
    """Take a player out, and have their place saved. willing: their client is not moving on without us."""
    player.final_vitals = read_vitals(world, player)
    let_go_of(world, player)
    # A traveller's row is on its way to another world, and is no longer ours to write.
    if player.final_place is None:
        player.final_place = Place(world.facts.id, *world.entities.pose(player.slot))
        world.unsaved.players[player.id] = player
        if willing:
            world.unsaved.left.add(player.id)
    player.gone = True
    undock(world, player)
    take_off(world, player.id)
    drop_craft(world, player)
    for slot in (player.slot, player.vehicle, *player.companions):
        if slot is not None:
            world.entities.remove(slot)
    world.dying.pop(player, None)
    world.riders.pop(player.slot, None)
    del world.players[player.slot], world.players_by_id[player.id], world.players_by_name[name_key(player.name)]
    world.acting.pop(player.slot, None)
