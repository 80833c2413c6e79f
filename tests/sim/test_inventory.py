"""No run of intents makes or loses an item, or overfills a slot."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from shared.protocol.intents import MoveStack, Restyle
from tests.sim.flat import CONTENT
from tests.sim.game import Game

KIT = {"stone": 99, "glass": 60, "drill_1": 1, "dirt": 2}
slots, amounts = st.integers(0, 6), st.sampled_from([1, 2, 39, 60, 99, 100])
shuffles = st.one_of(
    st.tuples(st.just(MoveStack), slots, slots, amounts),
    st.tuples(st.just(Restyle), slots, amounts, st.integers(0, 1), st.sampled_from([-1, 255])),
)


@settings(max_examples=60)
@given(st.lists(shuffles, min_size=10, max_size=60))
def test_moving_and_dyeing_conserve_items(actions):
    game = Game()
    ada = game.join("ada", carrying=KIT)
    for action in actions:
        ada.submit(*action)
    game.settle()
    stored = game.store.players[1].holdings.inventory
    assert Counter(ada.inventory) == Counter(KIT)
    assert tuple(ada.session.inventory) == stored
    assert all(0 < stack.amount <= CONTENT.items[stack.item].stack for stack in filter(None, stored))
