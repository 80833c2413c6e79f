"""Paces Python's collector for a process that holds a great many objects."""

import gc


def collect_rarely() -> None:
    """For a process that is starting: nearly all that it makes is there to stay, so walking it is wasted."""
    gc.set_threshold(100_000)


def collect_in_small_steps(full_every: int) -> None:
    """Each step walks some thousands of young objects. full_every: steps of 10,000 between walks of them all."""
    gc.set_threshold(2_000, 5, full_every)
