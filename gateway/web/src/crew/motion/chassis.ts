/** What motion needs of a type of rig, and of one rig. The names are those of `world_shard/sim/vehicles/chassis.py`. */

import type { Point } from "../../world/torus";
import { clamp } from "../../world/ways";

export const LARGEST_BLOCKS = 16;
export const IDLE_SPOOL = 0.07;
/** Above the floor of the main box. */
export const ORIGIN_HEIGHT = 0.35;

// biome-ignore format: a table
const NUMBERS = [
  "speed", "sweepwingspeed", "motionfactor", "gravity", "gravityinwater", "floatoffset", "throttleupdown",
  "pivotturnthrottle", "mobilityyaw", "mobilitypitch", "mobilityroll", "mobilityyawonground", "autopilotrot",
  "ongroundpitch", "ongroundpitchfactor", "ongroundrollfactor", "minrotationpitch", "maxrotationpitch",
  "minrotationroll", "maxrotationroll", "vtolyaw", "vtolpitch", "camerarotationspeed",
] as const;
// biome-ignore format: a table
const FLAGS = [
  "float", "enableback", "canmoveonground", "canrotonground", "enablevtol", "defaultvtol", "variablesweepwing",
  "canmove", "targetdrone",
] as const;
const SIZES = ["width", "height", "stepheight"] as const;

export type Chassis = Record<(typeof NUMBERS | typeof SIZES)[number], number> &
  Record<(typeof FLAGS)[number], boolean> & {
    kind: string;
    is_limited: boolean;
    /** Their x, and the z of the first and the last pair. */
    wheels: Point;
  };

export function chassisOf(vehicle: { kind: string; values: object; is_limited: boolean }): Chassis {
  const values = vehicle.values as Record<string, unknown>;
  const { x, z } = (values.setwheelpos ?? { x: 0, z: [0] }) as { x: number; z: number[] };
  return Object.fromEntries([
    ...NUMBERS.map((key) => [key, values[key] ?? 0]),
    ...SIZES.map((key) => [key, Math.min(Number(values[key]), LARGEST_BLOCKS)]),
    ...FLAGS.map((key) => [key, values[key] ?? false]),
    ["kind", vehicle.kind],
    ["is_limited", vehicle.is_limited],
    ["wheels", [Math.abs(x), z[0], z[z.length - 1]].map((part) => clamp(part, -LARGEST_BLOCKS, LARGEST_BLOCKS))],
  ]);
}

export const AT_REST = {
  ...{ x: 0, y: 0, z: 0, vx: 0, vy: 0, vz: 0, yaw: 0, pitch: 0, roll: 0, roll_rate: 0 },
  ...{ throttle: 0, reverse: 0, spool: IDLE_SPOOL, nozzle: 0, sweep: 0, turret: 0, is_wreck: false },
  ...{ ahead: 0, right: 0, stick_x: 0, stick_y: 0, brakes: false },
  ...{ holds_height: false, wants_vtol: false, wants_sweep: false },
  ...{ is_grounded: false, is_near_ground: false, travelled: 0 },
};
export type Hull = typeof AT_REST;
