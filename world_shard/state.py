"""What a shard tells its director about itself."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ShardState:
    pid: int
    node: str
    version: int = 0
    """Rises with every change."""
    world: str | None = None
    epoch: int = 0
    ended: tuple[str, int, str] | None = None
    """The world and epoch that it ran last, and whether that was `closed`, `fenced` or `crashed`."""
