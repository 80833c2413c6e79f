"""The console, used as an operator would."""

import asyncio
import json

import pytest
from playwright.async_api import expect

from loadtest import Disconnected, connect
from tests.packs.made import tank_files, zip_of
from tests.wire import TOKEN, Wire, admin, fresh_name, query

MARKUP = "<img src=x onerror=alert(1)>"


class Console:
    def __init__(self, page):
        self.page = page
        page.on("dialog", lambda dialog: dialog.accept())

    async def open(self, name):
        await self.page.get_by_role("navigation").get_by_role("link", name=name).click()

    def card(self, title):
        return self.page.get_by_role("region", name=title, exact=True)

    async def submit(self, card, button, **fields):
        form = self.card(card).locator("form", has=self.page.get_by_role("button", name=button, exact=True))
        for name, value in fields.items():
            field = form.locator(f"[name={name}]")
            if isinstance(value, bool):
                await field.set_checked(value)
            elif await field.evaluate("(field) => field.tagName") == "SELECT":
                await field.select_option(value)
            else:
                await field.fill(value)
        await form.get_by_role("button", name=button, exact=True).click()

    async def press(self, card, button, row=None):
        place = self.card(card) if row is None else self.card(card).get_by_role("row").filter(has_text=row)
        await place.get_by_role("button", name=button).click()

    async def says(self, text):
        await expect(self.page.get_by_role("status")).to_contain_text(text)

    async def sign_in(self, token):
        await self.page.get_by_label("Admin token").fill(token)
        await self.page.keyboard.press("Enter")


@pytest.fixture
async def console(cluster, open_tab):
    tab = await open_tab(cluster.admin_url)
    await tab.page.set_viewport_size({"width": 1280, "height": 800})
    console = Console(tab.page)
    await console.sign_in(cluster.admin_token)
    yield console
    # Chromium itself reports each refused request.
    tab.errors[:] = [error for error in tab.errors if "status of 4" not in error]


async def test_an_operator_watches_moves_and_drains(cluster, console):
    async with connect(cluster.url, fresh_name(), TOKEN, start_world="s1p2") as ada:
        await expect(console.card("Worlds").get_by_role("row").filter(has_text="s1p2").locator("svg")).to_have_count(2)
        epoch = ada.session.epoch
        await console.press("Worlds", "Move", row="s1p2")
        await ada.until(lambda: ada.session.epoch > epoch)
        await console.press("Pools and nodes", "Drain", row="Pool main")
        await console.says("there is no other pool or node")
        await console.open("galaxy")
        await expect(console.page.get_by_role("row").filter(has_text="s1p2").first).to_contain_text("open")
        await console.page.locator("a[href='#galaxy/s2']").click()
        await expect(console.page.get_by_text("s2p1", exact=True)).to_be_visible()
        await expect(console.page.get_by_role("cell", name="station", exact=True).first).to_be_visible()
        await console.open("logs")
        await console.submit("Logs, latest first", "Filter", containing="moving world")
        await expect(console.card("Logs, latest first").locator("tbody tr").first).to_contain_text("director")
        await console.open("backups")
        async with console.page.expect_download() as saving:
            await console.press("Backups", "Back up and download")
        assert (await (await saving.value).path()).read_bytes().startswith(b"PGDMP")
        await expect(console.card("Backups").get_by_role("cell", name="download")).to_be_visible()


async def test_a_troublemaker_is_found_muted_rolled_back_banned_and_erased(cluster, console):
    name, page, witness = f"Zoë {fresh_name()}", console.page, await asyncio.to_thread(Wire(cluster.url).enter)
    async with connect(cluster.url, name, TOKEN, start_world="s1p1", start_at=(500, 100)) as vandal:
        x, y, z = vandal.spot
        await vandal.place((x, y + 5, z), "brick")
        await vandal.say(MARKUP)
        witness.take("chat", name=name)
        witness.send("complain", name=name, note=MARKUP).take("complaint_filed")
        await console.open("moderation")
        await expect(console.card("Reports").get_by_text(MARKUP, exact=True)).to_have_count(2)
        await console.card("Reports").get_by_role("link", name=name).click()
        await expect(console.card("Inventory")).to_contain_text("98 × brick")  # noqa: RUF001
        await console.submit("Moderate", "Mute")
        await expect(console.card(name)).to_contain_text("Muted until")
        await console.submit("Moderate", "Move there", world="s1p2")
        await vandal.until(lambda: vandal.world == "s1p2")
        await console.submit("Account", "Give role", role="priority")
        await expect(console.card(name)).to_contain_text("priority")

        await page.get_by_role("link", name="Their edits").click()
        await expect(console.card("Edits")).to_contain_text("air → brick")
        await console.press("Edits", "Roll back")
        await console.says("Restored 1 cells")
        await expect(console.card("Edits")).to_contain_text("rolled back")
        await console.press("Rollbacks", "Undo", row=name)
        await expect(console.card("Rollbacks")).to_contain_text("undone by")

        await console.open("players")
        await page.get_by_label("Name starts with").fill("zoë")
        await console.card("Online").get_by_role("link", name=name).click()
        await console.submit("Moderate", "Ban", note="towers")
        with pytest.raises(Disconnected, match="banned towers"):
            await vandal.until(lambda: False)
    async with page.expect_download() as saving:
        await console.press("Account", "Export data")
    assert json.loads((await (await saving.value).path()).read_text())["bans"][0]["note"] == "towers"
    await console.press("Account", "Reset token")
    await expect(page.locator(".secret")).to_contain_text("-")
    await console.press("Account", "Erase")
    await console.says("Erased")
    assert query(cluster.postgres_url, "SELECT FROM accounts WHERE name = $1", name) == []
    await console.open("moderation")
    await console.press("Bans", "Lift", row=name.casefold())
    await expect(console.card("Bans")).not_to_contain_text(name.casefold())
    witness.close()


