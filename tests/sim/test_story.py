"""The story that the galaxy shares, from its first beat to its end; and the tutorial."""

from shared.protocol.intents import Command, Craft, Mission, Scan
from shared.protocol.reasons import Reason
from shared.protocol.space import Jump, Launch
from shared.protocol.story import Argue, Examine, Tutor
from tests.sim.flat import CONTENT, GROUND, MOON, PAD, STATION
from tests.sim.game import Game
from tests.sim.pilots import fitted, land, pilot, shoot_apart
from world_shard.sim.entities import MACHINE
from worldgen.chart import HIDDEN_BODY, HIDDEN_SYSTEM
from worldgen.sites import Marker, Site

STORY = CONTENT.stories["long_shift"]
CORE = Site("core", "", (30, GROUND, 30), (4, 4, 4), (Marker("core", 32, GROUND, 32),))


def knowledge(person):
    return person.session.belongings.progress.knowledge


def test_deeds_on_any_world_raise_one_score_and_beats_pay_everybody_once(coop):
    ada = pilot(coop, "ada")
    ben = coop.join("ben", at=(), carrying={"cable": 5})
    assert (ben.voyage.story.score, land(ada, MOON)) == (2, None)
    relic, place = min((entity, it.position) for entity, it in ada.seen("relic").items())
    unread = ada.voyage.story.fragments.count(MOON)
    ada.put(place[0] + 2, *place[1:])
    for _ in range(2):
        ada.submit(Examine, ada.session.visit, relic)
    coop.settle()
    assert (ben.voyage.story.score, ben.voyage.story.fragments.count(MOON)) == (5, unread - 1)
    assert relic not in ada.seen("relic")
    assert [ben.do(Mission, "cable_run", step) for step in ("accept", "finish")] == [None, None]
    coop.crash_and_restart_world()
    latecomer = coop.join("cy")
    assert [(each.voyage.story.beats, knowledge(each)) for each in (ada, ben, latecomer)] == [(2, 3)] * 3


def test_the_pace_scales_the_score_and_there_may_be_no_story(coop):
    ada = pilot(coop, "ada")
    for rules, told in (({"story_pace": "fast"}, (STORY.key, 3)), ({"story": "none"}, (None, 0))):
        coop.decree(**rules)
        coop.tick()
        assert (ada.voyage.story.key, ada.voyage.story.score) == told


def test_the_finale_is_a_fleet_a_hack_and_an_argument_and_then_no_machine_comes():
    game = Game("coop", rules={"cheats": True}, sites=[CORE])
    ada = pilot(game, "ada", "jump_drive", "cannon_2")
    game.decree(admins=[ada])
    assert [ada.do(Command, f"/{line}") for line in ("god", "story advance")] == [None, None]
    assert (ada.voyage.story.beats, ada.go(Jump, HIDDEN_SYSTEM)) == (2, Reason.UNKNOWN_WORLD)
    assert [ada.do(Command, "/story reveal"), ada.go(Jump, HIDDEN_SYSTEM)] == [None, None]
    assert (knowledge(ada), land(ada, HIDDEN_BODY)) == (36, Reason.GUARDED)
    downed = []
    while ada.voyage.story.stage == "fleet":
        game.wait(1.1)
        space = game.shard(HIDDEN_SYSTEM).world
        slot, foe = next(iter(space.traffic.foes.items()))
        ada.put(*space.entities.position(slot))
        shoot_apart(ada, slot, "cannon_2")
        downed.append(foe.kind.key)
        if len(downed) == 3:
            game.crash_and_restart_world(HIDDEN_SYSTEM)
    assert downed == ["guard_drone"] * 8 + ["guard_saucer"] * 3 + ["cruiser"]
    assert 0 < ada.voyage.journal.memories <= STORY.memories

    assert land(ada, HIDDEN_BODY) is None
    ada.put(34.5, GROUND, 32.5)
    (core,), answers = ada.seen("relic"), STORY.finale.answers
    assert ada.do(Argue, 0, answers[0]) == Reason.GUARDED
    assert [ada.aim(Examine, core) for _ in range(11)] == [*[None] * 10, Reason.NO_NEED]
    assert [ada.do(Argue, 1, answers[1]), ada.do(Argue, 0, (answers[0] + 1) % 3)] == [
        Reason.NO_NEED,
        Reason.WRONG_ANSWER,
    ]
    assert [ada.do(Argue, *each) for each in enumerate(answers)] == [None] * 4
    ben = game.join("ben")
    game.decree(machines="extreme")
    game.wait(30)
    assert (ben.voyage.story.stage, len(game.world.entities.slots_of(MACHINE))) == ("won", 0)


def test_commands_fit_a_module_and_jump_to_the_finale():
    game = Game("coop", rules={"cheats": True})
    ada = game.join("ada", at=())
    game.decree(admins=[ada])
    for line in ("module armour", "module warp", "story"):
        assert ada.do(Command, f"/{line}") is None
    assert [reply.key for reply in ada.session.survival.replies] == [
        "reply.done",
        "reply.unknown_module",
        "reply.story",
    ]
    assert ada.voyage.fleet.ships[0][1] == fitted("armour").modules
    ada.do(Command, "/story finale")
    game.until(lambda: ada.session.world == HIDDEN_BODY)
    assert ada.voyage.story.stage == "core"


def test_the_tutorial_follows_the_deeds_in_order_and_can_be_skipped_ended_and_restarted(coop):
    ada = coop.join("ada", at=(), carrying={"iron_ore": 4, "scanner_1": 1})
    cabin = ada.position
    assert (ada.do(Craft, "iron_ingot"), ada.voyage.lesson.key) == (None, "mine")
    ada.put(PAD.x + 20, GROUND, PAD.z)
    for n in range(3):
        assert (ada.voyage.lesson.done, ada.mine((PAD.x + 22 + n, GROUND - 1, PAD.z), for_s=0.5)) == (n, None)
    ada.put(*cabin)
    steps = (
        lambda: ada.do(Craft, "iron_ingot"),
        lambda: ada.do(Tutor, "skip"),
        lambda: ada.do(Scan, PAD.x, GROUND, PAD.z, ada.slot_of("scanner_1")),
        lambda: ada.do(Tutor, "skip"),
        lambda: ada.go(Launch),
        lambda: land(ada, STATION),
        lambda: ada.do(Tutor, "end"),
        lambda: ada.do(Tutor, "restart"),
    )
    keys = [step() or ada.voyage.lesson.key for step in steps]
    assert keys == ["eat", "scan", "research", "launch", "board", "deal", None, "mine"]
    assert Game().join("ben").voyage.lesson.key is None
