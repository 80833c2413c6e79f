"""Writes the Grafana dashboards: `python -m cluster.dashboards FOLDER`."""

import json
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

_SOURCE = {"type": "prometheus", "uid": "${source}"}
_GRID = 24


class Panel(NamedTuple):
    title: str
    unit: str
    queries: Mapping[str, str]
    """By legend. Metrics go without `starshard_` and selectors, and a rate without its range."""
    limit: float | None = None
    """Beyond it, a figure is red."""


def _worlds(total: str) -> str:
    """Every gateway reports each world."""
    return f"sum(max by (world) ({total}))"


def _quantiles(histogram: str) -> dict[str, str]:
    return {f"p{n}": f"histogram_quantile({n / 100}, sum by (le) (rate({histogram}_bucket)))" for n in (50, 99)}


def _by(label: str, counter: str) -> dict[str, str]:
    return {f"{{{{{label}}}}}": f"sum by ({label}) (max by (world, {label}) (rate({counter})))"}


def _top(figure: str) -> dict[str, str]:
    return {"{{world}}": f"topk(10, max by (world) ({figure}))"}


_COMMIT_S = "rate(world_commit_seconds_total) / rate(world_commits_total)"
_HITS, _MISSES = _worlds("rate(world_blob_hits_total)"), _worlds("rate(world_blob_misses_total)")
_PLAYERS = Panel("Players", "short", {"online": "sum(gateway_players)"})
_SLOWEST = Panel("Slowest tick, p99", "s", {"p99": "max(world_tick_p99_seconds)"}, 0.05)
_TICKS = Panel("Tick p99, slowest worlds", "s", _top("world_tick_p99_seconds"), 0.05)
_COMMITS = Panel("Mean commit time, slowest worlds", "s", _top(_COMMIT_S))
_EDITS = Panel("Edits stored", "ops", {"edits": _worlds("rate(world_edits_total)")})
_SYSTEMS = Panel("Share of a core by system", "percentunit", _by("system", "world_system_seconds_total"))
_REFUSALS = Panel("Refused intents", "ops", _by("reason", "world_refusals_total"))
_HIT_RATE = Panel("Blob cache hit rate", "percentunit", {"hits": f"{_HITS} / ({_HITS} + {_MISSES})"})
_GATEWAY_CPU = Panel(
    "CPU of each gateway",
    "percentunit",
    {"{{instance}}": 'rate(process_cpu_seconds_total{galaxy=~"$galaxy"}) and gateway_players'},
    0.8,
)

_OVERVIEW = (
    [
        _PLAYERS,
        Panel("In the queue", "short", {"queued": "sum(gateway_queued_players)"}),
        Panel("Open worlds", "short", {"open": f"{_worlds('world_owned')} or vector(0)"}),
        _SLOWEST,
        Panel("Waiting for a world", "short", {"waiting": "sum(gateway_waiting_players)"}, 50),
        Panel("Warm shards", "short", {"warm": "sum(max by (pool) (pool_warm_shards)) or vector(0)"}),
        Panel("Stores away", "short", {"away": "sum(1 - min by (store) (gateway_store_up))"}, 1),
        Panel("Since the last backup", "s", {"age": "min(backup_age_seconds)"}, 26 * 3600),
    ],
    [
        Panel("Players by gateway", "short", {"{{instance}}": "gateway_players"}),
        Panel("Players, fullest worlds", "short", _top("world_players")),
        Panel("Logins", "ops", {"{{kind}}": "sum by (kind) (rate(gateway_logins_total))"}),
        _TICKS,
        _COMMITS,
        Panel("Answers held for a commit", "short", _top("world_commit_backlog")),
        Panel("Failovers and moves", "short", {"{{kind}}": "sum by (kind) (increase(gateway_stall_seconds_count))"}),
        Panel("Stall of a failover or move", "s", _quantiles("gateway_stall_seconds")),
        Panel(
            "Pools",
            "short",
            {f"{{{{pool}}}} {kind}": f"max by (pool) (pool_{kind})" for kind in ("nodes", "shards", "warm_shards")},
        ),
        _EDITS,
        _REFUSALS,
        Panel("Connections ended", "ops", {"{{reason}}": "sum by (reason) (rate(gateway_goodbyes_total)) > 0"}),
        Panel("Sent to players", "Bps", {"{{instance}}": "rate(gateway_sent_bytes_total)"}),
        _HIT_RATE,
        Panel("Slow clients", "short", {"{{instance}}": "gateway_slow_clients"}),
        _GATEWAY_CPU,
        Panel("Login time", "s", _quantiles("gateway_login_seconds")),
        _SYSTEMS,
    ],
)
_WORLD = (
    [
        Panel("Players", "short", {"players": "max(world_players)"}),
        Panel("Tick, p99", "s", {"p99": "max(world_tick_p99_seconds)"}, 0.05),
        Panel("Ticks a second", "short", {"ticks": "max(rate(world_ticks_total))"}),
        Panel("Epoch", "none", {"epoch": "max(world_epoch)"}),
        Panel("Since its last commit", "s", {"silent": "min(world_silent_seconds)"}, 3),
        Panel("Crashes in a row", "short", {"crashes": "max(world_crashes)"}, 1),
    ],
    [
        Panel("Tick", "s", {f"p{n}": f"max(world_tick_p{n}_seconds)" for n in (50, 99)}, 0.05),
        _SYSTEMS,
        Panel("CPU of its shard", "percentunit", {"cores": "max(world_cores)"}),
        Panel("Mean commit time", "s", {"commit": f"max({_COMMIT_S})"}),
        Panel("Answers held for a commit", "short", {"held": "max(world_commit_backlog)"}),
        _EDITS,
        Panel("Players", "short", {"players": "max(world_players)"}),
        _REFUSALS,
        Panel("Moves undone", "ops", _by("reason", "world_snaps_total")),
        Panel("Chunks in memory", "short", {"chunks": "max(world_chunks)"}),
        Panel("Columns to generate", "short", {"backlog": "max(world_terrain_backlog)"}),
        _HIT_RATE,
    ],
)
_LOAD_TEST = (
    [
        Panel("Bots playing", "short", {"playing": "sum(fleet_playing_bots)"}),
        Panel("Sockets lost", "short", {"lost": "sum(fleet_disconnects_total)"}, 1),
        Panel("Unanswered intents", "short", {"unanswered": "sum(fleet_unanswered_intents)"}),
        _SLOWEST,
    ],
    [
        Panel("Bots", "short", {kind: f"sum(fleet_{kind}_bots)" for kind in ("spawned", "playing")}),
        Panel("Answer time", "s", _quantiles("fleet_answer_seconds"), 0.15),
        Panel("What bots do", "ops", {k: f"sum(rate(fleet_{k}_total))" for k in ("moves", "edits", "transfers")}),
        Panel("CPU of each fleet", "percentunit", {"{{instance}}": "rate(fleet_cpu_seconds_total)"}),
        _GATEWAY_CPU,
        Panel("CPU of the busiest shards", "percentunit", _top("world_cores"), 0.8),
        _TICKS,
        _COMMITS,
        _SYSTEMS,
        Panel("Received by bots", "Bps", {"bytes": "sum(rate(fleet_received_bytes_total))"}),
        Panel("Columns received", "ops", {"columns": "sum(rate(fleet_columns_total))"}),
        _REFUSALS,
    ],
)


