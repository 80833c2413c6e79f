"""What the game is made of: blocks, items, planet types, presets and their text, read from validated JSON."""

from shared.content.catalogue import Content, load_content
from shared.content.definitions import SHAPES, Amount, Block, Item, Preset, Tool
from shared.content.files import ContentError
from shared.content.planets import PlanetType

__all__ = [
    "SHAPES",
    "Amount",
    "Block",
    "Content",
    "ContentError",
    "Item",
    "PlanetType",
    "Preset",
    "Tool",
    "load_content",
]
