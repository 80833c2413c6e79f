"""The shard's end of its links: admits gateways that know the claim, and sends each its share of a tick."""

import asyncio
import hmac
import itertools
import secrets
from collections.abc import Callable
from typing import Any

import numpy as np
import structlog

from shared.link import LINK_VERSION, SLOT_MASK, Challenge, Deliveries, Proof, Requests, Tick, prove, read_packet
from shared.link_stream import MAX_PACKET_BYTES, LinkStream
from world_shard.audiences import share_of
from world_shard.sim.boxes import Outbox

_HANDSHAKE_S = 5.0
log = structlog.get_logger()


class LinkServer:
    def __init__(self, claim_id: str) -> None:
        self._claim_id = claim_id
        self._numbers = itertools.count(1)
        self._links: dict[int, LinkStream] = {}
        self._gateway_by_slot = np.zeros(SLOT_MASK + 1, np.int64)
        self._requests: list[tuple[int, Requests]] = []
        self._lost: list[int] = []
        self._server: asyncio.Server | None = None
        self._successors: list[LinkStream] = []
        self.has_requests = asyncio.Event()
        self.on_hand_over: Callable[[], None] = lambda: None

    async def listen(self, host: str) -> int:
        """Returns the port."""
        self._server = await asyncio.get_running_loop().create_server(lambda: _Greeting(self._on_proof), host, 0)
        return int(self._server.sockets[0].getsockname()[1])

    def _on_proof(self, stream: "_Greeting", proof: Proof) -> None:
        if self._server is None or not hmac.compare_digest(proof.mac, prove(self._claim_id, stream.nonce)):
            stream.transport.abort()
        elif abs(proof.version - LINK_VERSION) > 1:
            log.error("gateway refused", its_link_version=proof.version, our_link_version=LINK_VERSION)
            stream.transport.abort()
        elif proof.hand_over:
            self._successors.append(stream)
            self.on_hand_over()
        else:
            number = next(self._numbers)
            self._links[number] = stream
            stream.deadline.cancel()
            stream.max_bytes = MAX_PACKET_BYTES
            stream.on_packet = lambda packet: self._on_requests(number, read_packet(Requests, packet))
            stream.on_close = lambda: self._on_close(number)

    def _on_requests(self, number: int, requests: Requests) -> None:
        self._requests.append((number, requests))
        self.has_requests.set()

    def _on_close(self, number: int) -> None:
        if self._links.pop(number, None):
            self._lost.append(number)

    def take(self) -> tuple[list[tuple[int, Requests]], list[int]]:
        """What has come from each gateway since the last call, and which have been lost."""
        taken, self._requests, self._lost = (self._requests, self._lost), [], []
        self.has_requests.clear()
        return taken

    def send(self, outbox: Outbox) -> None:
        """Even an empty tick is sent: it is how a gateway knows that the shard is alive."""
        for gateway, admitted in outbox.admitted:
            self._gateway_by_slot[admitted.handle & SLOT_MASK] = gateway
        whole = outbox.messages, outbox.movers
        for number, stream in list(self._links.items()):
            shares = (
                whole if len(self._links) == 1 else [share_of(part, self._gateway_by_slot, number) for part in whole]
            )
            stream.send(
                Tick(
                    [admitted for gateway, admitted in outbox.admitted if gateway == number],
                    shares[0],
                    shares[1],
                    [dismissed for gateway, dismissed in outbox.dismissed if gateway == number],
                    radios=[radio for gateway, radio in outbox.radios if gateway == number],
                )
            )

    def close(self, crashed: bool) -> None:
        self.on_hand_over = lambda: None  # or the cycle would keep the closed world until a full collection
        if self._server is not None:
            self._server.close()
            self._server = None
        for stream in [*self._successors, *self._links.values()]:
            if not crashed:
                stream.send(Tick([], Deliveries(), Deliveries(), [], last=True))
            stream.transport.close()


class _Greeting(LinkStream):
    """A link whose other end has yet to prove itself."""

    def __init__(self, on_proof: Callable[["_Greeting", Proof], None]) -> None:
        super().__init__(self._read_proof, lambda: None)
        self._on_proof = on_proof
        self.nonce = secrets.token_bytes(16)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.deadline = asyncio.get_running_loop().call_later(_HANDSHAKE_S, self.transport.abort)
        self.send(Challenge(LINK_VERSION, self.nonce))

    def _read_proof(self, packet: Any) -> None:
        match packet:
            case [int(), bytes(), *_]:
                self._on_proof(self, read_packet(Proof, packet))
            case _:
                self.transport.abort()
