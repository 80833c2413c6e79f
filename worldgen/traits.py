"""Draws the figures that make one body unlike the others of its type, into the one record that the kernels read."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from shared.content.planets import MAX_BIOMES, MAX_ORES, MAX_STRATA, MAX_TREE_SHAPES, Biome, PlanetType
from shared.geometry import MAX_Y, MIN_Y, SECTION_CELLS
from worldgen.dice import Dice
from worldgen.galaxy import Body
from worldgen.land import LANDFORMS, RELIEFS
from worldgen.noise import Boxed, Traits
from worldgen.ores import VEIN_CELLS, VEIN_SHAPES, vein_shapes
from worldgen.pads import MAX_PADS
from worldgen.ponds import POND_REACH
from worldgen.recipe import FLORA_FACTOR, ORE_FACTOR, GalaxyRecipe
from worldgen.surface import CLIFF, NOWHERE, PAD_FLOOR, PEAK, SEA_FLOOR, SHORE, TREE_REACH, TREE_VARIANTS
from worldgen.trees import tree_stamps
from worldgen.yards import MAX_YARDS

ORE_SHARE = 0.15
"""The share of the rock in its depth band that an ore takes, for each unit of rarity."""
BAND = 6
"""Blocks of lava or basalt on the bedrock."""

_INT, _REAL = np.int64, np.float64
_BLOCK = np.int16
"""A block id's 16 bits. Signed, so that a plan holds ids and heights in one array; only ever compared with air."""
_CHOICES = 60
"""The length of a table that a hash picks from. One to six options fill it evenly."""
_MOUTH_TRIES = 32
"""Columns in each region that are searched for a cave near the surface."""

TRAITS = np.dtype(
    [
        *((name, _INT) for name in ("width", "depth", "base", "landform", "relief_count")),
        ("amplitude", _REAL),
        ("reliefs", _INT, len(RELIEFS)),
        ("crests", _INT, 2),
        # Fields for `noise.lattice` and `caves.cave_lattice`, and grids for `noise.scatter`.
        *((name, _INT, 3) for name in ("continent", "detail", "region", "form", "lift", "lobes", "climate")),
        *((name, _INT, 3) for name in ("chambers", "tunnels_a", "tunnels_b")),
        *((f"{name}_grid", _INT, 5) for name in ("spire", "basin", "crater", "pond", "tree")),
        ("pad_count", _INT),
        ("pads", _INT, (MAX_PADS, 3)),
        ("yard_count", _INT),
        ("yards", _INT, (MAX_YARDS, 5)),
        *((name, _INT) for name in ("sea_level", "beach", "peak_level", "has_cliffs", "cliff_depth")),
        *((name, _INT) for name in ("bedrock_level", "band_level")),
        *((name, _INT) for name in ("biome_count", "stratum_count", "ore_count", "cell_salt", "cache_salt")),
        *((name, _REAL) for name in ("chamber_threshold", "tunnel_bore", "cache_chance", "river_chance")),
        ("mouth_tries", _INT),
        *((name, _BLOCK) for name in ("rock", "deep", "mantle", "band", "bedrock", "cache_block")),
        *((name, _BLOCK) for name in ("liquid", "crust", "trunk", "leaves")),
        ("strata", _BLOCK, MAX_STRATA),
        ("covers", _BLOCK, (PAD_FLOOR + 1, 2)),
        ("plant_chance", _REAL, MAX_BIOMES),
        ("plants", _BLOCK, (MAX_BIOMES, _CHOICES)),
        ("tree_chance", _REAL, MAX_BIOMES),
        ("trees", _INT, (MAX_BIOMES, _CHOICES * TREE_VARIANTS)),
        ("stamp_starts", _INT, MAX_TREE_SHAPES * TREE_VARIANTS + 1),
        ("vein_shapes", np.int8, (VEIN_SHAPES, VEIN_CELLS, 3)),
        ("ore_blocks", _BLOCK, MAX_ORES),
        ("ore_salts", _INT, MAX_ORES),
        ("ore_depths", _INT, (MAX_ORES, 2)),
        ("ore_veins", _REAL, MAX_ORES),
    ],
    align=True,
)


