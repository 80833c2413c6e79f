"""Faults that strike Starshard's own processes: shards, gateways and the director."""

import signal
import time

from loadtest.chaos.load import Load
from loadtest.chaos.testbed import Testbed, expect, is_running, kill_tree, send_signal, wait_for

_STOP_S = 15
"""Well within the time after which the director would end an abandoned shard in any case."""


def nothing(testbed: Testbed, load: Load) -> None:
    """No fault, for comparison"""
    with load:
        for _ in range(testbed.scale.repeats):
            with load.striking(testbed.pick_victim()[0]):
                time.sleep(1)


def kill_shard(testbed: Testbed, load: Load) -> None:
    """SIGKILL a random busy shard, with a warm one waiting"""
    with load:
        for _ in range(testbed.scale.repeats):
            world, epoch, pid = testbed.pick_victim()
            time.sleep(testbed.random.uniform(0, 0.5))
            with load.striking(world):
                send_signal(pid, signal.SIGKILL)
                testbed.await_new_shard(world, epoch)
            time.sleep(1)  # a world that dies within seconds of opening, time after time, is held back on purpose


def freeze_shard(testbed: Testbed, load: Load) -> None:
    """Freeze a shard in play until it is replaced, then wake it"""
    with load:
        for _ in range(testbed.scale.repeats):
            world, epoch, pid = testbed.pick_victim()
            with load.striking(world):
                send_signal(pid, signal.SIGSTOP)
                testbed.await_new_shard(world, epoch)
            time.sleep(1)  # so that what it still has to write is out of date
            _wake(pid)
            # It might also have stopped because its write failed for some other, lucky reason.
            expect(testbed.has_logged("world fenced", world, epoch), "a replaced shard got past the fence")


def freeze_opening(testbed: Testbed, load: Load) -> None:
    """Freeze shards as they open a world, just before the claim and just after it"""
    with load:
        world, epoch, pid = testbed.pick_victim()
        warm = testbed.shard_pids(None)[0]
        with load.striking(world):
            send_signal(warm, signal.SIGSTOP)
            send_signal(pid, signal.SIGKILL)
            testbed.await_new_shard(world, epoch)
        _wake(warm)

        world, epoch, pid = testbed.pick_victim()
        with load.striking(world):
            send_signal(pid, signal.SIGKILL)
            (heir,) = wait_for(lambda: set(testbed.shard_pids(world)) - {pid}, f"a new shard for {world}", pause_s=0)
            send_signal(heir, signal.SIGSTOP)
            testbed.await_new_shard(world, epoch + 1)
        _wake(heir)


def _wake(pid: int) -> None:
    send_signal(pid, signal.SIGCONT)
    wait_for(lambda: not is_running(pid), "a replaced shard to stop after it woke", _STOP_S)


def move_world(testbed: Testbed, load: Load) -> None:
    """`starshard move` a busy world"""
    with load:
        for _ in range(testbed.scale.repeats):
            world, epoch, _pid = testbed.pick_victim()
            with load.striking(world):
                testbed.command("move", world)
                testbed.await_new_shard(world, epoch)


def kill_gateway(testbed: Testbed, load: Load) -> None:
    """SIGKILL each gateway in turn; its clients resume through the other"""
    _end_gateways(testbed, load, signal.SIGKILL)


def stop_gateway(testbed: Testbed, load: Load) -> None:
    """SIGTERM each gateway in turn; it sends its clients on"""
    _end_gateways(testbed, load, signal.SIGTERM)


def _end_gateways(testbed: Testbed, load: Load, number: signal.Signals) -> None:
    with load:
        for pid in testbed.cluster.pids("gateway"):
            with testbed.no_restarts(), load.striking():
                send_signal(pid, number)
                wait_for(lambda: not is_running(pid), "the gateway to exit")  # noqa: B023
            testbed.await_gateways()


def kill_director(testbed: Testbed, load: Load) -> None:
    """SIGKILL the director; the next adopts the shards"""
    with load:
        testbed.settle()
        epochs, (pid,) = testbed.epochs(), testbed.cluster.pids("director")
        with load.striking():
            send_signal(pid, signal.SIGKILL)
            moved = min(epochs)
            testbed.command("move", moved)  # which takes a director
        # Traders leave worlds to close and open others, but a probe keeps each of these open.
        held = epochs.keys() & {client.world for client in load.probes.clients} - {moved}
        changed = [world for world, epoch in testbed.epochs().items() if world in held and epoch != epochs[world]]
        expect(not changed, "a world got a new shard because its director was restarted")


def kill_ray(testbed: Testbed, load: Load) -> None:
    """SIGKILL the head of `up`'s own Ray, which takes every shard with it"""
    with load:
        testbed.settle()
        epochs = testbed.epochs()
        with load.striking():
            send_signal(testbed.cluster.pids("ray")[0], signal.SIGKILL)
            for world, epoch in epochs.items():
                testbed.await_new_shard(world, epoch)


def kill_everything(testbed: Testbed, load: Load) -> None:
    """SIGKILL every process at once, Postgres too, and start again"""
    with load:
        testbed.settle()
        with load.striking():
            kill_tree(testbed.cluster.process)
            testbed.cluster.start()
