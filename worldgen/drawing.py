"""Pictures of a body, from the blocks that its terrain really generates."""

import math
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from shared.content import Block
from shared.geometry import MAX_Y, MIN_Y, SECTION
from shared.kernels import kernel
from worldgen.noise import Ints
from worldgen.pads import PAD_RADIUS
from worldgen.surface import GROUND
from worldgen.terrain import Terrain

_SKY, _CAVE, _MARK = (168, 200, 232), (12, 10, 16), (255, 40, 200)
_SITE = (255, 230, 60)


@dataclass(frozen=True, slots=True)
class View:
    """A picture's size in pixels, the place in its middle, and its pixels per block."""

    width: int
    height: int
    x: int
    z: int
    zoom: float

    def blocks(self, middle: int, pixels: int) -> Ints:
        """The coordinate that each pixel along one axis shows."""
        return middle + np.floor((np.arange(pixels) - pixels // 2) / self.zoom).astype(np.int64)


def draw_map(terrain: Terrain, blocks: Sequence[Block], view: View) -> Image.Image:
    """The view from above, lit from the upper left, with the pads and sites marked. `blocks` is indexed by id."""
    xs, x_of_pixel = np.unique(view.blocks(view.x, view.width), return_inverse=True)
    zs, z_of_pixel = np.unique(view.blocks(view.z, view.height), return_inverse=True)
    top, height, ground = _survey(terrain, xs, zs)

    liquid = np.array([block.liquid for block in blocks])[top]
    glow = np.array([block.emission for block in blocks])[top]
    # Each sample against the one up and to the left. Far apart samples see only gentle slopes, so these count for more.
    before = np.pad(height, ((1, 0), (1, 0)), mode="edge")
    rise = (2 * height - before[:-1, 1:] - before[1:, :-1]) * min(view.zoom, 1) ** 0.6
    light = 0.95 + 0.3 * np.tanh(rise / 3) + np.clip((height - np.median(height)) / 300, -0.15, 0.15)
    light = np.where(liquid, 0.55 + 0.65 * np.exp((ground - height) / 14), light)
    light *= np.where(_shadows(height, xs), 0.74, 1)
    light += (1 - light) * glow * 0.7
    colours = (_colours(blocks)[top] * light[:, :, None]).clip(0, 255).astype(np.uint8)
    image = Image.fromarray(np.ascontiguousarray(colours[x_of_pixel][:, z_of_pixel].swapaxes(0, 1)))
    _mark_sites(image, terrain, view)
    _mark_pads(image, terrain, view)
    return image


def draw_slice(terrain: Terrain, blocks: Sequence[Block], view: View, y: int | None = None) -> Image.Image:
    """The cut along x at the view's z, round height `y`. By default the surface is in the picture's upper part."""
    xs = view.blocks(view.x, view.width)
    columns = {cx: terrain.plan(*terrain.body.torus.wrap_column(cx, view.z // SECTION)) for cx in set(xs // SECTION)}
    if y is None:
        y = (max(plan.top for plan in columns.values()) + 1) * SECTION + 4 - int(view.height / view.zoom / 2)
    ys = view.blocks(y, view.height)[::-1]
    inside = ys.clip(MIN_Y, MAX_Y - 1)
    first, last = int(inside[-1]) // SECTION, int(inside[0]) // SECTION
    palette = _colours(blocks)
    pixels = np.empty((view.height, view.width, 3), np.uint8)
    for cx, plan in columns.items():
        shown = xs // SECTION == cx
        x, z = xs[shown] % SECTION, view.z % SECTION
        sections = terrain.sections(plan, first, last - first + 1)
        ids = sections.transpose(0, 3, 1, 2).reshape(-1, SECTION, SECTION)[inside - first * SECTION][:, x]
        # Through open air one sees the rest of the column, hazily: without it, trees would be scraps of leaf.
        behind = np.take_along_axis(ids[:, :, z:], (ids[:, :, z:] != 0).argmax(axis=2)[:, :, None], axis=2)
        sky = np.where(behind == 0, _SKY, (2 * palette[behind[:, :, 0]] + _SKY) // 3)
        hollow = np.where((ys[:, None] < plan.heights[x, z])[:, :, None], _CAVE, sky)
        pixels[:, shown] = np.where(ids[:, :, z, None] == 0, hollow, palette[ids[:, :, z]])
    return Image.fromarray(pixels)


def _shadows(height: Ints, xs: Ints) -> NDArray[np.bool_]:
    """Which samples lie in the shadow of a sun that stands high in the upper left."""
    shade = height.astype(float)
    for x in range(1, len(xs)):
        shade[x, 1:] = np.maximum(shade[x, 1:], shade[x - 1, :-1] - 3.0 * (xs[x] - xs[x - 1]))
    return shade > height


def _colours(blocks: Sequence[Block]) -> Ints:
    return np.array([(block.colour >> 16, block.colour >> 8 & 255, block.colour & 255) for block in blocks])


@kernel
def _look_down(
    sections: NDArray[np.uint16], y0: int, cells: NDArray[np.int16], xs: Ints, zs: Ints, out: Ints, i0: int, j0: int
) -> None:
    """Survey the cells xs by zs of one column, whose sections start at y0, into `out` from i0, j0 on."""
    for i in range(len(xs)):
        for j in range(len(zs)):
            y = len(sections) * SECTION - 1
            while y > 0 and sections[y // SECTION, xs[i], zs[j], y % SECTION] == 0:
                y -= 1
            out[0, i0 + i, j0 + j] = sections[y // SECTION, xs[i], zs[j], y % SECTION]
            out[1, i0 + i, j0 + j], out[2, i0 + i, j0 + j] = y0 + y, cells[xs[i], zs[j], GROUND]


def _survey(terrain: Terrain, xs: Ints, zs: Ints) -> Ints:
    """For each x and z: the topmost block, its y, and the y of the ground."""
    out = np.empty((3, len(xs), len(zs)), np.int64)
    z_runs = _runs(zs)

    def survey_strip(x_run: tuple[int, int, Ints]) -> None:
        cx, across, x = x_run
        for cz, down, z in z_runs:
            plan = terrain.plan(*terrain.body.torus.wrap_column(cx, cz))
            sections = terrain.sections(plan, plan.ground, plan.top - plan.ground + 1)
            _look_down(sections, plan.ground * SECTION, plan.cells, x, z, out, across, down)

    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        for _ in pool.map(survey_strip, _runs(xs)):
            pass
    return out


def _runs(coordinates: Ints) -> list[tuple[int, int, Ints]]:
    """Rising coordinates by column: its number, the index of the first that lies in it, and where in it they lie."""
    runs, start = [], 0
    for column, members in groupby(coordinates.tolist(), lambda coordinate: coordinate // SECTION):
        within = np.array(list(members)) % SECTION
        runs.append((column, start, within))
        start += len(within)
    return runs


def _mark_sites(image: Image.Image, terrain: Terrain, view: View) -> None:
    pen = ImageDraw.Draw(image)
    for site in terrain.sites:
        (left, _, near), (width, _, depth) = site.corner, site.size
        dx, dz = terrain.body.torus.offset(view.x, view.z, left + width / 2, near + depth / 2)
        x, y = view.width // 2 + dx * view.zoom, view.height // 2 + dz * view.zoom
        across, down = (2 + side / 2 * view.zoom for side in (width, depth))
        pen.rectangle((x - across, y - down, x + across, y + down), outline=_SITE)
        label = f"{site.name} (ruined)" if site.kind == "ruined_settlement" else site.name or site.kind
        pen.text((x + across + 3, y - 6), label, fill=_SITE, stroke_width=1, stroke_fill="black")


def _mark_pads(image: Image.Image, terrain: Terrain, view: View) -> None:
    pen, radius = ImageDraw.Draw(image), max(4, math.ceil((PAD_RADIUS + 1) * view.zoom))
    for number, pad in enumerate(terrain.pads):
        dx, dz = terrain.body.torus.offset(view.x, view.z, pad.x + 0.5, pad.z + 0.5)
        x, y = view.width // 2 + dx * view.zoom, view.height // 2 + dz * view.zoom
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), outline=_MARK, width=2)
        pen.text((x + radius + 3, y - 6), str(number), fill="white", stroke_width=1, stroke_fill="black")
