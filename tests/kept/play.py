"""The play-through that a release keeps: as many messages as play can reach, and something of all that is stored."""

import asyncio
from contextlib import suppress

import msgspec
from websockets.asyncio.client import connect as dial

from loadtest import Refused, connect
from loadtest.client.submitter import PackRefusedError
from shared.cells import AIR, SHAPES, Stack
from shared.protocol import arms, codec, flavour, intents, social, space, story
from tests.packs.made import tank_files, zip_of
from tests.wire import admin

HOME, CAMP = "s1p1", (700, 250)
PASSWORD = "the-password-of-the-kept-galaxy"


def token_of(name):
    return f"the-token-of-{name}-in-the-kept-galaxy"


def log_in(url, name, **options):
    return connect(url, name, token_of(name), radius=2, password=PASSWORD, **options)


async def soon(player, condition):
    async with asyncio.timeout(30):
        await player.until(condition)


async def refused(action):
    """For what play cannot reach in a minute. The intent is recorded all the same, with its refusal."""
    with suppress(Refused, PackRefusedError):
        await action


async def give(player, **items):
    for item, amount in items.items():
        assert (await player.command(f"/give {item} {amount}")).values[0] == str(amount), item


async def above_ground(player, dx, dz):
    x, y, z = await player.ground_at(player.spot[0] + dx, player.spot[2] + dz)
    if await player.terrain_at((x, y + 1, z)) != AIR:
        await player.mine((x, y + 1, z))
    return x, y + 1, z


async def stand_on(player, spot):
    await player.command(f"/tp {spot[0] + 0.5} {spot[1] + 1} {spot[2] + 0.5}")


class Operator:
    def __init__(self, cluster):
        self.cluster = cluster

    async def __call__(self, method, path, content=None, **body):
        options = {"content": content} if content else {"json": body} if method != "GET" else {}
        answer = await asyncio.to_thread(admin, self.cluster, method, f"/api/{path}", **options)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    async def rule(self, player, name, value, **more):
        await self("PATCH", "policy", rules={name: value, **more})
        await soon(player, lambda: getattr(player.session.rules, name) == value)


async def play(cluster, url):
    """url: the tunnel's."""
    operator, start = Operator(cluster), {"start_world": HOME, "start_at": CAMP}
    rules = {"machines": "off", "drones": "off", "saucers": "off", "pack_submissions": True, "hunger": False}
    await operator("PATCH", "policy", greeting="Welcome back", rules=rules | {"keep_inventory": False})
    for name in ("Ada", "Ben", "Cy"):
        async with log_in(cluster.url, name, **start):
            await operator("PUT", f"players/{name}/role", role="admin")
    await vandalise(operator, cluster.url)
    async with log_in(url, "Ada") as ada, log_in(url, "Ben") as ben:
        await speak_json(url)
        for scene in (talk, build, survive, trade, fly, deal, send_packs, drive, fight, settle):
            print(scene.__name__, flush=True)
            await scene(ada, ben, operator)
        await operator("POST", "kicks", name="Ben", note="Good night")
        await asyncio.sleep(0.5)
    await administer(operator)


async def vandalise(operator, url):
    async with log_in(url, "Dee", start_world=HOME, start_at=(CAMP[0] - 4, CAMP[1] - 4)) as dee:
        x, y, z = await above_ground(dee, -1, -1)
        await dee.mine((x, y - 1, z))
        await dee.place((x, y + 2, z), "brick")
    await operator("POST", "rollbacks", player=["Dee"])
    await operator("POST", "bans", name="Dee", note="Dug up the camp")


async def speak_json(url):
    async with dial(url, proxy=None, max_size=None) as socket:
        heard = {}

        async def ask(intent, reply):
            await socket.send(msgspec.json.encode(codec.envelope(intent)).decode())
            while reply not in heard:
                heard.update({each["type"]: each for each in msgspec.json.decode(await socket.recv())})
            return heard.pop(reply)

        hello = intents.Hello(1, "Eve", token_of("Eve"), 1, "inline", 0, HOME, CAMP, PASSWORD)
        me = await ask(hello, "entered")
        await ask(intents.Ping(7), "pong")
        await ask(intents.Say('Grüße, "all" \\ 你好'), "chat")
        await ask(intents.Report(me["visit"], hits=bytes(range(8))), "blob")
        await ask(intents.Place(1, HOME, int(me["x"]), int(me["y"]) + 3, int(me["z"]), 4), "edit")
        await ask(intents.Escape(), "notice")


