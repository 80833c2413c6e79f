"""Paces Python's collector for a process that holds a great many objects."""

import gc


def collect_rarely() -> None:
    """Nearly all that a starting process makes is there to stay. The pace holds until another is set."""
    gc.set_threshold(100_000)


def collect_in_small_steps(full_every: int) -> None:
    """Each step walks some thousands of young objects. full_every: steps of 10,000 between walks of them all."""
    gc.set_threshold(2_000, 5, full_every)
