"""Faults and planned changes that involve a second pool: an upgrade, and the loss of nodes."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

from loadtest.chaos.builds import make_build, next_release
from loadtest.chaos.load import Load
from loadtest.chaos.network import FAR
from loadtest.chaos.testbed import Testbed, expect, is_running, kill_tree, send_signal, wait_for
from loadtest.chaos.two_nodes import TwoNodes
from loadtest.own_cluster import LocalCluster

_POOL = "main"


def _all_in(testbed: Testbed, pool: str) -> bool:
    worlds = testbed.worlds().values()
    return len(worlds) >= testbed.scale.busy_worlds and all(world["pool"] == pool for world in worlds)


def _stop_in_turn(pids: list[int]) -> None:
    for pid in pids:
        send_signal(pid, signal.SIGTERM)
        wait_for(lambda: not is_running(pid), "a process of the old release to exit")  # noqa: B023


def upgrade(testbed: Testbed, load: Load) -> None:
    """Upgrade to a build with a migration and new messages, pool first and then gateways; and back"""
    old, folder = testbed.cluster, testbed.cluster.data.parent
    env = {
        **make_build(folder / "next-build", next_release()),
        "STARSHARD_POSTGRES_URL": old.postgres_url,
        "STARSHARD_REDIS_URL": old.redis_url,
        "STARSHARD_ADMIN_TOKEN": old.admin_token,
    }
    with load, LocalCluster(folder / "next", "--pool=next", gateways=2, env=env) as new:
        testbed.admin_urls = [*old.admin_urls, *new.admin_urls]
        old_processes = [*old.pids("gateway"), *old.pids("director")]
        with load.striking():
            testbed.command("drain", _POOL)
            wait_for(lambda: _all_in(testbed, "next"), "every world to be in the new pool")
        with testbed.no_restarts():
            with load.striking():
                _stop_in_turn(old_processes)
            time.sleep(2)

        testbed.await_gateways()  # the old build again, now on the newer schema
        time.sleep(2)  # until the new gateways have heard of them
        with load.striking():
            testbed.command("drain", _POOL, "--undo")
            wait_for(lambda: len(testbed.status()["pools"]) == 2, "the old pool to be back")
            testbed.command("drain", "next")
            wait_for(lambda: _all_in(testbed, _POOL), "every world to be back in the old pool")
            expect(new.stop() == 0, "the new build did not stop cleanly")
        testbed.admin_urls = list(old.admin_urls)


@contextmanager
def _on_two_nodes(testbed: Testbed, load: Load) -> Iterator[tuple[TwoNodes, dict[str, int]]]:
    """Under load, with worlds on the worker, and room for all of them on the head. Gives those worlds' epochs."""
    with TwoNodes(
        testbed, head_shards=testbed.scale.busy_worlds + 2, worker_shards=testbed.scale.busy_worlds + 2
    ) as nodes:
        testbed.command("drain", _POOL)
        try:
            with load:
                worker = nodes.nodes()[FAR]
                testbed.settle()
                for world in sorted(testbed.worlds())[: (testbed.scale.busy_worlds + 1) // 2]:
                    testbed.command("move", world, "--to", FAR)
                testbed.settle()
                on_worker = {
                    name: world["epoch"] for name, world in testbed.worlds().items() if world["node"] == worker
                }
                expect(on_worker, "no world was on the worker")
                yield nodes, on_worker
        finally:
            if any(pool["name"] == _POOL and pool["draining"] for pool in testbed.status()["pools"]):
                testbed.command("drain", _POOL, "--undo")


def _await_all(testbed: Testbed, epochs: dict[str, int]) -> None:
    for world, epoch in epochs.items():
        testbed.await_new_shard(world, epoch)


def drain_node(testbed: Testbed, load: Load) -> None:
    """`starshard drain` one of two nodes, while players keep arriving"""
    with _on_two_nodes(testbed, load) as (nodes, _):
        worker = nodes.nodes()[FAR]
        with load.striking():
            testbed.command("drain", FAR)
        load.probes.visit_new_world()
        status = testbed.status()
        expect(all(world["node"] != worker for world in status["worlds"]), "a world was placed on the drained node")
        wait_for(
            lambda: all(s["node"] != worker for s in testbed.status()["shards"]), "the drained node to have no shard"
        )


def stop_node(testbed: Testbed, load: Load) -> None:
    """SIGTERM a Ray worker, as Kubernetes does"""
    with _on_two_nodes(testbed, load) as (nodes, epochs), load.striking():
        nodes.worker.terminate()
        _await_all(testbed, epochs)


def kill_node(testbed: Testbed, load: Load) -> None:
    """SIGKILL one of two Ray nodes"""
    with _on_two_nodes(testbed, load) as (nodes, epochs), load.striking():
        kill_tree(nodes.worker)
        _await_all(testbed, epochs)


def cut_off_node(testbed: Testbed, load: Load) -> None:
    """Cut one of two Ray nodes off the network, and connect it again"""
    with _on_two_nodes(testbed, load) as (nodes, epochs):
        with load.striking():
            nodes.far.cut_off()
            _await_all(testbed, epochs)
        nodes.far.connect()
        time.sleep(3)  # its shards now get to try their last commits


def kill_head(testbed: Testbed, load: Load) -> None:
    """SIGKILL the head of one pool; another pool takes its worlds"""
    with _on_two_nodes(testbed, load) as (nodes, _):
        testbed.command("drain", _POOL, "--undo")
        (gcs,) = [child for child in psutil.Process(nodes.head.pid).children() if child.name() == "gcs_server"]
        with load.striking():
            gcs.kill()
            wait_for(lambda: _all_in(testbed, _POOL), "every world to be in the other pool")
