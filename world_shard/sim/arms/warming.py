"""Calls each kernel of this package once, so that it is compiled or loaded before anybody fires."""

import numpy as np

from world_shard.sim.arms.aim_kernels import lay_guns
from world_shard.sim.arms.blast_kernels import cast_rays, find_victims
from world_shard.sim.arms.flight_kernels import fly
from world_shard.sim.arms.layouts import LAYING, ROUND
from world_shard.sim.arms.ray_kernels import trace
from world_shard.sim.arms.target_kernels import in_view
from world_shard.sim.arms.targets import survey
from world_shard.sim.world import World


def load_arms_kernels(world: World) -> None:
    scene, cells, origin, none = survey(world), world.terrain.occupancy.cells, (0.0, 0.0, 0.0), np.zeros(0, ROUND)
    lay_guns(np.zeros(0, LAYING), world.rigs.motion, scene.targets)
    fly(none, world.arms.ballistics, cells, scene.targets, scene.boxes, scene.strips, none)
    trace(cells, origin, origin, True)
    in_view(scene.targets, scene.boxes, cells, origin, (0.0, 0.0), (0, 0), (0, 0, 1), (0.0, 0.0, 0.0, 0.0))
    find_victims(np.zeros((0, 4)), cells, scene.targets, scene.boxes, scene.strips, 1)
    cast_rays(cells, np.zeros((1, 1, 1, 1), np.uint16), (0, 0, 0), np.zeros(1), origin, np.zeros(16**3))
