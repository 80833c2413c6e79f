"""The small process between the supervisor and one child, which sees to it that nothing of that child is left behind.

It reads a `Launch` as one line of JSON and answers with the child's pid. It then copies the child's output to a
rotating log until the child exits or standard input closes, which is how it learns that the supervisor is gone, even
by SIGKILL. Either way it kills every descendant, and only then reports the exit code and the likely cause.
"""

import json
import logging
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from logging.handlers import RotatingFileHandler
from typing import IO

import psutil

from cluster.local import privileges

LOG_BYTES = 10_000_000
_LINE_BYTES = 16_384
_ABANDON_GRACE_S = 2
_CAUSE = re.compile(r"^(\w+: )?error: |\b(FATAL|PANIC): |^[\w.]+(Error|Exception): | # (Failed|Could not)")


@dataclass(frozen=True)
class Launch:
    argv: list[str]
    env: dict[str, str] = field(repr=False)
    cwd: str = "/"
    user: tuple[int, int] | None = None  # uid and gid, for root to turn into
    must_reach: list[str] = field(default_factory=list)  # paths that this user needs
    abandon_signal: int = signal.SIGKILL  # sent first when the child has to go at once
    scratch: str | None = None  # a folder that is removed after the child


def _prepare_child(launch: Launch) -> None:
    if launch.user is not None:
        try:
            privileges.become(*launch.user, launch.must_reach)
        except OSError as error:
            advice = f"run as an ordinary user, or let others reach {' and '.join(launch.must_reach)}"
            os.write(2, f"error: cannot turn from root into user {launch.user[0]} ({error}); {advice}\n".encode())
            os._exit(1)
    privileges.die_with_parent()


def _copy_output(output: IO[bytes], log: logging.Handler, tail: deque[str]) -> None:
    while raw := output.readline(_LINE_BYTES):
        line = raw.decode(errors="replace").rstrip()
        log.emit(logging.makeLogRecord({"msg": line}))
        if line:
            tail.append(line)


def _abandon_when_alone(child: psutil.Process, abandon_signal: int) -> None:
    while os.read(0, 1):
        pass
    with suppress(psutil.NoSuchProcess):
        child.send_signal(abandon_signal)
        threading.Event().wait(_ABANDON_GRACE_S)
        child.kill()


def _kill_descendants() -> None:
    with suppress(ChildProcessError):
        while True:
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            os.wait()


def _report(**fields: object) -> None:
    with suppress(BrokenPipeError):
        os.write(1, json.dumps(fields).encode() + b"\n")


def _keep(launch: Launch, log_path: str) -> tuple[int, str]:
    logging.raiseExceptions = False  # a full disk must not stall the child
    log = RotatingFileHandler(log_path, maxBytes=LOG_BYTES, backupCount=1, encoding="utf-8", delay=True)
    started = subprocess.Popen(
        launch.argv,
        env=launch.env,
        cwd=launch.cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        preexec_fn=partial(_prepare_child, launch),
    )
    child = psutil.Process(started.pid)
    _report(pid=child.pid)
    tail: deque[str] = deque(maxlen=2_000)  # Ray says a great deal as its driver exits
    copier = threading.Thread(target=_copy_output, args=(started.stdout, log, tail), daemon=True)
    copier.start()
    threading.Thread(target=_abandon_when_alone, args=(child, launch.abandon_signal), daemon=True).start()

    while (ended := os.wait())[0] != child.pid:
        pass  # an adopted orphan
    started.returncode = os.waitstatus_to_exitcode(ended[1])
    _kill_descendants()
    copier.join(timeout=2)
    causes = [line for line in tail if _CAUSE.search(line)] or tail
    return started.returncode, causes[-1][:2000] if causes else ""


def main() -> None:
    # A service manager signals every process at once; the order of stopping is still the supervisor's.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: None)
    privileges.adopt_orphans()
    if not (line := sys.stdin.readline()):
        return
    launch = Launch(**json.loads(line))
    try:
        code, cause = _keep(launch, log_path=sys.argv[1])
    except OSError as error:
        code, cause = 127, str(error)
    if launch.scratch:
        shutil.rmtree(launch.scratch, ignore_errors=True)
    _report(code=code, cause=cause)


if __name__ == "__main__":
    main()