def _expanded(query: str, selector: str) -> str:
    query = re.sub(r"\b((?:world|gateway|pool|fleet|backup)_\w+)", rf"starshard_\1{{{selector}}}", query)
    return re.sub(r"\b(rate|increase)\(([^()]+)\)", r"\1(\2[$__rate_interval])", query)


def _panel(panel: Panel, is_figure: bool, selector: str) -> dict[str, Any]:
    red = [] if panel.limit is None else [{"color": "red", "value": panel.limit}]
    steps = [{"color": "green" if red else "text", "value": None}, *red]
    look = {"fillOpacity": 8, "showPoints": "never", "thresholdsStyle": {"mode": "dashed" if red else "off"}}
    style = {"unit": panel.unit, "min": 0, "thresholds": {"mode": "absolute", "steps": steps}}
    return {
        "type": "stat" if is_figure else "timeseries",
        "title": panel.title,
        "datasource": _SOURCE,
        "fieldConfig": {"defaults": style if is_figure else {**style, "custom": look}, "overrides": []},
        "options": {"reduceOptions": {"calcs": ["last"]}} if is_figure else {"tooltip": {"mode": "multi"}},
        "targets": [
            {"refId": chr(ord("A") + n), "expr": _expanded(query, selector), "legendFormat": legend}
            for n, (legend, query) in enumerate(panel.queries.items())
        ],
    }


def _variable(name: str, series: str) -> dict[str, Any]:
    query = f"label_values({series}, {name})"
    return {"name": name, "type": "query", "datasource": _SOURCE, "query": query, "refresh": 2, "sort": 1}


def _dashboard(uid: str, title: str, figures: Sequence[Panel], charts: Sequence[Panel]) -> dict[str, Any]:
    variables = [
        {"name": "source", "type": "datasource", "query": "prometheus"},
        _variable("galaxy", "starshard_gateway_players"),
    ]
    selector, width = 'galaxy=~"$galaxy"', _GRID // len(figures)
    if uid == "starshard-world":
        variables.append(_variable("world", f"starshard_world_players{{{selector}}}"))
        selector += ', world="$world"'
    places = [{"x": n * width, "y": 0, "w": width, "h": 4} for n in range(len(figures))]
    places += [{"x": n % 3 * 8, "y": 4 + n // 3 * 8, "w": 8, "h": 8} for n in range(len(charts))]
    panels = [
        {"id": n + 1, "gridPos": places[n], **_panel(panel, n < len(figures), selector)}
        for n, panel in enumerate([*figures, *charts])
    ]
    return {
        "uid": uid,
        "title": f"Starshard: {title}",
        "tags": ["starshard"],
        "schemaVersion": 39,
        "refresh": "15s",
        "graphTooltip": 1,
        "time": {"from": "now-1h", "to": "now"},
        "links": [{"type": "dashboards", "tags": ["starshard"], "includeVars": True, "keepTime": True}],
        "templating": {"list": variables},
        "panels": panels,
    }


def render() -> dict[str, str]:
    """By file name, with one panel a line."""
    boards = {
        "overview": ("overview", _OVERVIEW),
        "world": ("one world", _WORLD),
        "load-test": ("load test", _LOAD_TEST),
    }
    texts = {
        f"starshard-{key}.json": json.dumps(_dashboard(f"starshard-{key}", title, *panels))
        for key, (title, panels) in boards.items()
    }
    return {name: text.replace('{"id": ', '\n{"id": ') + "\n" for name, text in texts.items()}


if __name__ == "__main__":
    for file_name, content in render().items():
        Path(sys.argv[1], file_name).write_text(content, "utf-8")
