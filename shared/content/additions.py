"""Lays a plugin's blocks, items, recipes and texts beside the game's. It can add, and never replace."""

from pathlib import Path

from shared.content.definitions import Block, Item, Recipe
from shared.content.fields import Entry
from shared.content.files import ContentError, Table, json_files, read_texts
from shared.content.references import Tables

_KINDS: dict[str, type[Entry]] = {"blocks": Block, "items": Item, "recipes": Recipe}
_NAMED_KINDS = ("block", "item", "item_group")
_MOST_BYTES = 1 << 20


def add_entries(tables: Tables, plugin: str, folder: Path, problems: list[ContentError]) -> None:
    for file in json_files(folder / "data"):
        if (kind := file.stem.lower()) not in _KINDS:
            problems.append(ContentError(file, None, f"a plugin can add only {', '.join(_KINDS)}"))
            continue
        table, added = getattr(tables, kind), Table(_KINDS[kind], file, problems, _MOST_BYTES)
        for key, entry in added.entries.items():
            if not key.startswith(f"{plugin}_"):
                problems.append(added.error(key, f'a key of this plugin starts with "{plugin}_"'))
            elif key in table.entries:
                problems.append(added.error(key, "this key is taken"))
            elif isinstance(entry, Item) and entry.prey:
                problems.append(added.error(key, 'species are generated without plugins, so none drops its "prey"'))
            else:
                table.adopt(added, key)


def read_added_texts(
    plugin: str, folder: Path, taken: dict[str, str], problems: list[ContentError]
) -> dict[str, dict[str, str]]:
    """By language. taken: the English texts so far."""
    english = read_texts(source := folder / "locales/en", problems)
    starts = (f"{plugin}.", *(f"{kind}.{plugin}_" for kind in _NAMED_KINDS))
    for key in english:
        if not key.startswith(starts):
            problems.append(ContentError(source, key, f"a text of this plugin starts with one of {', '.join(starts)}"))
        elif key in taken:
            problems.append(ContentError(source, key, "this key is taken"))
    others = sorted(path for path in folder.glob("locales/*") if path.is_dir() and path != source)
    return {"en": english} | {path.name: read_texts(path, problems, english) for path in others}
