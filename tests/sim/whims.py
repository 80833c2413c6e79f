"""One random act of one player. Most fields are such that it could succeed; the rest are anything well-formed."""

import math

from shared.cells import INVENTORY_SLOTS
from shared.protocol import intents, social, space, story
from tests.sim.flat import CHART, CONTENT, MOON, SPACE, STATION
from tests.sim.pilots import OPEN_SPACE
from world_shard.sim.entities import CRAFT, HOSTILE, PLAYER, RELIC, ROCK, SALVAGE, SHIP
from world_shard.sim.movement import teleport
from world_shard.sim.space.damage import strike
from world_shard.sim.suit.harm import can_be_hurt, kill

FAR_OFF = 1_000_000
_ODD_TEXTS = "", " ", "\x00", "'; --", "ä" * 40, "posted.1", "__proto__"
_GOODS = "lamp", "wall", "gold_ore"


class Whim:
    def __init__(self, dice, person, player):
        self.dice, self.person, self.player = dice, person, player
        self.world = person.game.shard(person.world).world
        self.others = [each for each in person.game.people if each is not person and self._player_of(each)]

    def follow(self):
        anywhere = self.trade, self.trade, self.work, self.work, self.refit, self.build, self.muse, self.ally
        if self.world.is_space:
            fitting = self.steer, self.steer, *[self.shoot] * 3, self.dock, self.dock, self.settle, self.travel
        else:
            fitting = self.board, self.board, self.build, self.launch
        rare = self.travel, self.suffer, self.steer, self.shoot, self.dock, self.launch
        self.dice.choice(rare if self.dice.random() < 0.1 else anywhere + fitting)()

    def trade(self):
        if (side := self.world.deals.get(self.player)) is not None:
            if self.dice.random() < 0.3:
                self._do(social.Offer, self._stacks(), self._any(0, 0, 1, odd=(2**31 - 1,)))
            elif self.dice.random() < 0.9:
                self._do(social.ConfirmTrade, self._any(side.revision, odd=(0, side.revision - 1)))
            else:
                self._do(social.EndTrade)
        elif other := self._meet():
            other.submit(social.AskTrade, other.session.visit, self.person.entity)
            self._aim(social.AskTrade, self._any(other.entity, odd=(0, 0xFFFF)))

    def work(self):
        dice, jobs, step = self.dice, self.player.progress.jobs, self._any("finish", "finish", "abandon")
        posting = self._any(*self.person.game.store.errands.postings or [1], odd=(0, 2**53 - 1))
        goals = {("deliver", dice.choice(_GOODS)): dice.randint(1, 9), ("collect", "wall"): 1}
        goal = self._any(("deliver", "iron_plate", 1), odd=(("travel", "s0", 1), ("mine", "\x00", 9_999)))
        objectives = (*((*what, amount) for what, amount in goals.items()), goal)
        board = self._fitting("console")
        self._choose(
            (social.Post, self._text("Wanted"), self._text("Soon"), objectives, self._stacks() or self._stacks(1)),
            *[(social.TakeJob, posting, self._any(None, odd=(board,)))] * 2,
            *[(social.EndJob, self._text(*(job.key for job in jobs)), step, board)] * 3,
            (social.Withdraw, posting),
            (social.ReadBoard, board),
            (social.TakeContract, board, self._text("contract.0.0", "contract.1.0", "contract.0.1")),
        )

    def ally(self):
        name = self._text(*(person.name for person in self.person.game.people))
        self._do(social.Ally, name, self._any("ask", "ask", "ask", "end"))

    def refit(self):
        module = self._text("tractor", "tractor", "laser", "hold_1", *self.dice.sample(sorted(CONTENT.modules), 1))
        self._choose(
            (space.Refit, module, self._any("fit", "remove")),
            (space.Repair,),
            (space.BuildShip, self._text("scout", "starter")),
            (space.SwitchShip, self._any(1, 2, odd=(7,))),
            (space.ClaimWreck,),
        )

    def build(self):
        berth, spot, hold = self.world.ships.by_owner.get(self.player.id), self._spot(4), self._fitting("hold")
        edited = [self._in_ship(at) for at in berth.model.changed] if berth else []
        self.person.start_mining(dug := self._any(spot, *edited[-3:]))
        self.player.hands.unseen_s = self.world.now_s - 1, self.world.now_s + 0.5  # they have been at it for a while
        self._choose(
            *[(intents.Place, *spot, self._slot("lamp", "wall", "sliding_door"))] * 3,
            *[(intents.Mine, *dug, self._slot("drill_3"))] * 2,
            (intents.Stow, *hold, self._slot(*_GOODS), 3),
            (intents.Loot, *self._any(hold, *self.world.landmarks.by_spot), None, None),
        )

    def muse(self):
        if relics := self.world.telling.relics:
            self._go_to(self.dice.choice(list(relics.values()))[1])
        self._choose(
            (story.Examine, self.person.session.visit, self._entity(RELIC)),
            (story.Argue, self._any(0, 99), self.dice.randint(0, 2)),
            (story.Tutor, self._any("skip", "end", "restart")),
            (intents.Attack, self.person.session.visit, self._entity(PLAYER, SHIP, CRAFT, ROCK), 0),
            (intents.ScanCreature, self.person.session.visit, self._entity(ROCK, HOSTILE), 0),
        )

    def board(self):
        if (berth := self.world.ships.by_owner.get(self.player.id)) is not None:
            self._go_to(self.world.ships.waking_place(berth))
        self._choose((intents.CallShip,), (intents.Recall,))

    def launch(self):
        self._do(space.Launch)

    def steer(self):
        self.board()
        self._do(space.Helm, self._any("take", "take", "leave"))

    def shoot(self):
        if self.world.is_space and self.dice.random() < 0.1:
            self.player.hands.raid_s = self.world.now_s
        target = self._entity(*self._any((ROCK,), (SALVAGE,), (HOSTILE,), (CRAFT, SHIP)))
        if target < len(self.world.entities.records) and self.player.craft is not None:
            x, y, z = self.world.entities.position(target)
            self._go_to((x, y + self._any(10, 30), z))
        if target in self.world.traffic.salvage:
            self._aim(space.Tow, target)
        for _ in range(0 if target in self.world.traffic.salvage else 2):
            self.player.hands.ready_s.pop(space.Fire.NAME, None)
            self._aim(space.Fire, target, self._text("cannon_2"))

    def dock(self):
        if self.player in self.world.traffic.docked:
            self._do(space.Dock, self._any("cross", "cross", "end"))
        elif other := self._meet():
            self._do(space.Dock, "ask", self._text(other.name))
            other.submit(space.Dock, "ask", self.person.name)

    def settle(self):
        if cores := [spot for spot, mark in self.world.landmarks.by_spot.items() if mark.kind != "capsule"]:
            x, y, z = core = self.dice.choice(cores)
            if (mark := self.world.landmarks.by_spot[core]).kind == "core":  # as if it had been built up
                self.world.set_landmark(core, mark._replace(kind="station"))
                self.world.unsaved.players[self.player.id] = self.player
            self._go_to((x + self._any(3, 50), y, z))
            self._choose((space.Moor, core), (intents.Mine, *core, 0), (intents.Place, x + 1, y, z, self._slot("wall")))
        else:
            self._go_to(OPEN_SPACE)
            self._do(space.Helm, "leave")
            self._do(intents.Place, OPEN_SPACE[0], OPEN_SPACE[1] + 6, OPEN_SPACE[2], self._slot("station_core"))

    def travel(self):
        to = self._any("alpha", "alpha", MOON, STATION, SPACE, odd=(*CHART.worlds, "nowhere"))
        if self.world.is_space and to in CHART.orbs:
            self._go_to(CHART.orbs[to].at)
        at = self._any(None, odd=(OPEN_SPACE[::2], (FAR_OFF, -FAR_OFF)))
        self._choose(*[(space.Land, to)] * 2, (space.Jump, self._any("r", SPACE, "s0")), (intents.Travel, to, at))

    def suffer(self):
        if can_be_hurt(self.world, self.player) and self.dice.random() < 0.7:
            kill(self.world, self.player, "fall")
        elif self.world.is_space:
            strike(self.world, self.player, self._any(60, 500), "hostile.drone")

    def _player_of(self, person):
        is_here = person.world == self.person.world and person.session.in_world
        return self.world.player_at(person.handle) if is_here else None

    def _meet(self):
        if not self.others:
            return None
        self._go_to((other := self.dice.choice(self.others)).position)
        return other

    def _go_to(self, point):
        teleport(self.world, self.player, tuple(map(float, point)))

    def _do(self, kind, *fields):
        self.person.submit(kind, *fields)

    def _choose(self, *acts):
        self._do(*self.dice.choice(acts))

    def _aim(self, kind, *fields):
        self._do(kind, self._any(self.person.session.visit, odd=(0,)), *fields)

    def _any(self, *usual, odd=()):
        return self.dice.choice(odd if odd and (not usual or self.dice.random() < 0.08) else usual)

    def _text(self, *usual):
        return self._any(*usual, odd=_ODD_TEXTS)

    def _entity(self, *kinds):
        entities = self.world.entities
        return self._any(*entities.slots_of(*kinds).tolist()[:4], odd=(*range(len(entities.records) + 1), 0xFFFF))

    def _slot(self, *items):
        slots = [slot for slot, stack in enumerate(self.player.inventory) if stack and stack.item in items]
        return self._any(*slots, odd=range(INVENTORY_SLOTS))

    def _stacks(self, least=0):
        """An item may come twice."""
        amounts = [self._any(1, 2, 3, odd=(30, 9_999)) for _ in range(self.dice.randint(least, 3))]
        return tuple((self._text(*_GOODS), amount, self._any(0, odd=(3,)), -1, -1) for amount in amounts)

    def _spot(self, blocks):
        near = tuple(math.floor(axis) + self.dice.randint(-blocks, blocks) for axis in self.person.position)
        return self._any(near, odd=((near[0], FAR_OFF, near[2]), (-FAR_OFF, -FAR_OFF, FAR_OFF)))

    def _in_ship(self, offset):
        return tuple(map(sum, zip(self.world.ships.by_owner[self.player.id].spot, offset, strict=True)))

    def _fitting(self, key):
        berth, block = self.world.ships.by_owner.get(self.player.id), self.world.rules.block_ids[key]
        found = [self._in_ship(at) for at, cell in berth.model.cells.items() if cell.block == block] if berth else []
        return self._any(*found, odd=(self._spot(4),))
