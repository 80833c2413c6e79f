"""Whether a rig answers to its controls."""

from shared.protocol.reasons import Reason
from world_shard.sim.vehicles.chassis import is_aircraft
from world_shard.sim.vehicles.reach import check_working
from world_shard.sim.vehicles.rig import Rig
from world_shard.sim.world import World


def review_readiness(world: World, rig: Rig) -> None:
    """Call whenever its crew or its switches change. The rest is noticed within half a second."""
    body = world.rigs.motion[rig.row]
    rig.trouble = check_working(rig) or _trouble(world, rig, body["fuel"])
    body["is_crewed"], body["is_piloted"] = bool(rig.seated), 0 in rig.seated and rig.trouble is None


def lacks_air(world: World, rig: Rig) -> bool:
    return world.facts.nature.atmosphere == "none" and rig.type is not None and is_aircraft(rig.type.vehicle)


def _trouble(world: World, rig: Rig, fuel: float) -> Reason | None:
    assert rig.type is not None
    values = rig.type.values
    if lacks_air(world, rig):
        return Reason.NEEDS_AIR
    if values["maxfuel"] and fuel <= 1:
        return Reason.NO_FUEL
    if "canopy" in rig.switches:
        return Reason.CANOPY_OPEN
    if "wings" in rig.switches and not values.get("variablesweepwing"):
        return Reason.FOLDED
    return rig.trouble if world.tick < rig.unready_tick else None
