"""The installed plot claims."""

import pytest

from shared.protocol.intents import Craft, Open
from shared.protocol.reasons import Reason
from tests.plugins.plugged import PluggedCosmos, restart, run, without_plugins
from tests.sim.flat import GROUND, PAD, cell
from world_shard.hosting.registry import Registry
from world_shard.sim.arms.craters import kindle
from world_shard.sim.arms.explosions import explode
from world_shard.sim.arms.ordnance import Warhead
from world_shard.sim.vehicles.rig import Blame

INSIDE, OUTSIDE = (47, GROUND, 42), (48, GROUND, 42)


@pytest.fixture
def ada(game):
    ada = game.join("ada", at=(44.5, GROUND, 40.5), carrying={"crate": 1, "planks": 2})
    assert run(ada, "/plot claim") == "plots.claimed"
    return ada


@pytest.fixture
def ben(game):
    return game.join("Ben B", at=(46.5, GROUND, 40.5), carrying={"wall": 9, "base_core": 1})


def test_a_plot_bars_all_but_the_trusted_until_it_is_released(game, ada, ben):
    assert ada.place("crate", crate := (45, GROUND, 42)) is None
    restart(game)
    assert [ben.place("wall", INSIDE), ben.do(Open, *crate), ben.place("wall", OUTSIDE)] == [
        *[Reason.PROTECTED] * 2,
        None,
    ]
    tries = [run(ben, f"/plot {words}") for words in ("claim", "release", "trust ben b", "dance", "info")]
    assert tries == ["plots.taken", "plots.not_yours", "plots.not_yours", "plots.usage", "plots.info"]
    assert [run(ada, "/plot trust cy"), run(ada, "/plot Trust ben b")] == ["plots.not_here", "plots.trusted"]
    assert ben.place("wall", INSIDE) is None
    assert run(ada, "/plot untrust BEN B") == "plots.untrusted"
    assert ben.place("wall", above := (47, GROUND + 1, 42)) == Reason.PROTECTED
    assert run(ada, "/plot release") == "plots.released"
    assert ben.place("wall", above) is None
    assert [key for (_, key), value in game.store.notes.items() if value is not None] == []


def test_a_strangers_water_and_fire_stop_at_its_edge(game, ada, ben):
    game.decree(blast_damage=True)
    for spot in (inside := (47, GROUND, 34), outside := (48, GROUND, 34)):
        kindle(game.world, spot, ben.key[0])
    assert [game.world.cell_at(spot) for spot in (inside, outside)] == [cell("air"), cell("fire")]
    game.lay({(50, GROUND, 41): cell("water")})
    game.wait(3)
    assert min(c.spot[0] for _, c in game.store.history if c.after.block == cell("water").block) == 48


def test_a_strangers_explosion_stops_at_its_edge_and_the_owners_does_not(game, ada, ben):
    game.decree(blast_damage=True)

    def blast(person, z):
        explode(game.world, (48.0, GROUND + 0.1, z), Warhead(1, 4), Blame(person.key[0], person.name))
        game.wait(1)
        return {change.spot[0] for _, change in game.store.history if change.player == person.key[0]}

    assert min(blast(ben, 38.0)) == 48
    assert min(blast(ada, 34.0)) < 48


def test_claims_are_limited_and_keep_clear_of_pads_and_bases(game, ada, ben):
    ben.put(58, GROUND, 40)
    assert ben.place("base_core", (55, GROUND, 42)) == Reason.PLUGIN_REFUSED
    assert ben.place("base_core", (56, GROUND, 42)) is None
    answers = []
    for x, z in (50, 40), (PAD.x + 10, PAD.z), (100, 0), (120, 0), (140, 0), (160, 0):
        ada.put(x, GROUND, z)
        answers.append(run(ada, "/plot claim"))
    assert answers == ["plots.not_claimable"] * 2 + ["plots.claimed"] * 3 + ["plots.too_many"]
    run(ada, "/plot list")
    assert ada.session.survival.replies[-1].values == ("4", "4", "32, 32 · 96, 0 · 112, 0 · 128, 0")

    game.store.grants = {ben.key[0]: frozenset({"plots.admin"})}
    game.decree()
    ben.put(100, GROUND, 0)
    assert [run(ben, "/plot release"), run(ada, "/plot claim")] == ["plots.released", "plots.claimed"]


def test_a_plot_holds_while_the_plugin_is_broken_and_all_is_kept_while_it_is_away(game, ada, ben, examples, tmp_path):
    whole = game.cosmos
    assert ada.do(Craft, "plots_post") is None
    assert ada.place("plots_post", post := (43, GROUND, 42)) is None
    restart(game, PluggedCosmos(tmp_path, examples[0], [Registry("plots", "2", "it throws")]))
    assert ben.place("wall", INSIDE) == Reason.PROTECTED

    restart(game, without_plugins(game))
    assert ben.place("wall", INSIDE) is None
    assert (ada.mine(post, for_s=1), ada.inventory["plots_post"]) == (Reason.UNBREAKABLE, 3)

    restart(game, whole)
    assert ben.mine(post, for_s=1) == Reason.PROTECTED
    assert (ada.mine(post, for_s=1), ada.inventory["plots_post"]) == (None, 4)


def test_its_texts_are_in_every_language(examples):
    locales = examples[0].locales
    assert len({texts["plots.released"] for texts in locales.values()}) == len(locales)
