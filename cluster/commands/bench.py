"""`starshard bench`."""

import json
import os
import platform
import signal
import tempfile
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import psutil
import typer

from cluster.commands.isolation import forget_other_clusters
from cluster.commands.tables import print_table
from cluster.configuration import BadSettingError
from cluster.options import AsJson, with_settings
from shared.errors import StarshardError
from shared.settings import Settings

if TYPE_CHECKING:
    from cluster.bench.result import Result

_BESIDE_CHECKOUT = Path(__file__).parents[3] / "shared" / "peers"
_VERDICTS = {True: "met", False: "MISSED", None: "no peer"}


@with_settings("cache_dir")
def bench(
    settings: Settings,
    name: Annotated[str | None, typer.Argument(help="Unset, they are listed.")] = None,
    peers: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="Folder of the peers. Default: ../shared/peers.")
    ] = None,
    scale: Annotated[float, typer.Option(min=0.001, max=20, help="Multiplies every count.")] = 1,
    duration: Annotated[float | None, typer.Option(min=1, max=86_400, help="Seconds to measure for.")] = None,
    chart: Annotated[Path | None, typer.Option(dir_okay=False, help="PNG file to draw `curve` in.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Exit 1 unless every target is met.")] = False,
    as_json: AsJson = False,
) -> None:
    """Run a benchmark on a cluster of its own, and its peers. Exits 1 if a bot was lost or an audit failed."""
    forget_other_clusters(settings)
    import uvloop

    from cluster.bench.lines import LINES
    from cluster.bench.peers import Peers
    from cluster.bench.result import Setup

    if name is None:
        print(*(f"{key:12}{line.__doc__}" for key, line in LINES.items()), sep="\n")
        return
    if name not in LINES:
        raise BadSettingError(f"there is no benchmark {name}; choose from {', '.join(LINES)}")
    if chart is not None:
        _check_chart(name, chart)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its cluster is stopped and its data removed
    with tempfile.TemporaryDirectory(prefix="starshard-bench-") as folder:
        setup = Setup(Path(folder), Peers(peers or _BESIDE_CHECKOUT, settings.cache_dir.absolute()), scale, duration)
        result = uvloop.run(LINES[name](setup))
    if as_json:
        outcome = {key: value for key, value in asdict(result).items() if key != "figures"}
        whole = {"name": name, "standard": setup.is_standard, **result.figures, **outcome, "machine": _machine()}
        print(json.dumps(_rounded(whole), indent=2))
    else:
        _print(result, setup.is_standard)
    if chart is not None:
        from cluster.bench.chart import draw_curve

        draw_curve(result.figures["points"], chart)
    raise typer.Exit(int(bool(result.failures) or (check and not all(target.met for target in result.targets))))


def _check_chart(name: str, chart: Path) -> None:
    if name != "curve":
        raise BadSettingError("only `curve` has a chart")
    if not os.access(chart.parent, os.W_OK):
        raise BadSettingError(f"cannot write in {chart.parent}")
    if find_spec("matplotlib") is None:
        raise StarshardError("a chart needs matplotlib: pip install matplotlib")


def _machine() -> dict[str, object]:
    models = [line for line in Path("/proc/cpuinfo").read_text().splitlines() if line.startswith("model name")]
    return {
        "cpu": models[0].partition(": ")[2] if models else platform.machine(),
        "cores": len(os.sched_getaffinity(0)),
        "memory_gigabytes": round(psutil.virtual_memory().total / 1e9),
        "python": platform.python_version(),
    }


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_rounded(each) for each in value]
    return round(float(value), 4) if isinstance(value, float) else value


def _print(result: "Result", is_standard: bool) -> None:
    figures = _rounded(result.figures | result.peers)
    if points := figures.pop("points", None):
        print_table(("", *("" for _ in points)), ((key, *(str(point[key]) for point in points)) for key in points[0]))
    print_table(("figure", ""), ((key, str(value)) for key, value in figures.items() if value not in (None, 0, {})))
    if result.targets:
        rows = ((f"{t.key} {t.sign} {t.bound:g}", str(_rounded(t.value)), _VERDICTS[t.met]) for t in result.targets)
        print_table(("target" if is_standard else "target, at the standard size", "measured", ""), rows)
    for failure in result.failures:
        print("FAILED:", failure)
