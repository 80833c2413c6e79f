"""A galaxy of small flat worlds, with the real content and rules."""

from functools import cache
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from gateway.catalogue import encode_catalogue
from shared.cells import INVENTORY_SLOTS, Cell, Stack
from shared.content import load_content
from shared.geometry import Torus
from world_shard.sim.rules import Rules
from world_shard.sim.world import Facts, World
from worldgen.nature import Nature
from worldgen.pads import Pad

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

_BODIES = {
    name: SimpleNamespace(
        id=name, name=name, kind="planet", system="s", parent=None, planet_type="flat", torus=TORUS, gravity=1, orbit=1
    )
    for name in WORLDS
}
CATALOGUE = encode_catalogue(CONTENT, BLOCK_IDS, SimpleNamespace(systems=[], bodies=_BODIES))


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
    return Rules(CONTENT, preset, BLOCK_IDS, WORLDS)


class FlatCosmos:
    def __init__(self, preset="sandbox", **nature):
        self.rules, self._nature = _rules(preset), Nature(**nature)

    def set_up(self, world_id, epoch, max_players, cached_chunks):
        facts = Facts(world_id, epoch, TORUS, 1.0, [PAD], max_players, cached_chunks, self._nature)
        return World(facts, self.rules), FlatGenerator()
