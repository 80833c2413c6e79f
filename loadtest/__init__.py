"""The client library and the bot fleet."""
