"""Sends in a vehicle pack for the operators to approve."""

import asyncio
from collections import deque
from typing import TYPE_CHECKING

from shared.errors import StarshardError
from shared.protocol.submissions import OfferPack, PackPiece, PackReceived, PackRefused, PackWanted

if TYPE_CHECKING:
    from loadtest.client.client import Client


class PackRefusedError(StarshardError):
    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(f"{cause}: {detail}" if detail else cause)
        self.cause, self.detail = cause, detail


class Submitter:
    def __init__(self, client: "Client") -> None:
        self._client = client
        self._replies: deque[PackWanted | PackReceived | PackRefused] = deque(maxlen=1)
        self._sending = asyncio.Lock()
        for kind in (PackWanted, PackReceived, PackRefused):
            client.session.listen(kind, self._replies.append)  # type: ignore[arg-type]

    async def send(self, archive: bytes, name: str = "pack.zip") -> PackReceived:
        """archive: a zip. It starts over after a resume. Raises `PackRefusedError`."""
        if not archive:
            raise PackRefusedError("bad_pack", "it is empty")
        async with self._sending:
            while (received := await self._attempt(archive, name[-255:] or "pack.zip")) is None:
                pass
            return received

    async def _attempt(self, archive: bytes, name: str) -> PackReceived | None:
        client, session = self._client, self._client.session
        await client.until(lambda: session.is_online)
        welcome = session.welcome
        self._replies.clear()
        session.send(OfferPack(name, len(archive)))
        while True:
            await client.until(lambda: self._replies or session.welcome is not welcome)
            match self._replies.pop() if self._replies else None:
                case PackWanted(offset, size):
                    session.send(PackPiece(offset, archive[offset : offset + size]))
                case PackRefused(cause, detail):
                    raise PackRefusedError(cause, detail)
                case received:
                    return received
