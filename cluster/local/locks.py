"""File locks that the kernel releases when the last process holding them ends, however it ends."""

import asyncio
import fcntl
import time
from typing import IO


async def acquire(file: IO[bytes], patience_s: float) -> bool:
    """Lock `file` until it is closed here and in every child that inherited it. False if it stayed taken."""
    deadline = time.monotonic() + patience_s
    while True:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                return False
            await asyncio.sleep(0.05)
        else:
            return True
