/** One tick of a rig's motion, as in `drive_kernels.py`. `tests/browser/test_prediction.py` holds the two together. */

import { clamp } from "../../world/ways";
import { settle, turn, turned } from "./attitude";
import { type Chassis, type Hull, IDLE_SPOOL, LARGEST_BLOCKS } from "./chassis";
import { type Cells, clearance, move, wetShare } from "./contact";

const [NEAR_GROUND, AUTOPILOT_BLOCKS, DRONE_BLOCKS] = [3, 5, 40];
/** Degrees of tilt. */
const LEVEL = 40;

export function towards(value: number, goal: number, step: number): number {
  return value + clamp(goal - value, -step, step);
}

function tiltOf({ pitch, roll }: Hull): number {
  return Math.max(Math.abs(pitch), Math.abs(roll));
}

/** Returns the change. */
function throttleHelicopter(hull: Hull, rate: number, hasControl: boolean): number {
  if (!hasControl) return -0.00125;
  if (hull.holds_height) return 1 / 30;
  if (hull.ahead) return hull.ahead > 0 ? 0.02 * rate : -rate / 70;
  return 0.01 * rate * (Number(hull.throttle < 0.48) - Number(hull.throttle > 0.52));
}

/** Returns the change. */
function throttleEngine(hull: Hull, chassis: Chassis, hasControl: boolean): number {
  const rate = chassis.throttleupdown;
  hull.reverse *= 0.8;
  if (!hasControl) return -0.0025 * rate;
  if (chassis.targetdrone) return 1;
  if (hull.brakes && chassis.kind === "tanks") {
    hull.reverse /= 2;
    return -0.02 * rate;
  }
  if (hull.holds_height) return 0;
  if (hull.ahead > 0 && hull.reverse > 0) {
    hull.reverse = Math.max(hull.reverse - 0.01 * rate, 0);
    return 0;
  }
  if (hull.ahead < 0 && hull.throttle === 0 && chassis.enableback)
    hull.reverse = Math.min(hull.reverse + 0.0025 * rate, 0.6);
  return 0.01 * rate * hull.ahead;
}

function push(hull: Hull, ahead: number, right: number): void {
  const [x, , z] = turned([-right, 0, ahead], hull.yaw, 0, 0);
  [hull.vx, hull.vz] = [hull.vx + x, hull.vz + z];
}

function buoy(hull: Hull, { kind }: Chassis, wet: number): void {
  if (wet < 1) hull.vy += 0.007 * hull.throttle - 0.0001;
  else hull.vy = hull.vy * (hull.vy >= 0 ? 1 : kind === "helicopters" ? 0.7 : 0.5) + 0.007;
  [hull.roll, hull.pitch] = [hull.roll * 0.9, hull.pitch * (kind === "planes" ? 0.8 : 1)];
}

function liftHelicopter(hull: Hull, chassis: Chassis, fall: number, gravity: number, hasControl: boolean): void {
  const [{ throttle }, { speed }, right] = [hull, chassis, hasControl ? hull.right : 0];
  if (hull.holds_height) {
    hull.pitch *= 0.95;
    push(hull, 0.01 * speed * hull.ahead, 0.01 * speed * right);
    return;
  }
  const level = Math.max(1 - 0.012 * (Math.abs(hull.pitch) + Math.abs(hull.roll)), 0);
  hull.vy += gravity * (fall + (0.03 + 0.025 * level) * throttle);
  const tilt = hull.pitch - (hull.is_near_ground ? chassis.ongroundpitch : 0);
  push(hull, (0.1 * hull.spool * throttle * tilt ** 3) / 30_000, 0.02 * speed * right);
}

/** Of a plane or a tank. */
function thrust(hull: Hull, chassis: Chassis, fall: number, gravity: number, wet: number): void {
  const { throttle, nozzle } = hull;
  const [x, y, z] = turned([0, 0, 1], hull.yaw, hull.pitch - (nozzle > 0 ? nozzle : 10), 0);
  const lift = (y * throttle) / (nozzle > 0 || chassis.kind === "tanks" ? 80 : 20);
  if (hull.holds_height) hull.vy *= 0.8;
  else hull.vy += gravity * (lift + (wet ? 0 : fall + 0.04 - 0.047 * (1 - throttle)));
  if (nozzle > 0) hull.pitch *= 0.95;
  if (chassis.canmoveonground || wet > 0 || !hull.is_grounded) {
    const force = hull.reverse > 0 ? -hull.reverse : (throttle / 10) * (nozzle === 90 ? 0.8 : 1);
    [hull.vx, hull.vz] = [hull.vx + x * force, hull.vz + z * force];
  }
}

