"""How the game's own chat commands are listed, by a gateway and by a world alike."""

from shared.protocol.ground import Reply
from shared.protocol.limits import GATEWAY_COMMANDS, WORLD_COMMANDS

_WORDS = ("[name value]", "player[: note]", "player [10m]", "player", "player [7d][: note]", "player", "[wish]")
USAGES = {name: f"/{name} {words}" for name, words in zip(GATEWAY_COMMANDS, _WORDS, strict=True)}
HELP = Reply("reply.commands", (" · ".join([*USAGES.values(), *(f"/{name}" for name in WORLD_COMMANDS)]),))
