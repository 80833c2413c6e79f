"""Loads a content folder as a whole, and finds all that is wrong with one."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from shared.cells import SHAPES
from shared.content import economy
from shared.content.additions import add_entries, read_added_texts
from shared.content.adventure import Contract, LootTable, Machine, Mission
from shared.content.definitions import Block, Blueprint, Item, Recipe
from shared.content.files import ContentError, Table, read_texts
from shared.content.minecraft import Equivalent
from shared.content.planets import PlanetType
from shared.content.presets import Preset
from shared.content.references import Tables, broken_references
from shared.content.ships import Ship
from shared.content.space import Hostile, Module, Rock
from shared.content.story import Lesson, Story
from shared.content.structures import Architecture, Layout, StationTemplate, Template
from shared.content.templates import broken_templates, read_templates
from shared.content.whole import Content

PACKAGED = Path(__file__).parent


def load_content(folder: Path | None = None) -> Content:
    """Read a folder that holds `data` and `locales`; by default the packaged one, once. Raises its first problem."""
    return _packaged() if folder is None else _load(folder)


def read_with_additions(additions: Mapping[str, Path]) -> tuple[Content, list[ContentError]]:
    """The packaged content with plugins' folders, by their names."""
    return _read(PACKAGED, additions)[1:]


def check_content(folder: Path, additions: Mapping[str, Path] | None = None) -> list[ContentError]:
    """References are checked once every entry can be read, and the economy once they all hold."""
    tables, content, problems = _read(folder, additions)
    if problems:
        return problems
    for kind, key in economy.free_loops(content):
        problems.append(getattr(tables, kind).error(key, "is in, or fed by, a loop that makes something from nothing"))
    presets = reversed(content.presets.values())
    beyond = {entry: preset.key for preset in presets for entry in economy.out_of_reach(content, preset)}
    for (kind, key), name in beyond.items():
        problems.append(getattr(tables, kind).error(key, f'cannot be reached from the kit of "{name}"'))
    return problems


def with_user_content(content: Content, folder: Path | None) -> Content:
    """The content with the templates of a user's folder added. Raises the folder's first problem."""
    if folder is None:
        return content
    templates, problems = read_user_content(content, folder)
    if problems:
        raise problems[0]
    settlements = {key: each for key, each in templates.items() if isinstance(each, Template)}
    stations = {key: each for key, each in templates.items() if isinstance(each, StationTemplate)}
    return content.model_copy(
        update={"templates": content.templates | settlements, "stations": content.stations | stations}
    )


def read_user_content(content: Content, folder: Path) -> tuple[dict[str, Layout], list[ContentError]]:
    """Of settlements and stations alike. One of the two folders will do."""
    kinds: dict[str, type[Layout]] = {"settlements": Template, "stations": StationTemplate}
    found, problems = dict[str, Layout](), list[ContentError]()
    for name in [name for name in kinds if (folder / name).exists()] or ["settlements"]:
        if (table := read_templates(kinds[name], folder / name, problems)) is not None:
            taken = table.entries.keys() & {*content.templates, *content.stations, *found}
            problems += [table.error(key, "the game has a template of this key") for key in sorted(taken)]
            problems += broken_templates(table, content.blocks)
            found |= table.entries
    return found, problems


@cache
def _packaged() -> Content:
    return _load(PACKAGED)


def _load(folder: Path) -> Content:
    _, content, problems = _read(folder)
    if problems:
        raise problems[0]
    return content


def _read(folder: Path, additions: Mapping[str, Path] | None = None) -> tuple[Tables, Content, list[ContentError]]:
    problems: list[ContentError] = []
    tables = Tables(
        Table(Block, folder / "data/blocks.json", problems),
        Table(Item, folder / "data/items.json", problems),
        Table(Recipe, folder / "data/recipes.json", problems),
        Table(Blueprint, folder / "data/blueprints.json", problems),
        Table(PlanetType, folder / "data/planet_types", problems),
        Table(Preset, folder / "data/presets.json", problems),
        Table(Machine, folder / "data/machines.json", problems),
        Table(LootTable, folder / "data/loot.json", problems),
        Table(Mission, folder / "data/missions.json", problems),
        Table(Contract, folder / "data/contracts.json", problems),
        Table(Ship, folder / "data/ships", problems),
        Table(Module, folder / "data/modules.json", problems),
        Table(Hostile, folder / "data/hostiles.json", problems),
        Table(Rock, folder / "data/rocks.json", problems),
        Table(Story, folder / "data/stories", problems),
        Table(Lesson, folder / "data/lessons.json", problems),
        Table(Architecture, folder / "data/architectures.json", problems),
        Table(Template, folder / "data/settlements", problems),
        Table(StationTemplate, folder / "data/stations", problems),
        Table(Equivalent, folder / "data/minecraft.json", problems),
    )
    english = read_texts(folder / "locales/en", problems)
    added: dict[str, dict[str, str]] = {}
    homes = dict.fromkeys(_named(tables), folder) if additions else {}
    for plugin, source in (additions or {}).items():
        add_entries(tables, plugin, source, problems)
        homes = dict.fromkeys(_named(tables), source) | homes
        for language, texts in read_added_texts(plugin, source, english, problems).items():
            (english if language == "en" else added.setdefault(language, {})).update(texts)
    locales = {"en": english}
    if not problems:
        problems += broken_references(tables)
        missing = [key for key in _named(tables) if key not in english]
        problems += [
            ContentError(homes.get(key, folder) / "locales/en/names.json", key, "missing English text")
            for key in missing
        ]
        others = sorted(path for path in folder.glob("locales/*") if path.is_dir() and path.name != "en")
        locales |= {path.name: english | read_texts(path, problems, english) for path in others}
        locales |= {language: locales[language] | added[language] for language in added.keys() & locales.keys()}
    entries = {kind: table.entries for kind, table in vars(tables).items()}
    return tables, Content(**entries, locales=locales), problems


def _named(tables: Tables) -> list[str]:
    named: dict[str, Iterable[str]] = {
        "block": tables.blocks.entries,
        "item": tables.items.entries,
        "item_group": sorted({group for item in tables.items.entries.values() for group in item.groups}),
        "blueprint": tables.blueprints.entries,
        "blueprint_category": sorted({blueprint.category for blueprint in tables.blueprints.entries.values()}),
        "planet_type": tables.planet_types.entries,
        "shape": SHAPES,
        "machine": tables.machines.entries,
        "mission": tables.missions.entries,
        "mission_text": tables.missions.entries,
        "ship": tables.ships.entries,
        "module": tables.modules.entries,
        "hostile": tables.hostiles.entries,
        "rock": tables.rocks.entries,
        "lesson": tables.lessons.entries,
        "story": [key for story in tables.stories.entries.values() for key in story.text_keys()],
    }
    return [f"{kind}.{key}" for kind, keys in named.items() for key in keys]
