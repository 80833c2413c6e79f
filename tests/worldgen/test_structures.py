import dataclasses
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest

from shared.content.structures import LOOT_BLOCKS
from shared.geometry import Torus
from tests.worldgen.walking import walk
from tests.worldgen.worlds import CONTENT, IDS, body_of, is_any, read_around
from worldgen.galaxy import generate_galaxy
from worldgen.recipe import GalaxyOptions, new_recipe
from worldgen.sites import Marker, Site
from worldgen.terrain import Terrain

LIQUIDS = [key for key, block in CONTENT.blocks.items() if block.liquid]
DOORS = [key for key, block in CONTENT.blocks.items() if block.door]
MOST = {"wreck": 1, "vault": 2, "ruin": 2, "chest": 2, "factory": 2}
HAMLET, WAYSTATION, VILLAGE, TOWN, CITY = 14, 15, 25, 36, 47
"""Their widths."""


@cache
def terrains(seed: int = 3, systems: int = 12, **options: str) -> list[Terrain]:
    recipe = new_recipe(seed, GalaxyOptions(systems=systems, **options), CONTENT)
    return [Terrain(recipe, body, IDS) for body in generate_galaxy(recipe).bodies.values()]


def sites_of(kind: str, width: int | None = None, most: int = 16) -> list[tuple[Terrain, Site]]:
    found = [(t, site) for t in terrains() for site in t.sites if site.kind == kind and width in (None, site.size[0])]
    assert found
    return found[:most]


