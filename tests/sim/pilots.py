"""People who have launched."""

from shared.protocol.space import Fire, Land, Launch
from shared.records import Vessel
from tests.sim.flat import CHART, CONTENT

OPEN_SPACE = 2000, 0, -1000


def fitted(*modules, **more):
    return Vessel(modules=(*CONTENT.ships["starter"].modules, *modules), **more)


def pilot(game, name, *modules, at=None, carrying=None):
    person = game.join(name, at=(), carrying=carrying)
    if modules:
        person.endow(ship=fitted(*modules))
    assert person.go(Launch) is None
    if at is not None:
        person.put(*at)
    return person


def land(person, world):
    x, y, z = CHART.orbs[world].at
    person.put(x, y + 40, z)
    return person.go(Land, world)


def shoot_apart(person, entity, module="laser"):
    """Returns the shots that it took."""
    for shots in range(1, 40):
        assert person.aim(Fire, entity, module) is None
        person.game.wait(CONTENT.modules[module].gun.cooldown_s)
        if entity not in person.session.others.rest or person.session.survival.blow.health == 0:
            return shots
    raise AssertionError("it is still there")
