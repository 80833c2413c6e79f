"""Systems as they are flown in, and the stations in them."""

import dataclasses
import json
import math
from itertools import combinations, product

import numpy as np
import pytest
import xxhash

from shared.geometry import SECTION
from shared.protocol.limits import LANDING_BLOCKS
from tests.worldgen.worlds import CONTENT, HERE, IDS, KEYS, STORED
from worldgen.chart import HIDDEN_BODY, HIDDEN_SYSTEM, STAR, chart_galaxy, rooms_of
from worldgen.recipe import GalaxyOptions, new_recipe
from worldgen.terrain import Terrain
from worldgen.voids import Void


def chart_of(seed, **options):
    return chart_galaxy(new_recipe(seed, GalaxyOptions(**options), CONTENT))


def blocks_of(generator, site):
    """By spot, the keys of all but air."""
    found, (x, y, z), (width, height, depth) = {}, site.corner, site.size
    sections = range(y // SECTION, (y + height) // SECTION + 1)
    for cx, cz in product(
        range(x // SECTION, (x + width) // SECTION + 1), range(z // SECTION, (z + depth) // SECTION + 1)
    ):
        blocks = generator.sections(generator.plan(cx, cz), sections[0], len(sections))
        for n, i, k, j in np.argwhere(blocks).tolist():
            found[cx * SECTION + i, sections[n] * SECTION + j, cz * SECTION + k] = KEYS[blocks[n, i, k, j]]
    return found


@pytest.mark.parametrize("seed", range(4))
def test_nothing_in_a_system_touches_and_all_of_it_lies_clear_of_the_seams(seed):
    chart = chart_of(seed, stations="frequent")
    for system in chart.systems:
        orbs = [STAR, *(chart.orbs[body.id] for body in chart.members(system.id))]
        assert all(math.dist(a.at, b.at) > a.radius + b.radius + LANDING_BLOCKS / 2 for a, b in combinations(orbs, 2))
        assert all(math.dist(orb.at, STAR.at) < chart.worlds[system.id].torus.width / 2 - 200 for orb in orbs)


def test_every_system_has_a_station_unless_they_are_off():
    for option, least, most in (("off", 0, 0), ("frequent", 1, 3)):
        chart = chart_of(1, stations=option, systems=64)
        known = (system for system in chart.systems if system.id != HIDDEN_SYSTEM)
        counts = [sum(body.kind == "station" for body in chart.members(system.id)) for system in known]
        assert (min(counts), max(counts)) == (least, most)


def test_a_station_of_any_size_is_closed_and_all_that_it_offers_can_be_walked_to():
    chart = chart_of(1, systems=64)
    by_size = {rooms_of(1, body.id): body for body in chart.worlds.values() if body.kind == "station"}
    assert sorted(by_size) == [3, 5, 10, 16, 24]
    for body in by_size.values():
        void = Void(new_recipe(1, GalaxyOptions(), CONTENT), body, IDS)
        (site,) = void.nature.sites
        blocks, reached, touched = blocks_of(void, site), [tuple(map(math.floor, void.lobby))], set()
        seen = set(reached)
        for x, y, z in reached:
            assert (x, y - 1, z) in blocks
            for spot in ((x + 1, y, z), (x - 1, y, z), (x, y, z + 1), (x, y, z - 1)):
                touched.add(blocks.get(spot))
                if blocks.get(spot) in (None, "sliding_door") and spot not in seen:
                    seen.add(spot)
                    reached.append(spot)
        assert touched >= {"airlock", "mission_board", "medbay", "bunk"}
        assert {marker[1:4] for marker in site.markers} <= seen
        assert sum(marker.kind == "vendor" for marker in site.markers) >= 2


def hashes_of(recipe):
    chart = chart_galaxy(recipe)
    station = Void(recipe, chart.worlds["s1t1"], IDS)
    hidden, home = (Terrain(recipe, chart.worlds[key], IDS) for key in (HIDDEN_BODY, chart.home))
    parts = {
        "chart": [
            list(map(dataclasses.astuple, (*chart.systems, *chart.worlds.values()))),
            chart.orbs,
            chart.derelicts,
        ],
        "station": [station.lobby, station.nature.sites, sorted(blocks_of(station, station.nature.sites[0]).items())],
        "core": [hidden.sites, [sorted(blocks_of(hidden, site).items()) for site in hidden.sites]],
        "wrecks": [site[5:] for site in home.sites],
    }
    return {key: xxhash.xxh64_hexdigest(json.dumps(part).encode()) for key, part in parts.items()}


@pytest.mark.parametrize("version", STORED)
def test_systems_stations_and_the_core_are_pinned(version):
    """Players' stations and edits lie among them."""
    assert hashes_of(STORED[version]) == json.loads((HERE / "golden_chart.json").read_text())[str(version)]


@pytest.mark.parametrize("version", STORED)
def test_every_galaxy_has_a_core_to_end_its_story_at(version):
    hidden = Terrain(STORED[version], chart_galaxy(STORED[version]).worlds[HIDDEN_BODY], IDS)
    ((kind, x, y, z, _),) = (marker for site in hidden.sites for marker in site.markers)
    blocks = blocks_of(hidden, hidden.sites[0])
    assert (kind, blocks.get((x, y, z)), blocks[x, y - 1, z]) == ("core", None, "steel_plate")
    assert y < hidden.pads[0].y - 16
