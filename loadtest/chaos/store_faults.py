"""Faults that strike Postgres and Redis."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from loadtest.chaos.load import Load
from loadtest.chaos.testbed import Testbed, expect, is_running, send_signal, wait_for


@contextmanager
def _stopped(testbed: Testbed, role: str, number: signal.Signals) -> Iterator[None]:
    (pid,) = testbed.cluster.pids(role)
    with testbed.no_restarts():
        send_signal(pid, number)
        wait_for(lambda: not is_running(pid), f"{role} to exit")
        yield


@contextmanager
def _undisturbed(testbed: Testbed) -> Iterator[None]:
    testbed.settle()
    epochs = testbed.epochs()
    pids = [*testbed.cluster.pids("gateway"), *testbed.cluster.pids("director"), *testbed.cluster.pids("shard")]
    busy = set(pids) - set(testbed.shard_pids(None))
    yield
    testbed.settle()
    expect(all(map(is_running, busy)), "a process exited")
    expect(testbed.epochs() == epochs, "a world got a new shard")


def _postgres_family(testbed: Testbed) -> list[psutil.Process]:
    postmaster = psutil.Process(testbed.cluster.pids("postgres")[0])
    return [postmaster, *postmaster.children()]


def stop_postgres(testbed: Testbed, load: Load) -> None:
    """Stop Postgres for the length of an outage"""
    with load, _undisturbed(testbed), load.striking(), _stopped(testbed, "postgres", signal.SIGINT):
        _sit_out(testbed, load)


def freeze_postgres(testbed: Testbed, load: Load) -> None:
    """Freeze Postgres for the length of an outage, so that it neither answers nor hangs up"""
    with load, _undisturbed(testbed), load.striking():
        family = _postgres_family(testbed)
        try:
            for process in family:
                send_signal(process.pid, signal.SIGSTOP)
            _sit_out(testbed, load)
        finally:
            for process in family:
                send_signal(process.pid, signal.SIGCONT)


def _sit_out(testbed: Testbed, load: Load) -> None:
    time.sleep(1)  # for answers that were on their way
    answers = load.probes.answers
    time.sleep(testbed.scale.outage_s - 1)
    load.probes.expect_chat_and_movement()
    expect(load.probes.answers == answers, "an intent was answered while Postgres was away")


def drop_connections(testbed: Testbed, load: Load) -> None:
    """End all of Postgres's connections, in the middle of commits, several times a second"""
    with load, _undisturbed(testbed), load.striking():
        postmaster = _postgres_family(testbed)[0]
        for _ in range(8 * testbed.scale.repeats):
            for backend in postmaster.children():
                with suppress(psutil.NoSuchProcess):
                    if "127.0.0.1" in " ".join(backend.cmdline()):
                        backend.terminate()
            time.sleep(testbed.random.uniform(0.1, 0.4))


def kill_in_outage(testbed: Testbed, load: Load) -> None:
    """SIGKILL Postgres, and then a shard that holds unsaved work"""
    with load:
        world, epoch, pid = testbed.pick_victim()
        with load.striking():
            with _stopped(testbed, "postgres", signal.SIGKILL):
                time.sleep(2)
                send_signal(pid, signal.SIGKILL)
            testbed.await_new_shard(world, epoch)


def stop_redis(testbed: Testbed, load: Load) -> None:
    """SIGKILL Redis, and start it empty after an outage"""
    with load, _undisturbed(testbed), load.striking():
        with _stopped(testbed, "redis", signal.SIGKILL):
            answers = load.probes.answers
            time.sleep(testbed.scale.outage_s)
            expect(load.probes.answers > answers, "play stopped while Redis was away")
        wait_for(lambda: testbed.status()["players"] == load.players, "presence to be whole again", 20)
