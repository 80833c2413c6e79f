"""What those containers hold that have been used lately. Each is loaded when it is first needed."""

from collections.abc import Container, Mapping

from shared.cells import Inventory
from shared.geometry import Spot

KEPT = 4_096


class ContainerCache:
    def __init__(self) -> None:
        self._held: dict[Spot, Inventory] = {}
        """The least recently used first."""
        self._loading: set[Spot] = set()
        self._wanted: list[Spot] = []

    def get(self, spot: Spot) -> Inventory | None:
        """None until it has been loaded."""
        if spot in self._held:
            self._held[spot] = self._held.pop(spot)
        elif spot not in self._loading:
            self._loading.add(spot)
            self._wanted.append(spot)
        return self._held.get(spot)

    def put(self, spot: Spot, slots: Inventory) -> None:
        assert spot in self._held, "a load that is under way would overwrite it"
        self._held[spot] = slots

    def take_wanted(self) -> list[Spot]:
        """Each must come back through `install`."""
        wanted, self._wanted = self._wanted, []
        return wanted

    def install(self, loaded: Mapping[Spot, Inventory], unsaved: Container[Spot]) -> None:
        if (surplus := len(self._held) + len(loaded) - KEPT) > 0:
            for spot in [spot for spot in self._held if spot not in unsaved][:surplus]:
                del self._held[spot]
        self._loading.difference_update(loaded)
        self._held |= loaded
