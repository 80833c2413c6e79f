"""Chat across the galaxy: straight to this gateway's players, and through Redis to everyone else."""

import asyncio
import time
from collections import deque
from typing import NoReturn

from gateway import metrics
from gateway.guest import Guest
from gateway.roster import Roster
from shared.names import is_printable, name_key
from shared.presence import Presence, Topic
from shared.protocol import codec, limits, state
from shared.protocol.intents import Say
from shared.protocol.reasons import Reason

LINES_PER_TICK = 10
_BACKLOG_LINES = 400
_REMEMBERED_LINES, _QUOTED_LINES = 2_000, 10
_LAG_SLACK_S = 0.3

Line = tuple[str, str, str]
"""Name, world, text."""


class Chat:
    def __init__(self, roster: Roster, presence: Presence) -> None:
        self._roster, self._presence = roster, presence
        self._to_show: deque[Line] = deque(maxlen=_BACKLOG_LINES)
        self._to_publish: deque[Line] = deque(maxlen=_BACKLOG_LINES)
        self._shown: deque[Line] = deque(maxlen=_REMEMBERED_LINES)

    def said_by(self, name: str) -> list[str]:
        key = name_key(name)
        return [text for speaker, _, text in self._shown if name_key(speaker) == key][-_QUOTED_LINES:]

    def say(self, guest: Guest, intent: Say) -> None:
        text, now_s = intent.text.strip(), time.monotonic()
        if now_s < guest.muted_until_s:
            guest.connection.send(state.Notice(Say.NAME, Reason.MUTED))
        elif not 0 < len(text) <= limits.CHAT_CHARACTERS or not is_printable(text):
            guest.connection.send(state.Notice(Say.NAME, Reason.BAD_TEXT))
        elif now_s < guest.said_s + limits.CHAT_INTERVAL_S - _LAG_SLACK_S or len(self._to_show) == _BACKLOG_LINES:
            guest.connection.send(state.Notice(Say.NAME, Reason.TOO_FAST))
        else:
            guest.said_s = max(now_s, guest.said_s + limits.CHAT_INTERVAL_S)
            metrics.CHAT_LINES.inc()
            line = guest.login.name, guest.world, text
            self._to_show.append(line)
            self._to_publish.append(line)

    def hear(self, published: tuple[str, list[Line]]) -> None:
        gateway_id, lines = published
        if gateway_id != self._roster.gateway_id:
            self._to_show += lines

    async def announce(self, text: str) -> bool:
        """Whether the other gateways were told too."""
        self.hear_announcement(("", text))
        return await self._presence.publish(Topic.ANNOUNCEMENTS, (self._roster.gateway_id, text))

    def hear_announcement(self, published: tuple[str, str]) -> None:
        gateway_id, text = published
        if gateway_id != self._roster.gateway_id:
            encoded = codec.encode(state.Announcement(text))
            for guest in self._roster.guests.values():
                guest.connection.queue(encoded)

    async def keep_showing(self) -> NoReturn:
        while True:
            await asyncio.sleep(limits.TICK_S)
            if count := min(len(self._to_show), LINES_PER_TICK):
                self._shown += (lines := [self._to_show.popleft() for _ in range(count)])
                encoded = codec.encode_all(state.Chat(*line) for line in lines)
                for guest in self._roster.guests.values():
                    guest.connection.queue(encoded)

    async def keep_publishing(self) -> NoReturn:
        """Lines said while Redis is away reach this gateway's players alone."""
        while True:
            await asyncio.sleep(limits.TICK_S)
            if lines := list(self._to_publish):
                self._to_publish.clear()
                await self._presence.publish(Topic.CHAT, (self._roster.gateway_id, lines))
