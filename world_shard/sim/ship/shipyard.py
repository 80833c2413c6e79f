"""Works out a stored ship's cells and figures. A module that has left the content is kept, and does nothing."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from shared.cells import MAX_HOLD_SLOTS
from shared.content import Content
from shared.content.ships import Ship
from shared.content.space import Gun
from shared.protocol.limits import SHIP_SPEED
from shared.records import ShipEdit, Vessel
from world_shard.sim.ship.model import ShipModel, ShipPlan
from world_shard.sim.slabs import Codes


class Outfit(NamedTuple):
    """What a ship's type and modules add up to."""

    modules: tuple[str, ...]
    guns: Mapping[str, Gun]
    stations: frozenset[str]
    speed: float
    hold: int
    hull: int
    shield: int
    regain: int
    radar: int
    evasion: float
    tractor: bool
    dock: bool
    jump: bool


class Shipyard:
    def __init__(self, content: Content, usual: str, block_ids: Mapping[str, int], codes: Codes) -> None:
        self._content, self._usual, self._codes = content, content.ships[usual], codes
        self._plans = {key: ShipPlan(ship, content.blocks, block_ids) for key, ship in content.ships.items()}
        self._models, self._outfits = lru_cache(maxsize=64)(self._build), lru_cache(maxsize=1024)(self._fit_out)

    def type_of(self, vessel: Vessel) -> Ship:
        return self._content.ships.get(vessel.model, self._usual)

    def model(self, vessel: Vessel) -> ShipModel:
        return self._models(self.type_of(vessel).key, vessel.edits)

    def outfit(self, vessel: Vessel) -> Outfit:
        ship = self.type_of(vessel)
        return self._outfits(ship.key, ship.modules if vessel.modules is None else vessel.modules)

    def _build(self, key: str, edits: tuple[ShipEdit, ...]) -> ShipModel:
        return ShipModel(self._plans[key], self._codes, edits)

    def _fit_out(self, key: str, modules: tuple[str, ...]) -> Outfit:
        ship, known = self._content.ships[key], self._content.modules
        fitted = [known[module] for module in modules if module in known]
        return Outfit(
            modules=modules,
            guns={module.key: module.gun for module in fitted if module.gun},
            stations=frozenset(module.station for module in fitted if module.station),
            speed=SHIP_SPEED * ship.speed,
            hold=min(ship.hold + sum(module.hold for module in fitted), MAX_HOLD_SLOTS),
            hull=ship.hull + sum(module.hull for module in fitted),
            shield=ship.shield + sum(module.shield for module in fitted),
            regain=sum(module.regain for module in fitted),
            radar=max((module.radar for module in fitted), default=0),
            evasion=max((module.evasion for module in fitted), default=0),
            tractor=any(module.tractor for module in fitted),
            dock=any(module.dock for module in fitted),
            jump=any(module.jump for module in fitted),
        )
