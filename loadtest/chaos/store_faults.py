"""Faults that strike Postgres and Redis."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

from loadtest.chaos.load import Load
from loadtest.chaos.rig import Rig, expect, is_running, send_signal, wait_for


@contextmanager
def _stopped(rig: Rig, role: str, number: signal.Signals) -> Iterator[None]:
    (pid,) = rig.cluster.pids(role)
    with rig.no_restarts():
        send_signal(pid, number)
        wait_for(lambda: not is_running(pid), f"{role} to exit")
        yield


@contextmanager
def _undisturbed(rig: Rig) -> Iterator[None]:
    rig.settle()
    epochs = rig.epochs()
    pids = [*rig.cluster.pids("gateway"), *rig.cluster.pids("director"), *rig.cluster.pids("shard")]
    busy = set(pids) - set(rig.shard_pids(None))
    yield
    rig.settle()
    expect(all(map(is_running, busy)), "a process exited")
    expect(rig.epochs() == epochs, "a world got a new shard")


def _postgres_family(rig: Rig) -> list[psutil.Process]:
    postmaster = psutil.Process(rig.cluster.pids("postgres")[0])
    return [postmaster, *postmaster.children()]


def stop_postgres(rig: Rig, load: Load) -> None:
    """Stop Postgres for the length of an outage"""
    with load, _undisturbed(rig), load.striking(), _stopped(rig, "postgres", signal.SIGINT):
        _sit_out(rig, load)


def freeze_postgres(rig: Rig, load: Load) -> None:
    """Freeze Postgres for the length of an outage, so that it neither answers nor hangs up"""
    with load, _undisturbed(rig), load.striking():
        family = _postgres_family(rig)
        try:
            for process in family:
                send_signal(process.pid, signal.SIGSTOP)
            _sit_out(rig, load)
        finally:
            for process in family:
                send_signal(process.pid, signal.SIGCONT)


def _sit_out(rig: Rig, load: Load) -> None:
    time.sleep(1)  # for answers that were on their way
    answers = load.probes.answers
    time.sleep(rig.scale.outage_s - 1)
    load.probes.expect_chat_and_movement()
    expect(load.probes.answers == answers, "an intent was answered while Postgres was away")


def drop_connections(rig: Rig, load: Load) -> None:
    """End all of Postgres's connections, in the middle of commits, several times a second"""
    with load, _undisturbed(rig), load.striking():
        postmaster = _postgres_family(rig)[0]
        for _ in range(8 * rig.scale.repeats):
            for backend in postmaster.children():
                with suppress(psutil.NoSuchProcess):
                    if "127.0.0.1" in " ".join(backend.cmdline()):
                        backend.terminate()
            time.sleep(rig.random.uniform(0.1, 0.4))


def kill_in_outage(rig: Rig, load: Load) -> None:
    """SIGKILL Postgres, and then a shard that holds unsaved work"""
    with load:
        world, epoch, pid = rig.pick_victim()
        with load.striking():
            with _stopped(rig, "postgres", signal.SIGKILL):
                time.sleep(2)
                send_signal(pid, signal.SIGKILL)
            rig.await_new_shard(world, epoch)


def stop_redis(rig: Rig, load: Load) -> None:
    """SIGKILL Redis, and start it empty after an outage"""
    with load, _undisturbed(rig), load.striking():
        with _stopped(rig, "redis", signal.SIGKILL):
            answers = load.probes.answers
            time.sleep(rig.scale.outage_s)
            expect(load.probes.answers > answers, "play stopped while Redis was away")
        wait_for(lambda: rig.status()["players"] == load.players, "presence to be whole again", 20)
