"""What a script can do with the vehicles of packs."""

from itertools import count
from typing import TYPE_CHECKING, Any, Literal

from shared.cells import Inventory, read_inventory
from shared.geometry import Spot
from shared.protocol import arms, rigs

if TYPE_CHECKING:
    from loadtest.client.client import Client


class Crew:
    def __init__(self, client: "Client") -> None:
        self._client, self._session = client, client.session
        self._counts = count(1)

    def own_rigs(self) -> set[int]:
        """Of those in view."""
        seen = self._session.others.rest.items()
        return {entity for entity, other in seen if other.kind == "rig" and other.name == self._client.name}

    async def deploy(self, item: str | int, at: Spot, yaw: float = 0.0) -> int:
        """Returns its entity."""
        client, known, entries = self._client, self.own_rigs(), self._session.entries
        await client.do(rigs.Deploy, client.slot_of(item), at, yaw)

        def new_rigs() -> set[int]:
            return self.own_rigs() - (known if entries == self._session.entries else set())

        await client.until(new_rigs)
        torus = self._session.terrain.torus
        return min(new_rigs(), key=lambda entity: torus.distance(self._session.others.rest[entity].position, at))

    async def board(self, entity: int, seat: int | None = None, station: Spot | None = None) -> None:
        await self._client.do(rigs.Board, self._session.visit, entity, seat, station)

    async def alight(self, how: Literal["step", "eject", "jump", "rope"] = "step") -> None:
        await self._client.do(rigs.Alight, how)

    async def tend(self, entity: int, step: str, weapon: int | None = None) -> None:
        await self._client.do(rigs.Tend, self._session.visit, entity, step, weapon)

    async def stow(self, entity: int, item: str | int, amount: int | None = None) -> None:
        await self._client.do(rigs.Haul, self._session.visit, entity, "stow", self._client.slot_of(item), amount)

    async def loot(self, entity: int, slot: int | None = None, amount: int | None = None) -> None:
        await self._client.do(rigs.Haul, self._session.visit, entity, "loot", slot, amount)

    async def cargo_of(self, entity: int) -> Inventory:
        seen = self._session.rigs
        seen.cargo = None
        while seen.cargo is None:  # a failover may have hidden the reply
            await self.tend(entity, "open")
        return read_inventory(seen.cargo.slots)

    def steer(self, **controls: Any) -> None:
        """One tick's, as the fields of `steer`."""
        self._session.send(rigs.Steer(self._session.visit, next(self._counts), **controls))
        self._client.line.flush()

    def flip(self, switch: Any, on: bool = True) -> None:
        self._session.send(rigs.Flip(self._session.visit, switch, on))

    def choose(self, weapon: int, mode: int = 0) -> None:
        self._session.send(arms.Arm(self._session.visit, "choose", weapon, mode))
