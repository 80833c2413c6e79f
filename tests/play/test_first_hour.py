"""A newcomer's first hour in the `coop` preset, in real time, with nothing but the starting kit."""

import asyncio
import math
from contextlib import suppress
from itertools import product

import pytest

from loadtest import Refused, connect
from loadtest.own_cluster import LocalCluster
from shared.cells import AIR, SHAPES, Cell, Stack
from shared.protocol import intents, social
from shared.protocol.limits import FULL, REACH_BLOCKS, VENDOR_BLOCKS
from shared.protocol.reasons import Reason

pytestmark = pytest.mark.timeout(900)

TOKEN = "the-secret-of-a-newcomer"
ORES = {"iron_ore": ("iron_ore", 24), "copper_ore": ("copper_ore", 7), "silicate_ore": ("silicate", 10)}
"""By block: what it drops, and how many are needed."""
STAIRS = 5
STYLES = {"ramp": 0xD04030, "dome": 0x3070D0, "post": 0xE0C040}
MOVED_ON = Reason.OUT_OF_REACH, Reason.OUT_OF_SIGHT, Reason.NOTHING_THERE, Reason.BLOCKED


@pytest.fixture
def galaxy(tmp_path):
    with LocalCluster(tmp_path, "--seed=1", "--preset=coop", "--warm-shards=1") as running:
        yield running


async def test_the_first_hour(galaxy):
    async with connect(galaxy.url, "Ada", TOKEN) as ada:
        await wake_and_take_a_job(ada)
        cabin, (x, _, z) = ada.spot, ada.survival.ship.at
        await step_out_and_back(ada, (x, z + 9), cabin)
        mouth = await look_for_ore(ada, x, z)
        await ada.go_to(mouth)
        await eat_a_berry(ada)
        dug = await dig_for_ore(ada, mouth)
        await meet_a_machine_and_an_animal(ada, mouth)
        await ada.go_to(cabin)
        await make_parts(ada)
        await deliver_cables(ada)
        await make_a_tank(ada)
        core, built = await found_a_base(ada, mouth)
        assert (ada.session.snaps.keys() - {Reason.TELEPORTED}, ada.survival.death_count) == (set(), 0)
        before, place, home = belongings(ada), ada.position, ada.world

    # While she is away her pad is free, so the next newcomer wakes within a walk of her base.
    async with connect(galaxy.url, "Ben", TOKEN) as ben, connect(galaxy.url, "Ada", TOKEN) as ada:
        assert (belongings(ada), ada.position) == (before, pytest.approx(place, abs=0.01))
        built[await become_allies(ada, ben, mouth, max(built))] = AIR
        await trade(ada, ben)
        await ada.do(intents.CallShip)
        await ada.do(intents.Recall)
        await launch_and_break_a_rock(ada)
        await barter_and_take_a_job_in_a_station(ada)
        moon, pit = await mine_on_a_moon(ada)
        await ada.travel(home)
        assert (ada.session.snaps.keys() - {Reason.TELEPORTED}, ada.survival.death_count) == (set(), 0)
        await soon(ada, lambda: ada.session.dealings.jobs)
        before = belongings(ada)

    async with connect(galaxy.url, "Ada", TOKEN) as ada:
        assert (ada.world, belongings(ada)) == (home, before)
        assert ada.session.belongings.landmarks[core].label == "Ada's Rest"
        left = dict.fromkeys(dug, AIR) | built
        assert {spot: await ada.terrain_at(spot) for spot in left} == left
        await ada.travel(moon)
        assert await ada.terrain_at(pit) == AIR


def belongings(player):
    """Without knowledge, which a beat of the story adds to at any time."""
    survival, progress, jobs = player.survival, player.session.belongings.progress, dict(player.session.dealings.jobs)
    learnt = progress.scanned, progress.blueprints, survival.missions
    return list(player.inventory), learnt, jobs, survival.ship.hold, survival.vitals.most_oxygen


