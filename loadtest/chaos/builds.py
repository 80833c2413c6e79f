"""Other builds of Starshard, made by copying this one and changing a few lines: a next release, or a broken one."""

import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from shared.errors import StarshardError

_ROOT = Path(__file__).parents[2]
_PACKAGES = ("cluster", "gateway", "loadtest", "shared", "world_shard", "worldgen")


class Patch(NamedTuple):
    file: str
    old: str | None
    """None to append, or to make the file."""
    new: str


def make_build(folder: Path, patches: Sequence[Patch]) -> Mapping[str, str]:
    """The environment in which `starshard`, and the shards of a Ray that it starts, are that build."""
    for package in _PACKAGES:
        shutil.copytree(_ROOT / package, folder / package, ignore=shutil.ignore_patterns("*.pyc.*", "node_modules"))
    for file, old, new in patches:
        path = folder / file
        text = path.read_text("utf-8") if path.exists() else ""
        if old is not None and text.count(old) != 1:
            raise StarshardError(f"cannot patch {file}: it does not hold {old!r} exactly once")
        path.write_text(text + new if old is None else text.replace(old, new), "utf-8")
    return {**os.environ, "PYTHONPATH": str(folder.absolute())}


def next_release() -> list[Patch]:
    """With a migration, a new intent, a new message that shards send unasked, and the next version of the link."""
    migrations = "shared/store/migrations"
    number = len(list((_ROOT / migrations).glob("*.sql"))) + 1
    return [
        Patch(f"{migrations}/{number:04}_motto.sql", None, "ALTER TABLE players ADD motto text NOT NULL DEFAULT '';\n"),
        Patch("shared/protocol/intents.py", None, "@message(94)\nclass Wave(NumberedIntent, frozen=True):\n    pass\n"),
        Patch("shared/protocol/state.py", None, "@message(1023)\nclass Motto(State, frozen=True):\n    text: str\n"),
        Patch(
            "world_shard/sim/actions.py", "    intents.Mine:", "    intents.Wave: lambda *_: None,\n    intents.Mine:"
        ),
        Patch("world_shard/sim/arrivals.py", "[entered, *slots", "[entered, state.Motto('onward'), *slots"),
        Patch("shared/link.py", "LINK_VERSION = ", "LINK_VERSION = 1 + "),
    ]


SABOTAGES = {
    "epoch-check": [
        Patch(
            "shared/store/migrations/0001_galaxy.sql",
            "WHERE id = of_world AND claim = by_claim AND batch = number - 1;",
            "WHERE id = of_world;",
        )
    ],
    "held-answers": [
        Patch(
            "world_shard/open_world.py",
            "self._batches.get())\n            self._inbox.committed = True",
            "self._batches.get())",
        ),
        Patch(
            "world_shard/open_world.py",
            "self._batches.put_nowait(batch)",
            "self._batches.put_nowait(batch)\n        self._inbox.committed = True",
        ),
    ],
    "one-winner": [
        Patch(
            "shared/store/migrations/0005_between_worlds.sql",
            "DELETE FROM postings WHERE id = closed;",
            "DELETE FROM postings WHERE id = closed AND winner IS NULL;",
        )
    ],
}
"""Each takes away one safeguard, to show that a fault run notices."""
