/** A strip of bearings that slides as the player turns. North is towards -z. */

import { modulo } from "../world/torus";
import { el } from "./dom";
import { say } from "./words";

const PIXELS_PER_DEGREE = 2.4;

export class Compass {
  private readonly strip = el("div.strip");
  readonly root = el("div.compass", { ariaHidden: "true" }, this.strip);

  constructor() {
    const points = say("ui.compass").split(" ");
    for (let degrees = -90; degrees <= 450; degrees += 15) {
      const mark = degrees % 45 ? el("span.tick") : el("span.point", {}, points[modulo(degrees, 360) / 45]);
      mark.style.left = `${degrees * PIXELS_PER_DEGREE}px`;
      this.strip.append(mark);
    }
  }

  update(yaw: number): void {
    this.strip.style.transform = `translateX(${(-modulo(180 - yaw, 360) * PIXELS_PER_DEGREE).toFixed(1)}px)`;
  }
}