async def soon(player, condition, within_s=60):
    async with asyncio.timeout(within_s):
        await player.until(condition)


async def refusal_of(action):
    with pytest.raises(Refused) as refused:
        await action
    return refused.value.reason


async def wake_and_take_a_job(ada):
    await soon(ada, lambda: ada.session.ships.is_in_cabin(ada.position))
    assert ada.catalogue.bodies[ada.world].atmosphere == "toxic"
    tools = dict.fromkeys(("drill_1", "scanner_1", "blade_1", "gun_1", "torch_1", "radio_1"), 1)
    assert ada.items == tools | {"berry": 5, "ration": 2}
    assert await refusal_of(ada.command("/give iron_ore 24")) in (Reason.ADMINS_ONLY, Reason.CHEATS_OFF)
    await ada.do(intents.Mission, "first_iron", "accept")
    assert await refusal_of(ada.do(intents.Mission, "first_iron", "finish")) == Reason.MISSION_UNFINISHED


async def step_out_and_back(ada, outside, cabin):
    survival = ada.survival
    await ada.go_to(outside)
    await soon(ada, lambda: max(survival.vitals.oxygen, survival.vitals.hunger) < FULL)
    assert not survival.vitals.breathing
    await ada.go_to(cabin)
    await soon(ada, lambda: survival.vitals.oxygen == survival.vitals.hunger == FULL and survival.vitals.breathing)


async def look_for_ore(ada, pad_x, pad_z):
    """The nearest place clear of the pad from which stairs down along x lead to enough of every ore."""
    await ada.wait_for_window()
    torus = ada.session.terrain.torus
    veins = {block: ada.find(block, within=48) for block in ORES}
    around = [at for at in product(range(-32, 33, 2), repeat=2) if max(map(abs, at)) >= 22]
    for dx, dz in sorted(around, key=lambda at: at[0] ** 2 + at[1] ** 2):
        x, y, z = torus.wrap_spot(*await ada.ground_at(pad_x + dx, pad_z + dz))
        foot = x + STAIRS, y + 1 - STAIRS, z
        is_level = all(ada.session.terrain.height(x + step, z) == y + 1 for step in range(-2, STAIRS + 1))
        if is_level and all(
            sum(torus.distance(foot, spot) < REACH_BLOCKS for spot in veins[block]) >= amount
            for block, (_, amount) in ORES.items()
        ):
            return x, y + 1, z
    raise AssertionError("no place near the first pad has the ores of the first hour")


async def eat_a_berry(ada):
    await soon(ada, lambda: ada.survival.vitals.hunger < FULL - 1)
    hunger = ada.survival.vitals.hunger
    await ada.activate("berry")
    await soon(ada, lambda: ada.survival.vitals.hunger > hunger)
    assert ada.items["berry"] == 4


async def dig_for_ore(ada, mouth):
    """Gives the cells that were mined."""
    (x, y, z), dug = mouth, []

    async def mine(spot):
        await shoot_what_attacks(ada)
        await ada.mine(spot)
        dug.append(spot)

    await ada.scan((x, y - 1, z))
    for step in range(1, STAIRS + 1):
        for spot in (ada.session.terrain.torus.wrap_spot(x + step, y - step + up, z) for up in (2, 1, 0)):
            if spot[1] < y:
                await mine(spot)
        await ada.go_to((x + step, y - step, z))
    await ada.scan(ada.find("stone")[0])
    await ada.scan(ada.find("iron_ore")[0])
    assert ada.session.belongings.progress.knowledge == 3

    for block, (item, amount) in {**ORES, "stone": ("stone", 6 + len(STYLES))}.items():
        while ada.items[item] < amount:
            # Not from under the stairs, which are the way back.
            await mine(next(spot for spot in ada.find(block, within=REACH_BLOCKS) if spot[2] != z))
    return dug


async def shoot_what_attacks(ada):
    if ada.survival.vitals.health < FULL:
        for entity in ada.encounters.near("machine", "animal", within=6):
            await unless_it_has_moved(ada.encounters.attack(entity, "gun_1"))


