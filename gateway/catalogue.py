"""What a client is told about the galaxy and its content, encoded once."""

from collections.abc import Mapping

from shared.content import SHAPES, Content
from shared.item_types import figures_in, item_type, pairs_of, recipe_type
from shared.protocol import codec, ground, space, state
from worldgen.chart import HIDDEN_SYSTEM, STAR, Chart

_GREY = 0x808080


def encode_catalogue(content: Content, block_ids: Mapping[str, int], chart: Chart) -> bytes:
    blocks = [
        state.BlockType(
            id=block_ids[block.key],
            drops=pairs_of(block.drops),
            shape=SHAPES.index(block.shape),
            **block.model_dump(include=set(state.BlockType.__struct_fields__) - {"drops", "shape"}),
        )
        for block in content.blocks.values()
    ]
    items = [item_type(item, block_ids) for item in content.items.values()]
    recipes = [recipe_type(recipe) for recipe in content.recipes.values()]
    blueprints = [
        state.BlueprintType(b.key, b.category, b.knowledge, pairs_of(b.cost), b.needs)
        for b in content.blueprints.values()
    ]
    missions = [
        ground.MissionType(
            m.key, tuple((o.kind, o.item, o.count) for o in m.objectives), pairs_of(m.rewards), m.repeats, m.needs
        )
        for m in content.missions.values()
    ]
    ships = [
        ground.ShipType(
            cells=tuple((*at, *cell[:4]) for at, cell in ship.cells(content.blocks, block_ids).items()),
            cost=pairs_of(ship.cost),
            **ship.model_dump(include=set(ground.ShipType.__struct_fields__) - {"cost"}),
        )
        for ship in content.ships.values()
    ]
    modules = [
        space.ModuleType(m.key, m.mandatory, m.blueprint, pairs_of(m.cost), m.station, figures_in(m, m.gun))
        for m in content.modules.values()
    ]
    crafts = [
        space.CraftType(kind, each.key, each.size, each.colour, pairs_of(each.drops))
        for kind, table in (("hostile", content.hostiles), ("rock", content.rocks))
        for each in table.values()
    ]
    systems = [state.StarSystem(s.id, s.name, s.x, s.y, s.id == HIDDEN_SYSTEM) for s in chart.systems]
    bodies = [
        state.Body(
            *(b.id, b.name, b.kind, b.system, b.parent, b.planet_type, b.torus.width, b.torus.depth),
            *(b.gravity, b.orbit, *_looks_of(content, b.planet_type), *chart.orbs.get(b.id, STAR)),
        )
        for b in chart.worlds.values()
    ]
    return codec.encode_all(
        [*blocks, *items, *recipes, *blueprints, *missions, *ships, *modules, *crafts, *systems, *bodies]
    )


def _looks_of(content: Content, planet_type: str) -> tuple[str, tuple[int, int], tuple[int, int]]:
    """From today's content, which may have lost a type that the galaxy has."""
    if (kind := content.planet_types.get(planet_type)) is None:
        return "none", (0, 0), (_GREY, _GREY)
    land, other = kind.biomes[0].surface, kind.sea.liquid if kind.sea and kind.sea.abundance else kind.layers.rock
    return kind.atmosphere, kind.sky, (content.blocks[land].colour, content.blocks[other].colour)
