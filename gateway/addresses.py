"""Works out a client's address, believing `X-Forwarded-For` only as far as it was written by trusted proxies."""

from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network


def client_address(peer: str, forwarded_for: Sequence[str], trusted: Sequence[Network]) -> Address:
    address = _parse(peer)
    # Each proxy appends whom it heard from, so only the end of the list is theirs. The rest is the client's claim.
    for hop in reversed(",".join(forwarded_for).split(",")):
        if not any(address in network for network in trusted):
            break
        try:
            address = _parse(hop.strip())
        except ValueError:
            break
    return address


def _parse(text: str) -> Address:
    if text.startswith("[") or text.count(":") == 1:  # some proxies add the port
        text = text.partition("]")[0][1:] if text.startswith("[") else text.partition(":")[0]
    address = ip_address(text.partition("%")[0])
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
