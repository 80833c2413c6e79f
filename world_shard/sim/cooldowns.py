"""How soon a player may do a thing again."""

import math

from world_shard.sim.player import Player
from world_shard.sim.world import World

_LAG_SLACK_S = 0.25


def is_ready(world: World, player: Player, action: str) -> bool:
    return world.now_s >= player.hands.ready_s.get(action, -math.inf) - _LAG_SLACK_S


def cool_down(world: World, player: Player, action: str, seconds: float) -> None:
    """It follows on the last, so the slack does not add up."""
    player.hands.ready_s[action] = max(player.hands.ready_s.get(action, -math.inf), world.now_s) + seconds
