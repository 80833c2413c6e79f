import asyncio

import redis

from shared.presence import GatewayRoster, Presence, Topic


async def test_each_gateway_sees_the_others_of_its_galaxy(redis_url):
    ours, foreign = Presence(redis_url, "one"), Presence(redis_url, "two")
    await foreign.exchange_rosters("a", GatewayRoster({"cy": "s3p1"}))
    assert await ours.exchange_rosters("a", GatewayRoster({"ada": "s1p1"})) == []
    assert await ours.exchange_rosters("b", GatewayRoster({"ben": "s1p2"})) == [GatewayRoster({"ada": "s1p1"})]
    await ours.withdraw_roster("a")
    assert await ours.exchange_rosters("b", GatewayRoster({})) == []
    with redis.Redis.from_url(redis_url) as client:
        assert {client.ttl(key) > 0 for key in client.scan_iter()} == {True}
    await asyncio.gather(ours.close(), foreign.close())


async def test_a_listener_subscribes_again_after_losing_its_connection(redis_url):
    presence, heard = Presence(redis_url, "one"), []
    listening = asyncio.create_task(presence.listen({Topic.CHAT: heard.append}))
    for word in ("before", "after"):
        while word not in heard:
            await presence.publish(Topic.CHAT, word)
            await asyncio.sleep(0.05)
        with redis.Redis.from_url(redis_url) as client:
            assert client.client_kill_filter(_type="pubsub") == 1
    listening.cancel()
    await asyncio.gather(listening, return_exceptions=True)
    await presence.close()
