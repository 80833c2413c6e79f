"""Hover vehicles. One is stored with its owner, stays on its body, and is in the world while they are."""

from shared.cells import Stack
from shared.content import Amount, equipment
from shared.protocol.ground import Reply
from shared.protocol.intents import Ride
from shared.protocol.limits import VEHICLE_BLOCKS
from shared.protocol.reasons import Reason
from shared.records import Vehicle
from world_shard.sim.access import LAG_SLACK_BLOCKS, Verdict
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.entities import VEHICLE
from world_shard.sim.ledger import changing
from world_shard.sim.movement import set_pace
from world_shard.sim.player import Player
from world_shard.sim.supplies import exchange
from world_shard.sim.world import World

_LOG_TICKS = 20


def deploy(world: World, player: Player, item: str, kind: equipment.Vehicle) -> Reason | None:
    if world.facts.nature.is_void:
        return Reason.NOT_HERE
    if player.progress.vehicle_on(world.facts.id) is not None:
        return Reason.ONE_VEHICLE_ONLY
    if world.ships.cabin_at(here := world.standing_place(player)) is not None:
        return Reason.OCCUPIED
    _keep(world, player, Vehicle(world.facts.id, item, here, kind.hull, 1.0))
    return None


def ride(world: World, player: Player, intent: Ride) -> Verdict:
    vehicle = player.progress.vehicle_on(world.facts.id)
    if vehicle is None or (kind := world.rules.vehicle_kind(vehicle.item)) is None:
        return Reason.NOTHING_THERE
    if world.rigs.carries(player.slot):
        return Reason.OCCUPIED
    if vehicle.riding:
        vehicle = _driven(world, player, vehicle)
    elif world.torus.distance(world.entities.position(player.slot), vehicle.at) > VEHICLE_BLOCKS + LAG_SLACK_BLOCKS:
        return Reason.OUT_OF_REACH
    is_as_new = vehicle.hull >= kind.hull and vehicle.fuel >= 1
    if intent.step == "pack":
        if (
            refusal := exchange(world, player, (), gains=[Stack(vehicle.item, 1)])
            if is_as_new
            else Reason.NEEDS_SERVICE
        ):
            return refusal
        _keep(world, player, None)
    elif intent.step == "service":
        price = [] if player.rules.creative else [Amount(item=kind.fuel, count=1)]
        if refusal := Reason.NO_NEED if is_as_new else exchange(world, player, price):
            return refusal
        _keep(world, player, vehicle._replace(hull=kind.hull, fuel=1.0))
    elif vehicle.riding == (intent.step == "mount"):
        return Reason.NO_NEED
    else:
        _keep(world, player, vehicle._replace(riding=not vehicle.riding))
    return None


def dismount(world: World, player: Player) -> None:
    if (vehicle := player.progress.vehicle_on(world.facts.id)) is not None and vehicle.riding:
        _keep(world, player, _driven(world, player, vehicle)._replace(riding=False))


def dent(world: World, player: Player, damage: float) -> None:
    vehicle = player.progress.vehicle_on(world.facts.id)
    assert vehicle is not None
    if vehicle.hull > damage:
        _keep(world, player, _driven(world, player, vehicle)._replace(hull=vehicle.hull - damage))
    else:
        _keep(world, player, None)
        world.tell_once_stored(player, Reply("reply.vehicle_lost"))


def carry_riders(world: World, inbox: Inbox, outbox: Outbox) -> None:
    records = world.entities.records
    for slot, player in list(world.riders.items()):
        assert player.vehicle is not None
        for field in ("x", "y", "z", "yaw", "moved_tick"):
            records[field][player.vehicle] = records[field][slot]
        if (world.tick + slot) % _LOG_TICKS == 0 and records["travelled"][slot]:
            vehicle = player.progress.vehicle_on(world.facts.id)
            assert vehicle is not None
            with changing(world, player, Ride.NAME):
                _keep(world, player, _driven(world, player, vehicle))


def bring_vehicle(world: World, player: Player) -> None:
    """Make the entities agree with what is stored."""
    vehicle, entities = player.progress.vehicle_on(world.facts.id), world.entities
    world.riders.pop(player.slot, None)
    if vehicle is None and player.vehicle is not None:
        entities.remove(player.vehicle)
        player.vehicle = None
    elif vehicle is not None:
        if player.vehicle is None:
            player.vehicle = entities.add(
                vehicle.at, entities.pose(player.slot)[3], 0.0, VEHICLE, player.name, vehicle.item
            )
        entities.move(player.vehicle, vehicle.at, world.tick)
        if vehicle.riding:
            world.riders[player.slot] = player
    entities.records["travelled"][player.slot] = 0
    player.has_boosted = player.is_boosting
    set_pace(world, player)


def _driven(world: World, player: Player, vehicle: Vehicle) -> Vehicle:
    """As it is by now."""
    kind, blocks = world.rules.vehicle_kind(vehicle.item), world.entities.records["travelled"].item(player.slot)
    burnt = 0 if kind is None or player.rules.creative else blocks / kind.range * (1 + player.has_boosted)
    return vehicle._replace(at=world.entities.position(player.slot), fuel=max(vehicle.fuel - burnt, 0.0))


def _keep(world: World, player: Player, vehicle: Vehicle | None) -> None:
    others = tuple(each for each in player.progress.vehicles if each.world != world.facts.id)
    player.progress = player.progress._replace(vehicles=others if vehicle is None else (*others, vehicle))
    bring_vehicle(world, player)
