"""The QUIC port and the edge on loopback, with nothing behind them: handshakes, limits and bad input."""

import asyncio
import socket
from collections import deque
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest
from aioquic.quic.configuration import QuicConfiguration
from aioquic.quic.connection import QuicConnection

from gateway import metrics
from gateway.edge import Edge
from gateway.quic import port as port_module
from gateway.quic.certificate import load_credentials
from gateway.quic.peer import PACKETS_PER_S
from gateway.quic.port import QuicPort
from loadtest import Disconnected, connect
from loadtest.client.quic import dial_quic
from loadtest.client.sockets import Inlet
from loadtest.own_cluster import free_ports
from shared.errors import StarshardError
from shared.protocol import codec, limits, state
from shared.protocol.intents import Move, Ping
from shared.protocol.quic import ALPN, HEADER, STREAM, record
from shared.settings import Settings
from tests.deploy.certificates import write_certificate

TOKEN = "0123456789abcdef"


@asynccontextmanager
async def serving(folder, **settings):
    settings, (number,) = Settings(data=folder, load_test_token=TOKEN, **settings), free_ports(1)
    served = SimpleNamespace(url=f"quic://127.0.0.1:{number}", number=number, opened=asyncio.Queue())
    served.intents, sockets = asyncio.Queue(), []

    def on_open(connection):
        connection.on_intent = served.intents.put_nowait
        served.opened.put_nowait(connection)

    async def dial(headers=None):
        heard = []
        inlet = Inlet(lambda frame: heard.extend(codec.decode_trusted(frame)), None)
        trusted = (settings.quic_certificate or folder / "certificate.pem").read_text()
        sockets.append(await dial_quic(served.url, inlet, headers or {}, trusted))

        async def goodbye():
            await inlet.closed.wait()
            return heard[-1]

        return sockets[-1], goodbye

    served.edge, served.dial = Edge(settings, {}, None, set(), on_open), dial
    served.port = QuicPort(settings, served.edge)
    await served.port.listen("127.0.0.1", number)
    sweeping = asyncio.create_task(served.port.keep_sweeping())
    try:
        async with asyncio.timeout(120):
            yield served
    finally:
        sweeping.cancel()
        for each in sockets:
            each.hang_up()
        served.port.close()


async def test_a_certificate_is_always_verified(tmp_path):
    load_credentials(Settings(data=tmp_path / "other"))
    elsewhere, key = write_certificate(tmp_path, "127.0.0.2")
    async with serving(tmp_path, quic_certificate=elsewhere, quic_key=key) as served:
        with pytest.raises(Disconnected, match=r"TLS failed.*doesn't match"):
            await connect(served.url, "ada", TOKEN, ca_file=elsewhere).__aenter__()
        write_certificate(tmp_path, "127.0.0.1")
        await served.port.reload_certificate()
        for ca_file in (None, tmp_path / "other/certificate.pem"):
            with pytest.raises(Disconnected, match=r"TLS failed.*self-signed"):
                await connect(served.url, "ada", TOKEN, ca_file=ca_file).__aenter__()
        with pytest.raises(StarshardError, match="holds no certificate"):
            await connect(served.url, "ada", TOKEN, ca_file=key).__aenter__()
        assert served.opened.empty()

        key.write_text("half written")
        await served.port.reload_certificate()
        await served.dial()
        assert (await served.opened.get()).is_open


async def test_a_closed_port_is_told_from_a_silent_one():
    with pytest.raises(Disconnected, match="refused"):
        await connect(f"quic://127.0.0.1:{free_ports(1)[0]}", "ada", TOKEN).__aenter__()


async def test_an_unproven_address_gets_less_than_it_sent_and_costs_no_state(tmp_path):
    async with serving(tmp_path) as served:
        client, loop = (
            QuicConnection(configuration=QuicConfiguration(alpn_protocols=[ALPN])),
            asyncio.get_running_loop(),
        )
        client.connect(address := ("127.0.0.1", served.number), 0)
        initial, _ = client.datagrams_to_send(0)[0]
        with socket.socket(type=socket.SOCK_DGRAM) as udp:
            udp.setblocking(False)
            for packet in (b"", b"\x40" * 50, b"\xc0\x0a\x0a\x0a\x0a" + bytes(9), initial[:600], initial):
                udp.sendto(packet, address)
            reply = await loop.sock_recv(udp, 2_000)
        is_retry = reply[0] >> 4 == 0xF and reply[1:5] == initial[1:5]
        assert (is_retry, len(reply) < len(initial) / 5, served.port.connections) == (True, True, set())


