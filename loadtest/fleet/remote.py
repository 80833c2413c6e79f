"""A squad in a process of its own, and that process's program. The two talk in lines of JSON."""

import asyncio
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress

import msgspec
import uvloop

from loadtest.fleet.figures import Figures
from loadtest.fleet.plan import Plan
from loadtest.fleet.progress import Phase, Progress
from loadtest.fleet.squad import Squad, Tell
from shared.errors import StarshardError

_LONGEST_LINE = 1 << 24
_Brief = tuple[Plan, int, list[str]]
_Order = Phase | None
"""How far every squad has come; or None, to stop."""
_News = tuple[Phase, Progress] | Figures


def _line(message: object) -> bytes:
    return msgspec.json.encode(message) + b"\n"


class RemoteSquad:
    def __init__(self, plan: Plan, number: int, worlds: Sequence[str], tell: Tell) -> None:
        self._number, self._tell = number, tell
        self._orders: asyncio.Queue[object] = asyncio.Queue()
        self._orders.put_nowait((plan, number, worlds))

    def hear(self, least: Phase) -> None:
        self._orders.put_nowait(least)

    def stop(self) -> None:
        self._orders.put_nowait(None)

    async def run(self) -> Figures:
        ours, theirs = socket.socketpair()
        with theirs:
            # In a session of its own, since Ctrl-C is for the fleet as a whole to deal with.
            command = sys.executable, "-P", "-m", __name__, str(theirs.fileno())
            process = await asyncio.create_subprocess_exec(*command, pass_fds=[theirs.fileno()], start_new_session=True)
        reader, writer = await asyncio.open_connection(sock=ours, limit=_LONGEST_LINE)
        ordering = asyncio.create_task(self._pass_orders(writer))
        try:
            with suppress(ConnectionError):
                while (line := await reader.readline()).endswith(b"\n"):
                    if isinstance(news := msgspec.json.decode(line, type=_News), Figures):
                        return news
                    self._tell(*news)
            raise StarshardError(f"process {self._number + 1} of the fleet ended with code {await process.wait()}")
        finally:
            ordering.cancel()
            writer.close()
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()

    async def _pass_orders(self, writer: asyncio.StreamWriter) -> None:
        while True:
            writer.write(_line(await self._orders.get()))


async def _serve(line: socket.socket) -> None:
    reader, writer = await asyncio.open_connection(sock=line, limit=_LONGEST_LINE)
    squad = Squad(*msgspec.json.decode(await reader.readline(), type=_Brief), lambda *news: writer.write(_line(news)))

    async def run() -> None:
        figures = await squad.run()
        sys.stdout.flush()
        writer.write(_line(figures))

    with suppress(ConnectionError):
        async with asyncio.TaskGroup() as group:
            running = group.create_task(run())
            while order_line := await reader.readline():
                if (order := msgspec.json.decode(order_line, type=_Order)) is None:
                    squad.stop()
                else:
                    squad.hear(order)
            running.cancel()


if __name__ == "__main__":
    uvloop.run(_serve(socket.socket(fileno=int(sys.argv[1]))))
