"""Nothing that other players do leaves one trapped, far from home, or without their things."""

import math

import pytest

from shared.cells import AIR, Stack
from shared.geometry import MAX_Y
from shared.protocol.intents import Activate, Attack, CallShip, Mission, Recall, Use
from shared.protocol.limits import CAPSULES_MARKED
from shared.protocol.reasons import Reason
from tests.sim.flat import GROUND, PAD, TORUS, FlatCosmos, FlatGenerator, cell
from tests.sim.game import Game
from world_shard.sim import turns
from world_shard.sim.entities import MACHINE
from world_shard.sim.life.spawning import add_creature
from world_shard.sim.suit.harm import wound
from world_shard.sim.world import Facts, World
from worldgen.pads import Pad
from worldgen.sites import Site

FAR_PAD = Pad(684, GROUND - 1, -92)


@pytest.fixture
def two_pads(monkeypatch):
    def set_up(self, world_id, epoch, most, chunks):
        facts = Facts(world_id, epoch, TORUS, 1.0, [PAD, FAR_PAD], most, chunks, self._nature)
        return World(facts, self.rules), FlatGenerator()

    monkeypatch.setattr(FlatCosmos, "set_up", set_up)
    return Game("coop")


def player_of(person):
    return person.game.world.player_at(person.handle)


def die(person):
    wound(person.game.world, player_of(person), 200, "air")
    person.game.wait(1)


def come_back(person):
    person.connect()
    person.game.settle()
    person.game.wait(1)


def with_ship(game, name):
    person = game.join(name)
    assert [person.do(CallShip), person.do(Recall)] == [None, None]
    return person, person.session.survival.ship.at


def test_who_left_aboard_comes_back_aboard_and_close_by_if_a_newcomer_has_the_pad(two_pads):
    ada = two_pads.join("ada", at=())
    home = ada.position
    ada.leave()
    two_pads.wait(1)
    assert two_pads.join("ben", at=()).position == home
    come_back(ada)
    assert 10 < TORUS.distance(home, ada.position) < 50
    assert ada.session.ships.is_in_cabin(ada.position)


def test_a_returning_ship_seals_nobody_in_a_shaft(coop):
    ada, (x, y, z) = with_ship(coop, "ada")
    ada.leave()
    coop.wait(1)
    ben = coop.join("ben", at=(x + 0.5, GROUND, z + 0.5), carrying={"drill_1": 1})
    coop.lay({(x, y - depth, z): AIR for depth in range(1, 6)})
    ben.put(x + 0.5, y - 5, z + 0.5)
    come_back(ada)
    assert ben.mine((x + 1, y - 5, z), "drill_1", 2.5) is None
    assert 0 < TORUS.distance((x, y, z), ada.session.survival.ship.at) < 50


def test_a_guest_in_the_cabin_does_not_cost_a_ship_its_berth_in_a_failover(coop):
    ben, (ada, berth) = coop.join("ben", at=(80.5, GROUND, 80.5)), with_ship(coop, "ada")
    ben.put(*ada.position)
    coop.wait(6)
    coop.crash_and_restart_world()
    coop.wait(2)
    assert (ada.session.survival.ship.at, ben.position) == (berth, ada.position)


def test_no_ship_lands_on_a_player(coop):
    coop.join("ben", at=(PAD.x + 0.5, GROUND, PAD.z - 4.5))
    assert coop.join("ada", at=()).session.survival.ship.at is None


def test_no_base_is_founded_where_it_could_wall_up_another_s_ship(coop):
    _, (x, _, z) = with_ship(coop, "ada")
    ben = coop.join("ben", at=(x + 2.5, GROUND, z + 16.5), carrying={"base_core": 1})
    assert [ben.place("base_core", (x, GROUND, z + away)) for away in (12, 19)] == [Reason.PLAYER_TOO_NEAR, None]


def test_one_with_no_ship_wakes_by_the_nearest_pad(two_pads):
    for name in ("ada", "ben"):  # their ids would deal them to different pads
        person = two_pads.join(name, at=(FAR_PAD.x - 60.5, GROUND, FAR_PAD.z + 0.5))
        die(person)
        assert TORUS.distance(person.position, (FAR_PAD.x, GROUND, FAR_PAD.z)) < 12


@pytest.mark.parametrize("is_claimed", [False, True])
def test_nobody_wakes_in_a_pit_or_in_a_stranger_s_base(coop, is_claimed):
    coop.join("first", at=())
    ada = coop.join("ada", at=())
    x, y, z = spot = tuple(map(math.floor, ada.position))
    ada.put(40.5, GROUND, 40.5)
    if is_claimed:
        core = x + 8 * (1 if x > PAD.x else -1), y, z + 8 * (1 if z > PAD.z else -1)
        ben = coop.join("ben", at=(core[0] + 2.5, y, core[2] + 0.5), carrying={"base_core": 1})
        assert ben.place("base_core", core) is None
    else:
        coop.lay({(x, y - depth, z): AIR for depth in range(1, 6)})
    die(ada)
    assert ada.position[1] == GROUND
    assert math.dist(ada.position, spot) > 2


