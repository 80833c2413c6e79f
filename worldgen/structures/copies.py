"""A template as a design."""

from shared.cells import NO_COLOUR
from shared.content.structures import Layout
from worldgen.sites import Marker
from worldgen.structures.canvas import Canvas, Design, Part

TEMPLATE_CHANCE = 0.15


def copy_template(template: Layout) -> Design:
    def draw(canvas: Canvas) -> None:
        for cell in template.cells:
            if cell.block:
                tint, glow = (NO_COLOUR if colour is None else colour for colour in (cell.tint, cell.glow))
                canvas.fill(Part(cell.block, cell.shape or "cube", cell.facing, tint, glow), cell.at, cell.to)

    markers = [
        Marker(cell.marker, *cell.at, cell.detail)
        for cell in template.markers
        if cell.marker and cell.marker != "hangar"
    ]
    return Design(template.dimensions, markers, draw)
