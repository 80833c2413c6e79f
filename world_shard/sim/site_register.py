"""A world's generated structures, as the rules see them: what is guarded, what loot there is, what factories make."""

from collections import Counter
from collections.abc import Iterable, Iterator

from shared.cells import Inventory, Stack
from shared.content import Content
from shared.content.definitions import FACTORY
from shared.geometry import Spot, Torus
from worldgen.dice import Dice
from worldgen.nature import Nature
from worldgen.sites import Site

_GUARDED = "settlement", "ruined_settlement", "factory"
_MOST_RECIPES = 4


class Zones:
    def __init__(self, torus: Torus, sites: Iterable[Site]) -> None:
        self._torus, self._sites = torus, list(sites)

    def near(self, spot: Spot, margin_blocks: int = 0) -> Iterator[Site]:
        """Those whose box, widened by the margin, holds the spot."""
        (x, y, z), both = spot, 2 * margin_blocks
        for site in self._sites:
            corner, size = site.corner, site.size
            if (
                (x - corner[0] + margin_blocks) % self._torus.width < size[0] + both
                and (z - corner[2] + margin_blocks) % self._torus.depth < size[2] + both
                and 0 <= y - corner[1] + margin_blocks < size[1] + both
            ):
                yield site


class SiteRegister:
    def __init__(self, world_id: str, torus: Torus, nature: Nature, content: Content) -> None:
        self._world_id, self._torus, self._seed, self._content = world_id, torus, nature.seed, content
        self.all = Zones(torus, nature.sites)
        self.guarded = Zones(torus, (site for site in nature.sites if site.kind in _GUARDED))
        self.settlements = [site for site in nature.sites if site.kind == "settlement"]
        markers = {(marker.x, marker.y, marker.z): marker for site in nature.sites for marker in site.markers}
        self.loot = {spot: marker.detail for spot, marker in markers.items() if marker.kind == "loot"}
        """The keys of loot tables."""
        self.factories = {spot: self._recipes(spot) for spot, marker in markers.items() if marker.kind == "terminal"}
        """The keys of recipes, by terminal."""

    def middle(self, site: Site) -> Spot:
        x, y, z = (low + size // 2 for low, size in zip(site.corner, site.size, strict=True))
        return self._torus.wrap_spot(x, y, z)

    def dice(self, feature: str, spot: Spot) -> Dice:
        return Dice(self._seed, self._world_id, feature, *map(str, spot))

    def roll_loot(self, spot: Spot) -> Inventory:
        if (table := self._content.loot.get(self.loot[spot])) is None:
            return ()
        dice, found = self.dice("loot", spot), Counter[str]()
        for _ in range(table.picks):
            found[dice.pick(table.items)] += dice.integer(1, table.most)
        if table.prize and dice.chance(table.prize_chance):
            found[table.prize] += 1
        return tuple(Stack(item, min(amount, self._content.items[item].stack)) for item, amount in found.items())

    def _recipes(self, terminal: Spot) -> tuple[str, ...]:
        dice = self.dice("factory", terminal)
        count = dice.integer(1, _MOST_RECIPES)
        offered = sorted(recipe.key for recipe in self._content.recipes.values() if recipe.station == FACTORY)
        return tuple(dice.shuffled(offered)[:count])
