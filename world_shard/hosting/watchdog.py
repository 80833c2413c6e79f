"""Interrupts a call that does not return. Ray runs no actor on the main thread, so a signal cannot do it."""

import ctypes
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import NoReturn

LOOK_S, LOOKS = 0.1, 10
"""Looks are counted, not seconds, so that a pause of the whole process is nobody's fault."""


class Overdue(BaseException):
    """No `except Exception` of a plugin's catches it."""


def _raise_in(thread: int, kind: type[BaseException] | None) -> None:
    """None takes back one that has not been raised yet."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), kind and ctypes.py_object(kind))


class Watchdog:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._thread: int | None = None
        self._looks = 0
        threading.Thread(target=self._keep_looking, name="plugin watchdog", daemon=True).start()

    def call(self, run: Callable[[], object]) -> None:
        """Raises Overdue from within `run` or just after it, and never later."""
        thread = threading.get_ident()
        try:
            with self._lock:
                self._thread, self._looks = thread, 0
            run()
        finally:
            with self._lock:
                was_interrupted, self._thread = self._thread is None, None
            if was_interrupted:
                _raise_in(thread, None)
        if was_interrupted:
            raise Overdue

    def _keep_looking(self) -> NoReturn:
        while True:
            time.sleep(LOOK_S)
            with self._lock:
                self._looks += 1
                if self._thread is not None and self._looks > LOOKS:
                    thread, self._thread = self._thread, None
                    _raise_in(thread, Overdue)


@cache
def watchdog() -> Watchdog:
    """This process's own."""
    return Watchdog()