async def talk(ada, ben, operator):
    await ada.say("Hello, Ben")
    for intent in (intents.Ping(1), intents.Escape(), flavour.AskFlavour("board", 1, "de"), space.AskClaims()):
        ada.session.send(intent)
    await ada.who("b")
    ben.session.send(social.Whisper("Ada", "Hello, Ada"))
    await ben.who()
    ben.session.send(intents.Complain("Ada", "Says hello too much"))
    await refused(ada.do(intents.Unsupported))
    for step in ("restart", "skip"):
        await refused(ada.do(story.Tutor, step))
    await ada.command("/story advance")
    await refused(ada.do(story.Examine, ada.session.visit, ben.session.entity))
    await refused(ada.do(story.Argue, 0, 1))


async def build(ada, ben, operator):
    await give(ada, crate=1, base_core=1, beacon=2, door=1, workshop=1, bunk=1)
    await ada.mine(await ada.ground_at(ada.spot[0] - 2, ada.spot[2] + 2))
    x, y, z = await above_ground(ada, 2, 2)
    for up, (shape, tint, glow) in enumerate([("ramp", 0xD04030, -1), ("dome", 0x3070D0, 0xFFE080)]):
        await ada.restyle("stone", 1, SHAPES.index(shape), tint, glow)
        slot = next(n for n, stack in enumerate(ada.inventory) if stack and stack.tint == tint)
        await ada.place((x, y + up, z), slot, turn=1 + up, up=2 * up)
    spots = {}
    for item, at in {"crate": (2, 0), "door": (0, 2), "workshop": (0, -2), "bunk": (2, -2), "beacon": (-2, 0)}.items():
        await ada.place(spots.setdefault(item, await above_ground(ada, *at)), item)
    await ada.mine(spots["beacon"])
    await ada.place(spots["beacon"], "beacon")
    await ada.do(intents.Label, *spots["beacon"], "Café")
    await stand_on(ada, spots["door"])
    await ada.do(intents.Use, *spots["door"])
    await stand_on(ada, spots["crate"])
    await ada.restyle("glass", 5, tint=0x20A060)
    await ada.do(intents.Stow, *spots["crate"], next(n for n, s in enumerate(ada.inventory) if s and s.tint >= 0))
    await ada.do(intents.Stow, *spots["crate"], ada.slot_of("dirt"), 30)
    await ada.do(intents.Loot, *spots["crate"], 1, 10)
    await ada.do(intents.Open, *spots["crate"])
    await ben.command(f"/tp {CAMP[0] - 20} {CAMP[1]}")
    await ada.place(core := (x, y + 2, z), "base_core")
    await ada.do(intents.Label, *core, "Ada's Rest")
    await ben.command("/tp Ada")
    ben.session.send(intents.StartMining(ben.session.visit, x, y, z))
    await refused(ben.mine((x, y + 40, z)))
    await ada.terrain_at((x, y - 100, z))
    await refused(ada.do(intents.Beam, spots["crate"], core))
    await stand_on(ada, spots["workshop"])
    await give(ada, iron_ore=8, data_fragment=1, cable=1)
    await ada.do(intents.Craft, "iron_ingot", 2, spots["workshop"])
    await refused(ada.do(intents.Disassemble, ada.slot_of("iron_ingot"), 1, spots["workshop"]))
    await ada.do(intents.Research, "signals")
    await ada.move_stack("wall", len(ada.inventory) - 1, 9)
    for item in ("planks", "floor", "concrete", "steel_plate", "crystal"):
        await ada.do(intents.Discard, slot := ada.slot_of(item), ada.inventory[slot].amount)
    await stand_on(ada, spots["bunk"])
    await ada.do(intents.Use, *spots["bunk"])
    await ada.command(f"/tp {CAMP[0]} {CAMP[1]}")


async def survive(ada, ben, operator):
    await give(ada, scanner_1=1, ore_pulse=1)
    await give(ben, translator=1, hover_bike=1, scanner_1=1)
    await ada.scan(await ada.ground_at(ada.spot[0], ada.spot[2]))
    await ada.activate("ore_pulse")
    ada.session.send(intents.Switch(ada.session.visit, jetpack=True))
    await ada.command("/time noon")
    await ada.command("/weather rain")
    await ben.command(f"/tp {CAMP[0] + 30} {CAMP[1]}")
    await ben.activate("hover_bike")
    for step in ("mount", "dismount"):
        await ben.do(intents.Ride, step)
    await soon(ben, lambda: ben.encounters.near("animal"))
    animal = ben.encounters.near("animal")[0]
    await ben.command("/tp {:.1f} {:.1f} {:.1f}".format(*ben.others.rest[animal].position))
    await refused(ben.encounters.scan(animal))
    await refused(ben.encounters.tame(animal))
    await ben.command("/tp Ada")


