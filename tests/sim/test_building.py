"""Mining, placing and what they do to inventories."""

import pytest

from shared.cells import AIR, INVENTORY_SLOTS, SHAPES, Stack
from shared.geometry import MAX_Y
from shared.protocol import state
from shared.protocol.intents import Mine, MoveStack, Place, Restyle
from shared.protocol.reasons import Reason
from tests.sim.flat import CONTENT, GROUND, PAD, TORUS, cell

BESIDE, UNDERFOOT, STONE_BELOW = (42, GROUND, 40), (41, GROUND - 1, 40), (41, GROUND - 4, 40)
RAMP, RED, BLUE = SHAPES.index("ramp"), 0xFF0000, 0x0000FF


def test_the_first_builder_keeps_the_spot_across_a_restart(game):
    ada = game.join("ada", carrying={"stone": 1})
    ben = game.join("ben", at=(43.5, GROUND, 40.5), carrying={"planks": 1})
    ada.submit(Place, *BESIDE, 0)
    ben.submit(Place, *BESIDE, 0)
    game.settle()
    assert (ada.answers, ada.inventory) == ([None], {})
    assert (ben.answers, ben.inventory) == ([Reason.OCCUPIED], {"planks": 1})

    game.crash_and_restart_world()
    assert game.join("cy").sees(BESIDE) == cell("stone")


def test_of_two_who_mine_one_block_only_one_gets_it(game):
    ada, ben = game.join("ada"), game.join("ben")
    for miner in (ada, ben):
        miner.submit(Mine, *UNDERFOOT, 0)
    game.settle()
    assert (ada.inventory, ben.inventory, ben.answers) == ({"dirt": 1}, {}, [Reason.NOTHING_THERE])
    assert ben.sees(UNDERFOOT) == AIR


def test_a_cell_that_is_put_back_leaves_no_delta(game):
    ada = game.join("ada")
    assert ada.mine(UNDERFOOT) is None
    assert list(game.store.cells.values()) == [AIR]
    game.crash_and_restart_world()
    game.settle()
    assert ada.place("dirt", UNDERFOOT) is None
    assert game.store.cells == {}


@pytest.mark.parametrize(("tool", "needed_s"), [("drill_1", 6 * 0.28), ("drill_2", 3 * 0.28)])
def test_mining_takes_the_time_that_tool_and_hardness_give(game, tool, needed_s):
    ada = game.join("ada", carrying={tool: 1})
    assert ada.mine(STONE_BELOW, tool, for_s=needed_s - 0.6) == Reason.TOO_FAST
    assert ada.sees(STONE_BELOW) == cell("stone")
    assert ada.mine(STONE_BELOW, tool, for_s=needed_s) is None
    assert ada.inventory == {tool: 1, "stone": 1}


def test_time_spent_on_one_block_does_not_count_for_another(game):
    ada = game.join("ada", carrying={"drill_1": 1})
    ada.start_mining((40, GROUND - 4, 40))
    game.wait(3)
    assert ada.do(Mine, *STONE_BELOW, 0) == Reason.TOO_FAST


def test_a_burst_of_one_hit_blocks_is_held_to_the_pace_of_the_hand(game):
    ada = game.join("ada")
    for x in range(36, 45):
        ada.submit(Mine, x, GROUND - 1, 42, 0)
    game.settle()
    assert ada.answers == [None] * 2 + [Reason.TOO_FAST] * 7  # the slack for lag is worth one more hit


def test_a_block_needs_its_tool_and_bedrock_has_none(game):
    assert game.join("ada", carrying={"stone": 1}).mine(STONE_BELOW, "stone", for_s=3) == Reason.WRONG_TOOL
    deep = game.join("ben", at=(40.5, -200, 40.5), carrying={"drill_3": 1})
    assert deep.mine((40, -201, 40), "drill_3", for_s=3) == Reason.UNBREAKABLE


def test_a_tool_of_too_low_a_tier_is_refused(game):
    ada = game.join("ada", carrying={"obsidian": 1, "drill_1": 1, "drill_2": 1})
    assert ada.place("obsidian", BESIDE) is None
    assert ada.mine(BESIDE, "drill_1", for_s=4) == Reason.WRONG_TOOL
    assert ada.mine(BESIDE, "drill_2", for_s=4) is None


def test_with_no_room_for_the_drop_the_block_stays(game):
    others = [key for key in CONTENT.items if key != "dirt"][: INVENTORY_SLOTS - 1]
    ada = game.join("ada", carrying={"dirt": 98, **dict.fromkeys(others, 1)})
    assert ada.mine(UNDERFOOT, "dirt") is None
    assert ada.mine((39, GROUND - 1, 40), "dirt", for_s=1) == Reason.INVENTORY_FULL
    assert (ada.inventory["dirt"], ada.sees((39, GROUND - 1, 40))) == (99, cell("dirt"))


def test_a_far_edit_neither_loads_nor_reveals_its_chunk(game):
    ada = game.join("ada", carrying={"stone": 1})
    loaded, ada.heard[:] = set(game.world.terrain.columns), []
    for y in (GROUND - 1, GROUND):  # solid and empty are refused alike
        assert (ada.mine((140, y, 40)), ada.place("stone", (140, y, 40))) == (Reason.OUT_OF_REACH,) * 2
    assert set(game.world.terrain.columns) == loaded
    assert {type(message) for message in ada.heard} == {state.Answer}


