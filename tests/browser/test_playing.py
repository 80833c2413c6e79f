"""The browser client on a real cluster, played with keys and mouse."""

import asyncio
import os
import signal

import httpx

from loadtest import connect
from tests.wire import TOKEN, admin, eventually, fresh_name, query

MEADOW = 200, 200


def block_at(spot):
    return f"game.catalogue.block(game.streaming.terrain.cell(...{list(spot)})?.block).key"


async def look(tab, pitch, yaw=0):
    await tab.read(f"[game.walker.yaw, game.walker.pitch] = [{yaw}, {pitch}]")
    await tab.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


async def click(tab, button):
    await tab.page.mouse.down(button=button)
    await tab.page.mouse.up(button=button)


async def place(tab, yaw, pitch=-40):
    """Returns where."""
    await look(tab, pitch, yaw)
    spot = await tab.read("game.hands.target.spot.map((value, n) => value + game.hands.target.normal[n])")
    await click(tab, "right")
    await tab.until(f"{block_at(spot)} !== 'air'")
    return spot


async def platform(cluster, at):
    """Level ground over whatever grows there, so that what a player aims at is known."""
    async with connect(cluster.url, fresh_name(), TOKEN, start_world="s1p1", start_at=at) as mason:
        x, y, z = mason.spot
        for rise in range(1, 15):
            mason.move((x + 0.5, y + rise, z + 0.5))
            await asyncio.sleep(0.1)
        await asyncio.gather(
            *(mason.place((x + dx, y + 12, z + dz), "floor") for dx in range(-2, 3) for dz in range(-2, 3))
        )


async def test_a_newcomer_types_a_name_walks_and_is_back_after_a_reload_with_no_terrain_fetched(cluster, open_tab):
    tab, name = await open_tab(cluster.url), fresh_name()
    await tab.log_in(name)
    await tab.until_drawn()
    start = await tab.read("game.walker.body.position")
    assert await tab.read("game.streaming.fetchedBytes") > 0
    await tab.page.keyboard.down("KeyW")
    await tab.until(f"game.walker.body.position[2] > {start[2] + 1}")
    await tab.page.keyboard.up("KeyW")
    await tab.until("!game.walker.body.velocity[2] && game.walker.body.onGround")
    await tab.until_drawn()
    await tab.page.wait_for_timeout(500)
    there = await tab.read("game.walker.body.position")

    await tab.page.reload()
    await tab.until_drawn()
    assert await tab.read("[game.session.welcome.name, game.streaming.fetchedBytes]") == [name, 0]
    assert abs(await tab.read("game.walker.body.position[2]") - there[2]) < 0.1
    assert await tab.read("view.renderer.info.render.triangles") > 1_000


async def test_a_second_browser_sees_the_player_their_building_and_their_words_as_text(cluster, join):
    await platform(cluster, MEADOW)
    ada, ben = await join(MEADOW), await join((MEADOW[0] - 2, MEADOW[1] - 2))
    await ben.until(f"[...game.others.all.values()].some((other) => other.name === '{ada.name}')")
    await ada.page.keyboard.press("Digit8")
    spot = await place(ada, yaw=0)
    await ben.until(f"{block_at(spot)} === 'brick'")
    assert await ada.page.inner_text(".hotbar .marked") == "98"

    await look(ada, -30)
    await ada.until(f"game.hands.target?.spot.join() === '{','.join(map(str, spot))}'")
    await ada.page.mouse.down()
    await ada.until(f"{block_at(spot)} === 'air'")
    await look(ada, 80)
    await ada.page.mouse.up()
    await ben.until(f"{block_at(spot)} === 'air'")
    await ada.until("game.inventory.at(7).amount === 99")

    words = "<img src=x onerror=alert(1)> wasd"
    await ada.page.keyboard.press("KeyT")
    await ada.page.keyboard.insert_text(words)
    await ada.page.keyboard.press("Enter")
    assert await ben.page.inner_text(".log li") == f"{ada.name} {words}"

    async def about_ada(choice):
        await ben.page.keyboard.press("KeyT")
        await ben.page.click(".log .speaker")
        await ben.page.get_by_role("button", name=choice, exact=True).click()

    await about_ada("Report")
    await ben.page.wait_for_selector(".log .note:has-text('has been filed')")
    (complaint,) = (await asyncio.to_thread(admin, cluster, "GET", "/api/complaints")).json()
    assert (complaint["reporter"], complaint["accused"], complaint["lines"]) == (ben.name, ada.name, [words])
    await about_ada("Block")
    await ben.read("game.session.dispatch.on('chat', () => { window.wasTold = true })")
    await ada.read("game.session.send({ type: 'say', text: 'again' })")
    await ben.until("window.wasTold")
    assert await ben.page.locator(".log .speaker").count() == 0


