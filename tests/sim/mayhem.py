"""Players who do random things between worlds, while commits lag, worlds crash and operators meddle."""

from collections import defaultdict
from random import Random

from shared.cells import Stack
from shared.records import Place, Vessel
from tests.sim.flat import CHART, CONTENT, GROUND, PAD, cell
from tests.sim.game import Game
from tests.sim.pilots import fitted
from tests.sim.whims import FAR_OFF, Whim
from world_shard.sim.entities import CRAFT, PLAYER, SHIP
from world_shard.sim.occupancy import probe
from world_shard.sim.slabs import code_of
from worldgen.pads import Pad
from worldgen.sites import Site

NAMES = "ada", "ben", "cy", "dot"
KIT = {"drill_3": 1, "lamp": 60, "wall": 90, "sliding_door": 5, "station_core": 1, "iron_plate": 40, "gold_ore": 50}
_HOLD = *(Stack(part.item, part.count) for part in CONTENT.ships["scout"].cost), Stack("cable", 50), Stack("lamp", 9)
_RULES = {
    **dict.fromkeys(("pvp", "keep_ship", "keep_inventory", "free_travel", "friendly_fire", "harm"), (False, True)),
    **dict.fromkeys(("free_flight", "ship_weapons"), (False, True, True, True)),
    "docking": ("off", "request", "free", "free"),
    "story": ("none", "long_shift", "long_shift"),
}
_WRECK = Site("wreck", "", (PAD.x + 12, GROUND, PAD.z), (2, 2, 2), (), "scout", (((PAD.x + 12, 62, PAD.z), "dirt"),))


class Mayhem:
    def __init__(self, seed):
        self.dice = Random(seed)
        self._footprints = defaultdict(set)
        self.game = game = Game("pvp", rules={"drones": "extreme", "hunger": False}, sites=[_WRECK])
        game.cosmos.pads += [Pad(PAD.x + 40 * n, PAD.y, PAD.z) for n in (1, 2)]
        for name in NAMES:
            game.join(name, at=(), carrying=KIT, wait=False)
        for player, row in game.store.players.items():
            lost = Vessel("withdrawn", ("laser", "withdrawn"), ((0, 1, 0, *cell("lamp")),), hold=(Stack("lamp", 3),))
            progress = row.progress._replace(
                knowledge=10 * player,
                blueprints=tuple(CONTENT.blueprints),
                ship=fitted("docking_port", "jump_drive", "cannon_2", damage=30.0),
                hangar=(lost, Vessel("hauler")),
                hold=_HOLD,
            )
            game.store.players[player] = row._replace(progress=progress)

    def step(self):
        game, dice = self.game, self.dice
        if dice.random() < 0.15:
            game.is_storing, game.is_loading = dice.random() < 0.75, dice.random() < 0.9
        if dice.random() < 0.04:
            dice.choice((self._crash, self._decree, self._decree, self._relocate, self._leave, self._reveal))()
        for person in game.people:
            if not person.is_playing and dice.random() < 0.2:
                person.connect()
            elif (player := self._player_of(person)) is not None and len(person.session.numbered) < 2:
                Whim(dice, person, player).follow()
        game.tick()
        game.now_s += 0.2  # or cooldowns would take most of the ticks
        for key, shard in list(game.shards.items()):
            self._footprints[key].update((berth.spot, berth.model) for berth in shard.world.ships.by_owner.values())
            if self._is_idle(key, shard):
                self._assert_clean(game.shards.pop(key).world)

    def finish(self):
        game = self.game
        game.is_storing = game.is_loading = True
        for person in game.people:
            if not person.is_playing:
                person.connect()
        game.until(lambda: all(person.handle and not person.session.numbered for person in game.people))
        game.settle()
        for person in game.people:
            person.leave()
        game.tick(12)
        for shard in game.shards.values():
            self._assert_clean(shard.world)

    def _assert_clean(self, world):
        """Once all have left. Traders may still stand there."""
        ships, terrain = world.ships, world.terrain
        traders = [berth for berth in ships.by_owner.values() if berth.owner < 0]
        assert len(ships.by_owner) == len(world.entities.slots_of(SHIP, CRAFT, PLAYER)) == len(traders)
        assert not any((world.traffic.pilots, world.traffic.docked, world.deals, world.dying, world.players_by_name))
        assert terrain.pins.sum() == sum(len(ships.columns_under(berth)) for berth in traders)
        footprints = self._footprints.pop(world.facts.id, ())
        spots = {(x + dx, y + dy, z + dz) for (x, y, z), model in footprints for dx, dy, dz in model.cells}
        for spot in filter(terrain.has, (world.torus.wrap_spot(*spot) for spot in spots)):
            assert probe(terrain.occupancy.cells, *spot) == code_of(world.cell_at(spot), world.rules.codes)

    def _is_idle(self, key, shard):
        world, is_wanted = shard.world, any(person.world == key for person in self.game.people)
        return not (is_wanted or world.players or world.in_flight or world.unsaved.players or world.deals)

    def _player_of(self, person):
        if person.handle and person.session.in_world:
            world = self.game.shard(person.world).world
            player = world.player_at(person.handle)
            return None if player in world.dying else player
        return None

    def _crash(self):
        if self.game.shards:
            self.game.crash_and_restart_world(self.dice.choice(list(self.game.shards)))

    def _decree(self):
        rule = self.dice.choice(list(_RULES))
        self.game.decree(**{rule: self.dice.choice(_RULES[rule])})

    def _reveal(self):
        self.game.store.errands.marks["long_shift/bonus"] = 999
        self.game.decree()

    def _relocate(self):
        players, player = self.game.store.players, self.dice.randint(1, len(NAMES))
        left, at = players[player].place.world, self.dice.choice((None, (-FAR_OFF, FAR_OFF), (PAD.x, PAD.z)))
        place = Place.arriving(self.dice.choice(list(CHART.worlds)), at)
        players[player] = players[player]._replace(place=place, present=False)
        if left in self.game.shards:
            self.game.crash_and_restart_world(left)

    def _leave(self):
        if (person := self.dice.choice(self.game.people)).is_playing:
            person.leave()
