"""The bots of the `transports` line, who walk near each other and time what they see.

They print one line as measuring begins, and their figures as it ends.
"""

import asyncio
import json
import random
import secrets
import sys
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import NoReturn

import numpy as np
import uvloop

from loadtest.client.client import Client
from loadtest.client.session import Session
from loadtest.client.walking import step_towards
from shared.geometry import Point
from shared.protocol import limits, state
from shared.protocol.intents import Hello, Unsupported
from shared.protocol.movers import read_movers

_CENTRE, _SPREAD_BLOCKS = 200, 10
"""Everybody stays within 32 blocks of everybody, and so is due 10 times a second."""
_STEP_S, _ASK_S, _WARM_UP_S, _RADIUS = 0.07, 0.5, 3.0, 3
_YAWS = 256
Samples = defaultdict[str, list[float]]


class _Stamping(Session):
    """Counts its moves in their yaw, from which an onlooker can tell when each was sent."""

    def __init__(self, hello: Hello) -> None:
        super().__init__(hello, watch=True)
        self.sent_s = [0.0] * _YAWS

    def move(self, position: Point, yaw: float, pitch: float = 0.0) -> None:
        self.sent_s[stamp := self.moves % _YAWS] = time.monotonic()
        super().move(position, (stamp + 0.25) * 360 / _YAWS, pitch)


def _watch(own: Session, everyone: dict[int, _Stamping], samples: Samples) -> None:
    held: dict[int, tuple[float, float]] = {}

    def on_movers(movers: state.Movers) -> None:
        now_s = time.monotonic()
        for mover in read_movers(movers.data):
            if mover.entity != own.entity and (other := everyone.get(mover.entity)) is not None:
                sent_s = other.sent_s[round(mover.yaw * _YAWS / 360) % _YAWS]
                if (before := held.get(mover.entity)) is not None:
                    if before[1] == sent_s:
                        continue
                    samples["gap"].append(now_s - before[0])
                    samples["age"].append(now_s - before[1])
                held[mover.entity] = now_s, sent_s

    own.listen(state.Movers, on_movers)


def _somewhere(chance: random.Random) -> tuple[int, int]:
    x, z = (_CENTRE + chance.randint(-_SPREAD_BLOCKS, _SPREAD_BLOCKS) for _ in "xz")
    return x, z


async def _walk(client: Client, chance: random.Random) -> NoReturn:
    await asyncio.sleep(chance.random() * _STEP_S)
    while True:
        (x, z), left = _somewhere(chance), 1.0
        while left:
            _, left = step_towards(client.session, x + 0.5, z + 0.5, _STEP_S)
            client.line.flush()
            await asyncio.sleep(_STEP_S)


async def _ask(client: Client, chance: random.Random, samples: Samples) -> NoReturn:
    """A refusal is committed like any answer, and leaves the ground as it is for the next run."""
    while True:
        await asyncio.sleep(chance.uniform(0, 2 * _ASK_S))
        asked_s = time.monotonic()
        await client.submit(partial(Unsupported, world=client.world))
        samples["answer"].append(time.monotonic() - asked_s)


def _waited_s() -> float:
    """For a core. Where that is much of the run, the times say more of the machine than of the transport."""
    return int(Path("/proc/self/schedstat").read_text().split()[1]) / 1e9


async def _play(url: str, ca_file: str, count: int, duration_s: float) -> None:
    prefix, samples = secrets.token_hex(3), Samples(list)
    hellos = [
        Hello(limits.VERSION, f"t{prefix}-{n}", secrets.token_hex(16), _RADIUS, start_at=_somewhere(random.Random(n)))
        for n in range(count)
    ]
    sessions = list(map(_Stamping, hellos))
    clients = [Client(url, session, ca_file=ca_file) for session in sessions]
    await asyncio.gather(*(client.open() for client in clients))
    await asyncio.gather(*(client.wait_for_window() for client in clients))
    everyone = {session.entity: session for session in sessions}
    async with asyncio.TaskGroup() as group:
        chores: list[asyncio.Task[NoReturn]] = []
        for n, client in enumerate(clients):
            _watch(client.session, everyone, samples)
            chores += map(
                group.create_task, (_walk(client, random.Random(n)), _ask(client, random.Random(-n), samples))
            )
        await asyncio.sleep(_WARM_UP_S)
        samples.clear()
        print(flush=True)
        cpu_s, waited_s = time.process_time(), _waited_s()
        await asyncio.sleep(duration_s)
        for chore in chores:
            chore.cancel()
    figures = {"bots_cores": (time.process_time() - cpu_s) / duration_s}
    figures["bots_waited_share"] = (_waited_s() - waited_s) / duration_s
    for kind in ("gap", "age", "answer"):
        figures |= {f"{kind}_ms_p{share}": 1000 * float(np.percentile(samples[kind], share)) for share in (50, 99)}
    figures["snaps"] = sum(session.snaps.total() for session in sessions)
    figures["disconnects"] = sum(client.disconnects for client in clients)
    print(json.dumps(figures), flush=True)
    await asyncio.gather(*(client.close() for client in clients))


if __name__ == "__main__":
    uvloop.run(_play(sys.argv[1], sys.argv[2], int(sys.argv[3]), float(sys.argv[4])))
