/** A pose that moves evenly from where it is shown to where it was last reported. */

import type { Torus } from "../world/torus";
import { along } from "../world/ways";
import { between, type Pose } from "./pose";

/** The quickest rig falls less between two reports. */
const LEAP_BLOCKS = 48;
/** Longer than the gap between reports, so that one that is a little late finds the glide still going. */
const STRETCH = 1.5;
const [USUAL_GAP_S, LONGEST_GAP_S] = [0.1, 0.4];

export class Glide {
  private goal: Pose;
  private leftS = 0;
  private gapS = USUAL_GAP_S;
  private silentS = Infinity;

  constructor(public pose: Pose) {
    this.goal = pose;
  }

  report(torus: Torus, pose: Pose): void {
    const way = torus.offset(this.pose.at, pose.at);
    if (this.silentS < LONGEST_GAP_S) this.gapS += (this.silentS - this.gapS) * 0.1;
    this.goal = { ...pose, at: along(this.pose.at, way, 1) };
    [this.leftS, this.silentS] = [STRETCH * Math.max(this.gapS, USUAL_GAP_S), 0];
    if (Math.hypot(...way) > LEAP_BLOCKS) this.leap(this.goal);
  }

  leap(pose: Pose): void {
    [this.pose, this.goal, this.leftS] = [pose, pose, 0];
  }

  advance(elapsedS: number): void {
    this.pose = elapsedS < this.leftS ? between(this.pose, this.goal, elapsedS / this.leftS) : this.goal;
    this.leftS -= elapsedS;
    this.silentS += elapsedS;
  }
}
