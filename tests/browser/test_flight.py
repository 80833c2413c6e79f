"""From a pad into space and down again, in the browser."""

import asyncio
import math
import secrets

from playwright.async_api import expect

from loadtest import connect
from shared.protocol import intents, space
from tests.browser.test_crafting import picture
from tests.browser.test_playing import click, look
from tests.wire import TOKEN, admin, equipped

STATION = "s1t1"


async def face(tab, place):
    x, y, z = (to - at for to, at in zip(place, await tab.read("game.walker.body.position"), strict=True))
    await look(tab, math.degrees(math.atan2(y, math.hypot(x, z))), math.degrees(math.atan2(x, z)) % 360)


async def fly_until(tab, place, condition):
    await face(tab, place)
    await tab.page.keyboard.down("KeyW")
    await tab.until(condition)
    await tab.page.keyboard.up("KeyW")


async def press(tab, key, offer):
    await expect(tab.page.locator(".offers")).to_contain_text(offer)
    await tab.page.keyboard.press(key)


async def come_aboard(cluster, token, module):
    """The name of a new player who is aboard a ship with that module."""
    name = await equipped(cluster, {"scanner_1": 1}, "s1p1", None, token)
    await asyncio.to_thread(admin, cluster, "PUT", f"/api/players/{name}/role", json={"role": "admin"})
    async with connect(cluster.url, name, token, radius=1) as player:
        await player.do(intents.CallShip)
        await player.do(intents.Recall)
        await player.command("/rule drones off")  # one would draw the sights
        await player.command(f"/module {module}")
    return name


async def test_a_pilot_launches_shoots_a_rock_docks_boards_a_station_and_lands(cluster, open_tab):
    token = secrets.token_hex(12).upper()
    names = [await come_aboard(cluster, *each) for each in ((token, "mind_1"), (TOKEN, "docking_port"))]
    ada = await open_tab(cluster.url, identities=[{"name": names[0], "token": token}])
    page = ada.page
    await ada.log_in(names[0])
    await ada.until_drawn()
    await page.mouse.click(240, 120)
    await press(ada, "KeyY", "Launch")
    await ada.until("game.walker.vessel && game.others.ofKind('rock').length >= 3")

    async with connect(cluster.url, names[1], TOKEN, radius=1) as ben:
        await ben.pilot.launch()
        await ben.pilot.fly_to(await ada.read("game.walker.body.position"), 30)
        await ada.until(
            f"view.traffic.shown.has(game.others.ofKind('craft').find(({{ name }}) => name === '{ben.name}'))"
        )
        await ben.do(space.Dock, "ask", names[0])
        await press(ada, "KeyU", f"Dock with {ben.name}")
        await ada.until("!game.walker.vessel && game.isAboard")
        await press(ada, "KeyU", "Cross to the other ship")
        await ada.until("!game.isAboard && game.walker.body.onGround")
        await picture(ada, "docked")
        await press(ada, "KeyI", "Undock")
        await ben.until(lambda: ben.session.voyage.docked.partner is None)
    await press(ada, "KeyZ", "Take the helm")
    await ada.until("game.walker.vessel")

    station = await ada.read(f"game.catalogue.bodies.get('{STATION}')")
    here, rocks = await ada.read("[game.walker.eye, game.others.ofKind('rock').map(({ position }) => position)]")
    rock = min(rocks, key=lambda at: math.dist(at, here) + math.dist(at, station["at"]))
    await fly_until(ada, rock, "game.gunnery.target?.blocks < 40")
    await ada.until("Math.hypot(...game.walker.body.velocity) < 6")
    await face(ada, rock)
    await expect(page.locator(".hint")).to_contain_text("Scan")
    await click(ada, "right")
    await expect(page.locator(".passing")).to_contain_text("+4 knowledge")
    await page.mouse.down()
    await ada.until("game.others.ofKind('salvage').length || game.ships.own.hold.some(Boolean)")
    await page.mouse.up()
    await face(ada, rock)
    await ada.until("game.gunnery.chore === 'tow' || game.ships.own.hold.some(Boolean)")
    await click(ada, "right")
    await ada.until("game.ships.own.hold.filter(Boolean).length === 2")

    await page.keyboard.press("KeyG")
    await page.click(f".bodies [data-id={STATION}]")
    await page.get_by_role("button", name="Set as target").click()
    await ada.until("document.pointerLockElement")
    await page.keyboard.press("KeyO")
    await press(ada, "KeyY", f"Board {station['name']}")
    await ada.until(f"game.session.world === '{STATION}' && game.walker.body.onGround")
    await ada.until_drawn()
    await picture(ada, "station")
    x, y, z = await ada.read("game.walker.body.position.map(Math.floor)")
    airlock = [x, y + 1, z - 4]  # not clicked, since the crew may stroll in front of it
    await ada.read(
        f"game.hands.onUse({airlock}, game.catalogue.block(game.streaming.terrain.cell(...{airlock}).block))"
    )
    await ada.until("game.walker.vessel && game.course.places.length")

    await ada.read("game.course.targetId = 's1p1'")
    await page.keyboard.press("KeyO")
    await press(ada, "KeyY", "Land on " + await ada.read("game.course.target.name"))
    await ada.until("game.session.world === 's1p1' && game.isAboard && game.walker.body.onGround")
    await page.wait_for_selector(".veil.lifted", state="attached")
    assert await ada.read("[game.ships.own.hold.filter(Boolean).length, game.walker.snaps]") == [2, 0]
