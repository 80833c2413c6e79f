"""Draws up, once in a tick, all that can be hit, locked or spotted; and where a gunner looks from."""

import numpy as np

from shared.geometry import Point
from shared.link import SLOT_MASK
from shared.packs.hit_boxes import Box
from shared.protocol.limits import BODY_HEIGHT
from world_shard.sim.arms import target_kernels
from world_shard.sim.arms.arsenal import Range
from world_shard.sim.arms.layouts import BOX, BUILD, MONSTERS, OTHERS, PLAYERS, SORTS, TARGET
from world_shard.sim.vehicles.rig import Seating
from world_shard.sim.world import World

_LARGEST_BLOCKS = 1_000.0
_BODY_WIDTH, _SEATED_EYES = 0.6, 1.1


def survey(world: World) -> Range:
    scene, pool, entities = world.arms.range, world.rigs, world.entities
    if scene.tick == world.tick and len(scene.targets) == len(entities.records):
        return scene
    world.arms.follow(pool.armoury)
    if scene.chassis is not pool.chassis:
        _tabulate(world, scene)
    targets = scene.targets = np.zeros(len(entities.records), TARGET)
    tables = entities.records, entities.suits, entities.minds
    target_kernels.survey(targets, tables, pool.motion, scene.builds, len(pool.chassis))
    aboard = {rig.slot: rig.carrier.slot for rig in pool.rigs if rig.carrier is not None}
    aboard |= {slot: aboard.get(seating.rig.slot, seating.rig.slot) for slot, seating in pool.seatings.items()}
    if aboard:
        targets["rig"][list(aboard)] = targets["handle"][list(aboard.values())]
        targets["is_plain"][list(pool.seatings)] = False
        targets["is_solid"][[slot for slot, seating in pool.seatings.items() if seating.home is not None]] = False
    scene.strips = target_kernels.mark_strips(targets, (float(world.torus.width), float(world.torus.depth)))
    scene.tick = world.tick
    return scene


def _tabulate(world: World, scene: Range) -> None:
    pool, wildlife = world.rigs, world.wildlife
    shapes = {
        kind.row: (SORTS.index(kind.vehicle.kind), kind.boxes, kind.values["stealth"]) for kind in pool.types.values()
    }
    bodies = [(PLAYERS, _BODY_WIDTH, BODY_HEIGHT)]
    bodies += [
        (OTHERS if n in wildlife.animals else MONSTERS, it.size, it.size) for n, it in enumerate(wildlife.species)
    ]
    for row, (sort, width, height) in enumerate(bodies, len(pool.chassis)):
        shapes[row] = sort, [Box((0.0, height / 2, 0.0), width, height)], 0.0
    scene.chassis, scene.builds = pool.chassis, np.zeros(len(pool.chassis) + len(bodies), BUILD)
    figures = np.array([(*box.at, *box[1:]) for _, boxes, _ in shapes.values() for box in boxes], np.float64)
    figures = figures.clip((*[-_LARGEST_BLOCKS] * 3, 0, 0, 0), _LARGEST_BLOCKS)
    reaches, first = np.linalg.norm(figures[:, :3], axis=1) + figures[:, 3:5].max(axis=1) / 2, 0
    for row, (sort, boxes, stealth) in shapes.items():
        end = first + len(boxes)
        scene.builds[row], first = (sort, first, end, reaches[first:end].max(), stealth), end
    scene.boxes = figures.view(BOX).ravel()


def is_there(world: World, handle: int) -> bool:
    return bool(world.entities.records["handle"].item(handle & SLOT_MASK) == handle)


def eye_of(world: World, seating: Seating) -> Point:
    """The seat's usual viewpoint. It is not wrapped."""
    rig, is_pilot = seating.rig, seating.seat == 0
    assert rig.type is not None
    (key, seat), cameras = rig.type.vehicle.seats[seating.seat], rig.type.values["cameraposition"]
    (x, y, z), own, shared = seat["at"], seat.get("camera"), cameras[0]["at"] if cameras else None
    if is_pilot:
        camera = shared if cameras and (seating.is_gunner or seating.home or cameras[0]["always"]) else own
    else:
        camera = (own or shared) if (seating.is_gunner if seat.get("can_switch_view") else key != "addseat") else None
    on_turret = seat["on_turret"] or (is_pilot and rig.type.vehicle.kind == "vehicles")
    return world.rigs.point(rig, camera or (x, y + _SEATED_EYES, z), on_turret)
