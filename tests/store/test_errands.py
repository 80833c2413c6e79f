"""Errands and mail, in Postgres and in the model."""

import asyncio
import itertools
import json
import random
from pathlib import Path

import pytest

from shared.cells import Stack
from shared.letters import Enquiry, Errand, Goal, Tie
from shared.records import Batch, Place, PlayerSave
from shared.store.accounts import Newcomer
from shared.store.database import Database, StoreRejectedError
from shared.store.dossiers import export_player
from shared.store.galaxy import found_galaxy
from shared.store.interventions import erase_some
from shared.store.own_postings import close_posting
from shared.store.postings import page_of_postings
from shared.store.schema import migrate
from tests.faults.test_backup import starshard
from tests.sim.game import Game
from tests.sim.rigs import load_packs, put_rig
from tests.stack import fresh_database
from tests.store.test_contract import OnModel, OnPostgres, claim
from world_shard.sim.entities import Entities
from world_shard.sim.vehicles import storing
from world_shard.sim.vehicles.motor_pool import MotorPool
from world_shard.sim.vehicles.rig import Blame

GOLD, ORE = Stack("gold_ingot", 5, 1, 0xFF), Stack("iron_ore", 9)
RECIPE = (Path(__file__).parents[1] / "worldgen/recipe_v2.json").read_text("utf-8")


class Shard:
    """One player, alone on a world."""

    def __init__(self, store, name, player, owner):
        self.store, self.name, self.id, self.owner, self.numbers = store, name, player, owner, itertools.count(1)

    async def commit(self, **fields):
        return await self.store.commit(self.owner, next(self.numbers), Batch(**fields))

    async def run(self, kind, **detail):
        await self.commit(errands=[Errand(self.id, kind, detail)])

    async def post(self, most=10):
        await self.run(
            "post", title="Ore", text="é", objectives=[Goal("mine", "stone", 2)], stacks=[GOLD] * 2, most=most
        )

    async def ally(self, name, kind="ask_ally", most=5):
        await self.run(kind, name=name, key=name, most=most)

    async def tidings(self, *postings):
        return await self.store.load_tidings(self.owner, Enquiry([self.id], list(postings)))

    async def take_mail(self):
        letters = (await self.tidings()).letters.get(self.id, ())
        await self.commit(letters=[(self.id, letter.id) for letter in letters])
        return [(letter.subject, letter.about, letter.stack) for letter in letters]

    async def ties(self):
        return (await self.store.load_players(self.owner, [self.id]))[self.id].ties


async def shards(store, *names):
    found = []
    for name in names:
        account = await store.open_account(name, "token", Newcomer(Place(name), ()))
        await store.begin_login(account, "127.0.0.1", False)
        found.append(shard := Shard(store, name, account.player, await claim(store, name)))
        await shard.commit(players=[PlayerSave(shard.id, Place(name), name != "away", None)])
    return found


async def test_the_model_does_as_postgres_in_any_order_of_errands(database):
    names, subjects = ("ada", "ben", "cy", "away"), set()
    both = [await shards(store, *names) for store in (OnPostgres(database), OnModel())]
    dice, posted = random.Random(1), 0
    for _ in range(250):
        n, posting, name = dice.randrange(4), max(posted - dice.randrange(3), 0), dice.choice([*names, "zed"])
        kind = dice.choice(["ask_ally", "ask_ally", "end_ally", "post", "post", "take", "drop", "finish", "withdraw"])
        seen = []
        for each in both:
            if kind.endswith("ally"):
                await each[n].ally(name, kind, most=2)
            elif kind == "post":
                await each[n].post(most=3)
            else:
                await each[n].run(kind, posting=posting, title="Ore", **{"stacks": [ORE]} if kind == "finish" else {})
            postings = (await each[n].tidings(*range(posted + 2))).postings
            seen.append((postings, [(await shard.ties(), await shard.take_mail()) for shard in each]))
        assert seen[0] == seen[1]
        posted = max([posted, *postings])
        subjects |= {letter[0] for _, letters in seen[0][1] for letter in letters}
    assert len(subjects) == 14  # all that an errand can send


@pytest.mark.parametrize("kind", [OnPostgres, lambda _: OnModel()])
async def test_a_letter_is_delivered_once_and_an_errand_runs_once(database, kind):
    (ada,) = await shards(kind(database), "ada")
    await ada.post(most=0)
    await ada.store.commit(ada.owner, 2, Batch(errands=[Errand(ada.id, "withdraw", {"posting": 1})]))  # a retry
    letters = [(ada.id, letter.id) for letter in (await ada.tidings()).letters[ada.id]]
    assert await ada.take_mail() == [("too_many_postings", "Ore", GOLD)] * 2
    with pytest.raises(StoreRejectedError, match="a letter that is gone"):
        await ada.commit(letters=letters[:1])


