"""Rewrites the table of metrics in a page of the manual: `python -m cluster.metrics_reference PAGE`."""

import sys
from collections.abc import Iterator
from pathlib import Path

from prometheus_client.metrics import MetricWrapperBase

from cluster.settings_reference import MARK
from gateway import metrics
from gateway.galaxy_metrics import GalaxyMetrics
from loadtest.fleet.metrics import FleetMetrics


def _rows() -> Iterator[str]:
    declared = [each for name, each in vars(metrics).items() if name.isupper() and isinstance(each, MetricWrapperBase)]
    families = [(family, metric._labelnames) for metric in declared for family in metric.describe()]
    collected = [*GalaxyMetrics().collect(), *FleetMetrics().collect()]
    for family, labels in [*families, *((family, vars(family)["_labelnames"]) for family in collected)]:
        name = family.name + "_total" * (family.type == "counter")
        yield f"| `{name}` | {family.type} | {', '.join(labels)} | {family.documentation} |\n"


def with_current_table(page: str) -> str:
    head = "\n| Metric | Type | Labels | Meaning |\n|---|---|---|---|\n"
    return page[: page.index(MARK)] + MARK + head + "".join(_rows())


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(with_current_table(path.read_text(encoding="utf-8")), encoding="utf-8")
