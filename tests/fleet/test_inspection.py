"""What an audit fetches of the terrain."""

from types import SimpleNamespace

from loadtest.fleet.inspection import fetch
from tests.sim.flat import GROUND
from tests.sim.game import Game
from world_shard.sim.movement import teleport


async def test_a_bot_that_wakes_elsewhere_during_its_audit_fetches_what_is_in_view_there():
    game = Game()
    ada = game.join("ada", terrain="pulled", prefetch=False)

    async def until(condition):
        assert not condition()
        teleport(game.world, game.world.player_at(ada.handle), (200.5, GROUND, 40.5))
        game.tick()
        game.until(condition)

    fresh = SimpleNamespace(session=ada.session, spot=(40, GROUND, 40), until=until)
    shown = await fetch(fresh, {(2, 2): [-3], (12, 2): [-3]})
    assert {key: column.blob(-3) is not None for key, column in shown.items()} == {(12, 2): True}
