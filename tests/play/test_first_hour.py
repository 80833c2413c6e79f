"""A newcomer's first hour in the `coop` preset, in real time, with nothing but the starting kit."""

import asyncio
from contextlib import suppress
from itertools import product

import pytest

from loadtest import Refused, connect
from loadtest.own_cluster import LocalCluster
from shared.cells import AIR, SHAPES, Cell
from shared.protocol import intents
from shared.protocol.limits import FULL, REACH_BLOCKS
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
        before, place = belongings(ada), ada.position

    async with connect(galaxy.url, "Ada", TOKEN) as ada:
        assert belongings(ada) == before
        assert ada.position == pytest.approx(place, abs=0.01)
        assert ada.session.belongings.landmarks[core].label == "Ada's Rest"
        left = dict.fromkeys(dug, AIR) | built
        assert {spot: await ada.terrain_at(spot) for spot in left} == left


def belongings(player):
    survival, progress = player.survival, player.session.belongings.progress
    return list(player.inventory), progress, survival.missions, survival.ship, survival.vitals.most_oxygen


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
    assert ada.items == {"drill_1": 1, "scanner_1": 1, "blade_1": 1, "gun_1": 1, "torch_1": 1, "berry": 5, "ration": 2}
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
