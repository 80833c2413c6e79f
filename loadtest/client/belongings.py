"""What a client has been told of its learning, the open container, and the world's landmarks."""

from collections.abc import Callable
from typing import Any

from shared.cells import Inventory, read_inventory
from shared.geometry import Spot
from shared.protocol import state
from shared.protocol.registry import Message


class Belongings:
    def __init__(self) -> None:
        self.progress = state.Progress(0, (), ())
        self.contents: Inventory | None = None
        self.landmarks: dict[Spot, state.Landmark] = {}

    @property
    def reactions(self) -> dict[type[Message], Callable[[Any], None]]:
        return {
            state.Progress: self._on_progress,
            state.Contents: self._on_contents,
            state.Landmark: self._on_landmark,
            state.LandmarkGone: self._on_landmark_gone,
        }

    def begin_visit(self) -> None:
        self.contents = None
        self.landmarks.clear()

    def _on_progress(self, progress: state.Progress) -> None:
        self.progress = progress

    def _on_contents(self, contents: state.Contents) -> None:
        self.contents = read_inventory(contents.slots)

    def _on_landmark(self, landmark: state.Landmark) -> None:
        self.landmarks[landmark.x, landmark.y, landmark.z] = landmark

    def _on_landmark_gone(self, gone: state.LandmarkGone) -> None:
        self.landmarks.pop((gone.x, gone.y, gone.z), None)
