/** Where a round of the chosen weapon would come down. */

import type { WeaponValues } from "../packs/definitions";
import { type Facing, fromHull, lookOf } from "../rigs/pose";
import { withinArc } from "../rigs/works";
import type { Point } from "../world/torus";
import { along, clamp, withLength } from "../world/ways";
import type { Berth } from "./berth";
import { openBlocks } from "./cells";
import { turned } from "./motion/attitude";
import type { Cells } from "./motion/contact";

const [MOST_SPEED, MOST_TICKS, MOST_BLOCKS] = [3.9, 300, 200];
const QUICK = ["machinegun1", "machinegun2", "rocket", "mkrocket"];
const DROPPED = ["bomb", "dispenser"];

export interface Impact {
  at: Point;
  /** Across the ground; -1 if it meets nothing, and is still in flight there. */
  blocks: number;
}

/** Null for a weapon that is guided, or fires nothing. */
export function impactOf(berth: Berth, place: number, weapon: WeaponValues, view: Facing, cells: Cells): Impact | null {
  const { rig, type } = berth;
  const [{ pose }, { mounts }] = [rig, type.batteries[place]];
  if (![...QUICK, ...DROPPED].includes(weapon.type)) return null;
  const [mount, wanted] = [mounts[0], fromHull(pose, view)];
  const mean = (read: (each: typeof mount) => number) => mounts.reduce((sum, m) => sum + read(m), 0) / mounts.length;
  const rest = mount.default_yaw + (mount.on_turret ? pose.turret : 0);
  const isGeared = mount.on_turret && mount.seat === 1;
  const swing = isGeared ? 0 : withinArc(mount, wanted.yaw - rest);
  const yaw = rest + swing + mean((each) => each.yaw);
  const pitch = clamp(wanted.pitch, mount.min_pitch, mount.max_pitch) + mount.pitch;
  const way = turned(lookOf({ yaw, pitch }), pose.yaw, pose.pitch, pose.roll);
  const from = rig.point([0, 1, 2].map((axis) => mean(({ at }) => at[axis])) as Point, mount.on_turret);
  const pace = QUICK.includes(weapon.type) ? Math.max(weapon.acceleration / 4, 1) : 1;
  const speed = weapon.type === "bomb" ? 0 : Math.min(weapon.acceleration, MOST_SPEED);
  const velocity = along(DROPPED.includes(weapon.type) ? rig.velocity : [0, 0, 0], way, speed);
  let at = from;
  for (let [tick, flown] = [0, 0]; tick < MOST_TICKS && flown < MOST_BLOCKS; tick++) {
    velocity[1] += weapon.gravity;
    const [heading, length] = [withLength(velocity, 1), Math.min(Math.hypot(...velocity) * pace, MOST_BLOCKS)];
    const free = length && openBlocks(cells, at, heading, length, length / 2 ** Math.ceil(Math.log2(length + 1)));
    [at, flown] = [along(at, heading, free), flown + free];
    if (free < length) return { at, blocks: Math.hypot(at[0] - from[0], at[2] - from[2]) };
  }
  return { at, blocks: -1 };
}
