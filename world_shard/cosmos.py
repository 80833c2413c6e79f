"""What a shard knows before it is given a world: the galaxy and its rules, from which any world can be set up."""

from shared.content import Content, load_content
from shared.store.galaxy import GalaxyRow
from world_shard.sim.rules import Rules
from world_shard.sim.world import Facts, World
from worldgen.chart import chart_galaxy
from worldgen.nature import draw_nature
from worldgen.pads import Pad
from worldgen.recipe import read_recipe
from worldgen.terrain import Terrain
from worldgen.voids import Void

_VOID_CHUNK_COST = 8
"""A column of space is a single chunk, with all of a column's tables."""


class Cosmos:
    def __init__(self, row: GalaxyRow, content: Content | None = None) -> None:
        """content: with that of plugins, which has no part in what is generated."""
        self._recipe = read_recipe(row.recipe)
        self.rules = Rules(content or load_content(), row.preset, row.block_ids, chart_galaxy(self._recipe))

    def set_up(self, world_id: str, epoch: int, max_players: int, cached_chunks: int) -> tuple[World, Terrain | Void]:
        """An empty world with nothing loaded, and its generator."""
        body, generator = self.rules.chart.worlds[world_id], self._generator_of(world_id)
        if isinstance(generator, Void):
            pads, nature, lobby = list[Pad](), generator.nature, generator.lobby
            cached_chunks //= _VOID_CHUNK_COST
        else:
            pads, nature, lobby = list(generator.pads), draw_nature(self._recipe, generator, load_content()), None
        ground = body.torus, body.gravity, pads
        facts = Facts(world_id, epoch, *ground, max_players, cached_chunks, nature, body.kind, body.system, lobby)
        return World(facts, self.rules), generator

    def _generator_of(self, world_id: str) -> Terrain | Void:
        body, ids = self.rules.chart.worlds[world_id], self.rules.block_ids
        return Terrain(self._recipe, body, ids) if body.pad_count else Void(self._recipe, body, ids)
