"""Asks for and ends alliances, and shows allies each other's bases and beam pads."""

from typing import cast

from shared.letters import Errand, Tie
from shared.names import clean_name, name_key
from shared.protocol import codec, state
from shared.protocol.limits import ALLIES_PER_PLAYER
from shared.protocol.reasons import Reason
from shared.protocol.social import Ally, Ties
from world_shard.sim.access import LATER, Verdict
from world_shard.sim.cooldowns import cool_down, is_ready
from world_shard.sim.player import Player
from world_shard.sim.world import World

_PAUSE_S = 1.0
"""Between one player's requests, since each shows on another's screen."""


def ally(world: World, player: Player, intent: Ally) -> Verdict:
    if (name := clean_name(intent.name)) is None or (key := name_key(name)) == name_key(player.name):
        return Reason.BAD_NAME
    is_asked = any(tie.state == "asking" and name_key(tie.name) == key for tie in player.ties)
    if intent.step == "ask" and not is_asked and world.now_s < player.muted_until_s:
        return Reason.MUTED
    if not is_ready(world, player, Ally.NAME):
        return LATER
    cool_down(world, player, Ally.NAME, _PAUSE_S)
    detail = {"name": name, "key": key, "most": ALLIES_PER_PLAYER}
    world.unsaved.errands.append(Errand(player.id, "ask_ally" if intent.step == "ask" else "end_ally", detail))
    return None


def take_ties(world: World, player: Player, ties: tuple[Tie, ...]) -> None:
    """They are in the store already, so the news need not wait."""
    if ties == player.ties:
        return
    former, player.ties = player.allies, ties
    player.allies = frozenset(tie.player for tie in ties if tie.state == "allied")
    names = (tuple(tie.name for tie in ties if tie.state == wanted) for wanted in ("allied", "asked", "asking"))
    world.tell(player, Ties(*names))
    for owner in former - player.allies:
        for spot in world.landmarks.shared_by(owner):
            world.tell(player, state.LandmarkGone(*spot))
    for owner in player.allies - former:
        for told in world.landmarks.shared_by(owner).values():
            world.tell(player, cast(state.Landmark, codec.decode_trusted(told)[0]))
