"""What crosses worlds, on a real cluster: alliances, posted missions, and flight through a failover."""

import asyncio
import os
import signal
from contextlib import AsyncExitStack

import pytest

from loadtest import connect
from shared.cells import Stack
from shared.protocol import intents, social, space
from shared.protocol.reasons import Reason
from tests.wire import TOKEN, admin, equipped


@pytest.fixture
async def join(cluster):
    """Aboard their ship, and through the gateways in turn."""
    joined = []
    async with AsyncExitStack() as stack:

        async def join(world, pad, **kit):
            name = await equipped(cluster, kit, world, None)
            joined.append(
                player := await stack.enter_async_context(connect(cluster.urls[len(joined) % 2], name, TOKEN))
            )
            x, _, z = [site.at for site in player.survival.sites if site.kind == "pad"][pad]
            await player.travel(world, (x, z + 11))
            await player.do(intents.CallShip)
            await player.do(intents.Recall)
            return player

        yield join


async def soon(player, condition):
    async with asyncio.timeout(60):
        await player.until(condition)


def with_subject(player, *subjects):
    return [mail for mail in player.session.dealings.mail if mail.subject in subjects]


async def test_of_two_on_different_worlds_who_finish_one_mission_one_is_paid_and_the_other_keeps_the_goods(join):
    poster = await join("s1p1", 1, gold_ingot=15)
    rivals = [await join(world, 2, cable=12) for world in ("s1p1", "s1p2")]
    for done in range(1, 4):
        await poster.do(social.Post, "Cables", "", (("deliver", "cable", 4),), (Stack("gold_ingot", 5),))
        dealings = rivals[1].session.dealings
        dealings.browsed = None
        rivals[1].session.send(social.Browse(0, poster.name))
        await soon(rivals[1], lambda dealings=dealings: dealings.browsed)
        posting = dealings.postings[-1].id
        for rival in rivals:
            await rival.do(social.TakeJob, posting)
        hand_ins = [
            rival.submit(
                lambda seq, world=rival.world, job=f"posted.{posting}": social.EndJob(seq, world, job, "finish")
            )
            for rival in rivals
        ]
        assert set(await asyncio.gather(*hand_ins)) <= {None, Reason.MISSION_CLOSED}
        await soon(poster, lambda done=done: poster.items["cable"] == 4 * done)
        for rival, refusal in zip(rivals, hand_ins, strict=True):
            ends = ("closed",) if refusal.result() else ("reward", "too_late")
            await soon(rival, lambda rival=rival, ends=ends: with_subject(rival, *ends))
            rival.session.dealings.mail.clear()
        assert sum((each.items for each in rivals), poster.items) == {"gold_ingot": 15, "cable": 24}
        assert all(each.items["cable"] + each.items["gold_ingot"] // 5 * 4 == 12 for each in rivals)


async def test_an_alliance_made_from_another_world_shares_a_base_on_the_galaxy_map(join):
    ada, ben = await join("s1p1", 3, base_core=1), await join("s1p2", 3)
    x, y, z = ada.survival.ship.at
    await ada.travel("s1p1", (x, z + 11))
    await ada.place(core := ada.session.terrain.torus.wrap_spot(x + 2, y, z + 11), "base_core")

    async def claims():
        ben.session.voyage.claims = None
        ben.session.send(space.AskClaims())
        await soon(ben, lambda: ben.session.voyage.claims)
        return ben.session.voyage.claims.places

    await ben.do(social.Ally, ada.name, "ask")
    await soon(ada, lambda: ada.session.dealings.ties.asking == (ben.name,))
    assert await claims() == ()
    await ada.do(social.Ally, ben.name, "ask")
    await soon(ben, lambda: ben.session.dealings.ties.allies == (ada.name,))
    assert await claims() == (("base", "s1p1", ada.name, "", core),)


async def test_a_shard_killed_in_mid_flight_brings_back_pilot_furniture_and_salvage_once(cluster, join):
    ada = await join("s1p1", 4, lamp=1)
    x, y, z = ada.survival.ship.at
    await ada.place((x + 1, y + 1, z - 3), "lamp")
    await ada.pilot.launch()
    await soon(ada, lambda: ada.encounters.near("rock"))
    await ada.pilot.fly_to(ada.others.rest[rock := ada.encounters.near("rock")[0]].position, within=40)
    drops = ada.catalogue.crafts["rock", ada.others.rest[rock].model].drops
    while await ada.pilot.fire(rock):
        pass
    shards, epoch = admin(cluster, "GET", "/api/status").json()["shards"], ada.epoch
    os.kill(next(shard["pid"] for shard in shards if shard["world"] == "s1"), signal.SIGKILL)
    await soon(ada, lambda: ada.epoch > epoch and ada.encounters.near("salvage"))
    await ada.pilot.tow(*ada.encounters.near("salvage"))
    await ada.pilot.land("s1p1")
    x, y, z = ada.survival.ship.at
    await soon(ada, lambda: ada.session.ships.cell((x + 1, y + 1, z - 3)))
    assert ada.session.ships.cell((x + 1, y + 1, z - 3)).block == ada.catalogue.block_ids["lamp"]
    assert (tuple(stack[:2] for stack in ada.survival.ship.hold if stack), ada.disconnects) == (drops, 0)
