"""Finds the installed plugins and their content, without running any of their code."""

import re
from collections.abc import Iterable, Sequence
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import structlog

from shared.content import Content, load_content
from shared.content.catalogue import read_with_additions

GROUP = "starshard"
NONE = "none"
NAME = r"[a-z][a-z0-9_]{0,23}"
PERMISSION = rf"{NAME}\.{NAME}"
log = structlog.get_logger()


class Found(NamedTuple):
    name: str
    version: str = ""
    target: str = ""
    """What its entry point names."""
    content: Path | None = None
    problem: str = ""
    """Why it cannot run."""


def find_plugins(chosen: Sequence[str] = ()) -> list[Found]:
    """By name. chosen: as the setting `plugins` has them."""
    found: dict[str, Found] = {}
    for point in entry_points(group=GROUP):
        twin = Found(point.name, problem="two installed packages have this name")
        found[point.name] = twin if point.name in found else _describe(point)
    names = sorted(set(chosen or found) - {NONE})
    return [found.get(name) or Found(name, problem="it is not installed") for name in names]


def _describe(point: EntryPoint) -> Found:
    plugin = Found(point.name, point.dist.version if point.dist else "", point.value)
    if not re.fullmatch(NAME, point.name):
        return plugin._replace(problem="a name has up to 24 small letters, digits and _, and starts with a letter")
    try:
        spec = find_spec(point.module.partition(".")[0])  # of a top-level name, this imports nothing
    except (ImportError, ValueError, AttributeError):
        spec = None
    if spec is None:
        return plugin._replace(problem=f"there is no module {point.value}")
    folders = (Path(place) / "content" for place in spec.submodule_search_locations or ())
    return plugin._replace(content=next(filter(Path.is_dir, folders), None))


def add_content(plugins: Iterable[Found]) -> tuple[Content, list[Found]]:
    """The game's content with theirs. One whose content is wrong is left out, and comes back with that problem."""
    content, folders, checked = load_content(), dict[str, Path](), list[Found]()
    for plugin in plugins:
        if (folder := plugin.content) is not None and not plugin.problem:
            widened, problems = read_with_additions(folders | {plugin.name: folder})
            if problems:
                plugin = plugin._replace(problem=str(problems[0]))
            else:
                content, folders[plugin.name] = widened, folder
        checked.append(plugin)
    return content, checked


def content_with_plugins(chosen: Sequence[str]) -> Content:
    content, plugins = add_content(find_plugins(chosen))
    for plugin in plugins:
        if plugin.problem:
            log.error("plugin is broken", plugin=plugin.name, cause=plugin.problem)
    return content
