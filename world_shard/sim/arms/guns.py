"""What is not stored of a rig's weapons: magazines, waits, heat and aim. Times are ticks of the world."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from shared.packs.keys import Values
from shared.packs.vehicles import Battery
from shared.protocol.arms import Weapon
from world_shard.sim.player import Player
from world_shard.sim.vehicles.rig import NEVER, RigType, Seating, near_origin

MOST_WEAPONS = 1_000
"""Of one rig."""
_OVERHEAT = 30


def paced(delay: int) -> int:
    """From shot to shot, as the format's client allows it."""
    return delay + (1 if delay < 4 else 2 if delay < 7 else 3 if delay < 10 else 6 if delay < 20 else 10)


def _mounts_of(kind: RigType, battery: Battery) -> list[tuple[Any, ...]]:
    """Each is the end of a row of `LAYING`. The first sets the limits of all."""
    first, values = battery.mounts[0], kind.values
    yaws, pitches = sorted((first["min_yaw"], first["max_yaw"])), sorted((first["min_pitch"], first["max_pitch"]))
    if swings := kind.vehicle.kind == "vehicles" and yaws == [0, 0]:
        yaws, pitches = [-360, 360], [values["minrotationpitch"], values["maxrotationpitch"]]
    px, _, pz = kind.pivot
    limits = first["default_yaw"], *_clamped(yaws, 360), *_clamped(pitches, 90)
    return [
        (
            *near_origin(each["at"]),
            each["yaw"],
            each["pitch"],
            *limits,
            each["on_turret"] and not swings,
            swings,
            px,
            pz,
        )
        for each in battery.mounts
    ]


def _clamped(angles: list[float], most: float) -> list[float]:
    return [min(max(angle, -most), most) for angle in angles]


class Gun:
    """One battery of one rig."""

    def __init__(self, number: int, kind: RigType, values: Values) -> None:
        battery = kind.vehicle.batteries[number]
        self.number, self.key, self.magazine, self.values = number, battery.weapon, kind.magazines[number], values
        self.mounts, first = _mounts_of(kind, battery), battery.mounts[0]
        self.seat: int = first["seat"] - 1
        self.pilot_may_use: bool = first["pilot_may_use"]
        self.is_geared: bool = kind.vehicle.kind == "tanks" and first["on_turret"]
        """In the pilot's hands it is the turret that aims it."""
        self.size: int = values["round"]
        """Of its magazine; 0 for no limit."""
        self.period_ticks = paced(values["delay"])
        self.mode: int = values["fixmode"]
        self.turn, self.traverse = 0, 0.0
        self.loaded: int | None = None
        """None until it is first manned, when it is found loaded."""
        self.reloaded_tick: int | None = None
        self.ready_tick = self.shown_tick = NEVER
        self._heat, self._heat_tick, self._cooling = 0, 0, 1

    def succeed(self, old: "Gun") -> None:
        self.loaded = None if old.loaded is None else min(old.loaded, self.size)
        self.reloaded_tick, self.ready_tick, self.traverse = old.reloaded_tick, old.ready_tick, old.traverse
        self._heat, self._heat_tick, self._cooling = old._heat, old._heat_tick, old._cooling
        self.mode = self.mode_for(old.mode)

    def mode_for(self, wanted: int) -> int:
        mode: int = self.values["fixmode"] or wanted % max(self.values["modenum"], 1)
        return mode

    def feed(self, stock: int, tick: int) -> int:
        """Bring the magazine up to date, and return what it holds. stock: with what is loaded."""
        if self.loaded is None or (self.reloaded_tick is not None and tick >= self.reloaded_tick):
            self.loaded, self.reloaded_tick = self.size, None
        self.loaded = min(self.loaded, stock)
        if not self.loaded:
            self.reload(stock, tick)
        return self.loaded

    def reload(self, stock: int, tick: int) -> None:
        if self.reloaded_tick is None and (self.loaded or 0) < min(self.size, stock):
            self.loaded, self.reloaded_tick = 0, tick + self.values["reloadtime"]

    def heat(self, tick: int) -> float:
        """As a share of its limit. At 1 it does not fire."""
        if not (self._heat and (most := self.values["maxheatcount"])):
            return 0.0
        left, self._heat_tick = tick - self._heat_tick, tick
        stuck = min(left, max(self._heat - most, 0))
        self._heat -= stuck
        for _ in range(left - stuck):
            self._cooling += self._heat < most
            self._heat = max(self._heat - 1 - self._cooling // 20, 0)
            if not self._heat:
                break
        return float(min(self._heat / most, 1.0))

    def note_shot(self, tick: int) -> None:
        self.ready_tick, self.turn = tick + self.period_ticks, (self.turn + 1) % len(self.mounts)
        if most := self.values["maxheatcount"]:
            self._heat += max(2, self.values["heatcount"])
            self._heat, self._heat_tick, self._cooling = self._heat + _OVERHEAT * (self._heat >= most), tick, 1


class Loadout:
    """All of one rig's."""

    def __init__(self, kind: RigType, weapons: Mapping[str, Values], old: "Loadout | None") -> None:
        self.type = kind
        batteries = kind.vehicle.batteries[:MOST_WEAPONS]
        self.guns = [Gun(n, kind, weapons[battery.weapon]) for n, battery in enumerate(batteries)]
        firsts = {(gun.seat, gun.pilot_may_use): gun for gun in reversed(self.guns)}
        self.firsts = sorted(firsts.values(), key=lambda gun: gun.number)
        """Among these is the first that any seat may use."""
        self.groups: dict[str, int] = old.groups if old else {}
        """By name, when their weapons may next fire."""
        self.flare_type = self.flare_count = 0
        self.flaring_tick: int = NEVER
        self.flares_tick: int = old.flares_tick if old else NEVER
        """Until when flares burn, and when there are more."""
        earlier = {gun.magazine: gun for gun in old.guns} if old else {}
        for gun in self.guns:
            if gun.magazine in earlier:
                gun.succeed(earlier[gun.magazine])


@dataclass(slots=True, eq=False)
class Post:
    """A seated player at the weapons."""

    player: Player
    seating: Seating
    seat: int
    loadout: Loadout
    gun: Gun | None = None
    ready_tick: int = NEVER
    target: int = 0
    """The handle of what they are locking on to."""
    lock_ticks: int = 0
    lock: float = 0.0
    told: Weapon | None = None

    def may_use(self, gun: Gun) -> bool:
        return gun.seat == self.seat or (
            self.seat == 0 and gun.pilot_may_use and gun.seat not in self.seating.rig.seated
        )

    def drop_lock(self) -> None:
        self.target, self.lock_ticks, self.lock = 0, 0, 0.0
