"""What a client is told about the galaxy and its content, encoded once."""

from collections.abc import Iterable, Mapping

from shared.content import SHAPES, Amount, Content, Item
from shared.content.fields import Definition
from shared.protocol import codec, ground, space, state
from worldgen.chart import HIDDEN_SYSTEM, STAR, Chart

_GREY = 0x808080


def encode_catalogue(content: Content, block_ids: Mapping[str, int], chart: Chart) -> bytes:
    blocks = [
        state.BlockType(
            id=block_ids[block.key],
            drops=_pairs(block.drops),
            shape=SHAPES.index(block.shape),
            **block.model_dump(include=set(state.BlockType.__struct_fields__) - {"drops", "shape"}),
        )
        for block in content.blocks.values()
    ]
    items = [
        state.ItemType(
            item.key,
            item.category,
            item.stack,
            None if item.block is None else block_ids[item.block],
            tool=item.tool.kind if item.tool else None,
            tier=item.tool.tier if item.tool else 0,
            power=item.tool.power if item.tool else 0.0,
            **item.model_dump(include={"scan", "groups", "icon", "colour"}),
            use=_use_of(item),
            figures=_figures_in(item.tool, item.weapon, item.effect, item.gear, item.gadget, item.vehicle),
            fuel=item.vehicle.fuel if item.vehicle else None,
        )
        for item in content.items.values()
    ]
    recipes = [
        state.RecipeType(
            r.key, r.output.item, r.output.count, _pairs(r.inputs), r.station, r.blueprint, r.reversible, r.vendor
        )
        for r in content.recipes.values()
    ]
    blueprints = [
        state.BlueprintType(b.key, b.category, b.knowledge, _pairs(b.cost), b.needs)
        for b in content.blueprints.values()
    ]
    missions = [
        ground.MissionType(
            m.key, tuple((o.kind, o.item, o.count) for o in m.objectives), _pairs(m.rewards), m.repeats, m.needs
        )
        for m in content.missions.values()
    ]
    ships = [
        ground.ShipType(
            cells=tuple((*at, *cell[:4]) for at, cell in ship.cells(content.blocks, block_ids).items()),
            cost=_pairs(ship.cost),
            **ship.model_dump(include=set(ground.ShipType.__struct_fields__) - {"cost"}),
        )
        for ship in content.ships.values()
    ]
    modules = [
        space.ModuleType(m.key, m.mandatory, m.blueprint, _pairs(m.cost), m.station, _figures_in(m, m.gun))
        for m in content.modules.values()
    ]
    crafts = [
        space.CraftType(kind, each.key, each.size, each.colour, _pairs(each.drops))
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


def _use_of(item: Item) -> str | None:
    uses = {"weapon": item.weapon, "bait": item.bait, "consume": item.effect, "deploy": item.vehicle}
    return item.gadget.effect if item.gadget else next((name for name, part in uses.items() if part), None)


def _figures_in(*parts: Definition | None) -> tuple[tuple[str, float], ...]:
    fields = (field for part in parts if part for field in part)
    return tuple((name, float(value)) for name, value in fields if value and isinstance(value, int | float))


def _pairs(amounts: Iterable[Amount]) -> tuple[tuple[str, int], ...]:
    return tuple((amount.item, amount.count) for amount in amounts)


def _looks_of(content: Content, planet_type: str) -> tuple[str, tuple[int, int], tuple[int, int]]:
    """From today's content, which may have lost a type that the galaxy has."""
    if (kind := content.planet_types.get(planet_type)) is None:
        return "none", (0, 0), (_GREY, _GREY)
    land, other = kind.biomes[0].surface, kind.sea.liquid if kind.sea and kind.sea.abundance else kind.layers.rock
    return kind.atmosphere, kind.sky, (content.blocks[land].colour, content.blocks[other].colour)
