"""All content together, with what follows from it."""

from functools import cached_property

from shared.content.adventure import Contract, LootTable, Machine, Mission
from shared.content.definitions import Block, Blueprint, Item, Recipe
from shared.content.fields import Definition
from shared.content.minecraft import Equivalent
from shared.content.planets import PlanetType
from shared.content.presets import Preset
from shared.content.ships import Ship
from shared.content.space import Hostile, Module, Rock
from shared.content.story import Lesson, Story
from shared.content.structures import Architecture, StationTemplate, Template


class Content(Definition):
    blocks: dict[str, Block]
    items: dict[str, Item]
    recipes: dict[str, Recipe]
    blueprints: dict[str, Blueprint]
    planet_types: dict[str, PlanetType]
    presets: dict[str, Preset]
    machines: dict[str, Machine]
    loot: dict[str, LootTable]
    missions: dict[str, Mission]
    contracts: dict[str, Contract]
    ships: dict[str, Ship]
    modules: dict[str, Module]
    hostiles: dict[str, Hostile]
    rocks: dict[str, Rock]
    stories: dict[str, Story]
    lessons: dict[str, Lesson]
    architectures: dict[str, Architecture]
    templates: dict[str, Template]
    stations: dict[str, StationTemplate]
    equivalents: dict[str, Equivalent]
    locales: dict[str, dict[str, str]]
    """Text by language and key. Every language has every key, in English where it has no text of its own."""

    @cached_property
    def choices(self) -> dict[str, set[str]]:
        """By what a recipe may ask for, an item or a group, the items that will do."""
        found: dict[str, set[str]] = {}
        for item in self.items.values():
            for name in (item.key, *item.groups):
                found.setdefault(name, set()).add(item.key)
        return found

    @cached_property
    def minecraft_names(self) -> dict[str, Equivalent]:
        return {name: entry for entry in self.equivalents.values() for name in entry.names}

    @cached_property
    def mined(self) -> set[str]:
        """The items that some block yields."""
        dropped = {drop.item for block in self.blocks.values() for drop in block.drops}
        return dropped | {fruit for block in self.blocks.values() for fruit in block.fruit or ()}

    @cached_property
    def reversals(self) -> dict[str, Recipe]:
        """By item, the recipe that disassembly takes back: its first reversible one."""
        return {recipe.output.item: recipe for recipe in reversed(self.recipes.values()) if recipe.reversible}