def test_a_bunk_and_a_board_are_of_no_use_once_a_stranger_has_claimed_them(coop):
    ada, bunk, board = coop.join("ada", carrying={"bunk": 1, "mission_board": 1}), (42, GROUND, 40), (42, GROUND, 41)
    assert [ada.place("bunk", bunk), ada.place("mission_board", board), ada.do(Use, *bunk)] == [None] * 3
    ada.put(100.5, GROUND, 40.5)
    assert coop.join("ben", carrying={"base_core": 1}).place("base_core", (40, GROUND, 43)) is None
    die(ada)
    assert math.dist(ada.position, bunk) > 20
    ada.put(40.5, GROUND, 40.5)
    assert ada.do(Mission, "first_iron", "accept", board) == Reason.PROTECTED


def test_a_death_on_top_of_the_world_leaves_a_capsule_within_it():
    game, top = Game("dangerous"), MAX_Y - 1
    ada = game.join("ada", carrying={"dirt": 5})
    game.lay({(x, y, z): cell("dirt") for x in (39, 40, 41) for y in (top - 1, top) for z in (39, 40, 41)})
    ada.put(40.5, MAX_Y, 40.5)
    die(ada)
    (capsule,) = game.world.landmarks.owned(player_of(ada).id, "capsule")
    assert top - 2 <= capsule[1] <= top


def test_a_capsule_does_not_close_a_pad():
    game = Game("dangerous")
    die(ada := game.join("ada", at=(PAD.x + 0.5, GROUND, PAD.z + 0.5), carrying={"dirt": 1}))
    assert len(game.world.landmarks.owned(player_of(ada).id, "capsule")) == 1
    assert game.join("ben", at=()).session.survival.ship.at is not None


def test_what_overflows_from_kills_does_not_push_a_grave_off_the_map():
    game = Game("dangerous", rules={"machines": "off"})
    die(ada := game.join("ada", at=(140.5, GROUND, 40.5), carrying={"gold_ingot": 50, "blade_3": 1}))
    world, player = game.world, player_of(ada)
    (grave,) = world.landmarks.owned(player.id, "capsule")
    ada.put(40.5, GROUND, 40.5)
    player.inventory = tuple(stack or Stack("dirt", 99) for stack in player.inventory)
    for n in range(CAPSULES_MARKED):
        at = 40.5 + 4 * math.cos(n * 0.39), GROUND, 40.5 + 4 * math.sin(n * 0.39)
        world.preset = world.preset.with_rules({"machines": "extreme"})
        assert (
            ada.do(
                Attack,
                ada.session.visit,
                add_creature(world, MACHINE, world.wildlife.breed_of["machine.walker"], at),
                1,
            )
            is None
        )
        game.wait(1)
    marked = world.landmarks.owned(player.id, "capsule")
    assert (len(marked), grave in marked) == (CAPSULES_MARKED, True)


def test_an_admin_is_exempt_from_protection_only_in_the_cell_aimed_at():
    game = Game("coop", sites=(Site("settlement", "Oru", (44, GROUND - 3, 36), (16, 10, 16), ()),))
    ada, inside = game.join("ada", carrying={"blaster": 1}), (45, GROUND - 1, 40)
    game.decree(admins=[ada])
    assert ada.activate("blaster", (43, GROUND - 1, 40)) is None
    assert [ada.sees((42, GROUND - 1, 40)), ada.sees(inside)] == [AIR, cell("dirt")]
    assert ada.mine(inside, for_s=1) is None


def test_costly_actions_take_turns(coop, monkeypatch):
    people, ticks = [coop.join(f"p{n}", carrying={"ore_pulse": 1}) for n in range(7)], []
    take = turns.Turns.take
    monkeypatch.setattr(turns.Turns, "take", lambda self, tick: ticks.append(tick) or take(self, tick))
    for person in people:
        person.submit(Activate, 0, None)
    coop.wait(1)
    assert (len(ticks), max(map(ticks.count, ticks))) == (7, turns.PER_TICK)


def test_no_machine_comes_for_one_who_is_aboard():
    coop = Game("coop", rules={"machines": "normal"})
    ada = coop.join("ada", at=(), radius=4)
    coop.wait(30)
    assert not len(coop.world.entities.slots_of(MACHINE))
    ada.put(PAD.x + 0.5, GROUND, PAD.z + 12.5)
    coop.wait(30)
    assert len(coop.world.entities.slots_of(MACHINE))
