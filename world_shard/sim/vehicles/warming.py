"""Has every kernel of rigs compiled or loaded."""

import numpy as np

from world_shard.sim.vehicles import hull_kernels, traffic_kernels
from world_shard.sim.vehicles.attitude_kernels import turned
from world_shard.sim.vehicles.chassis import MOTION
from world_shard.sim.vehicles.contact_kernels import clearance
from world_shard.sim.vehicles.drive_kernels import drive
from world_shard.sim.world import World


def load_rig_kernels(world: World) -> None:
    """world: one that has no rigs."""
    bodies, types, cells = world.rigs.motion, world.rigs.chassis, world.terrain.occupancy.cells
    records, body, origin = world.entities.records, np.zeros(1, MOTION)[0], (0.0, 0.0, 0.0)
    traffic_kernels.take_controls(bodies, types, np.zeros((0, 7)))
    traffic_kernels.hold(bodies, types, cells, 0)
    drive(bodies, types, cells, 1.0, 0)
    traffic_kernels.review(bodies, types, cells, 0)
    traffic_kernels.place_entities(bodies, records, np.zeros((0, 11)), 1, 1, 0)
    traffic_kernels.onlookers(world.grid.heads, records, np.zeros((0, 2), np.int32))
    hull_kernels.collide(bodies, types, world.rigs.hulls, cells)
    hull_kernels.run_over(bodies, types, records, 1, 1)
    hull_kernels.cells_ahead(bodies, types, cells, 0)
    hull_kernels.has_room(types[0], cells, origin)
    hull_kernels.shove(body, types[0], cells, origin)
    clearance(body, cells, 0)
    turned(origin, 0.0, 0.0, 0.0)
