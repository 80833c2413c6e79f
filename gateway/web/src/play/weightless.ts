/** What a ship and a spacewalker have in common: thrust in any direction, and balls that keep them out. */

import type { Catalogue } from "../world/catalogue";
import type { Terrain } from "../world/terrain";
import type { Point } from "../world/torus";
import { along, dot, noLonger, wayOf, withLength } from "../world/ways";
import { STEP_S, type Steering } from "./physics";

export interface Ball {
  at: Point;
  radius: number;
}

const BOUNCE = 0.3;
/** Blocks a second squared, on what has come to be inside a ball. */
const EXPELLING = 30;
const ROOM_BLOCKS = 8;

/** Of length 1 at most. The keys are read for one who looks along `viewYaw`, and applied along `yaw` and `pitch`. */
export function thrustOf({ x, z, up, down }: Steering, viewYaw: number, yaw: number, pitch: number): Point {
  const [ahead, right] = [0, 90].map((turn) => dot([x, 0, z], wayOf(viewYaw - turn, 0)));
  const lift: Point = [0, Number(up) - Number(down), 0];
  return noLonger(along(along(lift, wayOf(yaw, pitch), ahead), wayOf(yaw - 90, 0), right), 1);
}

/** The velocity after one step. It works through speed alone, so no move is ever longer than the server allows. */
export function fendOff(velocity: Point, position: Point, balls: Ball[], { torus }: Terrain): Point {
  return balls.reduce((speed, { at, radius }) => {
    const from = torus.offset(at, position);
    if (Math.hypot(...from) >= radius) return speed;
    const out = withLength(from.some(Boolean) ? from : [0, 1, 0], 1);
    return along(speed, out, Math.max(-dot(speed, out), 0) * (1 + BOUNCE) + EXPELLING * STEP_S);
  }, velocity);
}

/** In space, in a ship's cabin, or in air between a floor and a ceiling. */
export function hasWeight(terrain: Terrain, catalogue: Catalogue, feet: Point, isInAir: boolean): boolean {
  const [x, y, z] = feet.map(Math.floor);
  const meets = (sign: number) =>
    Array.from({ length: ROOM_BLOCKS }, (_, n) => terrain.cell(x, y + 1 + sign * (n + 1), z)).some(
      (cell) => cell && catalogue.block(cell.block).solid,
    );
  return terrain.isOverlaid([x, y + 1, z]) || (isInAir && meets(1) && meets(-1));
}
