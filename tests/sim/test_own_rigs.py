"""Owners learn where their rigs are, and nobody else does."""

import math

from shared.protocol import rigs
from tests.sim.flat import GROUND
from tests.sim.game import Game
from tests.sim.rigs import load_packs, put_rig, steer, tend

PACK = {"tanks/cart": "Speed=0.5;AddSeat=0,1,0"}
FAR = 200.5, GROUND, 200.5


def test_a_rig_out_of_sight_is_found_again_after_a_restart_until_it_is_packed():
    game = load_packs(Game(), PACK)
    ada, ben = game.join("ada", carrying={"rig:cart": 1}), game.join("ben", at=(50.5, GROUND, 40.5))
    assert ada.do(rigs.Deploy, ada.slot_of("rig:cart"), (44, GROUND, 40)) is None
    assert [(each.model, each.at) for each in ada.session.rigs.own.values()] == [("cart", (44, GROUND, 40))]

    ada.put(*FAR)
    game.crash_and_restart_world()
    game.until(lambda: ada.handle and ben.handle)
    game.settle()
    (rig,) = game.world.rigs.rigs
    assert not ada.seen("rig")
    assert ada.session.rigs.own == {rig.slot: rigs.OwnRig(rig.slot, "cart", (44, GROUND, 40))}

    ada.put(41.5, GROUND, 40.5)
    assert tend(ada, rig, "pack") is None
    assert ada.session.rigs.own == {}
    assert not ben.told(rigs.OwnRig)


def test_the_owner_learns_where_another_has_left_it_and_then_no_more():
    game = load_packs(Game(), PACK)
    ada, ben = game.join("ada", at=FAR), game.join("ben")
    rig = put_rig(ada, "cart", crew=[ben])
    steer(ben, 60, ahead=1)
    steer(ben, 60, brake=True)
    assert ben.do(rigs.Alight) is None
    game.wait(15)
    at = ada.session.rigs.own[rig.slot].at
    assert at == tuple(map(math.floor, game.world.rigs.position(rig)))
    assert at[2] > 43

    ada.heard.clear()
    game.wait(6)
    assert not ada.told(rigs.OwnRig)
