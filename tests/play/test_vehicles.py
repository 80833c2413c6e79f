"""Vehicles on a real cluster."""

import asyncio
import os
import signal

from loadtest import connect
from loadtest.fleet.ledger import count_items
from loadtest.fleet.plan import Plan
from loadtest.fleet.run import run_fleet
from tests.wire import TOKEN, admin, equipped, fresh_name, query

WORLD, AT = "s1p1", (700, 250)


async def test_a_shard_killed_in_mid_flight_brings_back_vehicle_crew_and_cargo_once(cluster):
    name = await equipped(cluster, {"rig:thornfly": 1, "fuel_can": 2, "stone": 30}, WORLD, AT)
    async with (
        connect(cluster.url, name, TOKEN) as ada,
        connect(cluster.urls[1], fresh_name(), TOKEN, start_world=WORLD, start_at=AT) as ben,
    ):
        x, _, z = ada.spot
        floor = 1 + max([(await ada.ground_at(x + dx, z + dz))[1] for dx in (-1, 0, 1) for dz in (-1, 0, 1)])
        entity, seen = await ada.crew.deploy("rig:thornfly", (x, floor, z)), ada.session.rigs
        for step in ("refuel", "unlock"):
            await ada.crew.tend(entity, step)
        await ada.crew.board(entity)
        await ben.crew.board(entity)
        await ada.crew.stow(entity, "stone", 20)
        while seen.motion is None or seen.motion.at[1] < floor + 20:
            ada.crew.steer(ahead=1)
            await asyncio.sleep(0.05)
        ada.crew.flip("hover")
        await ada.crew.loot(entity, amount=5)

        epoch = ada.epoch
        (shard,) = [each["pid"] for each in cluster.status()["processes"] if each.get("world") == WORLD]
        os.kill(shard, signal.SIGKILL)
        for client in (ada, ben):
            await client.until(lambda: client.epoch > epoch and client.session.rigs.seat.entity is not None)  # noqa: B023
        entity = seen.seat.entity
        await ada.until(
            lambda: entity in seen.states and seen.states[entity].crew == (ada.session.entity, ben.session.entity)
        )
        assert ada.crew.own_rigs() == {entity}
        assert seen.pose_of(entity).at[1] > floor + 19
        assert (ada.items, count_items(filter(None, await ada.crew.cargo_of(entity)))) == ({"stone": 15}, {"stone": 15})
        assert (ada.disconnects, ben.disconnects) == (0, 0)


async def test_pilots_fire_bring_their_cargo_back_and_leave_no_vehicle_behind(cluster):
    admin(cluster, "PATCH", "/api/policy", json={"rules": {"creative": True}}).raise_for_status()
    try:
        report = await run_fleet(plan := Plan(cluster.urls, 5, 4, "pilots", first_world="s1p2", seed=1))
    finally:
        admin(cluster, "PATCH", "/api/policy", json={"rules": {"creative": False}}).raise_for_status()
    assert (report.failures, report.stayed) == ([], 5)
    assert report.figures.deeds["shot"] > 0
    assert not query(cluster.postgres_url, "SELECT 1 FROM notes WHERE value->1->>1 LIKE $1", f"{plan.prefix}%")
