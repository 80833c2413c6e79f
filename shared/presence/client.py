"""One galaxy's keys and channels in Redis."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from enum import StrEnum, auto
from typing import Any, NamedTuple, Self

import msgpack
import redis.asyncio as redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from shared.errors import StarshardError
from shared.settings import Settings

EXPIRY_S = 6
TAIL_LINES, _TAIL_S = 5_000, 24 * 3600
_TIMEOUT_S = 1.0
_QUIET_S = 2.0


class PresenceAwayError(StarshardError):
    """Redis did not answer. Play goes on without it."""


class Topic(StrEnum):
    CHAT = auto()
    WANTS = auto()
    """Wakes directors, which otherwise poll."""
    ROUTES = auto()
    """A world has changed hands. Wakes gateways, which otherwise poll."""
    MODERATION = auto()
    """A ban, a player's standing or the policy has changed."""
    ANNOUNCEMENTS = auto()
    KICKS = auto()


class GatewayRoster(NamedTuple):
    players: dict[str, str]
    """World by name."""
    url: str | None = None
    """Where clients of other gateways can resume."""
    queued: Sequence[float] = ()
    """Since when each of those in its queue has waited."""
    quic_url: str | None = None


class Presence:
    """Each gateway asserts its whole roster under one expiring key, so no gateway can undo another's entry."""

    def __init__(self, url: str, galaxy_id: str) -> None:
        try:
            # One retry, at once, replaces a pooled connection that a restart has closed.
            self._redis: Any = redis.from_url(
                url, socket_timeout=_TIMEOUT_S, socket_connect_timeout=_TIMEOUT_S, retry=Retry(NoBackoff(), 1)
            )
        except ValueError:
            raise StarshardError("redis_url is not of the form redis://HOST:PORT") from None
        self._prefix = f"starshard:{galaxy_id}:"

    @classmethod
    def from_settings(cls, settings: Settings, galaxy_id: str) -> Self:
        if settings.redis_url is None:
            raise StarshardError("redis_url is not set; give --redis-url or STARSHARD_REDIS_URL")
        return cls(settings.redis_url.get_secret_value(), galaxy_id)

    @asynccontextmanager
    async def _trying(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(2 * _TIMEOUT_S):
                yield
        except (redis.RedisError, OSError) as error:
            raise PresenceAwayError(f"Redis does not answer: {str(error) or type(error).__name__}") from error

    async def exchange_rosters(self, gateway: str, roster: GatewayRoster) -> list[GatewayRoster]:
        """Assert this gateway's roster, and return those of the other living gateways."""
        index = f"{self._prefix}gateways"
        async with self._trying():
            pipeline = self._redis.pipeline(transaction=False)
            pipeline.set(f"{self._prefix}roster:{gateway}", msgpack.packb(roster), ex=EXPIRY_S)
            pipeline.sadd(index, gateway).expire(index, EXPIRY_S).smembers(index)
            others = sorted({name.decode() for name in (await pipeline.execute())[-1]} - {gateway})
            found = await self._redis.mget([f"{self._prefix}roster:{name}" for name in others]) if others else []
            if dead := [name for name, packed in zip(others, found, strict=True) if packed is None]:
                await self._redis.srem(index, *dead)
        rosters = (msgpack.unpackb(packed, use_list=False) for packed in found if packed is not None)
        return [GatewayRoster(*fields[: len(GatewayRoster._fields)]) for fields in rosters]

    async def withdraw_roster(self, gateway: str) -> None:
        async with self._trying():
            await self._redis.delete(f"{self._prefix}roster:{gateway}")
            await self._redis.srem(f"{self._prefix}gateways", gateway)

    async def append_logs(self, lines: Sequence[str]) -> None:
        key = f"{self._prefix}logs"
        async with self._trying():
            pipeline = self._redis.pipeline(transaction=False)
            await pipeline.rpush(key, *lines).ltrim(key, -TAIL_LINES, -1).expire(key, _TAIL_S).execute()

    async def read_logs(self) -> list[bytes]:
        async with self._trying():
            return list(await self._redis.lrange(f"{self._prefix}logs", 0, -1))

    async def publish(self, topic: Topic, content: object = None) -> bool:
        """Whether Redis took it. Nothing may depend on its arriving."""
        with suppress(PresenceAwayError):
            async with self._trying():
                await self._redis.publish(self._prefix + topic, msgpack.packb(content))
                return True
        return False

    async def listen(self, listeners: Mapping[Topic, Callable[[Any], object]]) -> None:
        """Pass on what is published, until cancelled, subscribing again after every outage."""
        by_channel = {(self._prefix + topic).encode(): listener for topic, listener in listeners.items()}
        while True:
            with suppress(redis.RedisError, OSError):
                async with self._redis.pubsub() as subscription:
                    await subscription.subscribe(*by_channel)
                    pinged = False
                    # Silence after a ping means a connection that died without saying so.
                    while (event := await subscription.get_message(timeout=_QUIET_S)) or not pinged:
                        if pinged := event is None:
                            await subscription.ping()
                        elif event["type"] == "message":
                            by_channel[event["channel"]](msgpack.unpackb(event["data"]))
            await asyncio.sleep(0.5)

    async def close(self) -> None:
        await self._redis.aclose()
