"""A galaxy of small flat worlds, with the real content and rules."""

from functools import cache
from typing import NamedTuple

import numpy as np

from gateway.catalogue import encode_catalogue
from shared.cells import INVENTORY_SLOTS, Cell, Stack
from shared.content import load_content
from shared.geometry import Torus
from world_shard.sim.rules import Rules
from world_shard.sim.world import Facts, World
from worldgen.chart import HIDDEN_BODY, HIDDEN_SYSTEM, Chart, Orb
from worldgen.galaxy import Body, System
from worldgen.nature import Nature
from worldgen.pads import Pad
from worldgen.recipe import GalaxyOptions, new_recipe
from worldgen.voids import Void

CONTENT = load_content()
BLOCK_IDS = {key: n for n, key in enumerate(sorted(CONTENT.blocks, key=lambda key: key != "air"))}
WORLDS = ("alpha", "beta", "gamma")
TORUS = Torus(768, 384)
GROUND = 64
"""Feet stand here, on three layers of dirt over stone. Bedrock begins under y = -200."""
PAD = Pad(300, GROUND - 1, 100)
ORE_Y = 50
SPECIAL = {}
"""By spot, the keys of blocks that a test has generated in place of the ground."""

SPACE, STATION, MOON, ROCK, FAR_SPACE, FAR = "s", "depot", "moon", "pebble", "r", "delta"


def _chart():
    """Two systems and the hidden one. In the first, all lies along x, 400 blocks from the next."""
    systems = tuple(System(key, key, 0, 0) for key in (SPACE, FAR_SPACE, HIDDEN_SYSTEM))
    kinds = {**dict.fromkeys(WORLDS, "planet"), MOON: "moon", ROCK: "asteroid", STATION: "station"}
    members = [(key, kind, SPACE) for key, kind in kinds.items()]
    chart = Chart(WORLDS[0], systems)
    for n, (key, kind, system) in enumerate(
        [*members, (FAR, "planet", FAR_SPACE), (HIDDEN_BODY, "planet", HIDDEN_SYSTEM)]
    ):
        parent, pads = WORLDS[0] if kind in ("moon", "station") else None, int(kind != "station")
        torus = TORUS if pads else Torus(384, 384)
        chart.worlds[key] = Body(key, key, kind, system, parent, "flat", torus, 1, 1, pads, kind == "planet")
        chart.orbs[key] = Orb((400.0 * n + 400, 0.0, 600.0), 20.0)
    for system in systems:
        chart.worlds[system.id] = Body(
            system.id, system.id, "space", system.id, None, "void", Torus(4096, 4096), 1, 0, 0
        )
    return chart


CHART = _chart()
_RECIPE = new_recipe(0, GalaxyOptions(), CONTENT).model_copy(update={"stations": ()})
CATALOGUE = encode_catalogue(CONTENT, BLOCK_IDS, CHART)


def cell(key, *style):
    return Cell(BLOCK_IDS[key], *style)


def inventory_of(amounts):
    stacks = [Stack(*entry) for entry in amounts.items()]
    return (*stacks, *[None] * (INVENTORY_SLOTS - len(stacks)))


def _layer(y):
    return BLOCK_IDS["bedrock" if y < -200 else "stone" if y < GROUND - 3 else "dirt" if y < GROUND else "air"]


def generated(spot):
    """One block of ore in each column gives neighbours different hashes."""
    x, y, z = spot
    if spot in SPECIAL:
        return cell(SPECIAL[spot])
    is_ore = y == ORE_Y and (x & 15, z & 15) == (x >> 4 & 15, z >> 4 & 15)
    return cell("iron_ore") if is_ore else Cell(_layer(y))


class Plan(NamedTuple):
    cx: int
    cz: int
    ground: int = GROUND // 16 - 1
    top: int = GROUND // 16 - 1


class FlatGenerator:
    plan = Plan

    def sections(self, plan, first, count):
        layers = np.array([_layer(y) for y in range(16 * first, 16 * (first + count))], np.uint16)
        blocks = np.broadcast_to(layers.reshape(count, 1, 1, 16), (count, 16, 16, 16)).copy()
        if 0 <= (section := (ORE_Y >> 4) - first) < count:
            blocks[section, plan.cx & 15, plan.cz & 15, ORE_Y & 15] = BLOCK_IDS["iron_ore"]
        for (x, y, z), key in SPECIAL.items():
            if (x >> 4, z >> 4) == plan[:2] and 0 <= (y >> 4) - first < count:
                blocks[(y >> 4) - first, x & 15, z & 15, y & 15] = BLOCK_IDS[key]
        return blocks

    def styles(self, plan):
        return ()


@cache
def _rules(preset):
    return Rules(CONTENT, preset, BLOCK_IDS, CHART)


class FlatCosmos:
    def __init__(self, preset="sandbox", **nature):
        self.rules, self._nature = _rules(preset), Nature(**nature)
        self.pads = [PAD]

    def set_up(self, world_id, epoch, max_players, cached_chunks):
        body, limits = CHART.worlds[world_id], (max_players, cached_chunks)
        if body.pad_count:
            facts = Facts(world_id, epoch, TORUS, 1.0, self.pads, *limits, self._nature, body.kind, body.system)
            return World(facts, self.rules), FlatGenerator()
        void = Void(_RECIPE, body, BLOCK_IDS)
        facts = Facts(world_id, epoch, body.torus, 1.0, [], *limits, void.nature, body.kind, body.system, void.lobby)
        return World(facts, self.rules), void
