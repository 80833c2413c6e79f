"""Draws the `curve` benchmark."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

_PARTS = {"gateway": "#4477aa", "shard": "#66ccee", "postgres": "#228833"}


def draw_curve(points: Sequence[Mapping[str, Any]], path: Path) -> None:
    figure = Figure(figsize=(7, 3.6), dpi=110, layout="constrained")
    axes, players = figure.subplots(), [point["spawned"] for point in points]
    parts = [[point["cores_by_role"][role] for point in points] for role in _PARTS]
    rest = [point["server_cores"] - sum(shares) for point, *shares in zip(points, *parts, strict=True)]
    labels = ["Gateway", "Shards", "Postgres", "Ray, director, Redis"]
    axes.stackplot(players, *parts, rest, labels=labels, colors=[*_PARTS.values(), "#bbbbbb"])
    if None not in (floor := [point["socket_floor_cores"] for point in points]):
        axes.plot(players, floor, "o--", color="black", markersize=4, label="Sockets alone")
    axes.set(xlabel="Players walking on one world", ylabel="Cores", xticks=players, xlim=(players[0], players[-1]))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper left", frameon=False, reverse=True)
    figure.savefig(path, format="png")