def draw_traits(recipe: GalaxyRecipe, body: Body, block_ids: Mapping[str, int]) -> tuple[Boxed, NDArray[np.int8]]:
    """A body's record, as yet without pads and yards, and the tree stamps that it indexes."""
    kind = recipe.planet_types[body.planet_type]
    if block_ids["air"] != 0:
        raise ValueError('the block "air" must have id 0')
    ids = dict(zip(block_ids, np.array(list(block_ids.values()), np.uint16).view(_BLOCK).tolist(), strict=True))

    def dice(feature: str) -> Dice:
        return Dice(recipe.seed, body.id, feature)

    boxed = np.zeros(1, TRAITS)
    traits = boxed[0]
    traits["width"], traits["depth"] = body.torus.width, body.torus.depth
    # The first biome is the one that the type is known by, so every world has it.
    biomes = [kind.biomes[0], *dice("biomes").some(kind.biomes[1:], 1)]
    flora = FLORA_FACTOR[recipe.options.flora]
    _draw_land(traits, kind, dice("land"))
    _draw_sea(traits, kind, ids, dice("sea"))
    if not recipe.is_bare:
        traits["river_chance"], traits["mouth_tries"] = kind.sea.rivers if kind.sea else 0, _MOUTH_TRIES
    _draw_cover(traits, kind, biomes, ids, dice("cover"))
    _draw_rock(traits, kind, ids, dice("rock"))
    _draw_ores(traits, kind, ORE_FACTOR[recipe.options.ore], ids, dice("ores"))
    _draw_plants(traits, biomes, flora, recipe.plant_hosts, body.starter and not recipe.is_bare, ids, dice("plants"))
    return boxed, _draw_trees(traits, kind, biomes, flora, ids, dice("trees"))


def plant_keys(boxed: Boxed, block_ids: Mapping[str, int]) -> tuple[str, ...]:
    """The plant forms that grow on the body."""
    traits = boxed[0]
    growing = set(traits["plants"][traits["plant_chance"] > 0].view(np.uint16).ravel().tolist())
    return tuple(sorted(key for key, block in block_ids.items() if block in growing))


def _grid(dice: Dice, plot: int, margin: int, reach: int, chance: float) -> tuple[int, ...]:
    return dice.bits(32), plot, margin, reach, int(chance * 65536)


def _draw_land(traits: Traits, kind: PlanetType, dice: Dice) -> None:
    traits["base"], traits["amplitude"] = kind.base, kind.amplitude * dice.between(0.9, 1.5)
    reliefs = sorted(RELIEFS.index(relief) for relief in dice.some(kind.reliefs, 2))
    traits["relief_count"], traits["reliefs"][: len(reliefs)] = len(reliefs), reliefs
    # A cell of gradient noise holds a hill and a hollow, so it is two features wide.
    traits["detail"] = dice.bits(32), 2 * kind.scale, 4
    traits["continent"] = dice.bits(32), dice.integer(600, 1000), 3
    traits["region"] = dice.bits(32), 900, 1
    traits["landform"] = LANDFORMS.index(kind.landform)
    traits["form"] = dice.bits(32), *{"mesas": (190, 4), "islands": (110, 3)}.get(kind.landform, (150, 2))
    traits["lift"] = dice.bits(32), 300, 1
    traits["lobes"] = dice.bits(32), 18, 1
    wind = dice.between(-0.9, 0.9)
    traits["crests"] = int(traits["width"] * wind / 44), int(traits["depth"] * math.sqrt(1 - wind * wind) / 44)
    traits["spire_grid"] = _grid(dice, 40, 4, 12, 0.45)
    traits["basin_grid"] = _grid(dice, 190, 0, 100, 0.55)
    traits["crater_grid"] = _grid(dice, 48, 0, 22, 0.4)


def _draw_sea(traits: Traits, kind: PlanetType, ids: dict[str, int], dice: Dice) -> None:
    sea = kind.sea
    traits["pond_grid"] = _grid(dice, 72, POND_REACH, POND_REACH, sea.ponds if sea else 0)
    traits["sea_level"] = NOWHERE
    if sea:
        traits["sea_level"] = math.floor(kind.base + (sea.abundance - 0.95) * traits["amplitude"])
        # On gentle land, one more block of beach would be a very wide one.
        traits["beach"] = kind.amplitude >= 20
        traits["liquid"], traits["crust"] = ids[sea.liquid], ids[sea.crust or sea.liquid]
        traits["covers"][SHORE], traits["covers"][SEA_FLOOR] = ids[sea.shore], ids[sea.floor]


