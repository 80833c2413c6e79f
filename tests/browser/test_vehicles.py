"""A helicopter of the community's, from the hotbar into the air and down again, with keys and mouse."""

import shutil
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.browser.test_crafting import hold, picture
from tests.browser.test_playing import click, platform
from tests.packs.samples import SAMPLES, needs_samples
from tests.wire import admin

PACK, FIELD = "mcheli-1.0.3", (420, -130)
KIT = {"rig:ah-6": 1, "fuel_can": 1, "iron_ingot": 3, "carbon": 3}
HEIGHT = "game.rigs.own.glide.pose.at[1]"
"""As the server has it."""


@pytest.fixture
def pack(cluster, tmp_path):
    archive = Path(shutil.make_archive(tmp_path / PACK, "zip", SAMPLES / PACK)).read_bytes()
    admin(cluster, "POST", f"/api/packs?name={PACK}", content=archive).raise_for_status()
    yield
    admin(cluster, "DELETE", f"/api/packs/{PACK}").raise_for_status()


async def press_until(tab, key, condition):
    await tab.page.keyboard.down(key)
    await tab.until(condition)
    await tab.page.keyboard.up(key)


@needs_samples
async def test_a_player_puts_down_a_helicopter_supplies_it_takes_off_fires_and_lands(cluster, pack, join):
    await platform(cluster, FIELD)
    ada = await join(FIELD, KIT)
    page, hint = ada.page, ada.page.locator(".hint")
    await hold(ada, "rig:ah-6")
    await expect(hint).to_contain_text("put it down")
    await press_until(ada, "ArrowDown", "game.walker.pitch < -45")
    await click(ada, "right")
    await expect(page.locator(".aimed")).to_contain_text("AH-6")

    await page.keyboard.down("ShiftLeft")
    await click(ada, "right")
    await page.click("[name=refuel]")
    await page.keyboard.up("ShiftLeft")
    await page.click("[name=rearm0]")
    await expect(page.locator(".magazines")).to_contain_text("200 / 1600")
    await picture(ada, "vehicle")
    await page.mouse.move(240, 120)
    await page.keyboard.press("KeyE")
    await ada.until("document.pointerLockElement")
    assert await ada.read("[...game.inventory.totals]") == []
    await click(ada, "right")
    await ada.until("game.crew.prediction.hull?.is_grounded && game.crew.dials.weapon.loaded > 0")
    ground = await ada.read(HEIGHT)

    await press_until(ada, "KeyW", f"{HEIGHT} > {ground + 3}")
    await ada.until("game.rigs.own.glide.pose.throttle < 0.99")  # in a hover, the key would push it off the platform
    await page.keyboard.press("Space")
    await expect(page.locator(".states")).to_contain_text("Hovering")
    await ada.until("game.packs.image('textures/gui/hud.png')")
    await picture(ada, "cockpit")
    await page.mouse.move(300, 120, steps=4)
    await ada.until("game.rigs.own.glide.pose.yaw > 2")
    await page.mouse.down()
    await ada.until("game.crew.dials.instruments.get(game.rigs.own.entity).rounds[0] < 200")
    await page.mouse.up()
    await ada.until("Math.hypot(game.rigs.own.pose.pitch, game.rigs.own.pose.roll) < 3")

    await page.keyboard.press("Space")
    await ada.until(f"game.crew.prediction.hull.is_grounded && {HEIGHT} < {ground + 0.01}")
    assert await ada.read(f"[game.rigs.own.health, {HEIGHT}]") == [1, pytest.approx(ground, abs=0.01)]
    await page.keyboard.press("KeyV")
    await ada.until("game.walker.hasHands && game.walker.body.onGround")
