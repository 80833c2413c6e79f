"""The species of one world, machines included, and its settlers."""

from collections.abc import Iterable

import numpy as np

from shared.content.adventure import Machine
from world_shard.sim.life.mind_kernels import ACTIVE, BREED, HABITATS, TEMPERS
from worldgen.sites import Site
from worldgen.species import Species

_MACHINE_EYE = 0xFF4A3A


class Wildlife:
    def __init__(self, animals: Iterable[Species], machines: Iterable[Machine]) -> None:
        self.species = list(animals)
        """An entity's `breed` is its place here."""
        self.animals = range(len(self.species))
        weights = []
        for machine in machines:
            self.species.append(_species_of(machine))
            weights.append(machine.weight)
        self.machines, self.machine_weights = range(len(self.animals), len(self.species)), weights
        self.breed_of = {species.key: breed for breed, species in enumerate(self.species)}
        self.breeds = np.array([_traits_of(species) for species in self.species], BREED)
        self.settlers: dict[Site, list[int]] = {}
        """The slots of those of each settlement that a player is near."""


def _species_of(machine: Machine) -> Species:
    return Species(
        key=f"machine.{machine.key}",
        name="",
        habitat="air" if machine.flies else "land",
        active="always",
        temper="machine",
        size=machine.size,
        health=machine.health,
        colours=(machine.colour, _MACHINE_EYE),
        looks=0,
        drops=tuple((drop.item, drop.count) for drop in machine.drops),
        speed=machine.speed,
        bite=machine.damage,
    )


def _traits_of(species: Species) -> tuple[float, ...]:
    sorts = HABITATS.index(species.habitat), ACTIVE.index(species.active), TEMPERS.index(species.temper)
    return *sorts, species.size, species.speed