async def test_what_is_set_for_all_shows_in_the_game(cluster, console, join):
    ada = await join(None)
    await console.open("server")
    await console.submit("Announcement", "Announce", text=MARKUP)
    assert await ada.page.inner_text(".log .note") == f"Server {MARKUP}"
    typed, usual = {"vehicle_damage": "0.25", "disabled_vehicles": "AH-64, T 90"}, admin(cluster, "GET", "/api/policy")
    try:
        await console.submit("Rules", "Save", flight=False, pack_submissions=True, **typed)
        await ada.until("game.session.welcome.flight === false")
        rules = admin(cluster, "GET", "/api/policy").json()["rules"]
        assert (rules["vehicle_damage"], rules["disabled_vehicles"]) == (0.25, "ah-64,t 90")
        await send_in_and_approve(ada, console)
        await console.open("server")
        await console.submit("Maintenance", "Save", maintenance="cleared", maintenance_note="Back at six.")
        await expect(ada.page.locator(".notice")).to_contain_text("closed for maintenance. Back at six.")
        await console.open("overview")
        await expect(console.page.locator(".verdict")).to_contain_text("Maintenance mode is on")
    finally:
        admin(cluster, "PATCH", "/api/policy", json={"maintenance": "off", "rules": usual.json()["rules"]})


async def send_in_and_approve(ada, console):
    archive = zip_of(tank_files() | {"pack.properties": f"id = mules\nname = {MARKUP}"})
    upload = {"name": "mules.zip", "mimeType": "application/zip", "buffer": archive}
    await ada.page.evaluate("document.exitPointerLock()")
    await ada.page.get_by_role("button", name="Settings").click()
    await ada.page.set_input_files("[name=pack]", upload)
    await expect(ada.page.locator(".pack-news")).to_contain_text("mules waits for approval. Problems: 1")

    await console.open("packs")
    await console.press("Waiting packs", "Approve", row=MARKUP)
    await expect(console.card("Details of mules")).to_contain_text("mule.txt:2: maxhp")
    await console.page.set_input_files("[name=zip]", upload | {"buffer": archive[:-30]})
    await console.submit("Add a pack", "Add")
    await expect(console.card("Add a pack")).to_contain_text("mules.zip is refused: it is no zip")
    await console.press("Active packs", "Remove", row=MARKUP)
    await console.says("Removed mules")


async def test_missions_are_written_published_exported_removed_and_imported(console, tmp_path):
    page, own = console.page, "The galaxy's own"
    await console.open("missions")
    await console.press("New mission", "Another objective")
    aims = {"target0": "iron ore", "wanted0": "9", "kind1": "travel", "target1": "s1t1"}
    await console.submit("New mission", "Add", title=MARKUP, item0="cable", draft=True, **aims)
    await expect(console.card(own)).to_contain_text("deliver 9 × iron_oretravel to s1t1")  # noqa: RUF001
    await console.press(own, "Publish", row=MARKUP)
    await expect(console.card(own).get_by_text("open", exact=True)).to_be_visible()
    async with page.expect_download() as saving:
        await console.press("Packs", "Export")
    pack = await (await saving.value).path()
    await console.press(own, "Remove", row=MARKUP)
    await expect(console.card(own)).to_contain_text("There are none.")
    (tmp_path / "bad.json").write_text(pack.read_text().replace("cable", "cabel"))
    await page.locator("[name=pack]").set_input_files(tmp_path / "bad.json")
    await console.submit("Packs", "Import")
    await expect(console.card("Packs")).to_contain_text('did you mean "cable"?')
    await page.locator("[name=pack]").set_input_files(pack)
    await console.submit("Packs", "Import")
    await console.says("1 added")
    await console.submit("Generate", "Generate", wish="glass")
    await console.says("is a draft. It is from a template: llm_level is off.")
    for row in ("draft", MARKUP):
        await console.press(own, "Remove", row=row)
    await expect(console.card(own)).to_contain_text("There are none.")


async def test_a_token_sees_only_its_scopes_and_is_shown_out_when_revoked(cluster, console):
    page = console.page
    await console.open("tokens")
    await console.submit("New token", "Make", name="onlooker")
    secret = await page.inner_text(".secret")
    await console.open("audit")
    await expect(console.card("Audit log").locator("tbody tr").first).to_contain_text("POST /api/tokens")
    await page.get_by_role("button", name="Sign out").click()
    await console.sign_in("wrong")
    await console.says("missing or wrong")
    await console.sign_in(secret)
    await page.get_by_role("navigation").wait_for()
    await page.reload()
    pages = ["overview", "galaxy", "players", "missions", "packs", "server", "backups"]
    await expect(page.locator("nav a")).to_have_text(pages)
    await expect(console.card("Pools and nodes").get_by_role("button")).to_have_count(0)
    admin(cluster, "DELETE", "/api/tokens/onlooker").raise_for_status()
    await expect(page.get_by_label("Admin token")).to_be_visible()
