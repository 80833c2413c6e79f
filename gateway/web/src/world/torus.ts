/** The torus that a world wraps round. */

import { SECTION } from "../protocol/messages.gen";

export type Point = [x: number, y: number, z: number];

export function modulo(value: number, span: number): number {
  return ((value % span) + span) % span;
}

/** An offset on a ring, brought into [-span / 2, span / 2). */
export function shortWay(offset: number, span: number): number {
  return modulo(offset + span / 2, span) - span / 2;
}

export class Torus {
  readonly across: number;
  readonly deep: number;

  constructor(
    readonly width: number,
    readonly depth: number,
  ) {
    [this.across, this.deep] = [width / SECTION, depth / SECTION];
  }

  wrap([x, y, z]: Point): Point {
    return [modulo(x, this.width), y, shortWay(z, this.depth)];
  }

  offset(from: Point, to: Point): Point {
    return [shortWay(to[0] - from[0], this.width), to[1] - from[1], shortWay(to[2] - from[2], this.depth)];
  }

  distance(from: Point, to: Point): number {
    return Math.hypot(...this.offset(from, to));
  }

  /** One number for a column, whether or not it is given wrapped. */
  columnKey(cx: number, cz: number): number {
    return modulo(cx, this.across) * this.deep + modulo(cz, this.deep);
  }
}