async def trade(ada, ben, operator):
    for is_meant in (False, True):
        for one, other in ((ada, ben), (ben, ada)):
            await soon(one, lambda one=one, other=other: other.session.entity in one.others)
            await one.do(social.AskTrade, one.session.visit, other.session.entity)
        await ada.do(social.Offer, (Stack("lamp", 3),))
        await ben.do(social.Offer, (Stack("brick", 7),))
        if not is_meant:
            await ben.do(social.EndTrade)
            await asyncio.sleep(3)  # before anybody may ask again
    for one in (ada, ben):
        dealings = one.session.dealings
        await soon(one, lambda dealings=dealings: dealings.trade and dealings.trade.gives and dealings.trade.gets)
        await one.do(social.ConfirmTrade, dealings.trade.revision)


async def fly(ada, ben, operator):
    for pad, player in enumerate((ada, ben)):
        x, _, z = [site.at for site in player.survival.sites if site.kind == "pad"][pad]
        await player.travel(HOME, (x, z + 11))
        await player.pilot.go_aboard()
        await player.command("/module docking_port")
    x, y, z = ada.survival.ship.at
    await ada.place((x + 1, y + 1, z - 3), "lamp")
    await ada.do(intents.Mission, "first_iron", "accept")
    await operator.rule(ada, "creative", True)
    await ada.do(space.Refit, "jump_drive", "fit")
    await ada.do(space.BuildShip, "scout")
    await operator.rule(ada, "creative", False)
    await refused(ada.do(space.SwitchShip, 5))
    await refused(ada.do(space.Repair))
    await refused(ada.do(space.ClaimWreck))
    for player in (ada, ben):
        await player.pilot.launch()
    await ben.command("/tp Ada")
    await ada.do(space.Dock, "ask", "Ben")
    await ben.do(space.Dock, "ask", "Ada")
    await ben.do(space.Dock, "end")
    await ada.do(space.Helm, "take")
    await soon(ada, lambda: any(kind == "rock" for kind, *_ in ada.session.voyage.radar.blips))
    await ada.pilot.fly_to(next(at for kind, *at in ada.session.voyage.radar.blips if kind == "rock"), within=38)
    await soon(ada, lambda: ada.encounters.near("rock", within=41))
    rock = ada.encounters.near("rock")[0]
    while await ada.pilot.fire(rock):
        pass
    await soon(ada, lambda: ada.encounters.near("salvage"))
    await ada.pilot.tow(ada.encounters.near("salvage")[0])
    await refused(ada.do(space.Moor, (0, 0, 0)))
    await refused(ada.pilot.jump("s1"))
    x, y, z = ada.catalogue.worlds[f"{ada.world}t1"].at
    await ada.command(f"/tp {x + 75:.1f} {y:.1f} {z:.1f}")
    await ada.pilot.land(f"{ada.world}t1")
    await ben.travel(HOME, CAMP)


async def deal(ada, ben, operator):
    await soon(ada, lambda: ada.encounters.near("vendor"))
    vendor = ada.encounters.near("vendor")[0]
    await ada.command("/tp {:.1f} {:.1f} {:.1f}".format(*ada.others.rest[vendor].position))
    await ada.encounters.talk(vendor)
    await soon(ada, lambda: ada.find("mission_board"))
    await stand_on(ada, board := ada.find("mission_board")[0])
    await ada.do(social.ReadBoard, board)
    await ada.do(social.TakeContract, board, ada.session.dealings.contracts.offers[0][0])
    async with log_in(operator.cluster.url, "Cy") as cy:
        x, _, z = [site.at for site in cy.survival.sites if site.kind == "pad"][2]
        await cy.travel(HOME, (x, z + 11))
        await cy.pilot.go_aboard()
        for title in ("Bricks", "More bricks"):
            await cy.do(social.Post, title, "For a wall.", (("deliver", "brick", 4),), (Stack("crystal", 2),))
        await cy.do(social.Ally, "Ada", "ask")
    for posting in await ada.dealer.browse("Cy"):
        await ada.do(social.TakeJob, posting.id, board)
    await ada.do(social.EndJob, f"posted.{posting.id}", "finish", board)  # the bricks wait for Cy, as mail
    await ada.do(social.Post, "A trip", "", (("travel", "s1p2", 1),), (Stack("lamp", 1),), board)
    await ada.do(social.Withdraw, (await ada.dealer.browse("Ada"))[0].id)
    await ada.travel(HOME, CAMP)


