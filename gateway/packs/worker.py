"""A process that reads one order from its input, carries it out, and writes the outcome."""

import asyncio
import os
import resource
import sys

import msgspec

from gateway.packs.changing import carry_out
from gateway.packs.jobs import Done, Failed, Order, Submit
from shared.store.database import Database

_NICENESS = 5
_SUBMISSION_BYTES, _BYTES_PER_BYTE = 256 << 20, 16
"""Of memory: a few bytes of a model can stand for many triangles."""


async def _work(order: Order) -> Done | Failed:
    database = Database(order.postgres_url, size=1, pooler=order.postgres_pooler)
    try:
        return await carry_out(order, database)
    finally:
        await database.close()


def main() -> None:
    order = msgspec.json.decode(sys.stdin.buffer.read(), type=Order)
    os.nice(_NICENESS)
    if isinstance(order.job, Submit) and sys.platform == "linux":
        most_bytes = _SUBMISSION_BYTES + _BYTES_PER_BYTE * order.submission_bytes
        resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
    sys.stdout.buffer.write(msgspec.json.encode(asyncio.run(_work(order))))


if __name__ == "__main__":
    main()
