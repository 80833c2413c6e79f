"""A player in each world who asks for something every moment, so that any stall of that world is seen and timed."""

import asyncio
import secrets
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Coroutine, Sequence
from contextlib import AsyncExitStack, suppress
from typing import Any, NoReturn, TypeVar

from loadtest import Client, Refused, connect
from loadtest.chaos.testbed import FaultError
from shared.protocol.intents import MoveStack

T = TypeVar("T")
_PAUSE_S, _RETRY_S = 0.01, 0.1
_PATIENCE_S = 120
_AT = (-300, 150)


class Probes:
    """They run on a thread of their own. Having joined after the fleet, they are the last to enter a new shard."""

    def __init__(self, urls: Sequence[str], worlds: Sequence[str], patience_s: float, with_voids: bool = False) -> None:
        """with_voids: some of the worlds are space or stations, where nobody can start."""
        self._urls, self._patience_s = list(urls), patience_s
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._stack = AsyncExitStack()
        self._waits: dict[str, list[tuple[float, float]]] = defaultdict(list)
        """By world: when each intent was sent, and when it was answered."""
        self.clients: list[Client] = []
        self._tasks: list[asyncio.Task[NoReturn]] = []
        self._run((self._join_by_travel if with_voids else self._join)(worlds), "the probes to join")

    def _run(self, work: Coroutine[Any, Any, T], what: str, timeout_s: float = _PATIENCE_S) -> T:
        try:
            return asyncio.run_coroutine_threadsafe(asyncio.wait_for(work, timeout_s), self._loop).result()
        except TimeoutError:
            raise FaultError(f"waited {timeout_s:g} s for {what}") from None

    async def _connect(self, world: str | None) -> Client:
        self._urls.append(self._urls.pop(0))
        name, token = f"probe-{secrets.token_hex(5)}", secrets.token_hex(16)
        joining = connect(list(self._urls), name, token, radius=1, start_world=world, start_at=_AT)
        self.clients.append(client := await self._stack.enter_async_context(joining))
        return client

    async def _join(self, worlds: Sequence[str]) -> None:
        await self._connect(worlds[0])  # a witness of the first probe's moves and chat
        for world in worlds:
            self._tasks.append(asyncio.create_task(self._keep_asking(await self._connect(world))))

    async def _join_by_travel(self, worlds: Sequence[str]) -> None:
        witness = await self._connect(None)
        bodies = [world for world in worlds if world in witness.catalogue.bodies]
        await witness.travel(bodies[0], _AT)
        for world in sorted(worlds, key=lambda world: world not in bodies):
            client = await self._connect(world if world in bodies else bodies[0])
            if client.world != world:
                await client.travel(world, _AT)
            self._tasks.append(asyncio.create_task(self._keep_asking(client)))

    @property
    def spaces(self) -> set[str]:
        return {client.world for client in self.clients if client.catalogue.worlds[client.world].kind == "space"}

    async def _keep_asking(self, client: Client) -> NoReturn:
        while True:
            sent_s = time.monotonic()
            await client.submit(lambda seq: MoveStack(seq, client.world, 0, 0, 1))
            self._waits[client.world].append((sent_s, time.monotonic()))
            await asyncio.sleep(_PAUSE_S)

    def make_immortal(self, make_admin: Callable[[str], None]) -> None:
        """The dead wait for Postgres and wake far away, which would pass for a stall. It needs the rule `cheats`."""

        async def protect(client: Client) -> None:
            while client.session.rules.harm:
                with suppress(Refused):  # until its world has heard of the role
                    await client.command("/god on")
                await asyncio.sleep(_RETRY_S)

        for client in self.clients:
            make_admin(client.name)
        for client in self.clients:
            self._run(protect(client), "a probe to be out of harm's way")

    @property
    def answers(self) -> int:
        return sum(map(len, list(self._waits.values())))

    def longest_wait_s(self, since_s: float, world: str | None) -> float:
        """Of the intents answered since then, in one world or in all. It first waits for each to be served again."""
        worlds, now_s = [world] if world else list(self._waits), time.monotonic()

        async def served() -> None:
            while not all(self._waits[name][-1][0] > now_s for name in worlds):
                for task in self._tasks:
                    if task.done():
                        raise FaultError(f"a probe was thrown out: {task.exception()}")
                await asyncio.sleep(_PAUSE_S)

        self._run(served(), "intents to be answered again", self._patience_s)
        return max(end - start for name in worlds for start, end in list(self._waits[name]) if end >= since_s)

    def expect_chat_and_movement(self) -> None:
        async def check() -> None:
            witness, mover = self.clients[:2]
            word, (x, y, z) = secrets.token_hex(4), mover.position
            await mover.say(word)
            mover.move((x, y + 0.5, z))
            await witness.until(lambda: any(line.text == word for line in witness.chat))
            await witness.until(lambda: (seen := witness.others.named(mover.name)) and seen.position[1] > y + 0.4)

        self._run(check(), "chat and movement to get through", 10)

    def visit_new_world(self) -> None:
        bodies = self.clients[0].catalogue.bodies
        self._run(self._connect(list(bodies)[-1]), "a newcomer to enter a closed world")

    def close(self) -> None:
        async def leave() -> None:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)
            await self._stack.aclose()

        self._run(leave(), "the probes to leave")
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
