"""All of a world's landmarks, and what its players have been told of them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from shared.geometry import ColumnKey, Spot, Torus
from shared.protocol import codec, state
from shared.protocol.limits import BASE_BLOCKS, OUTPOST_BLOCKS
from shared.records import Landmark

Audience = tuple[int | None, bool]
"""The player who may see a landmark, and whether their allies may too."""
_EVERYBODY = None, False
_PUBLIC, _SHARED = ("beacon", "factory", "station", "trader", "relic"), ("base", "beam", "core")
_CLAIM_BLOCKS = {"base": BASE_BLOCKS, "core": OUTPOST_BLOCKS, "station": OUTPOST_BLOCKS}


class LandmarkRegister:
    def __init__(self, torus: Torus) -> None:
        self._torus = torus
        self.by_spot: dict[Spot, Landmark] = {}
        self.by_owner: dict[int, set[Spot]] = defaultdict(set)
        self.beacon_count = 0
        self._bases: dict[ColumnKey, set[Spot]] = defaultdict(set)
        """Under each column that their claim touches."""
        self._shown: dict[Audience, dict[Spot, bytes]] = defaultdict(dict)
        """As of the last commit."""
        self._shown_to: dict[Spot, Audience] = {}

    def load(self, stored: Mapping[Spot, Landmark]) -> None:
        for spot, landmark in stored.items():
            self.put(spot, landmark)
            self.settle(spot, landmark)

    def put(self, spot: Spot, landmark: Landmark | None) -> None:
        if (old := self.by_spot.pop(spot, None)) is not None:
            self.by_owner[old.owner].remove(spot)
            self.beacon_count -= old.kind == "beacon"
            for column in self._claimed_columns(spot, old):
                self._bases[column].remove(spot)
        if landmark is not None:
            self.by_spot[spot] = landmark
            self.by_owner[landmark.owner].add(spot)
            self.beacon_count += landmark.kind == "beacon"
            for column in self._claimed_columns(spot, landmark):
                self._bases[column].add(spot)

    def owned(self, player: int, kind: str) -> list[Spot]:
        return [spot for spot in self.by_owner.get(player, ()) if self.by_spot[spot].kind == kind]

    def bases_near(self, spot: Spot, margin_blocks: int = 0) -> Iterator[tuple[Spot, Landmark]]:
        """Those, in space stations, whose claim, widened by the margin, holds the spot. One may come twice."""
        for column in self._columns_near(spot, margin_blocks) if self._bases else ():
            for core in self._bases.get(column, ()):
                across = self._torus.offset(core[0], core[2], spot[0], spot[2])
                if (
                    max(*map(abs, across), abs(core[1] - spot[1]))
                    <= _CLAIM_BLOCKS[self.by_spot[core].kind] + margin_blocks
                ):
                    yield core, self.by_spot[core]

    def _claimed_columns(self, spot: Spot, landmark: Landmark) -> set[ColumnKey]:
        return self._columns_near(spot, _CLAIM_BLOCKS[landmark.kind]) if landmark.kind in _CLAIM_BLOCKS else set()

    def _columns_near(self, spot: Spot, blocks: int) -> set[ColumnKey]:
        xs, zs = (range((axis - blocks) >> 4, ((axis + blocks) >> 4) + 1) for axis in spot[::2])
        return {self._torus.wrap_column(cx, cz) for cx in xs for cz in zs}

    def settle(self, spot: Spot, landmark: Landmark | None) -> list[tuple[Audience, bytes]]:
        """Take in a committed change. Returns the news, each with whom it is for."""
        news = []
        if spot in self._shown_to:
            del self._shown[audience := self._shown_to.pop(spot)][spot]
            news.append((audience, codec.encode(state.LandmarkGone(*spot))))
        if landmark is not None:
            audience = _EVERYBODY if landmark.kind in _PUBLIC else (landmark.owner, landmark.kind in _SHARED)
            self._shown_to[spot] = audience
            told = codec.encode(state.Landmark(*spot, landmark.kind, landmark.owner_name, landmark.label))
            self._shown[audience][spot] = told
            news.append((audience, told))
        return news

    def shown_to(self, player: int) -> bytes:
        """But for what their allies share."""
        audiences = _EVERYBODY, (player, False), (player, True)
        return b"".join(told for audience in audiences for told in self._shown.get(audience, {}).values())

    def shared_by(self, owner: int) -> Mapping[Spot, bytes]:
        return self._shown.get((owner, True), {})
