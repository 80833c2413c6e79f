/** Finds the block that the player looks at. */

import { type BlockType, REACH_BLOCKS } from "../protocol/messages.gen";
import type { Catalogue } from "../world/catalogue";
import { AIR, type Cell } from "../world/chunk";
import { jambOf, opensDoor } from "../world/doors";
import { type Box, formOf } from "../world/shapes";
import type { Terrain } from "../world/terrain";
import type { Point } from "../world/torus";
import { EYE_HEIGHT } from "./physics";

export interface Target {
  /** On the eye's side of any seam. */
  spot: Point;
  cell: Cell;
  /** Out of the face that is looked at. */
  normal: Point;
  /** From the eye. */
  blocks: number;
}

const PLANT: Box[] = [
  [
    [0.2, 0, 0.2],
    [0.8, 0.8, 0.8],
  ],
];

/** What is not wanted is looked through, as is a liquid from within it. */
export function aim(
  terrain: Terrain,
  catalogue: Catalogue,
  eye: Point,
  gaze: Point,
  wants: (block: BlockType) => boolean,
  rangeBlocks = REACH_BLOCKS,
): Target | null {
  const spot = eye.map(Math.floor) as Point;
  const isSubmerged = catalogue.block(terrain.cell(...spot)?.block ?? AIR.block).liquid;
  const crossings = gaze.map((part, n) => (part ? (spot[n] + Number(part > 0) - eye[n]) / part : Infinity));
  for (let distance = 0; distance <= rangeBlocks; ) {
    const cell = terrain.cell(...spot);
    if (!cell) return null;
    const block = catalogue.block(cell.block);
    if (cell.block !== AIR.block && !(block.liquid && isSubmerged) && wants(block)) {
      const from = eye.map((value, n) => value - spot[n]) as Point;
      const hits = boxesOf(block, cell, from).flatMap((box) => meet(box, from, gaze));
      const [hit] = hits.sort((a, b) => a.distance - b.distance);
      if (hit && hit.distance <= rangeBlocks)
        return {
          spot,
          cell,
          blocks: hit.distance,
          normal: gaze.map((part, n) => (n === hit.axis ? -Math.sign(part) : 0)) as Point,
        };
    }
    const axis = crossings.indexOf(Math.min(...crossings));
    distance = crossings[axis];
    spot[axis] += Math.sign(gaze[axis]);
    crossings[axis] += 1 / Math.abs(gaze[axis]);
  }
  return null;
}

function boxesOf(block: BlockType, cell: Cell, [x, y, z]: Point): Box[] {
  if (block.door === "sliding" && opensDoor([x, y - EYE_HEIGHT, z])) return [jambOf(cell)];
  return block.solid || block.liquid || block.climb ? formOf(cell.shape, cell.facing).boxes : PLANT;
}

/** Where a ray enters a box, if it does. */
export function meet([low, high]: Box, from: Point, gaze: Point): Array<{ distance: number; axis: number }> {
  const edge = (n: number, isNear: boolean) =>
    ((gaze[n] >= 0 === isNear ? low[n] : high[n]) - from[n]) / (gaze[n] || 1e-12);
  const [entries, exits] = [true, false].map((isNear) => [0, 1, 2].map((n) => edge(n, isNear)));
  const distance = Math.max(...entries);
  return distance <= Math.min(...exits) && distance >= 0 ? [{ distance, axis: entries.indexOf(distance) }] : [];
}