async def send_packs(ada, ben, operator):
    await refused(ben.submitter.send(b"no zip"))
    await ben.submitter.send(zip_of(tank_files("ox", colour="blue")), "oxen.zip")
    pack = await ada.submitter.send(
        zip_of(tank_files(lines="MaxHp = 70\nInventorySize = 9\nEnableEjectionSeat = true\n")), "mules.zip"
    )
    added = await operator("POST", f"packs/waiting/{pack.hash}/approve")
    await soon(ada, lambda: ada.session.rigs.packs.generation == added["generation"])


async def put_down(player, rig, dx):
    await player.command(f"/tp {CAMP[0] + dx} {CAMP[1] + 24}")
    await give(player, **{rig: 1})
    x, _, z = player.spot
    floor = 1 + max([(await player.ground_at(x + east, z + south))[1] for east in (-1, 0, 1) for south in (-1, 0, 1)])
    return await player.crew.deploy(rig, (x, floor, z)), floor


async def drive(ada, ben, operator):
    await operator.rule(ada, "creative", True, blast_damage=False)
    (gunship, floor), seen = await put_down(ada, "rig:thornfly", 0), ada.session.rigs
    await give(ada, parachute=1, rangefinder=1, **{"throw:smoke_canister": 1})
    await ada.crew.board(gunship)
    async with asyncio.timeout(30):
        while seen.motion is None or seen.motion.at[1] < floor + 8:
            ada.crew.steer(ahead=1)
            await asyncio.sleep(0.05)
    ada.crew.flip("hover")
    ada.crew.choose(1)
    bursts = []
    ada.session.listen(arms.Burst, bursts.append)
    async with asyncio.timeout(30):
        while not bursts:
            ada.crew.steer(fire=True, pitch=45.0)
            await asyncio.sleep(0.1)
    ada.crew.steer()
    await ada.crew.alight()
    mule, _ = await put_down(ada, "rig:mule", -20)
    await ada.crew.stow(mule, "parachute")
    await ada.crew.board(mule)
    await refused(ada.crew.alight("eject"))
    await asyncio.sleep(1)
    await refused(ada.crew.alight())
    await ada.travel(HOME, (CAMP[0] - 40, CAMP[1]))
    await ada.do(arms.Throw, ada.slot_of("throw:smoke_canister"), 90.0, -30.0)
    ada.session.send(arms.Spot(ada.session.visit, 0.0, 45.0))
    await operator.rule(ada, "creative", False)


async def fight(ada, ben, operator):
    await operator.rule(ada, "pvp", True, harm=True)
    await give(ada, blade_3=1)
    await ben.command("/tp Ada")
    await soon(ada, lambda: ben.session.entity in ada.others)
    async with asyncio.timeout(60):
        while not ben.survival.death_count:
            await refused(ada.encounters.attack(ben.session.entity, "blade_3"))
            await asyncio.sleep(0.5)
    await give(ben, blade_1=1, stone=20)
    await ben.command("/tp Ada")
    await soon(ben, lambda: ada.session.entity in ben.others)
    async with asyncio.timeout(60):
        while ada.survival.vitals.health == 100:
            await refused(ben.encounters.attack(ada.session.entity, "blade_1"))
            await asyncio.sleep(0.5)


async def settle(ada, ben, operator):
    for one, other in ((ada, ben), (ben, ada)):
        await one.do(social.Ally, other.name, "ask")
    await soon(ada, lambda: ada.session.dealings.ties.allies)
    mule, _ = await put_down(ben, "rig:mule", 20)
    await ben.crew.stow(mule, "stone", 12)
    await ben.crew.tend(mule, "unlock")
    await ben.crew.board(mule)
    plants = [block.key for block in ada.catalogue.blocks.values() if block.hosts and block.id in ada.survival.flora]
    x, y, z = ada.find(*plants)[0]
    await ada.command(f"/tp {x + 1} {z}")
    await ada.mine((x, y, z))  # its regrowth is due when the galaxy is backed up
    await ada.command(f"/tp {CAMP[0]} {CAMP[1]}")
    await ada.command("/fly on")
    await refused(ben.crew.loot(mule, amount=2))


async def administer(operator):
    await operator("PATCH", "policy", rules={"animals": "off"})
    await operator("PUT", "players/Cy/role", role="priority")
    await operator("PUT", "players/Eve/mute")
    await operator("PUT", "allowed/Ada")
    await operator("POST", "bans", network="192.0.2.0/24", note="A network")
    await operator("POST", "tokens", name="watcher", scopes=["read"])
    goals = {"objectives": [{"kind": "mine", "target": "iron_ore", "count": 3}], "rewards": [{"item": "cable"}]}
    await operator("POST", "missions", title="Ore for the port", **goals)
