/** The TV missile that the player steers, and sees from. */

import { type Shot, TICK_S } from "../protocol/messages.gen";
import type { Point, Torus } from "../world/torus";
import { along, withLength } from "../world/ways";

const EASE_S = 0.1;
/** Clear of its own model. */
const NOSE_BLOCKS = 2;

export class Guided {
  private at: Point;
  private lag: Point = [0, 0, 0];

  constructor(public shot: Shot) {
    this.at = shot.at;
  }

  get eye(): Point {
    return along(along(this.at, this.lag, 1), withLength(this.shot.velocity, NOSE_BLOCKS), 1);
  }

  report(shot: Shot, torus: Torus): void {
    this.lag = along(this.lag, torus.offset(shot.at, this.at), 1);
    [this.shot, this.at] = [shot, shot.at];
  }

  advance(elapsedS: number): void {
    this.at = along(this.at, this.shot.velocity, elapsedS / TICK_S);
    this.lag = along([0, 0, 0], this.lag, Math.exp(-elapsedS / EASE_S));
  }
}
