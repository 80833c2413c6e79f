"""A newcomer's first minutes in a survival preset, in the browser."""

import asyncio

import pytest
from playwright.async_api import expect

from loadtest.own_cluster import LocalCluster
from tests.browser.test_crafting import hold, picture, shut
from tests.browser.test_playing import click, look
from tests.wire import fresh_name


@pytest.fixture
def galaxy(tmp_path):
    with LocalCluster(tmp_path, "--seed=1", "--preset=coop", "--warm-shards=1") as running:
        yield running


async def test_a_newcomer_takes_a_job_steps_out_eats_and_beams_back(galaxy, open_tab):
    ada = await open_tab(galaxy.url, settings={"distance": 3})
    page = ada.page
    await ada.log_in(fresh_name())
    await ada.until_drawn()
    await expect(page.locator(".place")).to_contain_text("Aboard")

    await page.keyboard.press("KeyJ")
    await page.get_by_role("button", name="Accept").click()
    await expect(page.locator(".tracker")).to_contain_text("0 / 10")
    await shut(ada)

    door_z = await ada.read("game.ships.own.at[2]")
    await ada.read("game.walker.body.position[0] = game.ships.own.at[0] + 0.5")
    await look(ada, 0)
    await page.keyboard.down("KeyW")
    await ada.until(f"game.walker.body.position[2] > {door_z + 13}")
    await page.keyboard.up("KeyW")
    await expect(page.locator(".place")).to_contain_text("Toxic")
    await ada.until("game.suit.vitals.oxygen < 99 && game.suit.vitals.hunger < 99")
    await look(ada, 0, 165)
    await picture(ada, "survival")

    await hold(ada, "berry")
    await look(ada, 60)
    await click(ada, "right")
    await ada.until("game.inventory.totals.get('berry') === 4")

    await page.keyboard.press("KeyK")
    await page.get_by_role("button", name="Beam").click()
    await asyncio.gather(ada.until("game.isAboard"), ada.until("game.suit.vitals.oxygen === 100"))
    assert await ada.read("game.walker.snaps") == 0
