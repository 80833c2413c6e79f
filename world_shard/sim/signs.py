"""Marks on everybody's map for what is only passing, such as a trader. They are sent as landmarks, and not stored."""

from shared.geometry import Spot
from shared.records import Landmark
from world_shard.sim.world import World


def put_sign(world: World, spot: Spot, kind: str, name: str = "") -> None:
    """spot: on a pad, where no player's landmark is."""
    world.proclaimed += [news for _, news in world.landmarks.settle(spot, Landmark(kind, 0, 0, name, ""))]


def remove_sign(world: World, spot: Spot) -> None:
    world.proclaimed += [news for _, news in world.landmarks.settle(spot, None)]
