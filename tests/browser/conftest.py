"""Chromium, and one sandbox cluster with two gateways."""

import os
import secrets
import shutil

import pytest
from playwright.async_api import expect

from loadtest import connect
from loadtest.browser import Tab, chromium
from loadtest.own_cluster import LocalCluster
from tests.wire import equipped, fresh_name

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def cluster(tmp_path_factory):
    with LocalCluster(tmp_path_factory.mktemp("browser"), "--seed=1", gateways=2) as running:
        yield running


@pytest.fixture
async def open_tab():
    """Small and short-sighted, as there is no GPU. No tab may have logged an error, unless the test clears it."""
    if shutil.which("chromium") is None:
        pytest.skip("there is no chromium on PATH")
    tabs = []
    async with chromium() as browser:

        async def open_tab(url, language="en", **saved):
            saved, sharpness = {"settings": {"distance": 2}, **saved}, 1 if "STARSHARD_PICTURES" in os.environ else 0.25
            tabs.append(await Tab.open(browser, url, (480, 320), saved, language, sharpness))
            return tabs[-1]

        yield open_tab
    assert [error for tab in tabs for error in tab.errors] == []


@pytest.fixture
def join(cluster, open_tab):
    """A player who stands at a given place, with the mouse in the game."""

    async def join(at, kit=None):
        name, token = fresh_name(), secrets.token_hex(12).upper()
        if kit:
            name = await equipped(cluster, kit, "s1p1", at, token)
        async with connect(cluster.url, name, token, start_world="s1p1", start_at=at):
            pass
        tab = await open_tab(cluster.url, identities=[{"name": name, "token": token}])
        await tab.log_in(name)
        await tab.until_drawn()
        await tab.page.mouse.click(240, 120)
        await tab.until("document.pointerLockElement")
        tab.name = name
        return tab

    return join
