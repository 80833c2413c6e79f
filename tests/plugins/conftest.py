"""The two examples and the manual's first plugin, built and installed into a folder of their own."""

import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest

from shared.plugins import add_content, find_plugins
from tests.plugins.plugged import plugged_game
from world_shard.hosting import supervision, watchdog
from world_shard.hosting.loading import load_plugins
from world_shard.hosting.registry import Registry

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def _hooks_take_no_time(monkeypatch):
    """Or a busy machine would have them rest."""
    monkeypatch.setattr(supervision, "time", SimpleNamespace(perf_counter=lambda: 0.0))
    monkeypatch.setattr(watchdog, "LOOKS", 3_000)


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    gift, target = tmp_path_factory.mktemp("starshard-gift"), tmp_path_factory.mktemp("installed")
    first_screen = (ROOT / "docs/plugins.md").read_text().partition("\n## ")[0]
    assert len(first_screen.splitlines()) <= 50
    for name, text in re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", first_screen, re.MULTILINE | re.DOTALL):
        (gift / name).write_text(text)
    offline = ["--no-index", "--no-build-isolation"] if find_spec("flit_core") else []
    pip = [sys.executable, "-m", "pip", "install", "-q", "--disable-pip-version-check", "--no-deps", *offline]
    subprocess.run([*pip, "--target", target, gift, *(ROOT / "deploy/plugins").iterdir()], check=True)
    return target


@pytest.fixture(scope="session")
def examples(installed):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(installed)
        content, found = add_content(find_plugins(["gift", "plots", "regions"]))
        loaded = load_plugins(found)
    assert [plugin.problem for plugin in loaded] == [""] * 3
    return content, loaded


@pytest.fixture
def game(examples, tmp_path):
    return plugged_game(tmp_path, *examples)


@pytest.fixture
def plugin():
    """For a test to add hooks to, before it calls `start`."""
    return Registry("demo", "1")


@pytest.fixture
def start(plugin, tmp_path):
    return lambda: plugged_game(tmp_path, None, [plugin])