def test_reach_is_eight_blocks_and_one_for_lag(game):
    ada = game.join("ada", at=(40.0, GROUND, 40.5), carrying={"stone": 2})
    assert (ada.place("stone", (49, GROUND, 40)), ada.place("stone", (50, GROUND, 40))) == (None, Reason.OUT_OF_REACH)


def test_building_reaches_across_both_seams(game):
    edge = TORUS.depth // 2
    ada = game.join("ada", at=(0.5, GROUND, 0.5 - edge), carrying={"stone": 1}, radius=2)
    assert ada.place("stone", (-1, GROUND, -edge - 1)) is None
    assert list(game.store.cells) == [("alpha", (TORUS.width - 1, GROUND, edge - 1))]
    assert ada.sees((-1, GROUND, -edge - 1)) == cell("stone")


def test_a_pad_and_the_air_over_it_are_protected(game):
    ada = game.join("ada", at=(PAD.x + 6.5, GROUND, PAD.z + 0.5), carrying={"stone": 2})
    assert (
        ada.mine((PAD.x + 8, GROUND - 1, PAD.z)) == ada.place("stone", (PAD.x, GROUND + 3, PAD.z)) == Reason.PROTECTED
    )
    assert ada.place("stone", (PAD.x + 9, GROUND, PAD.z)) is None


@pytest.mark.parametrize(
    ("item", "spot", "reason"),
    [
        ("glass", BESIDE, Reason.NOT_IN_INVENTORY),
        ("drill_1", BESIDE, Reason.NOT_PLACEABLE),
        ("stone", UNDERFOOT, Reason.OCCUPIED),
        ("stone", (40, GROUND + 1, 40), Reason.IN_THE_WAY),
        ("sunbell", (42, GROUND + 1, 40), Reason.NEEDS_HOST),
    ],
)
def test_a_refused_placement_costs_nothing(game, item, spot, reason):
    ada = game.join("ada", carrying=(kit := {"stone": 1, "drill_1": 1, "sunbell": 1}))
    assert (ada.place(item, spot), ada.inventory, game.store.cells) == (reason, kit, {})


def test_one_can_build_in_the_sky_but_not_over_the_top(game):
    ada = game.join("ada", at=(40.5, MAX_Y - 2, 40.5), carrying={"stone": 2})
    assert ada.place("stone", (42, MAX_Y, 40)) == Reason.OUT_OF_BOUNDS
    assert ada.place("stone", (42, MAX_Y - 1, 40)) is None
    game.crash_and_restart_world()
    assert game.join("ben").sees((42, MAX_Y - 1, 40)) == cell("stone")


def test_placing_is_held_to_its_rate(game):
    ada = game.join("ada", carrying={"stone": 99})
    for n in range(40):
        ada.submit(Place, 36 + n % 8, GROUND + n // 8, 43, 0)
    game.settle()
    assert set(ada.refusals) == {Reason.TOO_FAST}
    assert 20 <= ada.answers.count(None) == 99 - ada.inventory["stone"] <= 22


def test_shape_tint_and_glow_go_from_stack_to_block_and_back(game):
    ada = game.join("ada", carrying={"glass": 3, "crystal": 2})
    assert ada.do(Restyle, 0, 3, RAMP, RED, BLUE) == Reason.NEEDS_CRYSTAL
    assert ada.do(Restyle, 0, 1, RAMP, RED, BLUE) is None
    assert ada.session.inventory[:3] == [Stack("glass", 2), Stack("crystal", 1), Stack("glass", 1, RAMP, RED, BLUE)]
    assert ada.do(Place, *BESIDE, 2, 3, 1) is None

    game.crash_and_restart_world()
    ben = game.join("ben")
    assert ben.sees(BESIDE) == cell("glass", RAMP, 4 * 1 + 3, RED, BLUE)
    assert ben.mine(BESIDE) is None
    assert ben.session.inventory[0] == Stack("glass", 1, RAMP, RED, BLUE)


def test_only_some_blocks_take_a_style(game):
    ada = game.join("ada", carrying={"dirt": 1, "drill_1": 1})
    assert {ada.do(Restyle, 0, 1, RAMP), ada.do(Restyle, 0, 1, 0, RED), ada.do(Restyle, 1, 1)} == {Reason.NOT_STYLEABLE}


def test_stacks_split_merge_and_swap(game):
    ada = game.join("ada", carrying={"stone": 99, "dirt": 5})
    assert ada.do(MoveStack, 0, 2, 9) is None
    assert ada.do(MoveStack, 2, 1, 4) == Reason.OCCUPIED
    assert ada.do(MoveStack, 2, 0, 10) == Reason.NOT_IN_INVENTORY
    assert ada.do(MoveStack, 2, 1, 9) is None
    assert ada.do(MoveStack, 1, 0, 4) is None
    assert ada.session.inventory[:3] == [Stack("stone", 94), Stack("stone", 5), Stack("dirt", 5)]