/** Grants what the pilot has asked for, as far as the rig can. */
function setModes(hull: Hull, chassis: Chassis, cells: Cells, hasControl: boolean): void {
  const mayCruise = () =>
    chassis.kind === "planes" && hull.throttle > 0.6 && clearance(hull, cells, AUTOPILOT_BLOCKS) === AUTOPILOT_BLOCKS;
  hull.holds_height &&= hasControl && tiltOf(hull) <= LEVEL && (chassis.kind === "helicopters" || mayCruise());
  if (chassis.enablevtol && Math.abs(hull.roll) <= 30) {
    hull.wants_vtol ||= chassis.defaultvtol && hull.is_grounded;
    hull.nozzle = towards(hull.nozzle, hull.wants_vtol ? 90 : 0, 1.5);
  }
  hull.sweep = towards(hull.sweep, hull.wants_sweep && chassis.variablesweepwing ? 90 : 0, 2.5);
}

/** A target drone flies itself. */
function circle(hull: Hull, chassis: Chassis, cells: Cells): void {
  const blocks = clearance(hull, cells, DRONE_BLOCKS);
  hull.holds_height = blocks === DRONE_BLOCKS;
  if (blocks < DRONE_BLOCKS) hull.pitch = Math.max(hull.pitch - 0.5, -20);
  hull.yaw += chassis.autopilotrot * (blocks === DRONE_BLOCKS ? 0.4 : blocks >= AUTOPILOT_BLOCKS ? 2 : 0);
}

function applyForces(hull: Hull, chassis: Chassis, cells: Cells, gravity: number, hasControl: boolean): void {
  const fall = wetShare(hull, chassis, cells, 0) > 0 ? chassis.gravityinwater : chassis.gravity;
  const wet = chassis.float && !hull.is_wreck ? wetShare(hull, chassis, cells, chassis.floatoffset) : 0;
  if (wet > 0) buoy(hull, chassis, wet);
  if (chassis.kind === "planes" || chassis.kind === "tanks") thrust(hull, chassis, fall, gravity, wet);
  else if (chassis.kind === "vehicles") {
    hull.vy += wet ? 0 : gravity * fall;
    push(hull, hasControl && chassis.canmove ? 0.03 * hull.ahead : 0, 0);
  } else if (!wet) liftHelicopter(hull, chassis, fall, gravity, hasControl);
}

/** gravity: the body's factor. Fuel is left to the server, which says whether there is control. */
export function drive(hull: Hull, chassis: Chassis, cells: Cells, gravity: number, hasControl: boolean): void {
  const { kind } = chassis;
  const hasEngine = kind === "planes" || kind === "tanks";
  hull.is_near_ground = clearance(hull, cells, NEAR_GROUND) < NEAR_GROUND;
  setModes(hull, chassis, cells, hasControl);
  if (chassis.targetdrone && hasControl) circle(hull, chassis, cells);
  turn(hull, chassis, cells, hasControl);
  if (kind === "helicopters") hull.throttle += throttleHelicopter(hull, chassis.throttleupdown, hasControl);
  else if (hasEngine) hull.throttle += throttleEngine(hull, chassis, hasControl);
  hull.throttle = clamp(hull.throttle, 0, 1);

  const earlier = Math.hypot(hull.vx, hull.vz);
  applyForces(hull, chassis, cells, gravity, hasControl);
  const speed = Math.hypot(hull.vx, hull.vz);
  hull.spool += ((speed > earlier ? chassis.speed : IDLE_SPOOL) - hull.spool) / 35;
  const most = chassis.speed + ((chassis.sweepwingspeed - chassis.speed) * hull.sweep) / 90;
  let kept = speed > most ? most / speed : 1;
  if (hull.is_grounded) {
    kept *= hasEngine ? chassis.motionfactor : 0.5;
    if ((kind === "helicopters" || kind === "planes") && tiltOf(hull) < LEVEL)
      settle(hull, chassis, hasEngine ? 0.8 : 0.9);
  }
  [hull.vx, hull.vy, hull.vz] = [hull.vx * kept, clamp(hull.vy, -LARGEST_BLOCKS, LARGEST_BLOCKS), hull.vz * kept];
  move(hull, chassis, cells);
  const drag = hasEngine ? chassis.motionfactor : 0.99;
  [hull.vx, hull.vy, hull.vz] = [hull.vx * drag, hull.vy * 0.95, hull.vz * drag];
}
