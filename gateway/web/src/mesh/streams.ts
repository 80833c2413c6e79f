/** The sloping surface of a liquid that thins as it spreads. */

import { FALLING } from "../protocol/messages.gen";
import type { Cell } from "../world/chunk";
import type { Face } from "../world/shapes";
import type { Point } from "../world/torus";
import { STRIDES, type Volume } from "./volume";

export const LIQUID_TOP = 14 / 16;
/** Round a cell, anticlockwise from above: each corner's x and z, and the way across the side that follows it. */
const RING = [
  [0, 0, -STRIDES[0]],
  [0, 1, STRIDES[2]],
  [1, 1, STRIDES[0]],
  [1, 0, -STRIDES[2]],
];

/** Of a liquid: it is neither a source nor falling. */
export function isFlowing({ facing }: Cell): boolean {
  return facing > 0 && facing < FALLING;
}

/** A corner is as high as the fullest cell at it, so neighbours meet without a gap and need no face between them. */
export function streamFaces({ cells, palette }: Volume, at: number): Face[] {
  const isLike = (other: number) => palette[cells[other]]?.block === palette[cells[at]]?.block;
  const heightOf = (other: number) => {
    if (!isLike(other)) return 0;
    const cell = palette[cells[other]] as Cell;
    return isLike(other + 1) ? 1 : LIQUID_TOP * (isFlowing(cell) ? 1 - cell.facing / FALLING : 1);
  };
  const top = RING.map(([x, z]): Point => {
    const [alongX, alongZ] = [(2 * x - 1) * STRIDES[0], (2 * z - 1) * STRIDES[2]];
    return [x, Math.max(...[0, alongX, alongZ, alongX + alongZ].map((way) => heightOf(at + way))), z];
  });
  const floor = RING.map(([x, z]): Point => [x, 0, z]);
  const sides = RING.flatMap(([, , way], n) =>
    isLike(at + way) ? [] : [[floor[n], floor[(n + 1) % 4], top[(n + 1) % 4], top[n]]],
  );
  return [...(isLike(at + 1) ? [] : [top]), ...sides, ...(isLike(at - 1) ? [] : [floor.toReversed()])];
}