def _draw_cover(traits: Traits, kind: PlanetType, biomes: list[Biome], ids: dict[str, int], dice: Dice) -> None:
    layers, covers = kind.layers, traits["covers"]
    traits["climate"], traits["cell_salt"] = (dice.bits(32), 2 * 360, 4), dice.bits(32)
    traits["biome_count"] = len(biomes)
    covers[: len(biomes)] = [(ids[biome.surface], ids[biome.soil]) for biome in biomes]
    covers[PAD_FLOOR] = ids["pad"], ids[layers.rock]
    if layers.cliff:
        traits["has_cliffs"], covers[CLIFF] = True, ids[layers.cliff]
        # A cliff of the rock itself is left bare, so that its strata and ores show.
        traits["cliff_depth"] = 0 if layers.cliff == layers.rock else 4
    traits["peak_level"] = MAX_Y
    if layers.peak:
        traits["peak_level"], covers[PEAK] = kind.base + 10 + int(1.2 * traits["amplitude"]), ids[layers.peak]


def _draw_rock(traits: Traits, kind: PlanetType, ids: dict[str, int], dice: Dice) -> None:
    layers = kind.layers
    for name, key in (("rock", layers.rock), ("deep", layers.deep), ("mantle", layers.mantle), ("band", layers.band)):
        traits[name] = ids[key]
    strata = [ids[key] for key in layers.strata or (layers.rock,)]
    traits["stratum_count"], traits["strata"][: len(strata)] = len(strata), strata
    traits["bedrock"], traits["bedrock_level"] = ids["bedrock"], dice.integer(MIN_Y + 3, kind.base - 320)
    traits["band_level"] = traits["bedrock_level"] + BAND
    threshold = kind.caves + dice.between(-0.05, 0.05)
    # Tunnels take their share of the hollow space from the chambers.
    traits["chamber_threshold"], traits["tunnel_bore"] = threshold + 0.06, 0.035 + 0.12 * (0.87 - threshold)
    traits["chambers"] = dice.bits(32), 22, 16
    traits["tunnels_a"], traits["tunnels_b"] = (dice.bits(32), 44, 44), (dice.bits(32), 56, 24)


def _draw_ores(traits: Traits, kind: PlanetType, factor: float, ids: dict[str, int], dice: Dice) -> None:
    richness = dice.between(0.7, 1.4) * factor
    traits["cache_block"], traits["cache_salt"] = ids["data_cache"], dice.bits(32)
    traits["cache_chance"] = 100 * kind.caches
    traits["ore_count"], traits["vein_shapes"] = len(kind.ores), vein_shapes()
    for n, ore in enumerate(kind.ores):
        traits["ore_blocks"][n], traits["ore_salts"][n] = ids[ore.block], dice.bits(32)
        traits["ore_depths"][n] = ore.depth
        traits["ore_veins"][n] = ORE_SHARE * ore.rarity * richness * SECTION_CELLS / VEIN_CELLS


def _draw_plants(
    traits: Traits,
    biomes: list[Biome],
    factor: float,
    hosts: dict[str, tuple[str, ...]],
    starter: bool,
    ids: dict[str, int],
    dice: Dice,
) -> None:
    # One roll for each form, so that it is present or absent on the whole world. Newcomers must not lack their berries.
    rolls = {plant: dice.between(0, 1) for plant in sorted(hosts)}
    for n, biome in enumerate(biomes):
        native = [plant for plant in biome.plants if starter or rolls[plant] < 0.85]
        others = [plant for plant in rolls if plant not in biome.plants and biome.surface in hosts[plant]]
        if plants := native * 5 + [plant for plant in others if rolls[plant] < 0.4]:
            traits["plant_chance"][n] = biome.cover * factor
            traits["plants"][n] = [ids[plants[i * len(plants) // _CHOICES]] for i in range(_CHOICES)]


def _draw_trees(
    traits: Traits, kind: PlanetType, biomes: list[Biome], factor: float, ids: dict[str, int], dice: Dice
) -> NDArray[np.int8]:
    shapes = sorted({shape for biome in biomes for shape in biome.shapes})
    traits["tree_grid"] = _grid(dice, 6, 1, TREE_REACH, 1 if shapes else 0)
    if not shapes:
        return np.zeros((0, 4), np.int8)
    species = dice.pick(kind.species)
    traits["trunk"], traits["leaves"] = ids[species.trunk], ids[species.leaves]
    for n, biome in enumerate(biomes):
        if biome.shapes:
            traits["tree_chance"][n] = biome.trees * factor
            own = [
                shapes.index(shape) * TREE_VARIANTS + size for shape in biome.shapes for size in range(TREE_VARIANTS)
            ]
            traits["trees"][n] = np.resize(own, _CHOICES * TREE_VARIANTS)
    stamps = [stamp for shape in shapes for stamp in tree_stamps(shape)]
    traits["stamp_starts"][1 : len(stamps) + 1] = np.cumsum([len(stamp) for stamp in stamps])
    return np.concatenate(stamps)
