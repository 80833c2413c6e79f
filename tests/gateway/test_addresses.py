from ipaddress import ip_address, ip_network

import pytest

from gateway.addresses import client_address

PROXIES = [ip_network("198.51.100.0/24")]


@pytest.mark.parametrize(
    ("peer", "headers", "expected"),
    [
        ("192.0.2.1", ["192.0.2.9"], "192.0.2.1"),  # no proxy, so the header is the client's own claim
        ("198.51.100.1", [], "198.51.100.1"),
        ("198.51.100.1", ["192.0.2.9"], "192.0.2.9"),
        ("198.51.100.1", ["192.0.2.7, 192.0.2.9"], "192.0.2.9"),
        ("198.51.100.1", ["192.0.2.7", "192.0.2.9, 198.51.100.2"], "192.0.2.9"),
        ("198.51.100.1", ["192.0.2.9:4711"], "192.0.2.9"),
        ("198.51.100.1", ["[2001:db8::1]:4711"], "2001:db8::1"),
        ("198.51.100.1", ["192.0.2.7, unknown"], "198.51.100.1"),
        ("::ffff:198.51.100.1", ["2001:db8::1"], "2001:db8::1"),
    ],
)
def test_a_forwarded_address_counts_only_from_a_trusted_proxy(peer, headers, expected):
    assert client_address(peer, headers, PROXIES) == ip_address(expected)
