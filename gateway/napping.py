"""Has a busy gateway read its sockets in rounds.

Woken for every frame, it spends more on being woken than on the frames. Moves wait for their batch in any case.
"""

import asyncio
import time
from collections.abc import Sized
from typing import NoReturn

_ROUND_S = 0.008
_AWAKE_S = 0.001
"""At least, in each round: long enough for most exchanges with Postgres and for the loop's own chains of calls."""
_BUSY_CONNECTIONS = 150


async def nap_between_rounds(connections: Sized) -> NoReturn:
    """A round whose work has filled it is followed by no nap, so this never lowers what the gateway can carry."""
    while True:
        woke_s = time.monotonic()
        await asyncio.sleep(_AWAKE_S if len(connections) >= _BUSY_CONNECTIONS else 1)
        if (left_s := woke_s + _ROUND_S - time.monotonic()) > 0:
            time.sleep(left_s)  # noqa: ASYNC251
