"""Paces Python's collector for a process that holds a great many objects and must not pause."""

import gc


def collect_in_small_steps(full_every: int) -> None:
    """Each step walks some thousands of young objects. full_every: steps of 10,000 between walks of them all."""
    gc.set_threshold(2_000, 5, full_every)
