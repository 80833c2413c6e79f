"""Getting in, and being kept out, in plain words."""

import asyncio

import httpx
import msgpack

from loadtest import connect
from shared.protocol import codec, state
from tests.admin.hosting import Provider, gateway_with
from tests.wire import TOKEN, admin, fresh_name


async def test_a_recovery_code_carries_a_player_to_a_german_browser(cluster, open_tab):
    home, name = await open_tab(cluster.url), fresh_name()
    await home.log_in(name)
    await home.until_drawn()
    await home.page.mouse.click(240, 120)
    await home.until("document.pointerLockElement")
    await home.read("document.exitPointerLock()")
    await home.page.get_by_role("button", name="Settings").click()
    await home.page.fill("[name=distance]", "3")
    await home.until("game.streaming.window?.radius === 3")
    await home.page.get_by_role("button", name="Show").click()
    code = await home.page.inner_text("code")

    away = await open_tab(cluster.urls[1], language="de-AT")
    await away.log_in(name.upper())
    await away.page.wait_for_selector(".status:has-text('Wiederherstellungscode')")
    await away.page.click("summary")
    await away.page.fill("[name=code]", f" {code.lower().replace('-', ' ').replace('0', 'o')}\t")
    await away.log_in(name.upper())
    await away.until(f"game.session.inWorld && game.session.welcome.name === '{name}'")
    assert "You have logged in somewhere else." in await home.page.inner_text("dialog.ended")


async def test_a_ban_shows_the_operators_words_in_play_and_at_the_door(cluster, open_tab):
    tab, name = await open_tab(cluster.url), fresh_name()
    await tab.log_in(name)
    await tab.until("game.session.inWorld")
    await asyncio.to_thread(admin, cluster, "POST", "/api/bans", json={"name": name, "note": "<b>Griefing</b>"})
    told = "You are banned from this server. <b>Griefing</b>"
    assert told in await tab.page.inner_text("dialog.ended")
    await tab.page.get_by_role("button", name="Back to the start").click()
    await tab.log_in(name)
    assert await tab.page.inner_text(".status.trouble") == told


async def test_an_old_client_and_a_full_server_are_told_so(cluster, open_tab):
    tab, is_full = await open_tab(cluster.url), False

    def intercept(socket):
        def on_hello(frame):
            if is_full:
                socket.send(codec.encode(state.Goodbye("server_full", "", 20.0)))
            else:
                server.send(frame[:1] + msgpack.packb([0, *msgpack.unpackb(frame[1:])[1:]]))

        server = None if is_full else socket.connect_to_server()
        socket.on_message(on_hello)

    await tab.page.route_web_socket("**/play", intercept)
    await tab.page.reload()
    await tab.log_in(fresh_name())
    await tab.page.wait_for_selector(".status:has-text('different versions. Reload the page.')")
    is_full = True
    await tab.log_in(fresh_name())
    await tab.page.wait_for_selector(".status:has-text('The server is full. This page keeps trying.')")


def test_the_page_may_load_nothing_from_elsewhere(cluster):
    page = httpx.get(cluster.url.replace("ws", "http", 1).removesuffix("play"), trust_env=False)
    assert page.headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';")
    assert (page.headers["content-encoding"], page.headers["cache-control"]) == ("gzip", "no-cache")
    assert "//" not in page.text


async def test_a_hosted_server_has_its_player_sign_in_give_the_password_and_queue(cluster, open_tab):
    flags = "--jwt-required", "--server-password=sesame", "--max-players=1"
    with (
        Provider() as provider,
        gateway_with(cluster, *provider.flags, f"--sign-in-url={provider.url}/sign-in", *flags) as url,
    ):
        provider.subject, provider.return_url = "ada", url.replace("ws", "http", 1).removesuffix("play")
        tab, name = await open_tab(url), fresh_name()
        await tab.page.goto("about:blank")
        await tab.page.goto(f"{provider.return_url}#id_token={provider.token('stranger')}&state=")
        await tab.page.get_by_role("button", name="Sign in").click()
        await tab.page.wait_for_selector(":text('You are signed in')")
        assert "id_token" not in tab.page.url
        await tab.page.fill("[name=password]", "barley")
        await tab.log_in(name)
        await tab.page.wait_for_selector('.status:has-text("not the server\'s password")')
        await tab.page.fill("[name=password]", "sesame")
        async with connect(url, fresh_name(), TOKEN, password="sesame", jwt=provider.token("ben")):
            await tab.log_in(name)
            await tab.page.wait_for_selector(".status:has-text('number 1 in the queue')")
        await tab.until("game.session.inWorld")
        await tab.page.reload()
        await tab.until(f"game.session.inWorld && game.session.welcome.name === '{name}'")
        await tab.page.close()
