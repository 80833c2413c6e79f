/** Lets `tests/browser/test_prediction.py` run single ticks. */

import { chassisOf, type Hull } from "../src/crew/motion/chassis";
import { FIRM, FLUID, OPEN } from "../src/crew/motion/contact";
import { drive } from "../src/crew/motion/drive";
import { modulo } from "../src/world/torus";

interface Trial {
  vehicle: Parameters<typeof chassisOf>[0];
  gravity: number;
  ticks: Array<Hull & { is_piloted: boolean }>;
}

/** heights: of the ground, by x and z. Below `sea` there is water over it. */
export function driveOnce({ heights, sea, trials }: { heights: number[][]; sea: number; trials: Trial[] }): Hull[][] {
  const [width, depth] = [heights.length, heights[0].length];
  const probe = (x: number, y: number, z: number) =>
    y < heights[modulo(x, width)][modulo(z, depth)] ? FIRM : y < sea ? FLUID : OPEN;
  return trials.map(({ vehicle, gravity, ticks }) => {
    const chassis = chassisOf(vehicle);
    for (const hull of ticks)
      drive(
        hull,
        chassis,
        { width, depth, probe },
        gravity,
        (hull.is_piloted || chassis.targetdrone) && !hull.is_wreck,
      );
    return ticks;
  });
}
