"""Brings animals and machines out round the players. They are not stored."""

import math
from collections.abc import Sequence

from shared.geometry import MIN_Y, Point
from world_shard.sim.boxes import Inbox, Outbox
from world_shard.sim.entities import ANIMAL, MACHINE, PLAYER
from world_shard.sim.life.stride_kernels import find_cave_floor
from world_shard.sim.occupancy import FLUID, probe
from world_shard.sim.world import World

MOST_ANIMALS, MOST_MACHINES = 400, 300
_MOST_NEAR, _NEAR_BLOCKS = {ANIMAL: 12, MACHINE: 16}, 70
"""None comes out for a player who has so many within that range, so a crowd is not overrun."""
_ROUND_TICKS, _ROUND_S, _TRIES_PER_ROUND = 10, 0.5, 8
_ANIMALS_PER_SPECIES = 10 / 3
_ANIMAL_FACTORS = {"off": 0, "rare": 0.5, "normal": 1, "frequent": 1.5, "extreme": 2.5}
_MACHINES_EACH = {"off": 0, "rare": 1, "normal": 2, "frequent": 3, "extreme": 4}
_ANIMAL_S, _SPARSE_S, _MACHINE_S = 4.0, 1.5, 5.0
"""For each player, between tries."""
_ANIMAL_BLOCKS, _MACHINE_BLOCKS = (18, 45), (35, 50)
_PLANET_BLOCKS = 8_000
_SHORE_BLOCKS = 5


def spawn_creatures(world: World, inbox: Inbox, outbox: Outbox) -> None:
    if world.tick % _ROUND_TICKS != 2 or world.facts.nature.is_void:
        return
    life, preset, dice, entities = world.wildlife, world.preset, world.dice, world.entities
    players = entities.slots_of(PLAYER)
    size = min(max(world.torus.width / _PLANET_BLOCKS, 0.5), 1)
    animals = (
        len(life.animals) * _ANIMALS_PER_SPECIES * _ANIMAL_FACTORS[preset.animals] * size * math.sqrt(len(players))
    )
    has_machines = bool(life.machines) and not preset.creative and world.saga.stage != "won"
    machines = _MACHINES_EACH[preset.machines] * len(players) * has_machines
    on_foot = players[~entities.suits["aboard"][players]]
    for kind, cap, hosts in (
        (ANIMAL, min(math.ceil(animals), MOST_ANIMALS), players),
        (MACHINE, min(machines, MOST_MACHINES), on_foot),
    ):
        living = entities.slots_of(kind).tolist()
        for slot in living[2 * cap :]:  # the rule has been turned down
            entities.remove(slot)
        pause_s = _MACHINE_S if kind == MACHINE else _SPARSE_S if len(living) < cap / 2 else _ANIMAL_S
        tries = int(len(hosts) * _ROUND_S / pause_s + dice.random())
        for _ in range(min(tries, cap - len(living), _TRIES_PER_ROUND)):
            near = entities.position(dice.choice(hosts))
            if len(entities.within(entities.slots_of(kind), world.torus, near, _NEAR_BLOCKS)) >= _MOST_NEAR[kind]:
                continue
            if kind == ANIMAL:
                _try(world, kind, dice.choice(life.animals), near, _ANIMAL_BLOCKS)
            else:
                _try(world, kind, dice.choices(life.machines, life.machine_weights)[0], near, _MACHINE_BLOCKS)


def add_creature(world: World, kind: int, breed: int, position: Point, name: str = "") -> int:
    species, entities = world.wildlife.species[breed], world.entities
    slot = entities.add(position, world.dice.uniform(-180, 180), 0.0, kind, name, species.key)
    entities.records["health"][slot], entities.minds["breed"][slot] = species.health, breed
    return slot


def _try(world: World, kind: int, breed: int, near: Point, blocks: Sequence[float]) -> None:
    angle, away = world.dice.uniform(0, math.tau), world.dice.uniform(*blocks)
    x, z = math.floor(near[0] + away * math.sin(angle)), math.floor(near[2] + away * math.cos(angle))
    x, _, z = world.torus.wrap_spot(x, 0, z)
    y = _height_for(world, world.wildlife.species[breed].habitat, x, math.floor(near[1]), z)
    if y is None or abs(y - near[1]) > blocks[1] or world.ships.at((x, y - 1, z)) is not None:
        return
    if not any(world.landmarks.bases_near((x, y, z))) and not any(world.sites.guarded.near((x, y, z))):
        add_creature(world, kind, breed, (x + 0.5, float(y), z + 0.5))


def _height_for(world: World, habitat: str, x: int, near_y: int, z: int) -> int | None:
    occupancy = world.terrain.occupancy
    if habitat == "cave":
        return y if (y := find_cave_floor(occupancy.cells, x, near_y, z)) >= MIN_Y else None
    if (top := occupancy.surface(x, z)) is None or top <= MIN_Y:
        return None
    if habitat == "air":
        return top + 2
    if probe(occupancy.cells, x, top - 1, z) == FLUID:
        block = world.block_at((x, top - 1, z)) if habitat in ("water", "lava") else None
        is_home = block is not None and block.liquid and bool(block.heat) == (habitat == "lava")
        return top - 1 - (probe(occupancy.cells, x, top - 2, z) == FLUID) if is_home else None
    if habitat == "shore":
        ways = (_SHORE_BLOCKS, 0), (-_SHORE_BLOCKS, 0), (0, _SHORE_BLOCKS), (0, -_SHORE_BLOCKS)
        found = (probe(occupancy.cells, x + dx, top - down, z + dz) for dx, dz in ways for down in (1, 2, 3))
        return top if FLUID in found else None
    return top if habitat == "land" else None
