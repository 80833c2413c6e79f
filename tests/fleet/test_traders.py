"""Traders in a galaxy with no free travel, and their audit against a server that has been tampered with."""

import asyncio
import json

from loadtest.fleet.plan import Plan
from loadtest.fleet.run import run_fleet
from loadtest.own_cluster import LocalCluster
from shared.records import Vessel
from tests.length import long_only
from tests.wire import admin, eventually, query

BOTS = 12
DEEDS = {"stow", "post", "reward", "too_late", "launch", "board", "trade", "allied"}
ADD_POSTING = """INSERT INTO postings (poster, title, text, objectives, rewards)
    VALUES ($1, $2, '', '[["deliver", "berry", 1]]', $3)"""


def stack(item, amount=1):
    return [item, amount, 0, -1, -1]


class Tamperer:
    """Every bot has begun with one of each tool, so those are known to the last."""

    def __init__(self, url):
        self.url = url
        self.players = [player for (player,) in query(url, "SELECT id FROM players ORDER BY id")]

    def take(self, item):
        """One out of somebody's inventory."""
        slots = "players, jsonb_array_elements(inventory) WITH ORDINALITY s (stack, n)"
        player, slot = query(self.url, f"SELECT id, (n - 1)::text FROM {slots} WHERE stack->>0 = $1", item)[0]
        emptied = "jsonb_set(inventory, ARRAY[$2], 'null')"
        query(self.url, f"UPDATE players SET inventory = {emptied} WHERE id = $1", player, slot)
        return stack(item)

    def extend(self, key, *entries):
        longer = "jsonb_set(progress, ARRAY[$2], $3::jsonb || coalesce(progress->$2, '[]'))"
        if key == "hold":  # which must keep its size
            longer = f"{longer} #- '{{hold,48}}'"
        query(
            self.url, f"UPDATE players SET progress = {longer} WHERE id = $1", self.players[0], key, json.dumps(entries)
        )

    def post(self, title, *rewards):
        query(self.url, ADD_POSTING, self.players[1], title, json.dumps(rewards))

    def mail(self, subject, about, *stacks):
        query(self.url, "SELECT send_mail($1, $2, $3, NULL, $4)", self.players[2], subject, about, json.dumps(stacks))


@long_only
async def test_the_audit_finds_exactly_what_was_lost_and_duplicated(tmp_path):
    """Tools are moved to each place that the audit must look in. There some vanish, and other things turn up."""
    stop = asyncio.Event()

    def stop_when_all_is_done(phase, progress):
        if progress.deeds.keys() >= DEEDS:
            stop.set()

    def tamper():
        eventually(lambda: not admin(galaxy, "GET", "/api/status").json()["worlds"])
        store = Tamperer(url := galaxy.postgres_url)
        store.extend("hangar", Vessel(hold=(store.take("torch_1"), stack("lamp", 4))))
        for entry in (stack("glass", 2), store.take("torch_1"), store.take("blade_1")):
            store.extend("hold", entry)
        store.post("kept", store.take("torch_1"), stack("brick", 3))
        store.post("lost", store.take("drill_1"))
        store.mail("fulfilled", "kept", store.take("torch_1"), *[stack("drill_2")] * 40)  # more than fit
        store.mail("fulfilled", "lost", store.take("gun_1"))
        for _ in range(2):
            store.mail("reward", "paid twice", store.take("radio_1"))
        query(
            url, "UPDATE players SET progress = jsonb_set(progress, '{hold,0}', 'null') WHERE id = $1", store.players[0]
        )
        query(url, "DELETE FROM postings WHERE title = 'lost'")
        query(url, "DELETE FROM mail WHERE about = 'lost'")

    with LocalCluster(tmp_path, "--seed=1", "--preset=coop", "--linger-s=0") as galaxy:
        plan = Plan(galaxy.urls, BOTS, 200, "traders")
        report = await run_fleet(
            plan, stop=stop, on_progress=stop_when_all_is_done, before_audit=lambda _: asyncio.to_thread(tamper)
        )
    assert stop.is_set(), report.deeds
    assert report.problems == [
        f"the fleet on all worlds has {BOTS - 1} blade_1, not {BOTS}",
        "the fleet on all worlds has 3 brick, not 0",
        f"the fleet on all worlds has {BOTS - 1} drill_1, not {BOTS}",
        "the fleet on all worlds has 40 drill_2, not 0",
        "the fleet on all worlds has 2 glass, not 0",
        f"the fleet on all worlds has {BOTS - 1} gun_1, not {BOTS}",
        "the fleet on all worlds has 4 lamp, not 0",
        "the mission 'paid twice' pays 2 times",
    ]
    assert (report.items_lost, report.items_duplicated, report.missions_paid_twice) == (3, 49, 1)
    assert (report.stayed, report.unaudited, report.misplaced, report.passed) == (BOTS, 0, 0, False)
