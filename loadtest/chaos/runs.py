"""The list of faults, and one run of each: load, strike, audit, verdict."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from loadtest.chaos import pool_faults, process_faults, store_faults
from loadtest.chaos.builds import SABOTAGES, make_build
from loadtest.chaos.load import Load
from loadtest.chaos.network import is_isolated
from loadtest.chaos.testbed import Scale, Testbed
from loadtest.fleet.figures import total
from loadtest.own_cluster import LocalCluster
from shared.errors import StarshardError

_COUNTS = "edits_accepted", "disconnects", "resumes", "items_audited", "items_in_doubt", "missions_audited"
_LOSSES = ("edits_lost", "items_lost", "items_duplicated", "chunk_mismatches", "missions_paid_twice")


class Fault(NamedTuple):
    strike: Callable[[Testbed, Load], None]
    closes_sockets: bool = False
    needs_namespace: bool = False


FAULTS = {
    fault.strike.__name__.replace("_", "-"): fault
    for fault in (
        Fault(process_faults.nothing),
        Fault(process_faults.kill_shard),
        Fault(process_faults.freeze_shard),
        Fault(process_faults.freeze_opening),
        Fault(process_faults.move_world),
        Fault(process_faults.stop_gateway),
        Fault(process_faults.kill_gateway, closes_sockets=True),
        Fault(process_faults.kill_director),
        Fault(process_faults.kill_ray),
        Fault(process_faults.kill_everything, closes_sockets=True),
        Fault(store_faults.drop_connections),
        Fault(store_faults.stop_postgres),
        Fault(store_faults.freeze_postgres),
        Fault(store_faults.kill_in_outage),
        Fault(store_faults.stop_redis),
        Fault(pool_faults.upgrade),
        Fault(pool_faults.drain_node, needs_namespace=True),
        Fault(pool_faults.stop_node, needs_namespace=True),
        Fault(pool_faults.kill_node, needs_namespace=True),
        Fault(pool_faults.cut_off_node, needs_namespace=True),
        Fault(pool_faults.kill_head, needs_namespace=True),
    )
}


@dataclass(frozen=True)
class Outcome:
    """A figure is None where the run did not get far enough to measure it."""

    fault: str
    verdict: str
    """`clean`, `FAILED` or `skipped`."""
    problems: tuple[str, ...] = ()
    strikes: int = 0
    median_stall_s: float | None = None
    longest_stall_s: float | None = None
    edits_accepted: int | None = None
    disconnects: int | None = None
    resumes: int | None = None
    edits_lost: int | None = None
    items_lost: int | None = None
    items_duplicated: int | None = None
    chunk_mismatches: int | None = None
    missions_paid_twice: int | None = None
    missions_audited: int | None = None
    items_audited: int | None = None
    items_in_doubt: int | None = None
    deeds: dict[str, int] | None = None


def run_faults(names: Sequence[str], scale: Scale, folder: Path, sabotage: str | None = None) -> Iterator[Outcome]:
    """On one cluster, which is started afresh after any failure."""
    env = make_build(folder / "build", SABOTAGES[sabotage]) if sabotage else None
    flags = f"--seed={scale.seed}", f"--preset={scale.preset}", "--linger-s=5"
    pending, starts = list(names), 0
    while pending:
        starts += 1
        with LocalCluster(folder / f"cluster-{starts}" / "data", *flags, gateways=2, env=env) as cluster:
            if scale.survivors or scale.traders:  # to put probes and camps in each world, and keep the probes alive
                Testbed(cluster, env, scale).allow("free_travel", "cheats")
            while pending:
                yield (outcome := _run(pending.pop(0), Testbed(cluster, env, scale)))
                if outcome.verdict == "FAILED":
                    break


def _run(name: str, testbed: Testbed) -> Outcome:
    fault, load = FAULTS[name], Load(testbed, testbed.cluster.data.parent)
    if fault.needs_namespace and not is_isolated():
        return Outcome(name, "skipped", ("this system allows no network namespace",))
    problems = []
    try:
        fault.strike(testbed, load)
    except StarshardError as error:
        problems.append(str(error))
    if not load.reports:
        return Outcome(name, "FAILED", tuple(problems))

    sums = {key: sum(report[key] or 0 for report in load.reports) for key in (*_COUNTS, *_LOSSES)}
    sums["disconnects"] += load.probe_disconnects
    problems += [f"{key}: {sums[key]}" for key in _LOSSES if sums[key]]
    if sums["disconnects"] and not fault.closes_sockets:
        problems.append("players were disconnected")
    if not (sums["edits_accepted"] or sums["missions_audited"]):
        problems.append("no edit was accepted and no mission posted, so the audit shows nothing")
    if not problems:
        problems += [f"the fleet failed: {', '.join(each['failures'])}" for each in load.reports if not each["passed"]]
    return Outcome(
        name,
        "FAILED" if problems else "clean",
        tuple(problems),
        len(load.stalls_s),
        round(statistics.median(load.stalls_s), 3) if load.stalls_s else None,
        round(max([*load.stalls_s, *(report["longest_stall_s"] or 0 for report in load.reports)]), 3),
        deeds=total(report["deeds"] for report in load.reports),
        **sums,
    )
