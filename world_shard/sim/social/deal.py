"""The state of one open trade. It is not stored: only its swap is."""

from dataclasses import dataclass

from shared.cells import Stack


@dataclass(slots=True)
class Side:
    """One player's half."""

    partner: int
    """Their handle."""
    revision: int = 0
    stacks: tuple[Stack, ...] = ()
    knowledge: int = 0
    is_confirmed: bool = False
