"""A player in the browser deals with a scripted one."""

import asyncio
import re

from playwright.async_api import expect

from loadtest import connect
from shared.cells import Stack
from shared.protocol import social
from tests.browser.test_crafting import picture, shut
from tests.wire import TOKEN, equipped

MARKET = 900, 200
TITLE = "<img src=x onerror=alert(1)> & {name}"


async def soon(player, condition):
    async with asyncio.timeout(60):
        await player.until(condition)


async def test_two_players_trade_ally_whisper_and_one_finishes_the_others_mission(cluster, join):
    ada = await join(MARKET, {"gold_ingot": 9, "glass": 5})
    page = ada.page

    async def press(name):
        await page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()

    name = await equipped(cluster, {"cable": 10, "mission_board": 1}, "s1p1", MARKET)
    async with connect(cluster.url, name, TOKEN, radius=2) as ben:
        told = ben.session.dealings
        await page.keyboard.press("KeyP")
        await press("Ask to trade")
        await soon(ben, lambda: told.trade_asked)
        await ben.do(social.AskTrade, ben.session.visit, told.trade_asked.entity)
        await press(re.compile("Glass . 5"))
        await page.get_by_label("How many").fill("3")
        await page.keyboard.press("Tab")
        await soon(ben, lambda: told.trade and told.trade.gets == (Stack("glass", 3),))
        await ben.do(social.Offer, (Stack("cable", 6),))
        await expect(page.locator(".theirs")).to_contain_text(re.compile("Cable. 6"))
        await press("Confirm")
        await expect(page.locator(".agreed")).to_contain_text("You give")
        await expect(page.locator(".altered")).to_be_empty()

        await ben.do(social.Offer, (Stack("cable", 2),))
        await expect(page.locator(".altered")).to_contain_text("has changed their offer")
        await expect(page.locator(".theirs .new")).to_have_text(re.compile("^Cable. 2$"))
        await expect(page.locator(".agreed")).to_have_count(0)
        await ben.do(social.ConfirmTrade, told.trade.revision)
        await picture(ada, "trade")
        await press("Confirm")
        await ada.until("game.inventory.totals.get('cable') === 2 && document.pointerLockElement")
        await soon(ben, lambda: ben.items == {"cable": 8, "glass": 3, "mission_board": 1})

        await ben.do(social.Ally, ada.name, "ask")
        await page.keyboard.press("KeyP")
        await press("Accept")
        await soon(ben, lambda: told.ties.allies == (ada.name,))
        await page.locator(".ties").get_by_role("button", name="Whisper").click()
        await page.keyboard.insert_text("psst")
        await page.keyboard.press("Enter")
        await soon(
            ben, lambda: [(line.to, line.text) for line in ben.chat if line.name == ada.name] == [(ben.name, "psst")]
        )

        x, y, z = ben.spot
        await ben.place(board := (x, y + 3, z), "mission_board")
        await page.keyboard.press("KeyJ")
        await page.get_by_role("tab", name="Post one").click()
        await page.get_by_label("Title").fill(TITLE)
        await page.get_by_label("Item or body").select_option("cable")
        await page.get_by_label("How many").fill("4")
        await press(re.compile("Gold ingot . 9"))
        await press("Post it")
        await expect(page.locator(".chooser h3")).to_have_text(TITLE)
        await shut(ada)

        ben.session.send(social.Browse(0, ada.name))
        await soon(ben, lambda: told.postings)
        await ben.do(social.TakeJob, told.postings[0].id, board)
        await ben.do(social.EndJob, f"posted.{told.postings[0].id}", "finish", board)
        await page.keyboard.press("KeyP")
        await page.get_by_role("tab", name="Mail").click()
        await expect(page.locator(".reading")).to_contain_text(f"Your mission “{TITLE}” has been done.Cable")
        await soon(ben, lambda: ben.items == {"cable": 4, "glass": 3, "gold_ingot": 9})
    assert await ada.read("Object.fromEntries(game.inventory.totals)") == {"glass": 2, "cable": 6}
    assert await page.locator("img").count() == 0
