"""Packs that are typed in a test, and rigs that are put into a game at once."""

from functools import cache

from shared.packs.armoury import armoury_of
from shared.packs.hit_boxes import ORIGIN_HEIGHT
from shared.packs.library import load_library
from shared.packs.pack import ASSETS, Pack, read_pack
from shared.protocol import rigs
from tests.packs.samples import SAMPLES
from tests.sim.flat import GROUND
from world_shard.sim.vehicles import seats, storing
from world_shard.sim.vehicles.readiness import review_readiness
from world_shard.sim.vehicles.rig import Blame, Rig


def typed(files, generation=1):
    """files: text by folder and id, as in `tanks/t`. A `;` ends a line too."""
    data = {f"{ASSETS}{name}.txt": text.replace(";", "\n").encode() for name, text in files.items()}
    library = load_library([Pack("test", "test", data, "")])
    assert not [problem for _, found in library.findings for problem in (*found.problems, *found.unknown_keys)]
    return armoury_of(library, generation, f"index-{generation}")


@cache
def samples():
    return armoury_of(load_library([read_pack(SAMPLES / name) for name in ("mcheli-1.0.3", "sborka-addons")]), 1, "")


def load_packs(game, armoury):
    """armoury: or the files to type. Worlds that open later get it too."""
    game.armoury = typed(armoury) if isinstance(armoury, dict) else armoury
    for shard in game.shards.values():
        shard.inbox.armoury = game.armoury
    game.tick()
    return game


def put_rig(owner, model, at=(44.5, GROUND, 40.5), yaw=0.0, crew=(), **motion):
    """With full tanks and magazines. at: of its floor. crew: people or None, by seat."""
    world = owner.game.world
    pool, kind = world.rigs, world.rigs.types[model]
    rig = Rig(pool.next_id, model, Blame(owner.key[0], owner.name), kind.values["maxhp"])
    pool.next_id += 1
    world.note(storing.NEXT_ID, pool.next_id)
    storing.bring_in(pool, world.entities, rig, (float(at[0]), at[1] + ORIGIN_HEIGHT, float(at[2])), yaw)
    weapons = (pool.armoury.weapons[battery.weapon] for battery in kind.vehicle.batteries)
    rig.rounds = {key: weapon["maxammo"] for key, weapon in zip(kind.magazines, weapons, strict=True)}
    for name, value in {"fuel": kind.values["maxfuel"], **motion}.items():
        pool.motion[name][rig.row] = value
    for seat, person in enumerate(crew):
        if person is not None:
            seats.sit(world, world.player_at(person.handle), rig, seat)
    review_readiness(world, rig)
    pool.note(rig)
    return rig


def steer(person, ticks=1, **controls):
    """The same in each of so many ticks."""
    for _ in range(ticks):
        person.steers = getattr(person, "steers", 0) + 1
        person.session.send(rigs.Steer(person.session.visit, person.steers, **controls))
        person.game.tick()


def flip(person, switch, on=True):
    person.session.send(rigs.Flip(person.session.visit, switch, on))
    person.game.tick()


def tend(person, rig, step, *more):
    return person.aim(rigs.Tend, rig.slot, step, *more)


def height_of(game, rig):
    return game.world.rigs.position(rig)[1] - ORIGIN_HEIGHT - GROUND
