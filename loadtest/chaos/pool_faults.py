"""Faults and planned changes that involve a second pool: an upgrade, and the loss of nodes."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

from loadtest.chaos.builds import make_build, next_release
from loadtest.chaos.load import Load
from loadtest.chaos.network import FAR
from loadtest.chaos.rig import Rig, expect, is_running, kill_tree, send_signal, wait_for
from loadtest.chaos.two_nodes import TwoNodes
from loadtest.own_cluster import LocalCluster

_POOL = "main"


def _all_in(rig: Rig, pool: str) -> bool:
    worlds = rig.worlds().values()
    return len(worlds) >= rig.scale.busy_worlds and all(world["pool"] == pool for world in worlds)


def _stop_in_turn(pids: list[int]) -> None:
    for pid in pids:
        send_signal(pid, signal.SIGTERM)
        wait_for(lambda: not is_running(pid), "a process of the old release to exit")  # noqa: B023


def upgrade(rig: Rig, load: Load) -> None:
    """Upgrade to a build with a migration and new messages, pool first and then gateways; and back"""
    old, folder = rig.cluster, rig.cluster.data.parent
    env = {
        **make_build(folder / "next-build", next_release()),
        "STARSHARD_POSTGRES_URL": old.postgres_url,
        "STARSHARD_REDIS_URL": old.redis_url,
        "STARSHARD_ADMIN_TOKEN": old.admin_token,
    }
    with load, LocalCluster(folder / "next", "--pool=next", gateways=2, env=env) as new:
        rig.admin_urls = [*old.admin_urls, *new.admin_urls]
        old_processes = [*old.pids("gateway"), *old.pids("director")]
        with load.striking():
            rig.command("drain", _POOL)
            wait_for(lambda: _all_in(rig, "next"), "every world to be in the new pool")
        with rig.no_restarts():
            with load.striking():
                _stop_in_turn(old_processes)
            time.sleep(2)

        rig.await_gateways()  # the old build again, now on the newer schema
        time.sleep(2)  # until the new gateways have heard of them
        with load.striking():
            rig.command("drain", _POOL, "--undo")
            wait_for(lambda: len(rig.status()["pools"]) == 2, "the old pool to be back")
            rig.command("drain", "next")
            wait_for(lambda: _all_in(rig, _POOL), "every world to be back in the old pool")
            expect(new.stop() == 0, "the new build did not stop cleanly")
        rig.admin_urls = list(old.admin_urls)


@contextmanager
def _on_two_nodes(rig: Rig, load: Load) -> Iterator[tuple[TwoNodes, dict[str, int]]]:
    """Under load, with worlds on the worker, and room for all of them on the head. Gives those worlds' epochs."""
    with TwoNodes(rig, head_shards=rig.scale.busy_worlds + 2, worker_shards=rig.scale.busy_worlds + 2) as nodes:
        rig.command("drain", _POOL)
        try:
            with load:
                worker = nodes.nodes()[FAR]
                rig.settle()
                for world in sorted(rig.worlds())[: (rig.scale.busy_worlds + 1) // 2]:
                    rig.command("move", world, "--to", FAR)
                rig.settle()
                on_worker = {name: world["epoch"] for name, world in rig.worlds().items() if world["node"] == worker}
                expect(on_worker, "no world was on the worker")
                yield nodes, on_worker
        finally:
            if any(pool["name"] == _POOL and pool["draining"] for pool in rig.status()["pools"]):
                rig.command("drain", _POOL, "--undo")


def _await_all(rig: Rig, epochs: dict[str, int]) -> None:
    for world, epoch in epochs.items():
        rig.await_new_shard(world, epoch)


def drain_node(rig: Rig, load: Load) -> None:
    """`starshard drain` one of two nodes, while players keep arriving"""
    with _on_two_nodes(rig, load) as (nodes, _):
        worker = nodes.nodes()[FAR]
        with load.striking():
            rig.command("drain", FAR)
        load.probes.visit_new_world()
        status = rig.status()
        expect(all(world["node"] != worker for world in status["worlds"]), "a world was placed on the drained node")
        wait_for(lambda: all(s["node"] != worker for s in rig.status()["shards"]), "the drained node to have no shard")


def stop_node(rig: Rig, load: Load) -> None:
    """SIGTERM a Ray worker, as Kubernetes does"""
    with _on_two_nodes(rig, load) as (nodes, epochs), load.striking():
        nodes.worker.terminate()
        _await_all(rig, epochs)


def kill_node(rig: Rig, load: Load) -> None:
    """SIGKILL one of two Ray nodes"""
    with _on_two_nodes(rig, load) as (nodes, epochs), load.striking():
        kill_tree(nodes.worker)
        _await_all(rig, epochs)


def cut_off_node(rig: Rig, load: Load) -> None:
    """Cut one of two Ray nodes off the network, and connect it again"""
    with _on_two_nodes(rig, load) as (nodes, epochs):
        with load.striking():
            nodes.far.cut_off()
            _await_all(rig, epochs)
        nodes.far.connect()
        time.sleep(3)  # its shards now get to try their last commits


def kill_head(rig: Rig, load: Load) -> None:
    """SIGKILL the head of one pool; another pool takes its worlds"""
    with _on_two_nodes(rig, load) as (nodes, _):
        rig.command("drain", _POOL, "--undo")
        (gcs,) = [child for child in psutil.Process(nodes.head.pid).children() if child.name() == "gcs_server"]
        with load.striking():
            gcs.kill()
            wait_for(lambda: _all_in(rig, _POOL), "every world to be in the other pool")
