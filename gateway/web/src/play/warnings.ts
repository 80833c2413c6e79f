/** What most needs the player's attention. */

import type { Vitals } from "../protocol/messages.gen";
import type { Other } from "../world/others";
import { modulo } from "../world/torus";
import type { Surroundings } from "./means";

export type Warning = "no_air" | "starving" | "low_air" | "low_health" | "hungry" | "low_energy";

/** Air for over a minute at the usual rate, which is enough to walk back from a first dig. */
export const LOW_AIR = 35;
export const [LOW_HEALTH, LOW_FOOD, LOW_ENERGY] = [30, 25, 10];

export function warningOf({ health, oxygen, hunger, energy, breathing }: Vitals, isAboard: boolean): Warning | null {
  if (!breathing && oxygen <= 0) return "no_air";
  if (isAboard) return null;
  if (hunger <= 0) return "starving";
  if (!breathing && oxygen <= LOW_AIR) return "low_air";
  if (health <= LOW_HEALTH) return "low_health";
  if (hunger <= LOW_FOOD) return "hungry";
  return energy <= LOW_ENERGY ? "low_energy" : null;
}

/** A machine takes some four seconds from here to where it can hurt. */
const THREAT_BLOCKS = 16;
/** One that is further above or below is on the other side of the ground. */
const THREAT_HEIGHT_BLOCKS = 5;

export interface Threat {
  machine: Other;
  dx: number;
  dz: number;
  blocks: number;
}

/** The nearest machine, if it is near enough to matter. */
export function threatTo(game: Pick<Surroundings, "others" | "streaming" | "walker">): Threat | undefined {
  const threats = game.others.ofKind("machine").flatMap((machine) => {
    const [dx, dy, dz] = game.streaming.terrain.torus.offset(game.walker.body.position, machine.position);
    const blocks = Math.hypot(dx, dz);
    return blocks <= THREAT_BLOCKS && Math.abs(dy) <= THREAT_HEIGHT_BLOCKS ? { machine, dx, dz, blocks } : [];
  });
  return threats.sort((a, b) => a.blocks - b.blocks).at(0);
}

/** Where something lies for one who faces `yaw`. */
export function sideOf(dx: number, dz: number, yaw: number): "ahead" | "right" | "behind" | "left" {
  const quarters = Math.round(yaw / 90 - Math.atan2(dx, dz) / (Math.PI / 2));
  return (["ahead", "right", "behind", "left"] as const)[modulo(quarters, 4)];
}
