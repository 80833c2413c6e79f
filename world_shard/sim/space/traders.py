"""Trader ships. Their rounds follow from the galaxy's clock, so a system's worlds agree on them without a word."""

import math
from typing import NamedTuple, get_args

from shared.content.fields import VendorTheme
from shared.geometry import Point
from shared.protocol.limits import TICKS_PER_S
from shared.records import Vessel
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.entities import TRADER, VENDOR
from world_shard.sim.ship.berths import Berth
from world_shard.sim.ship.parking import berth_on, is_berth_free, is_berth_loaded, set_down, take_off
from world_shard.sim.signs import put_sign, remove_sign
from world_shard.sim.space.bearings import aside, way_between
from world_shard.sim.space.traffic import Trader
from world_shard.sim.world import World
from worldgen.chart import HIDDEN_SYSTEM
from worldgen.dice import Dice
from worldgen.galaxy import Body
from worldgen.names import draw_name
from worldgen.sites import Site

TRADERS = 3
ROUND_S, FLIGHT_S, STAY_S = 600, 120, 300
"""One flies in, stays, flies off, and is gone for the rest of its round."""
MODEL = "hauler"
_FLIGHT_BLOCKS = 500
_STATION_WEIGHT = 6


class Round(NamedTuple):
    name: str
    theme: str
    port: Body
    angle: float
    pad: int


def round_of(world: World, trader: int, number: int) -> Round:
    seed, system = world.facts.nature.seed, world.facts.system
    own, dice = Dice(seed, system, "trader", str(trader)), Dice(seed, system, "round", str(trader), str(number))
    port = dice.weighted([(body, _STATION_WEIGHT if body.kind == "station" else 1) for body in world.members])
    return Round(
        draw_name(own, set()), dice.pick(get_args(VendorTheme)), port, dice.between(0, math.tau), dice.bits(16)
    )


def move_traders(world: World, inbox: Inbox, outbox: Outbox) -> None:
    is_due = world.tick % (2 if world.is_space else TICKS_PER_S) == 1
    if not (is_due and world.players and world.members) or world.facts.system == HIDDEN_SYSTEM:
        return
    for n in range(TRADERS):
        number, phase_s = divmod(world.clock_s - n * ROUND_S / TRADERS, ROUND_S)
        stage, trader = (int(number), _stage_at(phase_s) if number >= 0 else "gone"), world.traffic.traders.get(n)
        if trader is None or trader.stage != stage:
            _clear(world, n)
            if (trader := _begin(world, n, stage)) is None:
                continue
            world.traffic.traders[n] = trader
        if trader.course is not None and trader.slot is not None:
            share = phase_s / FLIGHT_S if stage[1] == "coming" else (phase_s - FLIGHT_S - STAY_S) / FLIGHT_S
            x, y, z = (start + way * share for start, way in zip(*trader.course, strict=True))
            world.entities.move(trader.slot, world.torus.wrap_point(x, y, z), world.tick)


def _stage_at(phase_s: float) -> str:
    ends = (FLIGHT_S, "coming"), (FLIGHT_S + STAY_S, "staying"), (2 * FLIGHT_S + STAY_S, "going")
    return next((stage for end_s, stage in ends if phase_s < end_s), "gone")


def _begin(world: World, n: int, stage: tuple[int, str]) -> Trader | None:
    """None until its pad is loaded."""
    trader, its = Trader(stage), round_of(world, n, stage[0])
    if world.is_space and stage[1] in ("coming", "going"):
        orb = world.rules.chart.orbs[its.port.id]
        ends = [aside(world, orb.at, its.angle, orb.radius + blocks, 0.1 * blocks) for blocks in (10, _FLIGHT_BLOCKS)]
        start, end = reversed(ends) if stage[1] == "coming" else ends
        trader.course = start, way_between(world, start, end)
        _add_vendor(world, trader, its, TRADER, start, math.degrees(its.angle) - 180 * (stage[1] == "coming"))
    elif stage[1] == "staying" and its.port.id == world.facts.id:
        if (lobby := world.facts.lobby) is not None:
            _add_vendor(world, trader, its, VENDOR, (lobby[0] - 3, lobby[1], lobby[2] + n - 1), 90.0)
        elif not _land(world, n, trader, its):
            return None
    return trader


def _land(world: World, n: int, trader: Trader, its: Round) -> bool:
    """It leaves players the first pad, and the last free one. Returns False if it has yet to be tried."""
    free = [spot for spot in map(berth_on, world.facts.pads) if world.ships.at(spot) is None]
    if len(free) < 2:
        return True
    berth = Berth(-1 - n, free[1 + its.pad % (len(free) - 1)], world.rules.shipyard.model(Vessel(MODEL)))
    if not is_berth_loaded(world, berth):
        return False
    if is_berth_free(world, berth):
        set_down(world, berth, its.name)
        (x, y, z), (dx, dz), trader.berth = berth.spot, berth.model.plan.doorstep, berth.spot
        _add_vendor(world, trader, its, VENDOR, world.torus.wrap_point(x + dx + 2.5, y, z + dz + 0.5), 0.0)
        put_sign(world, berth.spot, "trader", its.name)
    return True


def _add_vendor(world: World, trader: Trader, its: Round, kind: int, at: Point, yaw: float) -> None:
    trader.slot = world.entities.add(at, yaw, 0.0, kind, its.name, its.theme)
    trader.site = Site("settlement", its.name, (trader.slot, 0, 0), (0, 0, 0), ())
    world.wildlife.settlers[trader.site] = [trader.slot]


def _clear(world: World, n: int) -> None:
    trader = world.traffic.traders.pop(n, None)
    if trader is not None and trader.site is not None:
        world.entities.remove(*world.wildlife.settlers.pop(trader.site))
        if trader.berth is not None:
            take_off(world, -1 - n)
            remove_sign(world, trader.berth)
