"""QUIC clients on a real cluster, beside WebSocket ones."""

import asyncio
import json
import math
import random
import secrets
import subprocess
from contextlib import asynccontextmanager

from loadtest import connect
from loadtest.own_cluster import STARSHARD
from tests.wire import fresh_name


def join(cluster, url, **options):
    return connect(url, fresh_name(), secrets.token_hex(16), radius=2, ca_file=cluster.ca_file, **options)


class Mangler(asyncio.DatagramProtocol):
    """Between one client and a gateway: loses a tenth of the packets, and reorders the rest."""

    def __init__(self, gateway):
        self._gateway, self._client, self._chance, self.dropped = gateway, None, random.Random(1), 0

    def connection_made(self, transport):
        self._transport = transport

    def datagram_received(self, data, sender):
        if sender != self._gateway:
            self._client = sender
        if self._chance.random() < 0.1:
            self.dropped += 1
        else:
            to = self._client if sender == self._gateway else self._gateway
            asyncio.get_running_loop().call_later(self._chance.choice((0, 0, 0, 0, 0.12)), self._send, data, to)

    def _send(self, data, to):
        if not self._transport.is_closing():
            self._transport.sendto(data, to)


@asynccontextmanager
async def mangled(port):
    loop = asyncio.get_running_loop()
    transport, mangler = await loop.create_datagram_endpoint(lambda: Mangler(("127.0.0.1", port)), ("127.0.0.1", 0))
    try:
        yield f"quic://127.0.0.1:{transport.get_extra_info('sockname')[1]}", mangler
    finally:
        transport.close()


async def sees_in_place(onlooker, walker):
    await onlooker.until(
        lambda: (other := onlooker.others.named(walker.name)) and math.dist(other.position, walker.position) < 0.15
    )


async def test_a_quic_client_on_a_bad_path_plays_with_a_websocket_one(cluster):
    async with (
        asyncio.timeout(200),
        mangled(cluster.port) as (url, mangler),
        join(cluster, url, start_at=(330, 170), terrain="pulled", prefetch=False) as ada,
        join(cluster, cluster.url, start_world=ada.world, start_at=(334, 170)) as ben,
    ):
        await ada.ground_at(330, 170)
        await asyncio.gather(ada.walk_to(330.5, 174.5), ben.walk_to(334.5, 165.5))
        await asyncio.gather(sees_in_place(ada, ben), sees_in_place(ben, ada))
        await ada.mine(spot := await ada.ground_at(331, 174))
        await ben.terrain_at(spot)
        await ben.until(lambda: ben.cell(spot) == ada.cell(spot))
        assert (ada.session.snaps, ada.disconnects, mangler.dropped > 0) == ({}, 0, True)
        assert (ada.session.other_gateways, ben.session.other_gateways) == ((cluster.quic_urls[1],), (cluster.urls[1],))


def test_the_fleet_builds_over_quic_with_a_clean_audit(cluster, tmp_path):
    flags = [*(f"--url={url}" for url in cluster.quic_urls), f"--ca-file={cluster.ca_file}", f"--report={tmp_path}/r"]
    command = [*STARSHARD, "bots", *flags, "--scenario=builders", "--count=4", "--duration=2"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stdout + done.stderr
    report = json.loads((tmp_path / "r").read_text())
    assert (report["stayed"], report["disconnects"], report["snaps"]) == (4, 0, {})
    assert min(report["cells_audited"], report["edits_accepted"]) > 0


def test_check_plays_over_quic_only_if_it_trusts_the_certificate(cluster):
    command = [*STARSHARD, "check", f"--data={cluster.data}", f"--url={cluster.quic_urls[0]}"]
    doubting, trusting = (
        subprocess.run([*command, *more], capture_output=True, text=True, timeout=300)
        for more in ([], [f"--ca-file={cluster.ca_file}"])
    )
    assert doubting.returncode == 1
    assert "TLS failed" in doubting.stderr
    assert trusting.returncode == 0, trusting.stderr
    assert "commit: answered" in trusting.stdout
