"""From a workshop to a named base, in the browser. With STARSHARD_PICTURES set, each screen is saved in that folder."""

import os

from playwright.async_api import expect

from tests.browser.test_playing import block_at, click, look, place, platform
from tests.wire import query

HILL = 260, 260
KIT = {"slate": 20, "iron_ore": 40, "scanner_2": 1, "crate": 1, "base_core": 1, "data_fragment": 3, "beacon": 1}


async def picture(tab, name):
    if folder := os.environ.get("STARSHARD_PICTURES"):
        size = tab.page.viewport_size
        await tab.page.set_viewport_size({"width": 1280, "height": 720})
        await tab.page.wait_for_timeout(1_500)
        await tab.page.screenshot(path=f"{folder}/{name}.png")
        await tab.page.set_viewport_size(size)


async def shut(tab):
    await tab.page.get_by_role("button", name="Close").click()
    await tab.until("document.pointerLockElement")


async def hold(tab, item):
    slot = await tab.read(f"game.inventory.all.findIndex((stack) => stack?.item === '{item}')")
    await tab.page.keyboard.press(f"Digit{slot + 1}")


async def use(tab, spot):
    await tab.read(
        f"""(([x, y, z]) => [game.walker.yaw, game.walker.pitch] = [Math.atan2(x, z), Math.atan2(y, Math.hypot(x, z))]
        .map((angle) => angle * 180 / Math.PI))({list(spot)}.map((value, n) => value + 0.5 - game.walker.eye[n]))"""
    )
    await tab.until(f"game.hands.target?.spot.join() === '{','.join(map(str, spot))}' && !game.session.numbered.size")
    await click(tab, "right")


async def test_a_player_crafts_scans_researches_stows_and_founds_a_base(cluster, join):
    await platform(cluster, HILL)
    ada = await join(HILL, KIT)
    page, details = ada.page, ada.page.locator(".details")

    async def craft(sought, times):
        await page.get_by_placeholder("Search").fill(sought)
        await page.locator(".book .choice").first.click()
        await page.get_by_label("Times").fill(str(times))
        await page.get_by_role("button", name="Make").click()
        await expect(details).to_contain_text(f"Made {times} ")

    await page.keyboard.press("KeyC")
    await craft("WORKSHOP", 1)
    await page.get_by_placeholder("Search").fill("iron ingot")
    await page.locator(".book .choice").first.click()
    await expect(details.locator(".lacking")).to_have_text("Near: Workshop")
    await shut(ada)
    await hold(ada, "workshop")
    await use(ada, await place(ada, yaw=0))
    await craft("iron ingot", 12)
    await craft("iron plate", 6)
    await page.get_by_placeholder("Search").fill("")
    await picture(ada, "crafting")
    await shut(ada)

    await hold(ada, "scanner_2")
    await look(ada, -80)
    await click(ada, "right")
    await expect(page.locator(".passing")).to_contain_text("+2 knowledge")
    await page.keyboard.press("KeyB")
    await page.get_by_role("button", name="Storage You have all").click()
    await picture(ada, "research")
    await details.get_by_role("button", name="Research").click()
    await expect(details).to_contain_text("Researched")
    await shut(ada)

    await hold(ada, "crate")
    await use(ada, await place(ada, yaw=90))
    await page.get_by_role("button", name="Stow materials").click()
    await expect(page.locator(".inside .slot:has(canvas)")).to_have_text(["12", "2", "4"])
    await page.locator(".inside .slot").first.click(button="right")
    await expect(page.locator(".inside .slot").first).to_have_text("6")
    await picture(ada, "crate")
    await shut(ada)

    await hold(ada, "base_core")
    await use(ada, core := await place(ada, yaw=180))
    await page.get_by_label("Name", exact=True).fill("<b>Höhle</b>")
    await picture(ada, "landmark")
    await page.keyboard.press("Enter")
    await expect(page.locator(".aimed")).to_have_text(f"Base core · <b>Höhle</b> · {ada.name}")
    assert await ada.read(block_at(core)) == "base_core"
    assert query(cluster.postgres_url, "SELECT x, y, z, label FROM landmarks") == [(*core, "<b>Höhle</b>")]
    await look(ada, -35, 45)
    await hold(ada, "scanner_2")
    await picture(ada, "base")
    await page.keyboard.press("KeyM")
    await picture(ada, "map")
    await shut(ada)

    await page.keyboard.press("KeyE")
    await page.locator(".inventory").get_by_role("button", name="Slate").click()
    await picture(ada, "inventory")
    await page.get_by_role("button", name="Destroy", exact=True).click()
    await page.get_by_role("button", name="Really destroy?").click()
    await ada.until("!game.inventory.all.some((stack) => stack?.item === 'slate')")