async def unless_it_has_moved(action):
    try:
        return await action
    except Refused as refused:
        if refused.reason not in MOVED_ON:
            raise


async def meet_a_machine_and_an_animal(ada, mouth):
    await ada.go_to(mouth)
    progress = ada.session.belongings
    async with asyncio.timeout(300):
        while not ada.items["carbon"]:
            await stalk(ada, "machine", lambda machine: ada.encounters.attack(machine, "gun_1"))
        while not (known := set(progress.progress.scanned) & ada.survival.species.keys()):
            await stalk(ada, "animal", ada.encounters.scan)
    assert ada.survival.species[known.pop()].temper != "machine"
    assert progress.progress.knowledge in (3 + 3, 3 + 5)


async def stalk(ada, kind, act):
    """Try it on the nearest one, and failing that go a little nearer. Creatures are where chance puts them."""
    if ada.survival.vitals.oxygen < 30:
        await ada.do(intents.Recall)
        await soon(ada, lambda: ada.survival.vitals.oxygen == FULL)
    await soon(ada, lambda: ada.encounters.near(kind), 120)
    entity = ada.encounters.near(kind)[0]
    there = ada.others.rest[entity].position
    with suppress(Refused):
        return await act(entity)
    with suppress(TimeoutError):
        async with asyncio.timeout(1.5):
            await asyncio.gather(unless_it_has_moved(ada.go_to(there[::2], within=3)), asyncio.sleep(0.3))
    return None


async def make_parts(ada):
    await ada.do(intents.Mission, "first_iron", "finish")
    assert (ada.items["iron_plate"], ada.survival.missions.done) == (5, ("first_iron",))
    for recipe, times in {"iron_ingot": 12, "iron_plate": 6, "wire": 7, "cable": 7, "glass": 1}.items():
        await ada.do(intents.Craft, recipe, times)
    made = {item: ada.items[item] for item in ("iron_plate", "cable", "glass", "iron_ore", "copper_ore", "silicate")}
    assert made == {"iron_plate": 11, "cable": 7, "glass": 1, "iron_ore": 0, "copper_ore": 0, "silicate": 0}


async def deliver_cables(ada):
    for step in ("accept", "finish", "accept"):
        await ada.do(intents.Mission, "cable_run", step)
    assert (ada.items["cable"], ada.items["data_fragment"]) == (2, 1)
    assert [key for key, _ in ada.survival.missions.active] == ["cable_run"]


async def make_a_tank(ada):
    assert await refusal_of(ada.do(intents.Craft, "tank_1")) == Reason.NEEDS_BLUEPRINT
    await ada.do(intents.Research, "tank_1")
    await ada.do(intents.Craft, "tank_1")
    await soon(ada, lambda: ada.survival.vitals.oxygen == ada.survival.vitals.most_oxygen == 150)


async def found_a_base(ada, mouth):
    """Gives the core's spot, and the cells that were built."""
    await ada.do(intents.Craft, "base_core")
    assert ada.items["iron_plate"] == 0
    (x, y, z), ids = mouth, ada.catalogue.block_ids
    await ada.go_to(mouth)
    core = ada.session.terrain.torus.wrap_spot(x - 2, y, z)
    if ada.cell(core) != AIR:  # a plant
        await ada.mine(core)
    await ada.place(core, "base_core")
    await ada.do(intents.Label, *core, "Ada's Rest")
    built = {core: Cell(ids["base_core"])}
    for up, (name, tint) in enumerate(STYLES.items(), 1):
        await ada.restyle("stone", 1, shape := SHAPES.index(name), tint)
        slot = next(slot for slot, stack in enumerate(ada.inventory) if stack and stack.tint == tint)
        await ada.place(spot := (core[0], y + up, z), slot)
        built[spot] = Cell(ids["stone"], shape, 0, tint)
    return core, built


