"""The entities that a client has in view."""

from dataclasses import dataclass

from shared.geometry import Point
from shared.protocol import state
from shared.protocol.movers import read_movers


@dataclass(slots=True, eq=False)
class Other:
    kind: str
    name: str
    position: Point
    yaw: float
    updates: int = 0
    """How often `movers` has told of it."""


class Others(dict[int, Other]):
    """By entity."""

    def on_appear(self, appear: state.Appear) -> None:
        self[appear.entity] = Other(appear.kind, appear.name, (appear.x, appear.y, appear.z), appear.yaw)

    def on_vanish(self, vanish: state.Vanish) -> None:
        self.pop(vanish.entity, None)

    def on_movers(self, movers: state.Movers) -> None:
        for entity, x, y, z, yaw, _ in read_movers(movers.data):
            if (other := self.get(entity)) is not None:
                other.position, other.yaw = (x, y, z), yaw
                other.updates += 1

    def named(self, name: str) -> Other | None:
        return next((other for other in self.values() if other.name == name), None)
