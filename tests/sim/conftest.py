import pytest

from tests.sim.game import Game


@pytest.fixture
def game():
    return Game()


@pytest.fixture
def coop():
    return Game("coop")
