/** Directions in three dimensions. Angles are in degrees: a yaw of 0 faces +z and 90 faces +x; a pitch of 90 is up. */

import type { Point } from "./torus";

export const RADIANS = Math.PI / 180;

export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

export function wayOf(yaw: number, pitch: number): Point {
  const level = Math.cos(pitch * RADIANS);
  return [Math.sin(yaw * RADIANS) * level, Math.sin(pitch * RADIANS), Math.cos(yaw * RADIANS) * level];
}

export function anglesOf([x, y, z]: Point): [yaw: number, pitch: number] {
  return [Math.atan2(x, z) / RADIANS, Math.atan2(y, Math.hypot(x, z)) / RADIANS];
}

export function dot(a: Point, b: Point): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function along(from: Point, way: Point, times: number): Point {
  return [from[0] + way[0] * times, from[1] + way[1] * times, from[2] + way[2] * times];
}

export function withLength(way: Point, length: number): Point {
  return along([0, 0, 0], way, length / (Math.hypot(...way) || 1));
}

export function noLonger(way: Point, most: number): Point {
  return Math.hypot(...way) > most ? withLength(way, most) : way;
}

export function degreesBetween(a: Point, b: Point): number {
  return Math.acos(clamp(dot(withLength(a, 1), withLength(b, 1)), -1, 1)) / RADIANS;
}
