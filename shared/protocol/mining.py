"""How long a block takes to mine, as client and server both work it out."""

import math

from shared.protocol.limits import HAND_HIT_S, TOOL_HIT_S


def mining_pace(hardness: float, tool_power: float | None) -> tuple[int, float]:
    """The hits that break a block, and the seconds from one hit to the next. No power means a bare hand."""
    hits = max(1, math.ceil(hardness / (tool_power or 1) - 1e-9))
    return hits, HAND_HIT_S if tool_power is None else TOOL_HIT_S
