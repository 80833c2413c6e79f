"""Makes what a release keeps, by playing on a real cluster: `python -m tests.kept.make tests/kept/releases/NUMBER`."""

import asyncio
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from cluster.tunnel.frames import split
from cluster.tunnel.recording import read_recording
from loadtest.own_cluster import STARSHARD, LocalCluster
from tests.kept.description import describe
from tests.kept.play import PASSWORD, play
from tests.kept.survey import survey
from tests.tunnel.running import Tunnel
from tests.wire import admin, eventually

RELEASES = sorted(Path(__file__).with_name("releases").glob("*/"))
FLAGS = f"--server-password={PASSWORD}", "--history-days=36500", "--linger-s=1", "--warm-shards=2"


def make(folder, data):
    with LocalCluster(data, "--seed=1", "--preset=sandbox", *FLAGS) as cluster:
        with Tunnel(cluster.url, f"--record={folder / 'play.jsonl.gz'}", "--only=goodbye") as tunnel:
            asyncio.run(play(cluster, tunnel.url))
        eventually(lambda: not admin(cluster, "GET", "/api/status").json()["worlds"])
        subprocess.run([*STARSHARD, "backup", folder / "galaxy.backup", f"--data={data}"], check=True)
        _write(folder / "galaxy.json", asyncio.run(survey(cluster)))
    _write(folder / "protocol.json", protocol := describe())
    frames = (event for event in read_recording(folder / "play.jsonl.gz") if event.event == "frame")
    missed = protocol["messages"].keys() - {part.name for event in frames for part in split(event.frame, event.side)}
    print(f"of {len(protocol['messages'])} messages, play has not reached {len(missed)}:", *sorted(missed))


def _write(path, facts):
    """One line for each entry of the second level."""
    parts = []
    for key, value in facts.items():
        if isinstance(value, dict):
            entries = ",\n".join(f"  {json.dumps(name)}: {json.dumps(each)}" for name, each in value.items())
            parts.append(f" {json.dumps(key)}: {{\n{entries}\n }}")
        else:
            parts.append(f" {json.dumps(key)}: {json.dumps(value)}")
    path.write_text("{\n" + ",\n".join(parts) + "\n}\n")


if __name__ == "__main__":
    if (target := Path(sys.argv[1])).exists():
        sys.exit(f"{target} exists, and what a release has kept is never made again")
    with tempfile.TemporaryDirectory() as made, tempfile.TemporaryDirectory() as data:
        make(Path(made), Path(data))
        shutil.copytree(made, target)