async def test_of_many_worlds_that_finish_and_withdraw_at_once_one_gets_each_reward(database):
    ada, *rivals = await shards(OnPostgres(database), "ada", "ben", "cy", "dee")
    for _ in range(8):
        await ada.post()
    await ada.take_mail()

    def errands(shard, kind):
        order = random.Random(shard.id).sample(range(1, 9), 8)
        return shard.commit(
            errands=[Errand(shard.id, kind, {"posting": n, "title": "", "stacks": [ORE]}) for n in order]
        )

    await asyncio.gather(*(errands(rival, "finish") for rival in rivals), errands(ada, "withdraw"))
    stacks = [letter[2] for shard in (ada, *rivals) for letter in await shard.take_mail()]
    assert (stacks.count(GOLD), stacks.count(ORE), await page_of_postings(database, 0, None, 9)) == (16, 24, [])


async def test_crossing_requests_accept_each_other(database):
    ada, ben = await shards(OnPostgres(database), "ada", "ben")
    await asyncio.gather(ada.ally("ben"), ben.ally("ada"))
    assert (await ada.ties(), (await ben.take_mail())[-1]) == ((Tie(ben.id, "ben", "allied"),), ("allied", "ada", None))


async def test_an_erased_player_leaves_no_name_alliance_or_mission_and_those_concerned_are_told(database):
    ada, ben = await shards(OnPostgres(database), "ada", "ben")
    await ada.post()
    await ada.ally("ben")
    await ben.run("take", posting=1, title="Ore")
    while await erase_some(database, [ada.id]):
        pass
    assert await ben.take_mail() == [("ally_asked", "", None), ("ally_gone", "", None), ("closed", "Ore", None)]
    assert (await ben.ties(), await page_of_postings(database, 0, None, 9)) == ((), [])


async def test_an_erased_players_rigs_lose_their_owner(database):
    ada, ben = await shards(OnPostgres(database), "ada", "ben")
    game = load_packs(Game(), {"tanks/car": "AddSeat=0,1,0"})
    driver = game.join("driver")
    for shard in (ada, ben):
        put_rig(driver, "car").owner = Blame(shard.id, shard.name)
    await ben.commit(notes=storing.take_unsaved(game.world.rigs) | {storing.NEXT_ID: 3})
    while await erase_some(database, [ada.id]):
        pass
    notes = {key: json.loads(value) for key, value in await database.fetch("SELECT key, value::text FROM notes")}
    storing.load(pool := MotorPool(), Entities(), notes, 0)
    assert [rig.owner for rig in pool.rigs] == [(0, ""), (ben.id, "ben")]


async def test_a_players_export_has_their_alliances_missions_and_mail(database):
    ada, ben = await shards(OnPostgres(database), "ada", "ben")
    await ben.post()
    await ada.post()
    await ada.ally("ben")
    await ada.run("take", posting=1, title="Ore")
    found = json.loads("".join([piece async for piece in export_player(database, ada.id)]))
    assert [each["with"] for each in found["alliances"]] == ["ben"]
    assert [each["rewards"] for each in found["missions_posted"]] == [[list(GOLD)] * 2]
    assert found["missions_taken"] == [{"id": 1, "title": "Ore"}]
    assert [each["subject"] for each in found["mail"]] == ["posted", "ally_sent"]


@pytest.fixture
def other_url(postgres_server):
    with fresh_database(postgres_server) as url:
        yield url


async def test_a_backup_restores_all_that_is_between_worlds(database, postgres_url, other_url, tmp_path):
    await found_galaxy(database, RECIPE, "sandbox")
    ada, ben = await shards(OnPostgres(database), "ada", "ben")
    await ada.post()
    await ada.ally("ben")
    await ben.run("take", posting=1, title="Ore")
    await ben.run("mark", key="tale/kills", by=3, most=40)
    await migrate(restored := Database(other_url, size=1))  # as any start leaves it
    await asyncio.to_thread(starshard, "backup", tmp_path / "galaxy", "--postgres-url", postgres_url)
    await asyncio.to_thread(starshard, "restore", tmp_path / "galaxy", "--postgres-url", other_url)
    for table in ("alliances", "postings", "takers", "mail", "story_marks"):
        rows = [await each.fetch(f"SELECT t::text FROM {table} t ORDER BY 1") for each in (database, restored)]
        assert rows[0] == rows[1] != [], table
    assert await close_posting(restored, 1)
    assert await restored.value("SELECT count(stack) FROM mail WHERE subject = 'withdrawn'") == 2
    await restored.close()


async def test_postings_come_by_the_page_and_by_poster(database):
    ada, ben = await shards(OnPostgres(database), "ada", "ben")
    for shard in (ada, ben, ada):
        await shard.post()
    await database.value("INSERT INTO postings (title, text, objectives, rewards) VALUES ('', '', '[]', '[]')")
    pages = (0, None, 2), (3, None, 2), (0, "ada", 9), (0, "", 9), (0, "zed", 9)
    found = [[posting.id for posting in await page_of_postings(database, *page)] for page in pages]
    assert found == [[4, 3], [2, 1], [3, 1], [4], []]
