"""What the game is made of: blocks, items, recipes, planet types, presets and their text, read from validated JSON."""

from shared.cells import SHAPES
from shared.content.catalogue import load_content
from shared.content.definitions import Block, Blueprint, Item, Recipe
from shared.content.equipment import Tool
from shared.content.fields import Amount
from shared.content.files import ContentError
from shared.content.planets import PlanetType
from shared.content.presets import Preset
from shared.content.whole import Content

__all__ = [
    "SHAPES",
    "Amount",
    "Block",
    "Blueprint",
    "Content",
    "ContentError",
    "Item",
    "PlanetType",
    "Preset",
    "Recipe",
    "Tool",
    "load_content",
]
