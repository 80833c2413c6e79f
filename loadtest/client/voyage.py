"""What a client has been told of its ships, of space, and of the story."""

from collections.abc import Callable
from functools import partial
from typing import Any

from shared.protocol import space, story
from shared.protocol.registry import Message


class Voyage:
    """Each is the latest of its kind."""

    def __init__(self) -> None:
        self.fleet = space.Fleet((), ())
        self.flight = space.Flight(False, 0, 0, 0, 0, 0.0)
        self.visited = space.Visited(())
        self.breaches: space.Breaches | None = None
        self.claims: space.Claims | None = None
        self.ship_lost: space.ShipLost | None = None
        self.story = story.Story(None)
        self.journal = story.Journal(0, 0, 0)
        self.lesson = story.Lesson(None)
        self.begin_visit()

    @property
    def reactions(self) -> dict[type[Message], Callable[[Any], object]]:
        ships = space.Fleet, space.Flight, space.Visited, space.Breaches, space.Claims, space.ShipLost
        latest = *ships, space.Radar, space.DockAsked, space.Docked, story.Story, story.Journal, story.Lesson
        return {kind: partial(setattr, self, kind.NAME) for kind in latest}

    def begin_visit(self) -> None:
        self.radar = space.Radar(0, ())
        self.dock_asked: space.DockAsked | None = None
        self.docked = space.Docked(None)