class Visit:
    """A site and one block round it, with the places that a walker from outside can get to."""

    def __init__(self, terrain: Terrain, site: Site, *, jumps: bool) -> None:
        (x, y, z), (width, height, depth) = site.corner, site.size
        self._torus, self._corner = terrain.body.torus, (x - 1, y, z - 1)
        self.blocks, _ = read_around(terrain, self._corner, (width + 2, height + 2, depth + 2))
        ground = int(terrain.plan(x // 16, z // 16).heights[x % 16, z % 16])
        self.reached = walk(self.blocks, (0, 1, ground + 1 - y), jumps=jumps)

    def cell(self, marker: Marker) -> tuple[int, int, int]:
        x, y, z = self._corner
        return (marker.x - x) % self._torus.width, (marker.z - z) % self._torus.depth, marker.y - y

    def touches(self, x: int, z: int, y: int) -> bool:
        return any((x + i, z + j, y + k) in self.reached for i, j, k in product((-1, 0, 1), repeat=3))


def check_settlement(terrain: Terrain, site: Site) -> None:
    visit = Visit(terrain, site, jumps=False)
    assert site.name
    assert "vendor" in {marker.kind for marker in site.markers}
    for marker in site.markers:
        x, z, y = visit.cell(marker)
        assert not visit.blocks[x, z, y : y + 2].any()
        assert not is_any(visit.blocks[x, z, y - 1], ["air", *LIQUIDS])
        assert (x, z, y) in visit.reached
    doors = is_any(visit.blocks, DOORS)
    sills = np.argwhere(doors[:, :, :-1] & doors[:, :, 1:]).tolist()
    assert 0 < 2 * len(sills) == doors.sum()
    assert all(tuple(sill) in visit.reached for sill in sills)
    for key in ("mission_board", "medbay", "bunk"):
        fittings = np.argwhere(visit.blocks == IDS[key]).tolist()
        assert fittings
        assert all(visit.touches(*cell) for cell in fittings), key


@pytest.mark.parametrize("width", [HAMLET, WAYSTATION, VILLAGE, TOWN, CITY])
def test_people_stand_free_and_every_floor_can_be_walked_to(width: int) -> None:
    for terrain, site in sites_of("settlement", width):
        check_settlement(terrain, site)


@pytest.mark.parametrize("kind", ["ruined_settlement", *MOST])
def test_loot_and_terminals_are_where_their_markers_say_and_can_be_got_to(kind: str) -> None:
    for terrain, site in sites_of(kind, most=30):
        visit = Visit(terrain, site, jumps=True)
        assert {marker.kind for marker in site.markers} == {"terminal" if kind == "factory" else "loot"}
        for marker in site.markers:
            block = LOOT_BLOCKS[marker.detail] if marker.kind == "loot" else "factory_terminal"
            assert visit.blocks[visit.cell(marker)] == IDS[block]
            assert visit.touches(*visit.cell(marker)), (terrain.body.id, site)
        assert is_any(visit.blocks, {*LOOT_BLOCKS.values(), "factory_terminal"}).sum() == len(site.markers)
        assert not is_any(visit.blocks[1:-1, 1:-1, 2:], LIQUIDS).any()


def test_a_vault_lies_sixteen_deep_and_holds_data_caches() -> None:
    for terrain, site in sites_of("vault", most=5):
        x, _, z = site.corner
        ground = terrain.plan(x // 16, z // 16).heights[x % 16, z % 16]
        assert {marker.y for marker in site.markers} == {ground - 15}
        assert (read_around(terrain, site.corner, site.size)[0] == IDS["data_cache"]).sum() >= 2


@pytest.mark.parametrize("axis", [0, 2])
def test_a_settlement_is_whole_across_a_seam(axis: int) -> None:
    torus = Torus.around(800)
    seam, body = torus.width if axis == 0 else torus.depth // 2, body_of("meadow", torus, pads=1)
    crossing = []
    for seed in range(100):
        terrain = Terrain(new_recipe(seed, GalaxyOptions(), CONTENT), dataclasses.replace(body, starter=True), IDS)
        crossing += [
            (terrain, site)
            for site in terrain.sites
            if site.kind == "settlement" and site.corner[axis] + site.size[axis] > seam + 4
        ]
    assert crossing
    for terrain, site in crossing[:3]:
        assert all(torus.wrap_spot(*marker[1:4]) == marker[1:4] for marker in site.markers)
        check_settlement(terrain, site)


def test_counts_keep_to_the_rules_and_sites_keep_apart() -> None:
    having: Counter[str] = Counter()
    for terrain in terrains():
        counts, torus = Counter(site.kind for site in terrain.sites), terrain.body.torus
        having.update(counts.keys())
        assert all(counts[kind] <= most for kind, most in MOST.items())
        airless = CONTENT.planet_types[terrain.body.planet_type].atmosphere == "none"
        assert counts["settlement"] + counts["ruined_settlement"] <= (0 if airless else 8)
        boxes = [(site.corner, site.size) for site in terrain.sites]
        boxes += [((pad.x - 12, 0, pad.z - 12), (25, 0, 25)) for pad in terrain.pads]
        for (a, a_size), (b, b_size) in combinations(boxes, 2):
            dx, dz = torus.offset(
                a[0] + a_size[0] / 2, a[2] + a_size[2] / 2, b[0] + b_size[0] / 2, b[2] + b_size[2] / 2
            )
            assert max(abs(dx) - (a_size[0] + b_size[0]) / 2, abs(dz) - (a_size[2] + b_size[2]) / 2) >= 16
    share = {kind: count / len(terrains()) for kind, count in having.items()}
    assert 0.6 < share["vault"] < 0.85
    assert 0.15 < share["wreck"] < 0.4
    assert all(0.1 < share[kind] < 0.5 for kind in ("ruin", "chest", "factory"))


def test_the_option_scales_the_structures() -> None:
    steps = ("off", "very_rare", "normal", "frequent")
    counts = [sum(len(terrain.sites) for terrain in terrains(4, 4, structures=step)) for step in steps]
    assert 0 == counts[0] < counts[1] < counts[2] < counts[3]


def test_no_two_towns_of_a_size_are_alike() -> None:
    looks = defaultdict(set)
    for width in (VILLAGE, TOWN):
        for terrain, site in (sites := sites_of("settlement", width, 8)):
            looks[width].add(read_around(terrain, site.corner, site.size)[0][:, :, 3:].tobytes())
        assert len(looks[width]) == len(sites)
