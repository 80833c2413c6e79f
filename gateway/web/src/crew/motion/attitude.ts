/** How a rig turns, as in `attitude_kernels.py`. Positive pitch is nose down, and positive roll lowers the right side. */

import { type Point, shortWay } from "../../world/torus";
import { clamp, RADIANS } from "../../world/ways";
import type { Chassis, Hull } from "./chassis";
import { type Cells, wheelHeight } from "./contact";

export type Angles = [yaw: number, pitch: number, roll: number];
export const STICK = 40;
const [SUB_STEPS, DT] = [3, 0.5];
const { sin, cos, atan2 } = Math;

/** From a rig's frame, in which +z is its nose and +x its left, into the world's. */
export function turned([x, y, z]: Point, yaw: number, pitch: number, roll: number): Point {
  const [a, b, c] = [-yaw * RADIANS, pitch * RADIANS, roll * RADIANS];
  [x, y] = [x * cos(c) - y * sin(c), x * sin(c) + y * cos(c)];
  [y, z] = [y * cos(b) - z * sin(b), y * sin(b) + z * cos(b)];
  return [x * cos(a) + z * sin(a), y, z * cos(a) - x * sin(a)];
}

/** A turn about a rig's own axes, as angles in the world. */
export function composed(own: Angles, step: Angles): Angles {
  const axis = (...way: Point) => turned(turned(way, ...step), ...own);
  const [left, up, nose] = [axis(1, 0, 0), axis(0, 1, 0), axis(0, 0, 1)];
  const radians = [atan2(-nose[0], nose[2]), -Math.asin(clamp(nose[1], -1, 1)), atan2(left[1], up[1])];
  return radians.map((angle) => angle / RADIANS) as Angles;
}

function followStick(hull: Hull, chassis: Chassis, inputs: Angles, gains: Angles): void {
  const step = [chassis.mobilityyaw, chassis.mobilitypitch, chassis.mobilityroll].map(
    (mobility, n) => clamp(inputs[n], -STICK * mobility, STICK * mobility) * gains[n] * 0.06 * DT,
  );
  [hull.yaw, hull.pitch, hull.roll] = composed([hull.yaw, hull.pitch, hull.roll], step as Angles);
}

/** Towards how it stands on the ground. */
export function settle(hull: Hull, chassis: Chassis, factor: number): void {
  hull.pitch = chassis.ongroundpitch + (hull.pitch - chassis.ongroundpitch) * factor;
  hull.roll *= factor;
}

function turnHelicopter(hull: Hull, chassis: Chassis, right: number): void {
  if (Math.abs(hull.roll) < 65) hull.roll *= 1 - (hull.holds_height ? 0.07 : 0.04) * DT;
  if (hull.is_near_ground) settle(hull, chassis, 0.97);
  else hull.roll += 1.2 * DT * right;
}

function turnPlane(hull: Hull, chassis: Chassis, right: number): void {
  if (hull.is_near_ground) {
    if (chassis.canrotonground) hull.yaw += 0.6 * DT * chassis.mobilityyawonground * right;
    settle(hull, chassis, 0.97);
  } else {
    hull.roll_rate += 0.2 * DT * right;
    hull.roll += 0.5 * hull.roll_rate * chassis.mobilityroll;
  }
  hull.roll_rate *= 1 - 0.1 * DT;
  if (hull.nozzle > 0) [hull.pitch, hull.roll] = [hull.pitch * (1 - 0.03 * DT), hull.roll * (1 - 0.1 * DT)];
  if (hull.holds_height) [hull.yaw, hull.pitch] = [hull.yaw + 0.2 * chassis.autopilotrot, hull.pitch * 0.95];
}

function turnTank(hull: Hull, chassis: Chassis, cells: Cells, right: number): void {
  const share = chassis.pivotturnthrottle > 0 ? Math.min(hull.travelled, 1) : 1;
  const way = hull.reverse > 1e-4 ? -right : right;
  if (chassis.canrotonground) hull.yaw += SUB_STEPS * 0.6 * DT * chassis.mobilityyawonground * share * way;
  const [side, front, back] = chassis.wheels;
  const [frontLeft, frontRight] = [wheelHeight(hull, cells, side, front), wheelHeight(hull, cells, -side, front)];
  const [backLeft, backRight] = [wheelHeight(hull, cells, side, back), wheelHeight(hull, cells, -side, back)];
  const pitch = atan2(backLeft + backRight - frontLeft - frontRight, 2 * (front - back)) / RADIANS;
  const roll = atan2(frontLeft + backLeft - frontRight - backRight, 4 * side) / RADIANS;
  hull.pitch += clamp(pitch - hull.pitch, -chassis.ongroundpitchfactor, chassis.ongroundpitchfactor);
  hull.roll += clamp(roll - hull.roll, -chassis.ongroundrollfactor, chassis.ongroundrollfactor);
}

function turnAircraft(hull: Hull, chassis: Chassis, hasControl: boolean, right: number): void {
  const { stick_x: x, stick_y: y } = hull;
  const isSteered = hasControl && (x !== 0 || y !== 0) && (chassis.canrotonground || !hull.is_near_ground);
  if (chassis.kind === "helicopters") {
    if (isSteered) followStick(hull, chassis, [x, -y, x], [1, 1, 1]);
    turnHelicopter(hull, chassis, right);
  } else {
    const { vtolyaw, vtolpitch } = chassis;
    if (isSteered && hull.nozzle > 0)
      followStick(hull, chassis, [x, -y, x], [0.8 * vtolyaw, 0.8 * vtolpitch, 0.8 * vtolyaw]);
    else if (isSteered && !hull.holds_height) followStick(hull, chassis, [x, -y, x / 2], [0.8, 0.8, 0.8]);
    turnPlane(hull, chassis, right);
  }
  [hull.stick_x, hull.stick_y] = [x * 0.95, y * 0.95];
}

/** One tick. */
export function turn(hull: Hull, chassis: Chassis, cells: Cells, hasControl: boolean): void {
  const [right, length] = [hasControl ? hull.right : 0, Math.hypot(hull.stick_x, hull.stick_y)];
  if (length > STICK) [hull.stick_x, hull.stick_y] = [(hull.stick_x * STICK) / length, (hull.stick_y * STICK) / length];
  if (chassis.kind === "tanks") turnTank(hull, chassis, cells, right);
  else if (chassis.kind === "vehicles") hull.yaw += chassis.canmove ? 0.5 * right : 0;
  else for (let n = 0; n < SUB_STEPS; n++) turnAircraft(hull, chassis, hasControl, right);
  // A mount's limits are those of its gun.
  if (chassis.is_limited && chassis.kind !== "vehicles") {
    hull.pitch = clamp(hull.pitch, chassis.minrotationpitch, chassis.maxrotationpitch);
    hull.roll = clamp(hull.roll, chassis.minrotationroll, chassis.maxrotationroll);
  }
  [hull.yaw, hull.roll] = [shortWay(hull.yaw, 360), shortWay(hull.roll, 360)];
}
