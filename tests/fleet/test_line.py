import asyncio

import pytest

from loadtest import Disconnected, connect
from tests.wire import TOKEN


async def test_a_server_that_hangs_up_during_the_handshake_counts_as_unreachable():
    async def hang_up(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(hang_up, "127.0.0.1", 0) as server:
        url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}/play"
        with pytest.raises(Disconnected, match="hung up during the handshake"):
            async with connect(url, "ada", TOKEN, patience_s=20):
                pass
