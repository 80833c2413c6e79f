"""Keeps a list of the pool's Ray nodes, without the director's loop ever waiting on Ray's head."""

import threading
import time

import ray
import structlog
from ray._private.state import state as ray_state

from cluster.director.placement import Node

_POLL_S = 1.0
_STALE_S = 5.0
_SUSPECT_S = 30.0
log = structlog.get_logger()


class RayNodes:
    def __init__(self) -> None:
        self._suspected_s: dict[str, float] = {}
        self._read()
        # A daemon, since a call to a dead head hangs for a minute and must not hold up the exit.
        threading.Thread(target=self._keep_reading, daemon=True).start()

    def _read(self) -> None:
        # Ray marks a node as draining when it gets SIGTERM, but has no public call that says so.
        draining = ray_state.get_draining_nodes()
        self._found = [
            (node["NodeID"], node["NodeManagerAddress"], node["Resources"].get("CPU", 0), node["NodeID"] in draining)
            for node in ray.nodes()  # type: ignore[no-untyped-call]
            if node["Alive"]
        ]
        self._read_s = time.monotonic()

    def _keep_reading(self) -> None:
        while True:
            time.sleep(_POLL_S)
            try:
                self._read()
            except Exception as error:
                log.warning("Ray's head does not answer", cause=str(error))

    @property
    def head_answers(self) -> bool:
        return time.monotonic() - self._read_s < _STALE_S

    def suspect(self, node: str | None) -> None:
        if node is not None:
            self._suspected_s[node] = time.monotonic()

    def snapshot(self) -> dict[str, Node]:
        """By id, with no shards or worlds counted yet."""
        now_s = time.monotonic()
        self._suspected_s = {node: since for node, since in self._suspected_s.items() if now_s - since < _SUSPECT_S}
        return {found[0]: Node(*found, suspect=found[0] in self._suspected_s) for found in self._found}
