"""Finding, choosing and loading plugins and their content."""

import json

import pytest
from typer.testing import CliRunner

from cluster.cli import app
from shared.plugins import add_content, find_plugins
from tests.plugins.plugged import lay_out, registering
from world_shard.hosting import loading

FINE = registering("plugin.command('hello', print)")


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path


def test_a_plugin_that_cannot_load_is_named_with_the_cause_and_the_others_run(site):
    plugins = {
        "a_fine": (FINE, ""),
        "clashing": (FINE, "/hello is taken by a_fine"),
        "exiting": ("import os\nos._exit(0)", "ended the process"),
        "throwing": ("\nimport no_such_thing", "No module named 'no_such_thing'"),
        "unmarked": ("def starshard_register(plugin): pass", "@hookimpl"),
        "usurping": (registering("plugin.command('kick', print)"), "/kick is taken"),
    }
    for name, (source, _) in plugins.items():
        lay_out(site, name, source)
    loaded = {plugin.name: plugin for plugin in loading.load_plugins(find_plugins([*plugins, "absent"]))}
    assert [name for name, (_, cause) in plugins.items() if cause not in loaded[name].problem] == []
    assert [name for name, plugin in loaded.items() if plugin.hooks or not plugin.problem] == ["a_fine"]
    assert loaded["absent"].problem == "it is not installed"
    assert loaded["throwing"].problem.endswith("__init__.py, line 2)")


def test_a_plugin_that_hangs_as_it_loads_is_left_out(site, monkeypatch):
    lay_out(site, "hanging", "import time\ntime.sleep(999)")
    monkeypatch.setattr(loading, "IMPORT_S", 0.2)
    assert "did not load" in loading.load_plugins(find_plugins(["hanging"]))[0].problem


def test_the_setting_chooses(site):
    for name in ("one", "two"):
        lay_out(site, name, FINE)
    assert {"one", "two"} <= {plugin.name for plugin in find_plugins()}
    assert ([plugin.name for plugin in find_plugins(["two"])], find_plugins(["none"])) == (["two"], [])


def _recipe(key, item="planks", count=1):
    return json.dumps([{"key": key, "output": {"item": item, "count": count}, "inputs": [{"item": "planks"}]}])


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("data/recipes.json", _recipe("planks"), 'starts with "odd_"'),
        ("data/recipes.json", _recipe("odd_moon", "moon"), "moon"),
        ("data/items.json", '[{"key": "odd_bit", "category": "material"}]', "missing English text"),
        ("data/presets.json", "[]", "can add only"),
        ("locales/en/texts.json", '{"reason.protected": "Mine!"}', "starts with one of odd."),
    ],
)
def test_wrong_content_is_named_and_left_out(site, file, text, cause):
    lay_out(site, "odd", FINE, {f"content/{file}": text})
    content, (plugin,) = add_content(find_plugins(["odd"]))
    assert plugin.problem.startswith(str(site))
    assert cause in plugin.problem
    assert content is add_content([])[0]


def test_the_checks_pass_the_examples_and_find_a_loop_that_makes_items(installed, site, monkeypatch):
    monkeypatch.syspath_prepend(installed)
    runner = CliRunner()
    assert "no problems" in runner.invoke(app, ["content", "check"]).output
    assert runner.invoke(app, ["plugins", "check", "--plugins=gift"]).output == (
        "gift 1.0\n  command /gift, for everybody\n"
    )
    lay_out(site, "greedy", FINE, {"content/data/recipes.json": _recipe("greedy_double", count=2)})
    monkeypatch.syspath_prepend(site)
    assert "greedy_double: is in, or fed by, a loop" in runner.invoke(app, ["content", "check"]).output
