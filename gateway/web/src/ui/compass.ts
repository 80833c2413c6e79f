/** A strip of bearings that slides as the player turns. North is towards -z. */

import type { Threat } from "../play/warnings";
import { modulo, shortWay } from "../world/torus";
import { el, fill } from "./dom";
import { drawSign, type Marker } from "./markers";
import { say } from "./words";

const PIXELS_PER_DEGREE = 2.4;
/** What lies further round stands at the end of the strip. */
const PINNED_DEGREES = 62;
const [PIN_PIXELS, TOO_NEAR_BLOCKS] = [50, 7];

export class Compass {
  private readonly strip = el("div.strip");
  readonly root = el("div.compass", { ariaHidden: "true" }, this.strip);
  readonly pins = el("div.pins", { ariaHidden: "true" });
  private readonly signs = new Map<string, HTMLElement>();
  private pinned: Array<{ element: HTMLElement; yaw: number }> = [];

  constructor() {
    const points = say("ui.compass").split(" ");
    for (let degrees = -90; degrees <= 450; degrees += 15) {
      const mark = degrees % 45 ? el("span.tick") : el("span.point", {}, points[modulo(degrees, 360) / 45]);
      mark.style.left = `${degrees * PIXELS_PER_DEGREE}px`;
      this.strip.append(mark);
    }
  }

  /** Shows the way to the nearest of each kind of the player's own things, and to a machine that is near. */
  pin(markers: Marker[], threat: Threat | undefined): void {
    const own = markers.filter(({ isOwn }) => isOwn);
    const nearest = own.filter(({ kind }, n) => own.findIndex((each) => each.kind === kind) === n);
    const distant = nearest.filter(({ blocks }) => blocks > TOO_NEAR_BLOCKS);
    this.pinned = [...distant, ...(threat ? [{ ...threat, kind: "machine" }] : [])].map(({ kind, dx, dz, blocks }) => {
      const sign = this.signs.get(kind) ?? drawSign(kind);
      this.signs.set(kind, sign);
      return {
        element: el("span.pin", {}, sign, String(Math.round(blocks))),
        yaw: (Math.atan2(dx, dz) * 180) / Math.PI,
      };
    });
    fill(this.pins, ...this.pinned.map(({ element }) => element));
  }

  update(yaw: number): void {
    const pins = this.pinned
      .map((pin) => ({ ...pin, right: shortWay(yaw - pin.yaw, 360) }))
      .sort((a, b) => a.right - b.right);
    let least = -Infinity;
    for (const { element, right } of pins) {
      const left = Math.max(Math.min(Math.max(right, -PINNED_DEGREES), PINNED_DEGREES) * PIXELS_PER_DEGREE, least);
      [element.style.left, least] = [`${left.toFixed(1)}px`, left + PIN_PIXELS];
    }
    this.strip.style.transform = `translateX(${(-modulo(180 - yaw, 360) * PIXELS_PER_DEGREE).toFixed(1)}px)`;
  }
}
