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
    model: str = ""
    updates: int = 0
    """How often `movers` has told of it."""


class Others(dict[int, Other]):
    """The players, by entity."""

    def __init__(self) -> None:
        super().__init__()
        self.rest: dict[int, Other] = {}
        """Creatures, settlers, ships and vehicles."""

    def clear(self) -> None:
        super().clear()
        self.rest.clear()

    def on_appear(self, appear: state.Appear) -> None:
        other = Other(appear.kind, appear.name, (appear.x, appear.y, appear.z), appear.yaw, appear.model)
        (self if appear.kind == "player" else self.rest)[appear.entity] = other

    def on_vanish(self, vanish: state.Vanish) -> None:
        self.pop(vanish.entity, None)
        self.rest.pop(vanish.entity, None)

    def on_movers(self, movers: state.Movers) -> None:
        for entity, x, y, z, yaw, _ in read_movers(movers.data):
            if (other := self.get(entity) or self.rest.get(entity)) is not None:
                other.position, other.yaw = (x, y, z), yaw
                other.updates += 1

    def named(self, name: str) -> Other | None:
        return next((other for other in self.values() if other.name == name), None)
