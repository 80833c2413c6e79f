"""What a shard knows before it is given a world: the galaxy and its rules, from which any world can be set up."""

from shared.content import load_content
from shared.store.galaxy import GalaxyRow
from world_shard.sim.rules import Rules
from world_shard.sim.world import Facts, World
from worldgen.galaxy import generate_galaxy
from worldgen.nature import draw_nature
from worldgen.recipe import read_recipe
from worldgen.terrain import Terrain


class Cosmos:
    def __init__(self, row: GalaxyRow) -> None:
        self._recipe = read_recipe(row.recipe)
        self.galaxy = generate_galaxy(self._recipe)
        self.rules = Rules(load_content(), row.preset, row.block_ids, self.galaxy.bodies.keys())

    def set_up(self, world_id: str, epoch: int, max_players: int, cached_chunks: int) -> tuple[World, Terrain]:
        """An empty world with nothing loaded, and its generator."""
        body = self.galaxy.bodies[world_id]
        generator = Terrain(self._recipe, body, self.rules.block_ids)
        nature = draw_nature(self._recipe, generator, self.rules.content)
        facts = Facts(world_id, epoch, body.torus, body.gravity, generator.pads, max_players, cached_chunks, nature)
        return World(facts, self.rules), generator
