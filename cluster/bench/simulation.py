"""The tick alone: no socket, store or generator, and every system."""

import gc
import math
import time
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluster.bench.result import Result, Setup, tell
from shared.cells import INVENTORY_SLOTS
from shared.content import load_content
from shared.geometry import SECTION, Torus
from shared.link import MOVE_DTYPE, Enter
from shared.protocol.limits import TICK_S, WALK_SPEED
from shared.records import Holdings, Place, PlayerRow
from world_shard.sim import saving
from world_shard.sim.boxes import Entry, Inbox, Outbox
from world_shard.sim.rules import Rules
from world_shard.sim.slabs import SURFACE_ONLY, Load, build_slab
from world_shard.sim.tick import tick as advance
from world_shard.sim.world import Facts, World
from world_shard.timing import TickTimes
from worldgen.chart import Chart
from worldgen.nature import Nature
from worldgen.species import draw_species

_COUNTS = 1_000, 2_500, 5_000, 10_000
_BLOCKS_EACH = math.pi * 800**2 / 1_000
"""Of ground for each mover, as in `spread`."""
_GROUND_Y = 64
_MOVE_TICKS = 2
_WARM_UP_TICKS, _MOST_WARM_UP_TICKS, _DURATION_S = 60, 1_000, 20.0


async def tick(setup: Setup) -> Result:
    """1,000 to 10,000 movers at one density, each sent a window of radius 5 inline, on flat ground that is loaded."""
    result, ticks = Result({"points": []}), max(round(setup.seconds(_DURATION_S) / TICK_S), 2 * _MOVE_TICKS)
    points = {}
    for count in _COUNTS:
        tell(f"ticking {setup.scaled(count)} movers")
        points[count] = _measure(setup.scaled(count), ticks, result.failures)
    result.figures = {"points": list(points.values()), "tick_ms_at_5000": points[5_000]["tick_ms_mean"]}
    result.expect("tick_ms_at_5000", "<=", TICK_S * 1000 / 5)
    costs = points[10_000]["microseconds_per_mover"], points[1_000]["microseconds_per_mover"]
    result.expect_ratio("cost_at_10000_over_1000", *costs, "<=", 2)
    return result


def _measure(count: int, ticks: int, failures: list[str]) -> dict[str, float]:
    crowd = _Crowd(count)
    gc.collect()
    gc.freeze()
    for n in range(_MOST_WARM_UP_TICKS):
        crowd.step()
        if n >= _WARM_UP_TICKS and crowd.share_served == 1:
            break
    crowd.times = TickTimes()
    steps = np.array([crowd.step() for _ in range(ticks)])
    gc.unfreeze()
    if astray := crowd.count_astray():
        failures.append(f"{astray} of {count} movers are not where they walked to")
    if crowd.share_served < 0.95:
        failures.append(f"only {crowd.share_served:.0%} of {count} movers have their whole window")
    times_ms, systems = steps[:, 0] * 1000, crowd.times.stats()
    return {
        "movers": count,
        "tick_ms_mean": times_ms.mean(),
        "tick_ms_p99": np.percentile(times_ms, 99),
        "microseconds_per_mover": times_ms.mean() * 1000 / count,
        "megabytes_per_s": steps[:, 1].mean() / TICK_S / 1e6,
        **{f"ms.{key.partition('.')[2]}": total_s * 1000 / ticks for key, total_s in systems.items() if "." in key},
    }


class _Plan(NamedTuple):
    ground: int = _GROUND_Y // SECTION - 1
    top: int = _GROUND_Y // SECTION - 1


class _Flat:
    def __init__(self, block: int) -> None:
        self._block = block

    def plan(self, cx: int, cz: int) -> _Plan:
        return _Plan()

    def sections(self, plan: _Plan, first: int, count: int) -> NDArray[np.uint16]:
        return np.full((count, SECTION, SECTION, SECTION), self._block, np.uint16)

    def styles(self, plan: _Plan) -> tuple[()]:
        return ()


def _flat_world(count: int) -> World:
    content = load_content()
    ids = {key: n for n, key in enumerate(sorted(content.blocks, key=lambda key: key != "air"))}
    side = max(round(math.sqrt(count * _BLOCKS_EACH) / 32) * 32, 384)
    nature = Nature(species=draw_species(1, "flat", 6, "", True, content))
    facts = Facts("flat", 1, Torus(side, side), 1.0, [], count, 1 << 30, nature)
    world = World(facts, Rules(content, "sandbox", ids, Chart()))
    slab, columns = build_slab(_Flat(ids["stone"]), world.rules.codes, Load((0, 0), SURFACE_ONLY, None), ()), side // 16
    for key in np.ndindex(columns, columns):
        world.terrain.want(world.torus.wrap_column(*key), 0)
        (load,) = world.terrain.take_loads(1)
        world.terrain.install(slab._replace(key=load.key, chunks=list(slab.chunks)))
    return world


class _Crowd:
    """Walks straight on, round the world. Half of it sends a move in each tick."""

    def __init__(self, count: int) -> None:
        self._world = world = _flat_world(count)
        self.times = TickTimes()
        dice, side = np.random.default_rng(1), world.torus.width
        self._moves = moves = np.zeros(count, MOVE_DTYPE)
        moves["x"], moves["y"], moves["z"] = dice.random(count) * side, _GROUND_Y, (dice.random(count) - 0.5) * side
        self._headings = dice.random(count) * math.tau
        holdings = Holdings((None,) * INVENTORY_SLOTS, 0, 0, {})
        inbox = Inbox(entries=[Entry(Enter(n, 1, 1, 5, "inline"), gateway=1) for n in range(count)])
        while len(world.players) < count:
            wanted, inbox = self._advance(inbox).rows_wanted, Inbox()
            for entry in wanted:
                place = Place("flat", *moves[["x", "y", "z"]][entry.request.player].item())
                inbox.rows.append((entry, PlayerRow(f"mover-{entry.request.player}", 1, 1, place, False, holdings, 0)))
        moves["handle"] = [world.players_by_id[n].handle for n in range(count)]

    def _advance(self, inbox: Inbox) -> Outbox:
        world = self._world
        inbox.now_s, inbox.committed = world.tick * TICK_S, world.in_flight is not None
        outbox = advance(world, inbox, self.times.system)
        if saving.has_unsaved(world):
            saving.take_batch(world)
        return outbox

    def step(self) -> tuple[float, int]:
        """The tick's seconds, and the bytes that its players would be sent."""
        turn, side = slice(self._world.tick % _MOVE_TICKS, None, _MOVE_TICKS), self._world.torus.width
        moves, stride = self._moves[turn], WALK_SPEED * TICK_S * _MOVE_TICKS
        moves["x"] = (moves["x"] + stride * np.sin(self._headings[turn])) % side
        moves["z"] = (moves["z"] + stride * np.cos(self._headings[turn]) + side / 2) % side - side / 2
        inbox, started_s = Inbox(move_data=bytearray(moves.tobytes())), time.perf_counter()
        outbox = self._advance(inbox)
        parts = outbox.messages, outbox.movers
        seconds = time.perf_counter() - started_s
        return seconds, sum(int(sizes @ counts) for _, sizes, counts, _ in (part.arrays() for part in parts))

    @property
    def share_served(self) -> float:
        return 1 - int(self._world.entities.records["is_owed"].sum()) / len(self._moves)

    def count_astray(self) -> int:
        world = self._world
        return sum(
            world.torus.distance(world.entities.position(world.players_by_id[n].slot), (x, y, z)) > 0.01
            for n, (x, y, z) in enumerate(zip(*(self._moves[axis] for axis in "xyz"), strict=True))
        )
