"""Chat, as far as the speaker's radio reaches: straight to this gateway's players, and through Redis to the others."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple, NoReturn

from gateway import metrics
from gateway.guest import Guest
from gateway.roster import Roster
from shared.names import is_printable, name_key
from shared.presence import Presence, Topic
from shared.protocol import codec, limits, state
from shared.protocol.intents import Say
from shared.protocol.reasons import Reason
from shared.protocol.social import Whisper

LINES_PER_TICK = 10
_BACKLOG_LINES = 400
_REMEMBERED_LINES, _QUOTED_LINES = 2_000, 10
_LAG_SLACK_S = 0.3
_BODY, _SYSTEM, _GALAXY = limits.REACHES


class Line(NamedTuple):
    """As in the message."""

    name: str
    world: str
    text: str
    reach: str = _GALAXY
    to: str | None = None


class Chat:
    def __init__(
        self, roster: Roster, presence: Presence, systems: Mapping[str, str], is_free: Callable[[], bool]
    ) -> None:
        """systems: by world. is_free: whether the rules let everybody reach the galaxy."""
        self._roster, self._presence, self._systems, self._is_free = roster, presence, systems, is_free
        self._to_show: deque[Line] = deque(maxlen=_BACKLOG_LINES)
        self._to_publish: deque[Line] = deque(maxlen=_BACKLOG_LINES)
        self._shown: deque[Line] = deque(maxlen=_REMEMBERED_LINES)

    def said_by(self, name: str, to: str) -> list[str]:
        """Of their whispers, only those to that player."""
        key = name_key(name)
        said = [line.text for line in self._shown if line.to in (None, to) and name_key(line.name) == key]
        return said[-_QUOTED_LINES:]

    def say(self, guest: Guest, intent: Say | Whisper) -> None:
        text, now_s = intent.text.strip(), time.monotonic()
        radio = len(limits.REACHES) if guest.is_admin or self._is_free() else guest.radio
        line: Line | Reason
        if now_s < guest.muted_until_s:
            line = Reason.MUTED
        elif not 0 < len(text) <= limits.CHAT_CHARACTERS or not is_printable(text):
            line = Reason.BAD_TEXT
        elif not radio:
            line = Reason.NEEDS_RADIO
        elif now_s < guest.said_s + limits.CHAT_INTERVAL_S - _LAG_SLACK_S or len(self._to_show) == _BACKLOG_LINES:
            line = Reason.TOO_FAST
        else:
            guest.said_s = max(now_s, guest.said_s + limits.CHAT_INTERVAL_S)
            line = Line(guest.login.name, guest.world, text, limits.REACHES[radio - 1])
            line = self._addressed(line, intent.name) if isinstance(intent, Whisper) else line
        if isinstance(line, Reason):
            guest.connection.send(state.Notice(intent.NAME, line))
        else:
            metrics.CHAT_LINES.inc()
            self._to_show.append(line)
            self._to_publish.append(line)

    def _addressed(self, line: Line, typed: str) -> Line | Reason:
        if (found := self._roster.find(typed)) is None:
            return Reason.NOT_ONLINE
        name, world = found
        return line._replace(to=name) if self._reaches(line, world) else Reason.OUT_OF_RANGE

    def _reaches(self, line: Line, world: str) -> bool:
        if line.reach == _SYSTEM:
            return self._systems.get(world) == self._systems.get(line.world)
        return line.reach != _BODY or world == line.world

    def hear(self, published: tuple[str, list[list[Any]]]) -> None:
        gateway_id, lines = published
        if gateway_id != self._roster.gateway_id:
            self._to_show += (Line(*fields[: len(Line._fields)]) for fields in lines)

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
                self._show(lines)

    def _show(self, lines: list[Line]) -> None:
        aloud = [line for line in lines if line.to is None]

        @cache
        def heard_on(world: str) -> bytes:
            return codec.encode_all(state.Chat(*line) for line in aloud if self._reaches(line, world))

        for guest in self._roster.guests.values() if aloud else ():
            if encoded := heard_on(guest.world):
                guest.connection.queue(encoded)
        for line in lines:
            for name in {line.name, line.to} if line.to else set[str]():
                if (party := self._roster.guests.get(name)) is not None:
                    party.connection.queue(codec.encode(state.Chat(*line)))

    async def keep_publishing(self) -> NoReturn:
        """Lines said while Redis is away reach this gateway's players alone."""
        while True:
            await asyncio.sleep(limits.TICK_S)
            if lines := list(self._to_publish):
                self._to_publish.clear()
                await self._presence.publish(Topic.CHAT, (self._roster.gateway_id, lines))
