"""One cluster for this folder's tests: two gateways behind a trusted proxy on loopback."""

import pytest

from loadtest.own_cluster import LocalCluster
from tests.wire import Wire


@pytest.fixture(scope="package")
def cluster(tmp_path_factory):
    flags = "--seed=1", "--trusted-proxies=127.0.0.1", "--linger-s=1", "--warm-shards=3"
    with LocalCluster(tmp_path_factory.mktemp("play"), *flags, gateways=2, quic=True) as running:
        yield running


@pytest.fixture
def dial(cluster):
    """Opens connections that are closed after the test."""
    wires = []

    def dial(gateway=0, forwarded_for=None):
        wires.append(Wire(cluster.urls[gateway], forwarded_for and {"X-Forwarded-For": forwarded_for}))
        return wires[-1]

    yield dial
    for wire in wires:
        wire.close()
