"""The players, rocks and salvage that have appeared to a bot. Following their moves would cost far more."""

from loadtest.client.session import Session
from shared.protocol.state import Appear, Entered, Vanish

_KINDS = "player", "rock", "salvage"


class Sights(dict[int, Appear]):
    """By entity."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        session.listen(Entered, lambda _: self.clear())
        session.listen(Appear, self._on_appear)
        session.listen(Vanish, lambda vanish: self.pop(vanish.entity, None))

    def _on_appear(self, appear: Appear) -> None:
        if appear.kind in _KINDS:
            self[appear.entity] = appear

    def blocks_to(self, sight: Appear) -> float:
        return self._session.terrain.torus.distance(self._session.position, (sight.x, sight.y, sight.z))

    def near(self, kind: str) -> list[Appear]:
        """Nearest first."""
        return sorted((sight for sight in self.values() if sight.kind == kind), key=self.blocks_to)
