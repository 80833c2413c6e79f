"""Loads the chosen plugins. Each is first tried in a process of its own, which it may hang or kill."""

import os
import subprocess
import sys
from collections.abc import Iterable

from shared.plugins import Found
from world_shard.hosting import registry
from world_shard.hosting.registry import Registry

IMPORT_S = 30.0


def load_plugins(found: Iterable[Found]) -> list[Registry]:
    """One that cannot run comes back with its problem, and no hooks."""
    loaded: list[Registry] = []
    for plugin in found:
        if not (problem := plugin.problem or _try_aside(plugin)):
            try:
                tried = registry.register(plugin.name, plugin.version, plugin.target)
                problem = _clash(tried, loaded)
            except (Exception, SystemExit) as error:
                problem = f"{type(error).__name__}: {error}"
        loaded.append(Registry(plugin.name, plugin.version, problem) if problem else tried)
    return loaded


def _try_aside(plugin: Found) -> str:
    argv = [sys.executable, "-P", "-m", registry.__name__, plugin.name, plugin.version, plugin.target]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    try:
        done = subprocess.run(argv, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=IMPORT_S)
    except subprocess.TimeoutExpired:
        return f"it did not load within {IMPORT_S:g} s"
    if done.returncode == 1 and (lines := done.stderr.decode(errors="replace").strip().splitlines()):
        return lines[-1]
    return "" if done.stdout.endswith(registry.LOADED) else f"it ended the process, with code {done.returncode}"


def _clash(plugin: Registry, earlier: Iterable[Registry]) -> str:
    taken = ((name, other.name) for other in earlier for name in plugin.commands if name in other.commands)
    return next((f"the command /{name} is taken by {other}" for name, other in taken), "")
