"""Loads a content folder as a whole, checking every reference from one entry to another."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from shared.content.definitions import SHAPES, Amount, Block, Definition, Item, Preset
from shared.content.files import ContentError, Table, read_texts
from shared.content.planets import PlanetType

PACKAGED = Path(__file__).parent
REQUIRED_BLOCKS = ("air", "bedrock", "pad", "data_cache")
"""The generator places these on every world, whatever its type."""


class Content(Definition):
    blocks: dict[str, Block]
    items: dict[str, Item]
    planet_types: dict[str, PlanetType]
    presets: dict[str, Preset]
    locales: dict[str, dict[str, str]]
    """Text by language and key. Every language has every key, in English where it has no text of its own."""


def load_content(folder: Path | None = None) -> Content:
    """Read a folder that holds `data` and `locales`; by default the packaged one, once."""
    return _packaged() if folder is None else _load(folder)


@cache
def _packaged() -> Content:
    return _load(PACKAGED)


def _load(folder: Path) -> Content:
    blocks = Table(Block, folder / "data/blocks.json")
    items = Table(Item, folder / "data/items.json")
    planet_types = Table(PlanetType, folder / "data/planet_types")
    presets = Table(Preset, folder / "data/presets.json")
    _check_items(items, blocks.entries)
    _check_blocks(blocks, items.entries)
    _check_planet_types(planet_types, blocks.entries)
    _check_presets(presets, items.entries)
    named: dict[str, Iterable[str]] = {
        "block": blocks.entries,
        "item": items.entries,
        "planet_type": planet_types.entries,
        "shape": SHAPES,
    }
    return Content(
        blocks=blocks.entries,
        items=items.entries,
        planet_types=planet_types.entries,
        presets=presets.entries,
        locales=_read_locales(folder / "locales", [f"{kind}.{key}" for kind, keys in named.items() for key in keys]),
    )


def _check_items(items: Table[Item], blocks: dict[str, Block]) -> None:
    for key, item in items.entries.items():
        if item.block is not None and item.block not in blocks:
            raise items.error(key, f'places the unknown block "{item.block}"')
        if item.block is not None and not blocks[item.block].mineable:
            raise items.error(key, f'places "{item.block}", which could never be mined again')


def _check_blocks(blocks: Table[Block], items: dict[str, Item]) -> None:
    for key in REQUIRED_BLOCKS:
        if key not in blocks.entries:
            raise blocks.error(key, "this block is required")
    tools = [item.tool for item in items.values() if item.tool]
    for key, block in blocks.entries.items():
        for drop in block.drops:
            if drop.item not in items:
                raise blocks.error(key, f'drops the unknown item "{drop.item}"')
        for host in block.hosts:
            if host not in blocks.entries:
                raise blocks.error(key, f'stands on the unknown block "{host}"')
        if block.tool and not any(tool.kind == block.tool and tool.tier >= block.tier for tool in tools):
            raise blocks.error(key, f'no item is a "{block.tool}" of tier {block.tier} or above')
        # Tint and shape survive mining, so they need exactly one item to travel on.
        if block.tintable or block.shapeable:
            own = [(Amount(item=item.key),) for item in items.values() if item.block == key]
            if block.drops not in own:
                raise blocks.error(key, "a tintable or shapeable block drops exactly one of the item that places it")


def _check_planet_types(planet_types: Table[PlanetType], blocks: dict[str, Block]) -> None:
    for key, kind in planet_types.entries.items():
        for name in kind.block_keys():
            if name not in blocks:
                raise planet_types.error(key, f'uses the unknown block "{name}"')
        if kind.sea and not blocks[kind.sea.liquid].liquid:
            raise planet_types.error(key, f'its sea of "{kind.sea.liquid}" is not a liquid')
        layers = kind.layers
        ground = [layers.rock, layers.deep, layers.mantle, layers.cliff, layers.peak, *layers.strata]
        ground += [name for biome in kind.biomes for name in (biome.surface, biome.soil)]
        ground += [kind.sea.shore, kind.sea.floor] if kind.sea else []
        for name in filter(None, ground):
            if not blocks[name].solid:
                raise planet_types.error(key, f'its ground of "{name}" is not solid')
        for biome in kind.biomes:
            for plant in biome.plants:
                if biome.surface not in blocks[plant].hosts:
                    raise planet_types.error(key, f'"{plant}" does not grow on "{biome.surface}"')
    if not any(kind.starter for kind in planet_types.entries.values()):
        raise ContentError(planet_types.source, None, "no planet type is a starter")
    if not any(kind.group == "asteroid" for kind in planet_types.entries.values()):
        raise ContentError(planet_types.source, None, 'no planet type is in the group "asteroid"')


def _check_presets(presets: Table[Preset], items: dict[str, Item]) -> None:
    for key, preset in presets.entries.items():
        for slot in preset.kit:
            if slot.item not in items:
                raise presets.error(key, f'its kit holds the unknown item "{slot.item}"')
            if slot.count > (stack := items[slot.item].stack):
                raise presets.error(key, f'its kit holds {slot.count} of "{slot.item}", which stacks to {stack}')


def _read_locales(folder: Path, required: list[str]) -> dict[str, dict[str, str]]:
    english = read_texts(folder / "en")
    for key in required:
        if key not in english:
            raise ContentError(folder / "en/names.json", key, "missing English text")
    others = sorted(path for path in folder.iterdir() if path.is_dir() and path.name != "en")
    return {"en": english} | {path.name: english | read_texts(path, english) for path in others}
