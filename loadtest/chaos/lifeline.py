"""Lets a run be stopped through `unshare`, which passes no signal on: it stops when a pipe from outside closes."""

import os
import signal
import subprocess
import threading
from typing import NoReturn

_VARIABLE = "_STARSHARD_LIFELINE"
_STOPS = signal.SIGINT, signal.SIGTERM


def hold(command: list[str]) -> int:
    """Run it, and return its exit code. It is stopped when this process is asked to stop, or is killed."""
    inner, outer = os.pipe()
    with os.fdopen(outer, "wb", buffering=0) as line:
        for number in _STOPS:
            signal.signal(number, lambda *_: line.close())
        return subprocess.run(command, env={**os.environ, _VARIABLE: str(inner)}, pass_fds=[inner]).returncode


def is_held() -> bool:
    return _VARIABLE in os.environ


def stop_when_asked() -> None:
    """SIGTERM and the end of the line act as Ctrl-C does."""
    for number in _STOPS:
        signal.signal(number, _interrupt)
    if is_held():
        threading.Thread(target=_watch, args=(int(os.environ[_VARIABLE]),), daemon=True).start()


def _interrupt(*_: object) -> NoReturn:
    # A signal to the whole group closes the line too, which must not cut the cleaning up short.
    signal.signal(signal.SIGTERM, lambda *_: None)
    raise KeyboardInterrupt


def _watch(line: int) -> None:
    os.read(line, 1)
    signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
