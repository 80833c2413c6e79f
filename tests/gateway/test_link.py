import asyncio

import pytest

from shared import link_stream
from shared.link import LINK_VERSION
from shared.link_stream import LinkVersionError, dial
from world_shard.link_server import LinkServer
from world_shard.sim.boxes import Outbox


async def is_ticked(monkeypatch, claim_id="claim", gateway_version=LINK_VERSION):
    monkeypatch.setattr(link_stream, "LINK_VERSION", gateway_version)
    monkeypatch.setattr(
        link_stream, "_CONNECT_S", 60
    )  # A gateway dials again after a pause of the machine; this does not.
    links, ticks = LinkServer("claim"), []
    try:
        stream, closed = await dial("127.0.0.1", await links.listen("127.0.0.1"), claim_id)
        stream.on_packet = ticks.append
        while not (ticks or closed.is_set()):
            links.send(Outbox())
            await asyncio.sleep(0.01)
        stream.transport.close()
    finally:
        links.close(crashed=True)
    return bool(ticks)


@pytest.mark.parametrize("apart", [-1, 0, 1])
async def test_neighbouring_versions_work_together(monkeypatch, apart):
    assert await is_ticked(monkeypatch, gateway_version=LINK_VERSION + apart)


async def test_other_versions_are_refused_by_name(monkeypatch):
    with pytest.raises(LinkVersionError, match=f"version {LINK_VERSION}, and this release {LINK_VERSION + 2}"):
        await is_ticked(monkeypatch, gateway_version=LINK_VERSION + 2)


async def test_an_old_claim_opens_no_link(monkeypatch):
    assert not await is_ticked(monkeypatch, claim_id="an earlier claim")
