/** The terrain as a rig meets it. */

import type { Catalogue } from "../world/catalogue";
import type { Terrain } from "../world/terrain";
import type { Point } from "../world/torus";
import { type Cells, FIRM, FLUID, OPEN } from "./motion/contact";

const STRIDE_BLOCKS = 0.25;

/** unheld: what a cell counts as until it has come. */
export function cellsOf(terrain: Terrain, catalogue: Catalogue, unheld = FIRM): Cells {
  const probe = (x: number, y: number, z: number) => {
    const cell = terrain.cell(x, y, z);
    if (!cell) return unheld;
    const { solid, liquid, heat, climb } = catalogue.block(cell.block);
    return solid ? FIRM : liquid || heat ? FLUID : climb ? FIRM : OPEN;
  };
  return { width: terrain.torus.width, depth: terrain.torus.depth, probe };
}

/** How far it is open from a place, along a way of length 1. */
export function openBlocks(cells: Cells, [x, y, z]: Point, way: Point, most: number, stride = STRIDE_BLOCKS): number {
  for (let far = stride; far <= most; far += stride) {
    const sort = cells.probe(Math.floor(x + way[0] * far), Math.floor(y + way[1] * far), Math.floor(z + way[2] * far));
    if (sort !== OPEN) return far - stride;
  }
  return most;
}
