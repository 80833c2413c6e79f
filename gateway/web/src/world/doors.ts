/** When a sliding door is open, and what is left of it then. */

import { SLIDING_BLOCKS, SLIDING_SHUT_S } from "../protocol/messages.gen";
import type { Cell } from "./chunk";
import { type Box, formOf } from "./shapes";
import type { Point } from "./torus";
import { clamp } from "./ways";

/** The share of its width that an open door still fills. */
export const JAMB = 0.1;
const SLIDE_S = 0.22;

/** feet: from the corner of the door's cell. Height counts apart, so that the cells of a tall door move as one. */
export function opensDoor([x, y, z]: Point): boolean {
  return Math.hypot(x - 0.5, z - 0.5) <= SLIDING_BLOCKS && Math.abs(y + 0.5) <= SLIDING_BLOCKS + 1;
}

/** The level axis that lies in the door's plane. */
export function slideAxis({ shape, facing }: Cell): 0 | 2 {
  const [[low, high]] = formOf(shape, facing).boxes;
  return high[0] - low[0] > high[2] - low[2] ? 0 : 2;
}

export function jambOf(cell: Cell): Box {
  const [[low, high]] = formOf(cell.shape, cell.facing).boxes;
  return [low, high.with(slideAxis(cell), JAMB) as Point];
}

export class Slide {
  /** From 0 to 1. */
  openness = 0;
  private aloneS = Infinity;

  advance(elapsedS: number, isAnybodyNear: boolean): void {
    this.aloneS = isAnybodyNear ? 0 : this.aloneS + elapsedS;
    const step = (this.aloneS < SLIDING_SHUT_S ? elapsedS : -elapsedS) / SLIDE_S;
    this.openness = clamp(this.openness + step, 0, 1);
  }
}