async def test_a_large_packet_counts_as_several(tmp_path):
    async with serving(tmp_path) as served:
        await served.dial()
        connection, read = await served.opened.get(), []
        connection._quic.receive_datagram = lambda data, *_, **__: read.append(len(data))
        connection.sweep()
        for _ in range(PACKETS_PER_S):
            connection.peer.datagram_received(bytes(60_000), ("127.0.0.1", served.number))
        assert 0 < sum(read) <= PACKETS_PER_S * 1_500


async def test_handshakes_beyond_the_rate_wait_their_turn(tmp_path, monkeypatch):
    monkeypatch.setattr(port_module, "ADDRESS_HANDSHAKES_PER_S", 0)
    async with serving(tmp_path) as served:
        deferred = asyncio.Event()
        monkeypatch.setattr(metrics.QUIC_DEFERRED, "inc", deferred.set)
        dialling = asyncio.create_task(served.dial())
        await deferred.wait()
        assert not served.port.connections
        monkeypatch.setattr(port_module, "ADDRESS_HANDSHAKES_PER_S", 1)
        assert (await dialling)[0].is_open


@pytest.mark.parametrize(
    ("stream", "data", "reason", "detail"),
    [
        (STREAM, HEADER.pack(limits.MAX_FRAME_BYTES + 1, 0, 0), "malformed", "at most"),
        (STREAM, record(b"\xff"), "malformed", "tag of an intent"),
        (STREAM, record(codec.encode(Ping(1))) * (limits.MESSAGE_BURST + 1), "too_many_messages", ""),
        (STREAM + 4, b"x", "malformed", "first bidirectional stream"),
        (None, record(codec.encode(Ping(1)), 1), "malformed", "only moves"),
        (None, record(bytes([Move.TAG, 0x90]), 1), "malformed", "move"),
        (None, b"", "malformed", "whole records"),
    ],
    ids=["size", "tag", "rate", "stream", "datagram", "move", "empty"],
)
async def test_bad_input_ends_that_connection_alone(tmp_path, stream, data, reason, detail):
    async with serving(tmp_path) as served:
        await served.dial()
        bystander = await served.opened.get()
        client, goodbye = await served.dial()
        await served.opened.get()
        quic = client.quic_connection
        quic.send_datagram_frame(data) if stream is None else quic.send_stream_data(stream, data)
        client.transmit()
        said = await goodbye()
        assert (said.reason, detail in said.detail, served.edge.connections) == (reason, True, {bystander})


async def test_addresses_are_counted_unless_they_bring_the_load_test_token(tmp_path):
    async with serving(tmp_path, address_connections=1) as served:
        for _ in range(2):
            await served.dial()
            await served.opened.get()
        _, goodbye = await served.dial({limits.LOAD_TEST_HEADER: "wrong"})
        assert (await goodbye()).reason == "too_many_connections"
        await served.dial({limits.LOAD_TEST_HEADER: TOKEN})
        assert (await served.opened.get()).load_test is True


async def test_a_client_that_acknowledges_nothing_is_closed_as_a_slow_reader(tmp_path):
    async with serving(tmp_path) as served:
        await served.dial()
        connection, blob = await served.opened.get(), codec.encode(state.Blob(b"", bytes(1 << 20)))
        connection.flush(blob)
        connection.sweep()
        assert (connection.is_open, connection.congested_s is None) == (True, False)
        for _ in range(8):
            connection.flush(blob)
        assert not connection.is_open


async def test_the_last_move_arrives_though_its_datagram_is_lost(tmp_path):
    async with serving(tmp_path) as served:
        client, _ = await served.dial()
        client.quic_connection.send_datagram_frame = deque(maxlen=0).append
        client.send(codec.encode(move := Move(1, 2.0, 3.0, 4.0)))
        assert await served.intents.get() == move


async def test_a_drain_sends_clients_on_and_turns_newcomers_away(tmp_path):
    async with serving(tmp_path) as served:
        _, goodbye = await served.dial()
        await served.opened.get()
        served.port.turn_newcomers_away()
        _, late_goodbye = await served.dial()
        assert await late_goodbye() == state.Goodbye("shutting_down", "", 0.0)
        await served.edge.send_all_on(lambda _: state.Gateways(()))
        assert await goodbye() == state.Goodbye("shutting_down", "", 0.0)
