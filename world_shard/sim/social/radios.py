"""Tells gateways, which carry chat, what radio each of their players has."""

from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.world import World


def report_radios(world: World, inbox: Inbox, outbox: Outbox) -> None:
    retuned, world.retuned = world.retuned, []
    outbox.radios += [(player.gateway, (player.id, player.entry.ticket, player.radio or 0)) for player in retuned]
