"""A process that reads one order from its input, carries it out, and writes the outcome."""

import asyncio
import os
import resource
import sys

import msgspec

from gateway.packs.changing import carry_out
from gateway.packs.jobs import Add, Approve, Done, Failed, Order, Submit
from shared.store.database import Database

_NICENESS = 5


def _most_memory_bytes(order: Order) -> int | None:
    """A few bytes of a model can stand for many triangles. What is active already is compiled whatever it takes."""
    if isinstance(order.job, Submit):
        return (256 << 20) + 16 * order.submission_bytes
    return (512 << 20) + 4 * order.packs_bytes if isinstance(order.job, Add | Approve) else None


async def _work(order: Order) -> Done | Failed:
    database = Database(order.postgres_url, size=1, pooler=order.postgres_pooler)
    try:
        return await carry_out(order, database)
    finally:
        await database.close()


def main() -> None:
    order = msgspec.json.decode(sys.stdin.buffer.read(), type=Order)
    os.nice(_NICENESS)
    if (most_bytes := _most_memory_bytes(order)) and sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
    sys.stdout.buffer.write(msgspec.json.encode(asyncio.run(_work(order))))


if __name__ == "__main__":
    main()
