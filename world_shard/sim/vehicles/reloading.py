"""Takes up a new generation of packs, or a new list of disabled vehicles, while the world runs."""

from shared.packs.goods import goods_of
from shared.protocol import codec
from shared.protocol.rigs import Packs
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.vehicles.readiness import review_readiness
from world_shard.sim.world import World


def reload_packs(world: World, inbox: Inbox, outbox: Outbox) -> None:
    pool = world.rigs
    if inbox.armoury is None and pool.disabled == world.preset.disabled_vehicles:
        return
    pool.stock(inbox.armoury or pool.armoury, world.preset.disabled_vehicles)
    for rig in pool.rigs:
        review_readiness(world, rig)
    if inbox.armoury is not None:
        world.rules = world.rules.with_goods(goods_of(inbox.armoury, world.rules.content))
        world.proclaimed.append(codec.encode(packs_news(world)))


def packs_news(world: World) -> Packs:
    return Packs(world.rigs.armoury.generation, world.rigs.armoury.index)