async def test_a_refused_block_is_undone_with_the_reason_and_the_galaxy_map_travels(cluster, join):
    ada = await join(None)
    await ada.page.keyboard.press("Digit2")
    await look(ada, -45)
    await click(ada, "right")
    assert await ada.page.inner_text(".passing span") == "This place is protected."
    assert await ada.read("[game.streaming.terrain.guesses.length, game.inventory.at(1).amount]") == [0, 99]

    await ada.page.keyboard.press("KeyE")
    await ada.page.locator(".inventory .slots").nth(1).locator(".slot").nth(1).click()
    await ada.page.click(".shapes [title=Ramp]")
    await ada.page.fill(".details [type=number]", "9")
    await ada.page.get_by_role("button", name="Restyle").click()
    await ada.until("game.inventory.all.some((stack) => stack?.shape === 5 && stack.amount === 9)")
    await ada.page.keyboard.press("KeyE")

    await ada.page.keyboard.press("KeyG")
    await ada.page.wait_for_selector(f".names :text('{ada.name}')")
    await ada.page.click("[data-id=s1p2]")
    await ada.page.get_by_role("button", name="Travel there").click()
    await ada.until("game.session.world === 's1p2' && game.walker.body.onGround")
    await ada.page.wait_for_selector(".veil.lifted", state="attached")


async def test_a_build_outlives_the_death_of_its_shard_and_of_its_gateway(cluster, join):
    at = 300, 260
    await platform(cluster, at)
    ada = await join(at)
    await ada.page.keyboard.press("Digit2")
    spots = [await place(ada, yaw=0)]
    status = await asyncio.to_thread(cluster.status)
    (shard,) = [process["pid"] for process in status["processes"] if process.get("world") == "s1p1"]
    epoch = await ada.read("game.session.entered.epoch")
    os.kill(shard, signal.SIGSTOP)  # so that the next block is surely unanswered when it dies
    spots.append(await place(ada, yaw=90))
    os.kill(shard, signal.SIGKILL)
    await ada.until(f"game.session.entered.epoch > {epoch} && !game.session.numbered.size")
    spots.append(await place(ada, yaw=180))

    await ada.read("game.session.dispatch.on('welcome', (welcome) => { window.resumed = welcome.login })")
    login = await ada.read("game.session.welcome.login")
    os.kill((await asyncio.to_thread(cluster.pids, "gateway"))[0], signal.SIGKILL)
    await ada.page.wait_for_selector(".notice:not([hidden])")
    await ada.until(f"window.resumed === {login} && game.session.inWorld && game.walker.canAct")
    spots.append(await place(ada, yaw=270))
    await ada.until("!game.session.numbered.size")

    placed = "SELECT x, y, z FROM history WHERE player = (SELECT id FROM accounts WHERE name = $1) ORDER BY id"
    assert list(map(list, await asyncio.to_thread(query, cluster.postgres_url, placed, ada.name))) == spots
    assert [await ada.read(block_at(spot)) for spot in spots] == ["wall"] * 4
    assert await ada.read("[game.inventory.at(1).amount, game.walker.snaps]") == [95, 0]
    # Chromium itself reports each socket that could not be opened.
    ada.errors[:] = [error for error in ada.errors if not error.startswith("WebSocket connection to")]
    await asyncio.to_thread(eventually, lambda: _is_up(cluster))


def _is_up(cluster):
    try:
        return httpx.get(f"{cluster.admin_url}/readyz", trust_env=False).is_success
    except httpx.HTTPError:
        return False
