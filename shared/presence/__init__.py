"""Redis: who is where, chat and wake-ups. It holds nothing that cannot be rebuilt, and all its keys live here."""

from shared.presence.client import GatewayRoster, Presence, PresenceAwayError, Topic

__all__ = ["GatewayRoster", "Presence", "PresenceAwayError", "Topic"]
