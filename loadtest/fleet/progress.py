"""Where a run stands, as each of its processes tells it."""

from dataclasses import dataclass, field
from enum import IntEnum, auto

from loadtest.fleet.figures import Samples, Work


class Phase(IntEnum):
    JOINING = auto()
    JOINED = auto()
    WARMING = auto()
    PLAYING = auto()
    SETTLING = auto()
    ANSWERED = auto()
    AUDITING = auto()


@dataclass
class Progress:
    spawned: int = 0
    playing: int = 0
    audited: int = 0
    unanswered: int = 0
    disconnects: int = 0
    transfers: int = 0
    deeds: dict[str, int] = field(default_factory=dict)
    so_far: Work = field(default_factory=Work)
    per_s: Work = field(default_factory=Work)
    """Lately."""
    answer_s: Samples = field(default_factory=Samples)
    problems: list[str] = field(default_factory=list)
