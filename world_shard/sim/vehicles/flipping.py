"""A rig's switches and modes."""

from shared.protocol.reasons import Reason
from shared.protocol.rigs import Flip
from shared.protocol.state import Notice
from world_shard.sim.boxes import Outbox
from world_shard.sim.player import Player
from world_shard.sim.vehicles.reach import check_working, is_standing
from world_shard.sim.vehicles.readiness import review_readiness
from world_shard.sim.vehicles.rig import Rig, RigType, Seating
from world_shard.sim.vehicles.seats import tell_seat
from world_shard.sim.world import World

_WISHES = {"hover": "holds_height", "vtol": "wants_vtol"}
"""Those that the kernels may change too."""
_PARTS = {
    "wings": {"addpartwing"},
    "gear": {"addpartlg", "addpartlgrev", "addpartlghatch", "addpartsliderotlg"},
    "canopy": {"addpartcanopy", "addpartslidecanopy"},
    "hatch": {"addparthatch", "addpartslidehatch"},
}
_KEYS = {
    "wings": ("enablefoldblade",),
    "vtol": ("enablevtol",),
    "lights": ("addsearchlight", "addfixedsearchlight", "addsteeringsearchlight"),
}
_MOVING_TICKS = {"canopy": 26, "wings": 36}
_AIRCRAFT = "helicopters", "planes"


def flip(world: World, player: Player, intent: Flip, outbox: Outbox) -> None:
    seating = world.rigs.seatings.get(player.slot)
    if seating is None:
        refusal: Reason | None = Reason.NOT_SEATED
    elif (refusal := check_working(seating.rig)) is not None:
        pass
    elif intent.switch == "gunner":
        refusal = _set_gunner(world, player, seating, intent.on)
    else:
        refusal = Reason.NOT_PILOT if seating.seat else set_switch(world, seating.rig, intent.switch, intent.on)
    if refusal is not None:
        world.tell(player, Notice(Flip.NAME, refusal))


def set_switch(world: World, rig: Rig, switch: str, is_on: bool) -> Reason | None:
    assert rig.type is not None
    body = world.rigs.motion[rig.row]
    if is_on == (body[_WISHES[switch]] if switch in _WISHES else switch in rig.switches):
        return None
    if is_on and not _has(rig.type, switch):
        return Reason.NOT_FITTED
    stops_it = switch == "canopy" or (switch == "wings" and not rig.type.values.get("variablesweepwing"))
    if is_on and stops_it and not is_standing(world, rig):
        return Reason.NOT_GROUNDED
    if is_on and switch == "gear" and body["is_near_ground"]:
        return Reason.NOT_HERE
    if stops_it and not is_on:
        rig.unready_tick = world.tick + _MOVING_TICKS[switch]
    if switch in _WISHES:
        body[_WISHES[switch]] = is_on
    rig.switches = rig.switches | {switch} if is_on else rig.switches - {switch}
    body["wants_sweep"] = "wings" in rig.switches
    world.rigs.worn.add(rig)
    world.rigs.changed.add(rig)
    review_readiness(world, rig)
    return None


def follow_motion(world: World, rig: Rig) -> None:
    """The gear comes down by itself, and the kernels end a hover that cannot last."""
    body = world.rigs.motion[rig.row]
    switches = {
        switch for switch in rig.switches if switch not in _WISHES and not (switch == "gear" and body["is_grounded"])
    }
    switches.update(switch for switch, wish in _WISHES.items() if body[wish])
    if switches != rig.switches:
        rig.switches = switches
        world.rigs.changed.add(rig)
    pilot = rig.seated.get(0)
    if pilot and pilot.is_gunner and "hover" not in switches and rig.type and rig.type.vehicle.kind in _AIRCRAFT:
        pilot.is_gunner = False
        tell_seat(world, world.players[pilot.player_slot], pilot)


def _has(kind: RigType, switch: str) -> bool:
    if switch == "hover":
        return kind.vehicle.kind in _AIRCRAFT
    return bool(kind.part_keys & _PARTS.get(switch, set())) or any(map(kind.values.get, _KEYS.get(switch, ())))


def _set_gunner(world: World, player: Player, seating: Seating, is_on: bool) -> Reason | None:
    rig = seating.rig
    assert rig.type is not None
    values, seats = rig.type.values, rig.type.vehicle.seats
    if seating.seat:
        if seating.seat >= len(seats) or not seats[seating.seat].figures.get("can_switch_view"):
            return Reason.NOT_FITTED
    elif is_on and not values["enablegunnermode"]:
        return Reason.NOT_FITTED
    elif is_on and 1 in rig.seated and not values["concurrentgunnermode"]:
        return Reason.OCCUPIED
    elif rig.type.vehicle.kind in _AIRCRAFT:
        set_switch(world, rig, "hover", is_on)
    seating.is_gunner = is_on
    tell_seat(world, player, seating)
    return None
