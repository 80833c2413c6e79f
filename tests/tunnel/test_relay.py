"""The tunnel before a stand-in gateway, for what a local cluster does not show: TLS, headers and close codes."""

import asyncio
import ssl

import httpx
import pytest
from websockets import ConnectionClosed
from websockets.asyncio.client import connect
from websockets.asyncio.server import serve

from cluster.tunnel.relay import Relay
from shared.protocol import codec, state
from shared.protocol.limits import LOAD_TEST_HEADER
from tests.deploy.certificates import write_certificate


async def test_over_tls_it_passes_on_the_header_and_the_close_code_and_keeps_other_gateways_back(tmp_path):
    certificate, key = write_certificate(tmp_path, "127.0.0.1")
    (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate, key)
    told = [state.Gateways(("wss://127.0.0.1:1/play",)), state.Pong(1)]
    headers, events = [], []

    async def gateway(socket):
        headers.append(socket.request.headers[LOAD_TEST_HEADER])
        await socket.send(codec.encode_all(told))
        await socket.send(codec.to_json(codec.encode_all(told)).decode())
        await socket.close(1013, "shutting_down")

    async with serve(gateway, "127.0.0.1", 0, ssl=tls) as server:
        url = httpx.URL(f"wss://127.0.0.1:{server.sockets[0].getsockname()[1]}/play")
        for trusted, code in ((certificate, 1013), (None, 1014)):
            async with (
                Relay(url, ssl.create_default_context(cafile=trusted), events.append).listening(0) as port,
                connect(
                    f"ws://127.0.0.1:{port}/play", additional_headers={LOAD_TEST_HEADER: "hunter2"}, proxy=None
                ) as client,
                asyncio.timeout(60),
            ):
                if trusted:
                    assert codec.decode_trusted(await client.recv()) == [state.Gateways(()), state.Pong(1)]
                    assert await client.recv() == '[{"type":"gateways","urls":[]},{"type":"pong","nonce":1}]'
                with pytest.raises(ConnectionClosed):
                    await client.recv()
                assert client.close_code == code

    assert (headers, "hunter2" in repr(events)) == (["hunter2"], False)
    assert events[1].binary == codec.encode_all(told)
    assert (events[3].side, events[3].note) == ("server", "1013 shutting_down")
    assert "certificate verify failed" in events[-1].note
