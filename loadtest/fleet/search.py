"""Finds the most players that a server holds within limits: doubles the fleet until it fails, then halves the gap."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from loadtest.fleet.report import Report

_RESOLUTION = 0.1


@dataclass
class Search:
    most_players: int = 0
    """In a trial that passed."""
    stopped_by: str = ""
    """`server`, `fleet`, `max-count` or `interrupt`. Only for the first is the server known to hold no more."""
    trials: list[Report] = field(default_factory=list)


async def find_most(first: int, most: int, trial: Callable[[int], Awaitable[Report | None]]) -> Search:
    """trial: runs that many bots, and gives None if it was cut short."""
    search, count, too_many = Search(stopped_by="max-count"), first, None
    while True:
        if (report := await trial(count)) is None:
            search.stopped_by = "interrupt"
            return search
        search.trials.append(report)
        # A fleet that fell behind asked less of the server than it should, so its pass proves nothing either.
        if report.passed and report.fleet_limit is None:
            search.most_players = count
        else:
            too_many, search.stopped_by = count, "fleet" if report.fleet_limit else "server"
        if too_many is None and count < most:
            count = min(2 * count, most)
        elif too_many is not None and too_many - search.most_players > max(1, _RESOLUTION * search.most_players):
            count = (too_many + search.most_players) // 2
        else:
            return search
