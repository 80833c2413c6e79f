"""The game port for native clients: QUIC, with movement in datagrams."""
