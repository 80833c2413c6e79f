"""Reads the CPU time and memory of every process of a local cluster, by role."""

import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

import psutil

from cluster.local.data_folder import RunState


@dataclass(frozen=True)
class Usage:
    role: str
    cpu_s: float
    """With that of its children that have ended."""


@dataclass(frozen=True)
class Reading:
    at_s: float
    by_pid: dict[int, Usage]
    stolen_s: float
    """From this machine, by its hypervisor."""

    def cores_since(self, earlier: "Reading") -> dict[str, float]:
        cores: dict[str, float] = defaultdict(float)
        for reading, sign in ((self, 1), (earlier, -1)):
            for usage in reading.by_pid.values():
                cores[usage.role] += sign * usage.cpu_s / (self.at_s - earlier.at_s)
        return dict(cores)

    def each_since(self, earlier: "Reading", role: str) -> list[float]:
        """The cores of each process in a role that ran throughout."""
        return [
            (usage.cpu_s - earlier.by_pid[pid].cpu_s) / (self.at_s - earlier.at_s)
            for pid, usage in self.by_pid.items()
            if usage.role == role and pid in earlier.by_pid
        ]


def read_usage(state: RunState, shard_pids: set[int]) -> Reading:
    """What has no other role is counted under `up`."""
    roles: dict[psutil.Process, str] = {}
    for record in (state.supervisor, *state.children):
        if (process := record.find()) is not None:
            role = "up" if record is state.supervisor else record.role
            roles |= dict.fromkeys([process, *process.children(recursive=True)], role)
    by_pid = {}
    for process, role in roles.items():
        with suppress(psutil.NoSuchProcess):
            times = process.cpu_times()
            cpu_s = times.user + times.system + times.children_user + times.children_system
            by_pid[process.pid] = Usage("shard" if process.pid in shard_pids else role, cpu_s)
    return Reading(time.monotonic(), by_pid, psutil.cpu_times().steal)


def private_megabytes(pid: int) -> float:
    return psutil.Process(pid).memory_full_info().uss / 1e6
