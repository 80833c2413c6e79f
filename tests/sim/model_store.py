"""What Postgres does for a world, in memory. tests/store/test_contract.py holds the two to the same behaviour."""

from dataclasses import dataclass

from msgspec import json

from shared.cells import AIR
from shared.geometry import cell_index
from shared.protocol.reasons import Reason
from shared.records import Claim, Delta, Edicts, Holdings, PlayerRow
from shared.store.accounts import Account, Login
from shared.store.database import StoreRejectedError
from shared.store.ownership import Route
from shared.store.worlds import Committed
from tests.sim.model_errands import ModelErrands


@dataclass
class WorldRecord:
    epoch: int = 0
    route: Route | None = None
    batch: int = 0
    closed_claim: str | None = None
    heartbeat_s: float = 0.0


class ModelStore:
    def __init__(self, clock=lambda: 0.0):
        self._clock, self._founded_s = clock, clock()
        self.rules, self.notes, self.cheats, self.items = {}, {}, [], []
        self.worlds, self.grants = {}, {}
        self.ids = {}
        self.players = {}
        self.errands = ModelErrands(self.players)
        self._saved_s, self._acted_s = {}, {}
        self.cells = {}
        """By world and spot."""
        self.containers, self.landmarks = {}, {}
        self.history = []
        """World and change, in the order of their commits."""

    def open_account(self, name, token, newcomer, subject=None):
        if name not in self.ids and newcomer:
            self.ids[name] = player = len(self.ids) + 1
            holdings = Holdings(newcomer.inventory, 0, 0, {})
            self.players[player] = PlayerRow(name, 0, 0, newcomer.place, False, holdings, 0)
            self._saved_s[player] = self._acted_s[player] = self._clock()
        row = self.players.get(player := self.ids.get(name))
        return Reason.REPLACED if row is None else Account(player, name, row.place.world, row.login, row.ticket)

    def begin_login(self, account, address, is_resume):
        if (row := self.players[account.player]).ticket != account.ticket:
            return None
        row = self.players[account.player] = row._replace(login=row.login + (not is_resume), ticket=row.ticket + 1)
        return Login(account.player, account.name, row.login, row.ticket, account.world)

    def load_edicts(self, claim):
        admins = frozenset(player for player, row in self.players.items() if row.role == "admin")
        return Edicts(
            dict(self.rules), admins, self._clock() - self._founded_s, dict(self.errands.marks), 0, self.grants
        )

    def load_tidings(self, claim, enquiry):
        return self.errands.tidings(enquiry)

    def load_notes(self, claim):
        return {key: value for (world, key), value in self.notes.items() if world == claim.world and value is not None}

    def read_route(self, world):
        return self.worlds.get(world, WorldRecord()).route

    def claim_world(self, world, seen_epoch, claim_id, owner):
        record = self.worlds.get(world)
        if record and record.epoch != seen_epoch and not (record.route and record.route.claim_id == claim_id):
            return None
        route = Route(seen_epoch + 1, claim_id, owner.host, owner.port)
        batch = record.batch if record and record.route == route else 0
        self.worlds[world] = WorldRecord(route.epoch, route, batch, record and record.closed_claim, self._clock())
        return Claim(world, route.epoch, claim_id)

    def commit(self, claim, number, batch):
        record = self.worlds[claim.world]
        is_owner = record.route is not None and record.route.claim_id == claim.id
        if not (is_owner and record.batch == number - 1):
            repeated = (is_owner and record.batch == number) or (batch.closing and record.closed_claim == claim.id)
            return Committed.REPEATED if repeated else Committed.FENCED
        if any(self.players[save.player].place.world != claim.world for save in batch.players):
            raise StoreRejectedError(f"world {claim.world} saves a player who is not in it")
        if not self.errands.mail.keys() >= set(batch.letters):
            raise StoreRejectedError(f"world {claim.world} delivers a letter that is gone")

        record.batch, record.heartbeat_s = number, self._clock()
        if batch.closing:
            record.route, record.closed_claim = None, claim.id
        for change in batch.changes:
            self.history.append((claim.world, change))
            self.cells[claim.world, change.spot] = change.after
            if change.generated:
                del self.cells[claim.world, change.spot]
        self.containers |= {(claim.world, spot): slots for spot, slots in batch.containers.items()}
        self.landmarks |= {(claim.world, spot): landmark for spot, landmark in batch.landmarks.items()}
        self.notes |= {(claim.world, key): value for key, value in json.decode(json.encode(batch.notes)).items()}
        self.cheats += batch.cheats
        self.items += batch.items
        for player, place, present, holdings, progress, vitals in batch.players:
            row = self.players[player]
            row = row._replace(progress=progress or row.progress, vitals=vitals)
            self.players[player] = row._replace(place=place, present=present, holdings=holdings or row.holdings)
            self._saved_s[player] = self._clock()
            if holdings and holdings[1:3] != row.holdings[1:3]:
                self._acted_s[player] = self._clock()
        for errand in batch.errands:
            self.errands.run(*errand)
        for letter in batch.letters:
            del self.errands.mail[letter]
        return Committed.APPLIED

    def load_containers(self, claim, spots):
        found = {spot: self.containers.get((claim.world, spot), ()) for spot in spots}
        return {spot: slots if any(slots) else () for spot, slots in found.items()}

    def load_landmarks(self, claim):
        return {
            spot: landmark
            for (world, spot), landmark in self.landmarks.items()
            if world == claim.world and landmark
            if landmark.kind == "factory" or landmark.block == self.cells.get((world, spot), AIR).block
        }

    def load_deltas(self, claim, columns):
        found = {}
        for (world, (x, y, z)), cell in self.cells.items():
            if world == claim.world and (x >> 4, z >> 4) in columns:
                found.setdefault((x >> 4, z >> 4), []).append(Delta(y >> 4, cell_index(x, y, z), cell))
        return found

    def load_players(self, claim, ids):
        now_s = self._clock()
        return {
            n: self.players[n]._replace(
                age_s=now_s - self._saved_s[n], idle_s=now_s - self._acted_s[n], ties=self.errands.ties_of(n)
            )
            for n in ids
            if n in self.players
        }
