/** Where a rig is and how it lies, in the packs' frame: yaw grows from +z towards -x, and positive pitch looks down. */

import { Euler, Quaternion, Vector3 } from "three";
import { type Point, shortWay } from "../world/torus";
import { along, anglesOf, RADIANS, wayOf } from "../world/ways";

/** In degrees. */
export interface Facing {
  yaw: number;
  pitch: number;
}

export interface Attitude extends Facing {
  roll: number;
}

export interface Pose extends Attitude {
  /** Of the model's origin. It need not be wrapped. */
  at: Point;
  /** Its yaw from the nose. */
  turret: number;
  /** From 0 to 1. */
  throttle: number;
  /** From 0 to 90, as is `sweep`. */
  nozzle: number;
  sweep: number;
  /** The side key: 1 is right. */
  side: number;
}

const POSE_BYTES = 26;

export function restingAt(at: Point, yaw = 0): Pose {
  return { at, yaw, pitch: 0, roll: 0, turret: 0, throttle: 0, nozzle: 0, sweep: 0, side: 0 };
}

export function readPoses(data: Uint8Array): Array<[entity: number, pose: Pose]> {
  return Array.from({ length: Math.floor(data.length / POSE_BYTES) }, (_, n) => {
    const view = new DataView(data.buffer, data.byteOffset + n * POSE_BYTES, POSE_BYTES);
    const at = [2, 6, 10].map((offset) => view.getFloat32(offset, true)) as Point;
    const [yaw, pitch, roll, turret] = [14, 16, 18, 20].map((offset) => view.getInt16(offset, true) / 100);
    const [throttle, nozzle, sweep] = [view.getUint8(22) / 255, view.getUint8(23), view.getUint8(24)];
    return [view.getUint16(0, true), { at, yaw, pitch, roll, turret, throttle, nozzle, sweep, side: view.getInt8(25) }];
  });
}

/** From the model's axes to the world's. */
export function turnOf({ yaw, pitch, roll }: Attitude): Quaternion {
  return new Quaternion().setFromEuler(new Euler(pitch * RADIANS, -yaw * RADIANS, roll * RADIANS, "YXZ"));
}

export function attitudeOf(turn: Quaternion): Attitude {
  const { x, y, z } = new Euler().setFromQuaternion(turn, "YXZ");
  return { yaw: -y / RADIANS, pitch: x / RADIANS, roll: z / RADIANS };
}

export function lookOf({ yaw, pitch }: Facing): Point {
  return wayOf(-yaw, -pitch);
}

/** A view as it is from the hull. */
export function fromHull(hull: Attitude, view: Facing): Facing {
  const [yaw, pitch] = anglesOf(new Vector3(...lookOf(view)).applyQuaternion(turnOf(hull).invert()).toArray());
  return { yaw: -yaw, pitch: -pitch };
}

/** pivot: the turret's, if the point is on it. */
export function toWorld(pose: Pose, local: Point, pivot?: Point): Point {
  const point = new Vector3(...local);
  if (pivot) {
    const about = new Vector3(...pivot);
    point.sub(about).applyAxisAngle(new Vector3(0, 1, 0), -pose.turret * RADIANS);
    point.add(about);
  }
  return along(pose.at, point.applyQuaternion(turnOf(pose)).toArray(), 1);
}

/** It turns the short way, also over the top of a loop, where yaw and roll leap. */
export function between(from: Pose, to: Pose, share: number): Pose {
  const mix = (a: number, b: number) => a + (b - a) * share;
  return {
    at: from.at.map((value, axis) => mix(value, to.at[axis])) as Point,
    ...attitudeOf(turnOf(from).slerp(turnOf(to), share)),
    turret: shortWay(from.turret + shortWay(to.turret - from.turret, 360) * share, 360),
    throttle: mix(from.throttle, to.throttle),
    nozzle: mix(from.nozzle, to.nozzle),
    sweep: mix(from.sweep, to.sweep),
    side: to.side,
  };
}
