"""One run of one program under a keeper, as the supervisor sees it."""

import asyncio
import json
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

import psutil

from cluster.local.keeper import Launch

_POLL_S = 0.1


@dataclass(frozen=True)
class Exit:
    code: int  # negative for a signal
    cause: str  # the line of its last output that most likely says why

    def __str__(self) -> str:
        if self.code < 0:
            return f"ended by signal {-self.code}"
        return self.cause.removeprefix("error: ") or f"exit code {self.code}"


def python_module(module: str, *arguments: str) -> list[str]:
    # -P, or a folder named `shared` or `cluster` in the working directory would be imported in place of ours.
    return [sys.executable, "-P", "-m", module, *arguments]


class Child:
    """The program ends, with all its descendants, when this process does. `inherit` stays open until they have."""

    def __init__(self, launch: Launch, log: Path, inherit: Sequence[IO[bytes]] = ()) -> None:
        self._keeper = subprocess.Popen(
            python_module("cluster.local.keeper", str(log)),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            pass_fds=[file.fileno() for file in inherit],
            start_new_session=True,  # Ctrl-C is for the supervisor alone
        )
        assert self._keeper.stdin
        assert self._keeper.stdout
        self._lifeline, self._reports = self._keeper.stdin, self._keeper.stdout
        self._exit: Exit | None = None
        self.process: psutil.Process | None = None
        self._lifeline.write(json.dumps(asdict(launch)).encode() + b"\n")
        self._lifeline.flush()
        self._report = json.loads(self._reports.readline() or "{}")
        with suppress(KeyError, psutil.NoSuchProcess):
            self.process = psutil.Process(self._report["pid"])

    def poll(self) -> Exit | None:
        """How it ended, once nothing of it is left."""
        if self._exit is None and self._keeper.poll() is not None:
            self._lifeline.close()
            with self._reports:
                self._report |= json.loads(self._reports.readline() or "{}")
            if "code" not in self._report:  # the keeper itself was killed, and could not clear up
                with suppress(ProcessLookupError):
                    os.killpg(self._keeper.pid, signal.SIGKILL)
            self._exit = Exit(self._report.get("code", self._keeper.returncode), self._report.get("cause", ""))
        return self._exit

    async def wait(self) -> Exit:
        while (ended := self.poll()) is None:  # noqa: ASYNC110 - polling ties it to no one event loop
            await asyncio.sleep(_POLL_S)
        return ended

    async def kill(self) -> Exit:
        self._lifeline.close()
        return await self.wait()

    async def stop(self, stop_signal: int, patience_s: float) -> Exit:
        if self.process is not None:
            with suppress(psutil.NoSuchProcess):
                self.process.send_signal(stop_signal)
                self.process.resume()  # a suspended process would never see the signal
        try:
            return await asyncio.wait_for(self.wait(), patience_s)
        except TimeoutError:
            return await self.kill()