async def become_allies(ada, ben, mouth, block):
    await ben.go_to((mouth[0] - 1, mouth[2] + 1), within=2)
    assert await refusal_of(ben.mine(block)) == Reason.PROTECTED
    await ada.do(social.Ally, "Ben", "ask")
    await soon(ben, lambda: ben.session.dealings.ties.asking == ("Ada",))
    await ben.do(social.Ally, "Ada", "ask")
    await soon(ben, lambda: ben.session.dealings.ties.allies == ("Ada",))
    await ben.mine(block)
    return block


async def trade(ada, ben):
    """A berry for a ration. Their suits may feed them meanwhile, but only when they are far hungrier."""
    before = ada.items["berry"], ben.items["berry"], ada.items["ration"]
    for one, other in ((ada, ben), (ben, ada)):
        await one.do(social.AskTrade, one.session.visit, other.session.entity)
    await ada.do(social.Offer, (Stack("berry", 1),))
    await ben.do(social.Offer, (Stack("ration", 1),))
    for one in (ada, ben):
        dealings = one.session.dealings
        await soon(one, lambda dealings=dealings: dealings.trade.gives and dealings.trade.gets)
        await one.do(social.ConfirmTrade, dealings.trade.revision)
    await soon(ada, lambda: ada.session.dealings.trade_ended)
    assert (ada.items["berry"] + 1, ben.items["berry"] - 1, ada.items["ration"] - 1) == before


def in_hold(player):
    return {stack[0]: stack[1] for stack in player.survival.ship.hold if stack}


async def launch_and_break_a_rock(ada):
    await ada.pilot.launch()
    await soon(ada, lambda: any(kind == "rock" for kind, *_ in ada.session.voyage.radar.blips))
    await ada.pilot.fly_to(next(at for kind, *at in ada.session.voyage.radar.blips if kind == "rock"), within=40)
    await soon(ada, lambda: ada.encounters.near("rock", within=41))
    rock = ada.encounters.near("rock")[0]
    drops = dict(ada.catalogue.crafts["rock", ada.others.rest[rock].model].drops)
    while await ada.pilot.fire(rock):
        pass
    await soon(ada, lambda: ada.encounters.near("salvage"))
    await ada.pilot.tow(ada.encounters.near("salvage")[0])
    assert in_hold(ada) == drops


async def barter_and_take_a_job_in_a_station(ada):
    await ada.pilot.land(f"{ada.world}t1")
    await soon(ada, lambda: ada.encounters.near("vendor"))
    await ada.go_to(ada.others.rest[ada.encounters.near("vendor")[0]].position, within=VENDOR_BLOCKS - 1)
    recipes = (each for each in ada.catalogue.recipes.values() if each.station == "market" and not each.vendor)
    barter = next(each for each in recipes if all(in_hold(ada).get(item, 0) >= count for item, count in each.inputs))
    had = ada.items[barter.item]
    await ada.do(intents.Craft, barter.key)
    assert ada.items[barter.item] == had + barter.amount
    await ada.go_to(board := ada.find("mission_board")[0], within=3)
    await ada.do(social.ReadBoard, board)
    await ada.do(social.TakeContract, board, ada.session.dealings.contracts.offers[0][0])
    assert [job.world for job in ada.session.dealings.jobs.values()] == [ada.world]


async def mine_on_a_moon(ada):
    """Gives the moon, and the cell."""
    await ada.pilot.launch()
    moons = (body for body in ada.catalogue.bodies.values() if (body.kind, body.system) == ("moon", ada.world))
    await ada.pilot.land(min(moons, key=lambda moon: math.dist(moon.at, ada.position)).id)
    x, _, z = ada.survival.ship.at
    await ada.go_to((x, z + 9))
    await ada.mine(pit := ada.session.terrain.torus.wrap_spot(*await ada.ground_at(x, z + 11)))
    await ada.go_to((x, ada.survival.ship.at[1] + 1, z))
    return ada.world, pit
