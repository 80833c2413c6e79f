"""What a weapon fires in one of its modes, or a hand throws, as figures for the flight and for the impact."""

import math
from typing import Any, NamedTuple

from shared.packs.keys import Values, gather
from shared.packs.weapons import WEAPON_KEYS
from shared.protocol.limits import TICKS_PER_S
from world_shard.sim.arms import layouts
from world_shard.sim.arms.layouts import BALLISTICS, SORTS

LONGEST_FLIGHT_TICKS, LONGEST_WAIT_TICKS = 1_200, 12_000
"""The second is for what has a fuse, or smokes."""
GUNS = "machinegun1", "machinegun2"
_TOP_LAUNCH_SPEED, _PACED_FROM = 3.9, 4
_WIDEST_FUSE_BLOCKS, _WIDEST_MINE_BLOCKS = 8.0, 32.0
_GUIDANCE = {
    "torpedo": (layouts.RUNNING, 0), "aamissile": (layouts.CHASING, 1_850), "atmissile": (layouts.HEADING, 1_500),
    "asmissile": (layouts.SEEKING, 0), "tvmissile": (layouts.WIRED, 1_200),
}  # fmt: skip
"""With how far it may be from its target, or from its shooter."""
_PLAIN = gather((), WEAPON_KEYS) | {"explosionblock": 0}
_FACTOR_NAMES = {"players": "player"}


class Warhead(NamedTuple):
    size: float
    block_size: float
    factors: tuple[float, ...] = (1.0,) * len(SORTS)
    """On its damage, by sort of target."""
    is_fae: bool = False
    is_flaming: bool = False
    is_accident: bool = False
    """Whoever it is blamed on may not have willed it, so it spares their own claims too."""


class Ordnance:
    """kind: as in `Shot`."""

    def __init__(self, row: int, kind: str, key: str, values: Values, mode: int) -> None:
        self.row, self.kind, self.key, self.values, self.mode = row, kind, key, values, mode
        self.type: str = values["type"]
        has_modes, acceleration = values["modenum"] >= 2, values["acceleration"]
        self.pace: float = max(acceleration / _PACED_FROM, 1.0) if self.type in (*GUNS, "rocket") else 1.0
        """It covers that many times its velocity in a tick, which its speed and gravity here allow for."""
        boost = 1.5 if self.type == "tvmissile" and mode == 1 else 1.0
        self.speed: float = min(acceleration * boost, _TOP_LAUNCH_SPEED) * self.pace
        self.gravity: float = values["gravity"] * self.pace
        self.power: float = max(values["power"], 0)
        self.piercing: int = 0 if self.type == "rocket" and has_modes and mode == 0 else values["piercing"]
        self.splits: bool = kind == "round" and values["bomblet"] > 0 and self.type in ("bomb", "rocket", "asmissile")
        self.is_slight = kind == "bomblet" or (self.type in GUNS and not values["delayfuse"])
        self.guidance, self._leash_blocks = _GUIDANCE.get(self.type if kind == "round" else "", (layouts.UNGUIDED, 0))
        if self.guidance == layouts.HEADING and mode == 1:
            self.guidance = layouts.DIVING

        given = {each["target"]: each["factor"] for each in values["damagefactor"]}
        self.factors = tuple(given.get(_FACTOR_NAMES.get(sort, sort), 1.0) for sort in SORTS)
        is_armed = not (self.type == "machinegun2" and has_modes and mode != 1)
        size, wet_size = values["explosion"] * is_armed, values["explosioninwater"] * is_armed
        effects = self.factors, values["fae"], values["flaming"]
        self.warhead = Warhead(size, values["explosionblock"], *effects) if size else None
        self.wet_warhead = Warhead(wet_size, wet_size, self.factors) if wet_size else None

    def is_diving(self, age: int) -> bool:
        dive_age: int = self.values["rigiditytime"] + layouts.CLIMB_TICKS + layouts.LEVEL_TICKS
        return self.guidance == layouts.DIVING and age > dive_age

    def ballistics(self) -> tuple[Any, ...]:
        """A row of `BALLISTICS`."""
        values, is_bomb, is_thrown = self.values, self.type == "bomb", self.kind == "throwable"
        near, is_explosive = values["proximityfusedist"], bool(self.warhead or self.wet_warhead)
        usual_ticks = LONGEST_FLIGHT_TICKS + values["timefuse"] + values["delayfuse"]
        figures = {
            "guidance": self.guidance,
            "speed": self.speed,
            "rigid_ticks": values["rigiditytime"],
            "leash_blocks": self._leash_blocks,
            "gravity": self.gravity,
            "drag_across": 0.99 if is_thrown else 0.999 if is_bomb else 1.0,
            "drag_up": 0.99 if is_thrown else 1.0,
            "wet_gravity": values["gravityinwater"] * self.pace,
            "wet_drag": values["velocityinwater"] if is_bomb else 0.8 if is_thrown else 1.0,
            "wet_speed": values["accelerationinwater"],
            "bounces": values["delayfuse"] > 0 or self.kind in ("throwable", "flare", "smoke"),
            "bound": values["bound"],
            "grip": 0.9 if is_thrown else min(values["bound"], 1.0),
            "piercing": self.piercing,
            "fuse_ticks": values["timefuse"],
            "delay_ticks": values["delayfuse"],
            "split_ticks": values["bombletstime"] * self.splits,
            "life_ticks": min(values.get("life_ticks", usual_ticks), LONGEST_WAIT_TICKS),
            "altitude": values["explosionaltitude"],
            "near_any": min(near, _WIDEST_FUSE_BLOCKS) + 1
            if self.type in GUNS and is_explosive and near > 0.1
            else 0.0,
            "near_living": min(near, _WIDEST_MINE_BLOCKS) * is_bomb,
            "near_goal": near if self.type == "asmissile" else math.sqrt(near),
            "is_slight": self.is_slight,
            "is_inert": not is_explosive and self.type not in ("mkrocket", "dispenser"),
        }
        return tuple(figures[name] for name in BALLISTICS.names or ())


def thrown(throwable: Values) -> Values:
    """A throwable's file as a weapon's."""
    own = {key: throwable[key] for key in ("explosion", "bound", "gravity", "gravityinwater")}
    if throwable["explosion"]:
        fuse_ticks = min(max(throwable["timefuse"] * TICKS_PER_S, 1), LONGEST_WAIT_TICKS - 1)
        return _PLAIN | own | {"explosionblock": throwable["explosion"], "timefuse": fuse_ticks}
    return _PLAIN | own | {"life_ticks": throwable["alivetime"] * TICKS_PER_S}


def drifting(life_ticks: int, gravity: float) -> Values:
    """Of what is only seen."""
    return _PLAIN | {"life_ticks": life_ticks, "gravity": gravity, "gravityinwater": gravity}


def support_bomb(size: int) -> Values:
    falling = {"type": "bomb", "gravity": -0.03, "gravityinwater": -0.03}
    return _PLAIN | falling | {"power": 30, "explosion": size, "explosionblock": size}
