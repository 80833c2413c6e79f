"""Checks every reference from one entry of the content to another."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from shared.cells import ACCESS_ITEM, GLOW_ITEM, INVENTORY_SLOTS
from shared.content.adventure import Contract, LootTable, Machine, Mission
from shared.content.definitions import MARKET, Block, Blueprint, Item, Recipe
from shared.content.fields import Amount
from shared.content.files import ContentError, Table
from shared.content.minecraft import UNKNOWN, VEHICLE, Equivalent
from shared.content.planets import PlanetType
from shared.content.presets import NO_STORY, Preset
from shared.content.ships import Ship
from shared.content.space import Hostile, Module, Rock
from shared.content.story import Lesson, Story
from shared.content.structures import (
    LOOT_BLOCKS,
    STATION_BLOCKS,
    STRUCTURE_BLOCKS,
    Architecture,
    StationTemplate,
    Template,
)
from shared.content.templates import broken_templates
from shared.protocol.limits import (
    CHAIN_ITEM,
    CONTROLLER_ITEM,
    FUEL_ITEM,
    PARACHUTE_ITEM,
    PATCH_ITEM,
    PLATE_ITEM,
    RANGEFINDER_ITEM,
)

REQUIRED_BLOCKS = ("air", "bedrock", "pad", "data_cache", "fire", "ash", "capsule")
"""These can be on every world, whatever its type."""
RIG_ITEMS = (FUEL_ITEM, PARACHUTE_ITEM, CHAIN_ITEM, CONTROLLER_ITEM, RANGEFINDER_ITEM)
REQUIRED_ITEMS = (GLOW_ITEM, ACCESS_ITEM, PLATE_ITEM, PATCH_ITEM, *RIG_ITEMS)
Problems = Iterator[ContentError]


@dataclass(frozen=True)
class Tables:
    blocks: Table[Block]
    items: Table[Item]
    recipes: Table[Recipe]
    blueprints: Table[Blueprint]
    planet_types: Table[PlanetType]
    presets: Table[Preset]
    machines: Table[Machine]
    loot: Table[LootTable]
    missions: Table[Mission]
    contracts: Table[Contract]
    ships: Table[Ship]
    modules: Table[Module]
    hostiles: Table[Hostile]
    rocks: Table[Rock]
    stories: Table[Story]
    lessons: Table[Lesson]
    architectures: Table[Architecture]
    templates: Table[Template]
    stations: Table[StationTemplate]
    equivalents: Table[Equivalent]


def broken_references(tables: Tables) -> Problems:
    blocks, items = tables.blocks.entries, tables.items.entries
    ingredients = {name for item in items.values() for name in (item.key, *item.groups)}
    yield from _check_items(tables.items, blocks)
    yield from _check_blocks(tables.blocks, items)
    yield from _check_recipes(tables, ingredients)
    yield from _check_blueprints(tables.blueprints, ingredients)
    yield from _check_planet_types(tables.planet_types, blocks)
    yield from _check_presets(tables.presets, items, tables.ships.entries)
    yield from _check_start_air(tables)
    yield from _check_adventure(tables, items)
    yield from _check_ships(tables.ships, blocks)
    yield from _check_space(tables, ingredients)
    yield from _check_structures(tables, blocks)
    yield from _check_equivalents(tables.equivalents, ingredients, blocks)
    if "air" in blocks and "bedrock" in blocks:
        yield from broken_templates(tables.templates, blocks)
        yield from broken_templates(tables.stations, blocks)


def _check_equivalents(table: Table[Equivalent], ingredients: Collection[str], blocks: dict[str, Block]) -> Problems:
    yield from (table.error(key, "this entry is required") for key in (UNKNOWN, VEHICLE) if key not in table.entries)
    owners: dict[str, str] = {}
    for key, entry in table.entries.items():
        if entry.item not in ingredients:
            yield table.error(key, f'names the unknown item or group "{entry.item}"')
        if entry.places is not None and entry.places not in blocks:
            yield table.error(key, f'places the unknown block "{entry.places}"')
        elif entry.places is not None and (blocks[entry.places].slots or blocks[entry.places].landmark):
            yield table.error(key, "a dispenser cannot place a container or a landmark")
        for name in entry.names:
            if owners.setdefault(name, key) != key:
                yield table.error(key, f'"{name}" is also a name of "{owners[name]}"')


def _check_structures(tables: Tables, blocks: dict[str, Block]) -> Problems:
    for key in dict.fromkeys(STRUCTURE_BLOCKS + STATION_BLOCKS):
        if key not in blocks:
            yield tables.blocks.error(key, "structures need this block")
        elif key in LOOT_BLOCKS.values() and not blocks[key].slots:
            yield tables.blocks.error(key, 'it holds loot, so it needs "slots"')
    yield from (
        tables.loot.error(key, "structures need this loot") for key in LOOT_BLOCKS if key not in tables.loot.entries
    )
    styles = tables.architectures
    if not styles.entries:
        yield ContentError(styles.source, None, "there is no architecture")
    for key, style in styles.entries.items():
        if unknown := sorted(set(style.block_keys()) - blocks.keys()):
            yield from (styles.error(key, f'uses the unknown block "{name}"') for name in unknown)
            continue
        for name in style.materials():
            if not (blocks[name].shapeable and blocks[name].tintable):
                yield styles.error(key, f'"{name}" is not both shapeable and tintable')
        if not blocks[style.door].door:
            yield styles.error(key, f'"{style.door}" is not a door')
        if not blocks[style.ladder].climb:
            yield styles.error(key, f'"{style.ladder}" cannot be climbed')
    for key, kind in tables.planet_types.entries.items():
        for name in kind.architectures:
            if name not in styles.entries:
                yield tables.planet_types.error(key, f'has the unknown architecture "{name}"')


def _check_adventure(tables: Tables, items: Collection[str]) -> Problems:
    missions = tables.missions.entries
    named: list[tuple[Table[Any], str, str | None]] = [
        *((tables.machines, key, drop.item) for key, each in tables.machines.entries.items() for drop in each.drops),
        *((tables.loot, key, item) for key, each in tables.loot.entries.items() for item in (*each.items, each.prize)),
        *(
            (tables.contracts, key, item)
            for key, it in tables.contracts.entries.items()
            for item in (it.wants, it.pays)
        ),
        *(
            (tables.missions, key, part.item)
            for key, each in missions.items()
            for part in each.objectives + each.rewards
        ),
    ]
    for table, key, item in named:
        if item is not None and item not in items:
            yield table.error(key, f'names the unknown item "{item}"')
    for key, mission in missions.items():
        for name in set(mission.needs) - missions.keys():
            yield tables.missions.error(key, f'needs the unknown mission "{name}"')


def _check_ships(ships: Table[Ship], blocks: dict[str, Block]) -> Problems:
    for key, ship in ships.entries.items():
        for part in ship.legend.values():
            if (block := blocks.get(part.block)) is None:
                yield ships.error(key, f'uses the unknown block "{part.block}"')
            elif not block.suits_ships:
                yield ships.error(key, f'"{part.block}" cannot be part of a ship')


def _check_space(tables: Tables, ingredients: Collection[str]) -> Problems:
    def unknown(
        table: Table[Any], key: str, what: str, names: Iterable[str | None], known: Collection[str]
    ) -> Problems:
        return (table.error(key, f'names the unknown {what} "{name}"') for name in names if name and name not in known)

    built: tuple[Table[Any], ...] = tables.ships, tables.modules
    met: tuple[Table[Any], ...] = tables.hostiles, tables.rocks
    for table in built:
        for key, entry in table.entries.items():
            yield from unknown(table, key, "item or group", (part.item for part in entry.cost), ingredients)
            yield from unknown(table, key, "blueprint", [entry.blueprint], tables.blueprints.entries)
    for table in met:
        for key, entry in table.entries.items():
            yield from unknown(table, key, "item", (drop.item for drop in entry.drops), tables.items.entries)
    for key, ship in tables.ships.entries.items():
        yield from unknown(tables.ships, key, "module", ship.modules, tables.modules.entries)
    stations = {block.station or "" for block in tables.blocks.entries.values()}
    for key, module in tables.modules.entries.items():
        yield from unknown(tables.modules, key, "station", [module.station], stations)
    for key, story in tables.stories.entries.items():
        wings = (wing.hostile for wing in story.finale.fleet)
        yield from unknown(tables.stories, key, "hostile", wings, tables.hostiles.entries)
    for key, preset in tables.presets.entries.items():
        yield from unknown(tables.presets, key, "story", [preset.story], {NO_STORY, *tables.stories.entries})
    for table, key in (tables.hostiles, "drone"), (tables.hostiles, "saucer"), (tables.rocks, "derelict"):
        if key not in table.entries:
            yield table.error(key, "this entry is required")
    if not any(rock.weight for rock in tables.rocks.entries.values()):
        yield ContentError(tables.rocks.source, None, "no rock has a weight")


def _check_recipes(tables: Tables, ingredients: Collection[str]) -> Problems:
    recipes, stations = tables.recipes, {MARKET, *(block.station for block in tables.blocks.entries.values())}
    for key, recipe in recipes.entries.items():
        if recipe.output.item not in tables.items.entries:
            yield recipes.error(key, f'makes the unknown item "{recipe.output.item}"')
        for part in recipe.inputs:
            if part.item not in ingredients:
                yield recipes.error(key, f'takes the unknown item or group "{part.item}"')
        if recipe.station is not None and recipe.station not in stations:
            yield recipes.error(key, f'no block is the station "{recipe.station}"')
        if recipe.blueprint is not None and recipe.blueprint not in tables.blueprints.entries:
            yield recipes.error(key, f'needs the unknown blueprint "{recipe.blueprint}"')


def _check_blueprints(blueprints: Table[Blueprint], ingredients: Collection[str]) -> Problems:
    for key, blueprint in blueprints.entries.items():
        for part in blueprint.cost:
            if part.item not in ingredients:
                yield blueprints.error(key, f'costs the unknown item or group "{part.item}"')
        for name in blueprint.needs:
            if name not in blueprints.entries:
                yield blueprints.error(key, f'needs the unknown blueprint "{name}"')


def _check_items(items: Table[Item], blocks: dict[str, Block]) -> Problems:
    yield from (items.error(key, "this item is required") for key in REQUIRED_ITEMS if key not in items.entries)
    for key, item in items.entries.items():
        if item.vehicle and item.vehicle.fuel not in items.entries:
            yield items.error(key, f'runs on the unknown item "{item.vehicle.fuel}"')
        if item.block is not None and item.block not in blocks:
            yield items.error(key, f'places the unknown block "{item.block}"')
        elif item.block is not None and not blocks[item.block].mineable:
            yield items.error(key, f'places "{item.block}", which could never be mined again')
        for group in filter(items.entries.__contains__, item.groups):
            yield items.error(key, f'its group "{group}" has the key of an item')


def _check_blocks(blocks: Table[Block], items: dict[str, Item]) -> Problems:
    for key in REQUIRED_BLOCKS:
        if key not in blocks.entries:
            yield blocks.error(key, "this block is required")
    tools = [item.tool for item in items.values() if item.tool]
    for key, block in blocks.entries.items():
        for drop in block.drops:
            if drop.item not in items:
                yield blocks.error(key, f'drops the unknown item "{drop.item}"')
        for fruit in block.fruit or ():
            if fruit not in items:
                yield blocks.error(key, f'bears the unknown item "{fruit}"')
        if (key == "capsule") != (block.landmark == "capsule") or (key == "capsule" and block.slots < INVENTORY_SLOTS):
            yield blocks.error(key, f'"capsule" alone is the landmark "capsule", with {INVENTORY_SLOTS} slots or more')
        for host in block.hosts:
            if host not in blocks.entries:
                yield blocks.error(key, f'stands on the unknown block "{host}"')
        if block.tool and not any(tool.kind == block.tool and tool.tier >= block.tier for tool in tools):
            yield blocks.error(key, f'no item is a "{block.tool}" of tier {block.tier} or above')
        # Tint and shape survive mining, so they need exactly one item to travel on.
        if block.tintable or block.shapeable:
            own = [(Amount(item=item.key),) for item in items.values() if item.block == key]
            if block.drops not in own:
                yield blocks.error(key, "a tintable or shapeable block drops exactly one of the item that places it")


def _check_planet_types(planet_types: Table[PlanetType], blocks: dict[str, Block]) -> Problems:
    for key, kind in planet_types.entries.items():
        if unknown := sorted(set(kind.block_keys()) - blocks.keys()):
            yield from (planet_types.error(key, f'uses the unknown block "{name}"') for name in unknown)
            continue
        if kind.sea and not blocks[kind.sea.liquid].liquid:
            yield planet_types.error(key, f'its sea of "{kind.sea.liquid}" is not a liquid')
        layers = kind.layers
        ground = [layers.rock, layers.deep, layers.mantle, layers.cliff, layers.peak, *layers.strata]
        ground += [name for biome in kind.biomes for name in (biome.surface, biome.soil)]
        ground += [kind.sea.shore, kind.sea.floor] if kind.sea else []
        for name in filter(None, ground):
            if not blocks[name].solid:
                yield planet_types.error(key, f'its ground of "{name}" is not solid')
        for biome in kind.biomes:
            for plant in biome.plants:
                if biome.surface not in blocks[plant].hosts:
                    yield planet_types.error(key, f'"{plant}" does not grow on "{biome.surface}"')
    if not any(kind.starter for kind in planet_types.entries.values()):
        yield ContentError(planet_types.source, None, "no planet type is a starter")
    if not any(kind.group == "asteroid" for kind in planet_types.entries.values()):
        yield ContentError(planet_types.source, None, 'no planet type is in the group "asteroid"')


def _check_start_air(tables: Tables) -> Problems:
    offered = {kind.atmosphere for kind in tables.planet_types.entries.values() if kind.starter}
    for key, preset in tables.presets.entries.items():
        if preset.start_air not in offered:
            yield tables.presets.error(key, f"no starter planet type has {preset.start_air} air")


def _check_presets(presets: Table[Preset], items: dict[str, Item], ships: Collection[str]) -> Problems:
    for key, preset in presets.entries.items():
        if preset.ship not in ships:
            yield presets.error(key, f'has the unknown ship "{preset.ship}"')
        for slot in preset.kit:
            if slot.item not in items:
                yield presets.error(key, f'its kit holds the unknown item "{slot.item}"')
            elif slot.count > (stack := items[slot.item].stack):
                yield presets.error(key, f'its kit holds {slot.count} of "{slot.item}", which stacks to {stack}')
