"""The admin port: probes, metrics, and the API behind its bearer token."""
