"""What a run of the fleet is to do."""

import hashlib
import math
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from shared.errors import StarshardError
from shared.names import clean_name

RADIUS = 5
"""Of every bot's window."""


@dataclass(frozen=True)
class Plan:
    urls: Sequence[str]
    count: int
    duration_s: float
    scenario: str
    worlds: int = 1
    seed: int = field(default_factory=lambda: secrets.randbits(53))
    """Settles where bots start and go, and their tokens."""
    prefix: str = field(default_factory=lambda: f"bot{secrets.token_hex(3)}")
    patience_s: float = 60.0
    """How long a bot waits for a gateway, a world or its last answers."""

    def __post_init__(self) -> None:
        if not self.urls or min(self.count, self.worlds) < 1 or not 0 <= self.duration_s < math.inf:
            raise StarshardError("a run needs a URL, a bot, a world and a finite duration")
        for url in self.urls:
            if not _is_websocket_url(url):
                raise StarshardError(f"{url!r} is not a URL like ws://HOST:PORT/play")
        if clean_name(longest := self.name(self.count - 1)) != longest:
            raise StarshardError(f"the prefix gives {longest!r}, which no player may be called")

    def name(self, index: int) -> str:
        return f"{self.prefix}-{index}"

    def token(self, index: int) -> str:
        return hashlib.sha256(f"{self.seed}/{self.name(index)}".encode()).hexdigest()

    def urls_for(self, index: int) -> list[str]:
        """Bots are dealt out over the gateways, and each knows the rest to fall back on."""
        first = index % len(self.urls)
        return [*self.urls[first:], *self.urls[:first]]


def _is_websocket_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("ws", "wss") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
