"""What a script can do with its ship: launch, fly, shoot, and land."""

import asyncio
import math
import time
from typing import TYPE_CHECKING

from loadtest.client.errors import Refused
from loadtest.client.walking import LONGEST_STEP_S, STEP_S
from shared.cells import AIR
from shared.geometry import Point
from shared.protocol import intents, limits, space
from shared.protocol.reasons import Reason

if TYPE_CHECKING:
    from loadtest.client.client import Client

_SNAPS_PER_FLIGHT = 3
_MARGIN_BLOCKS = 2


class Pilot:
    def __init__(self, client: "Client") -> None:
        self._client, self._session = client, client.session
        self._ready_s = 0.0

    async def go_aboard(self) -> None:
        """From anywhere on a body: calls the ship down if need be, and is taken in. A station needs neither."""
        client = self._client
        if client.catalogue.worlds[client.world].kind == "station":
            return
        if client.survival.ship.at is None:
            await client.do(intents.CallShip)
        elif self._is_in_cabin():
            return
        await client.do(intents.Recall)

    def _is_in_cabin(self) -> bool:
        """Going by the ship's own place, which is told before it appears."""
        ship, (x, y, z) = self._client.survival.ship, self._client.spot
        assert ship.at is not None
        dx, dz = self._session.terrain.torus.offset(ship.at[0], ship.at[2], x, z)
        return self._client.catalogue.ships[ship.model].get((int(dx), y + 1 - ship.at[1], int(dz))) == AIR

    async def launch(self) -> None:
        """From aboard or from a station. Returns at the helm."""
        await self._client.depart(space.Launch)

    async def jump(self, system: str) -> None:
        await self._client.depart(space.Jump, system)

    async def land(self, world: str) -> None:
        """Flies to a body or a station of this system, and returns once the player has entered it."""
        await self.approach(world)
        await self._client.depart(space.Land, world)

    async def approach(self, world: str) -> None:
        """Until it is near enough to land."""
        body = self._client.catalogue.worlds[world]
        reach = limits.BOARDING_BLOCKS if body.kind == "station" else body.radius + limits.LANDING_BLOCKS
        await self.fly_to(body.at, reach - _MARGIN_BLOCKS)

    async def fly_to(self, place: Point, within: float = 0) -> None:
        """In a straight line, at the helm or on a spacewalk.

        Raises `Refused` if the server keeps undoing the moves; `not_in_space` too if the ship is lost on the way.
        """
        client, session, world, snaps = self._client, self._session, self._session.world, self._session.snaps.copy()
        moved_s = time.monotonic()
        while True:
            await asyncio.sleep(STEP_S)
            await client.until(lambda: session.in_world)
            if client.ended is not None:
                raise client.ended
            if session.world != world or client.catalogue.worlds[world].kind != "space":
                raise Refused(Reason.NOT_IN_SPACE)
            if (undone := session.snaps - snaps).total() >= _SNAPS_PER_FLIGHT:
                raise Refused(undone.most_common(1)[0][0])
            (x, y, z), flight = session.position, session.voyage.flight
            (dx, dz), dy = session.terrain.torus.offset(x, z, place[0], place[2]), place[1] - y
            if (left := (blocks := math.hypot(dx, dy, dz)) - within) < 1e-6:
                return
            elapsed_s, moved_s = min(time.monotonic() - moved_s, LONGEST_STEP_S), time.monotonic()
            share = min(left, (flight.speed if flight.helm else limits.SPACEWALK_SPEED) * elapsed_s) / blocks
            yaw, pitch = math.degrees(math.atan2(dx, dz)), math.degrees(math.atan2(dy, math.hypot(dx, dz)))
            client.move((x + dx * share, y + dy * share, z + dz * share), yaw, pitch)

    async def fire(self, entity: int, module: str = "laser") -> float | None:
        """Once the last gun has cooled down. Gives the share that the target has left, unless a failover hid it."""
        survival, visit = self._session.survival, self._session.visit
        await asyncio.sleep(self._ready_s - time.monotonic())
        earlier = survival.blow
        await self._client.do(space.Fire, visit, entity, module)
        self._ready_s = time.monotonic() + dict(self._client.catalogue.modules[module].figures)["cooldown_s"]
        return None if survival.blow is None or survival.blow is earlier else survival.blow.health

    async def tow(self, entity: int) -> None:
        await self._client.do(space.Tow, self._session.visit, entity)
