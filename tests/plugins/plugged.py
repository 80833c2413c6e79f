"""The in-memory game with plugins, and the files of a plugin as pip would leave them."""

from shared.protocol.intents import Command
from tests.sim.flat import BLOCK_IDS, CHART, CONTENT, FlatCosmos
from tests.sim.game import Game
from world_shard.hosting.host import Host
from world_shard.hosting.traces import Trace
from world_shard.sim.rules import Rules


class PluggedCosmos(FlatCosmos):
    def __init__(self, traces, content, loaded, block_ids=BLOCK_IDS):
        super().__init__()
        self._traces, self.loaded = traces, loaded
        if content is not None:
            added = [key for key in content.blocks if key not in block_ids]
            ids = block_ids | {key: number for number, key in enumerate(added, len(block_ids))}
            self.rules = Rules(content, "sandbox", ids, CHART)

    def set_up(self, world_id, epoch, *limits):
        world, generator = super().set_up(world_id, epoch, *limits)
        if self.loaded:
            world.plugins = Host(world, self.loaded, Trace(self._traces, world_id, epoch))
        return world, generator


def plugged_game(traces, content, loaded):
    game = Game()
    game.cosmos = PluggedCosmos(traces, content, loaded)
    return game


def restart(game, cosmos=None):
    game.cosmos = cosmos or game.cosmos
    game.crash_and_restart_world()
    game.until(lambda: all(person.handle for person in game.people if person.is_playing))
    game.settle()


def without_plugins(game):
    return PluggedCosmos(None, CONTENT, [], game.cosmos.rules.block_ids)


def lines(person):
    """Plain words as they are, and a text as its key."""
    return [reply.values[0] if reply.key == "reply.text" else reply.key for reply in person.session.survival.replies]


def run(person, line):
    """The last line that it is answered with; or with none, its refusal."""
    person.session.survival.replies.clear()
    refusal = person.do(Command, line)
    return lines(person)[-1] if lines(person) else refusal


def lay_out(site, name, source, files=()):
    package, record = site / f"plugin_{name}", site / f"plugin_{name}-1.0.dist-info"
    texts = {package / path: text for path, text in {"__init__.py": source, **dict(files)}.items()}
    texts[record / "METADATA"] = f"Metadata-Version: 2.1\nName: plugin-{name}\nVersion: 1.0\n"
    texts[record / "entry_points.txt"] = f"[starshard]\n{name} = plugin_{name}\n"
    for path, text in texts.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def registering(body):
    return f"import os\nfrom world_shard.plugins import *\n@hookimpl\ndef starshard_register(plugin):\n    {body}\n"
