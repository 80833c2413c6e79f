"""Imports one plugin, and takes down what it registers. Run as a module, it only tries that."""

import os
import re
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.metadata import EntryPoint
from typing import Any

import pluggy

from shared.plugins import GROUP, NAME
from shared.protocol import arms, intents, limits, rigs, social, space, story
from shared.protocol.registry import Message, NumberedIntent
from world_shard.plugins import ADMINS, EVERYBODY, Plugin

MOST_HOOKS = 64
LOADED = b"\nloaded"
_TAKEN = {"help", "w", "whisper", "r", *limits.WORLD_COMMANDS, *limits.GATEWAY_COMMANDS}
_NUMBERED: dict[str, type[Message]] = {
    kind.NAME: kind
    for module in (arms, intents, rigs, social, space, story)
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, NumberedIntent) and hasattr(kind, "NAME")
}


class _Specification:
    @pluggy.HookspecMarker(GROUP)
    def starshard_register(self, plugin: Plugin) -> None:
        """Called once in each shard, before it has a world."""


@dataclass(eq=False)
class Hook:
    plugin: str
    name: str
    run: Callable[..., object]
    usage: str = ""
    permission: str = ADMINS
    intents: frozenset[type[Message]] = frozenset()
    fail_closed: bool = False
    every_ticks: int = 1


@dataclass
class Registry:
    name: str
    version: str
    problem: str = ""
    """Why it does not run. Its protected boxes hold all the same."""
    commands: dict[str, Hook] = field(default_factory=dict)
    guards: list[Hook] = field(default_factory=list)
    watchers: list[Hook] = field(default_factory=list)
    systems: list[Hook] = field(default_factory=list)

    @property
    def hooks(self) -> list[Hook]:
        return [*self.commands.values(), *self.guards, *self.watchers, *self.systems]

    def _hook(self, kind: str, run: Callable[..., object], name: str = "", **options: Any) -> Hook:
        if not callable(run):
            raise TypeError(f"a {kind} needs a function, not {run!r}")
        if len(self.hooks) == MOST_HOOKS:
            raise ValueError(f"a plugin has at most {MOST_HOOKS} hooks")
        return Hook(self.name, f"{kind} {name or getattr(run, '__name__', len(self.hooks))}", run, **options)

    def command(self, name: str, run: Callable[..., object], *, usage: str = "", permission: str = ADMINS) -> None:
        if not re.fullmatch(NAME, name):
            raise ValueError(f"{name!r} is no name for a command: use small letters, digits and _, with no slash")
        if name in _TAKEN or name in self.commands:
            raise ValueError(f"the command /{name} is taken")
        if permission not in (EVERYBODY, ADMINS) and not re.fullmatch(rf"{self.name}\.{NAME}", permission):
            raise ValueError(f"a permission is EVERYBODY, ADMINS or like {self.name}.{name}, not {permission!r}")
        usage = f"/{name} {usage}".strip()
        self.commands[name] = self._hook("command", run, f"/{name}", usage=usage, permission=permission)

    def guard(self, run: Callable[..., object], *intents: str, fail_closed: bool = False) -> None:
        self.guards.append(self._hook("guard", run, intents=_kinds_of(intents), fail_closed=fail_closed))

    def watch(self, run: Callable[..., object], *intents: str) -> None:
        self.watchers.append(self._hook("watcher", run, intents=_kinds_of(intents)))

    def system(self, run: Callable[..., object], *, every_ticks: int = 1) -> None:
        if type(every_ticks) is not int or every_ticks < 1:
            raise ValueError("every_ticks is a whole number above 0")
        self.systems.append(self._hook("system", run, every_ticks=every_ticks))


def _kinds_of(names: tuple[str, ...]) -> frozenset[type[Message]]:
    if not names:
        raise ValueError('name at least one intent, such as "mine"')
    if unknown := [name for name in names if name not in _NUMBERED]:
        raise ValueError(f"{unknown[0]!r} is not a numbered intent")
    return frozenset(_NUMBERED[name] for name in names)


def register(name: str, version: str, target: str) -> Registry:
    """Raises whatever the plugin does."""
    manager = pluggy.PluginManager(GROUP)
    manager.add_hookspecs(_Specification)
    manager.register(EntryPoint(name, target, GROUP).load(), name)
    manager.check_pending()
    if not manager.hook.starshard_register.get_hookimpls():
        raise ValueError(f"{target} has no function starshard_register that is marked with @hookimpl")
    plugin: Plugin
    plugin = registry = Registry(name, version)
    manager.hook.starshard_register(plugin=plugin)
    return registry


if __name__ == "__main__":
    try:
        register(*sys.argv[1:])
    except BaseException as error:
        last = traceback.extract_tb(error.__traceback__)[-1]
        place = "" if last.filename == __file__ else f" ({last.filename}, line {last.lineno})"
        sys.exit(" ".join(f"{type(error).__name__}: {error}{place}".split()))
    sys.stdout.flush()
    os.write(1, LOADED)
    os._exit(0)  # without waiting for any thread that it has started
