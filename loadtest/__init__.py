"""The client library and the bot fleet."""

from loadtest.client.blobs import BlobCache
from loadtest.client.client import Client, connect
from loadtest.client.errors import Disconnected, Refused

__all__ = ["BlobCache", "Client", "Disconnected", "Refused", "connect"]
