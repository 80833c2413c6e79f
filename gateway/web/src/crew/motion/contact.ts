/** How a rig's main box meets the terrain, as in `contact_kernels.py`. */

import { modulo, type Point, shortWay } from "../../world/torus";
import { RADIANS } from "../../world/ways";
import { type Chassis, type Hull, ORIGIN_HEIGHT } from "./chassis";

export const [OPEN, FLUID, FIRM] = [0, 1, 2];
const SKIN = 1e-6;
const [LAYERS, WATERLINE] = [5, -0.125];
const [WHEEL_STEP, WHEEL_DROP] = [1.5, 2];
const { floor } = Math;

export interface Cells {
  width: number;
  depth: number;
  /** A shape is firm. */
  probe(x: number, y: number, z: number): number;
}

/** Whether any cell that the box reaches into is of that sort. */
function holds(cells: Cells, low: Point, high: Point, sort: number): boolean {
  for (let x = floor(low[0] + SKIN); x <= floor(high[0] - SKIN); x++)
    for (let z = floor(low[2] + SKIN); z <= floor(high[2] - SKIN); z++)
      for (let y = floor(low[1] + SKIN); y <= floor(high[1] - SKIN); y++)
        if (cells.probe(x, y, z) === sort) return true;
  return false;
}

/** How much of the way along one axis is free. Cells that it is in already do not count. */
function room(cells: Cells, [x, y, z]: Point, { width, height }: Chassis, axis: number, way: number): number {
  const low: Point = [x - width / 2, y - ORIGIN_HEIGHT, z - width / 2];
  const high: Point = [x + width / 2, low[1] + height, z + width / 2];
  const isBlocked = (cell: number) =>
    holds(cells, low.with(axis, cell) as Point, high.with(axis, cell + 1) as Point, FIRM);
  if (way > 0) {
    for (let cell = floor(high[axis] - SKIN) + 1; cell <= floor(high[axis] + way); cell++)
      if (isBlocked(cell)) return Math.max(cell - high[axis], 0);
  } else if (way < 0) {
    for (let cell = floor(low[axis] + SKIN) - 1; cell >= floor(low[axis] + way); cell--)
      if (isBlocked(cell)) return Math.min(cell + 1 - low[axis], 0);
  }
  return way;
}

/** How far it gets: up or down first, and then along x and z. */
function slide(cells: Cells, { x, y, z }: Hull, chassis: Chassis, way: Point): Point {
  const dy = room(cells, [x, y, z], chassis, 1, way[1]);
  const dx = room(cells, [x, y + dy, z], chassis, 0, way[0]);
  return [dx, dy, room(cells, [x + dx, y + dy, z], chassis, 2, way[2])];
}

/** By its velocity, which loses what is blocked. On the ground it climbs steps. */
export function move(hull: Hull, chassis: Chassis, cells: Cells): void {
  const { x, y, z, vx, vy, vz } = hull;
  let [dx, dy, dz] = slide(cells, hull, chassis, [vx, vy, vz]);
  let [isHeld, isGrounded] = [dy !== vy, vy < 0 && dy !== vy];
  if ((dx !== vx || dz !== vz) && chassis.stepheight > 0 && (isGrounded || hull.is_grounded)) {
    const [overX, up, overZ] = slide(cells, hull, chassis, [vx, chassis.stepheight, vz]);
    if (Math.hypot(overX, overZ) > Math.hypot(dx, dz)) {
      const down = room(cells, [x + overX, y + up, z + overZ], chassis, 1, -up);
      [dx, dy, dz, isHeld, isGrounded] = [overX, up + down, overZ, true, true];
    }
  }
  [hull.x, hull.y, hull.z] = [modulo(x + dx, cells.width), y + dy, shortWay(z + dz, cells.depth)];
  [hull.vx, hull.vy, hull.vz] = [dx === vx ? vx : 0, isHeld ? 0 : vy, dz === vz ? vz : 0];
  [hull.travelled, hull.is_grounded] = [Math.hypot(dx, dy, dz), isGrounded];
}

/** The cells below it, up to `most`, that are open in all of the 3 x 3 columns. */
export function clearance({ x, y, z }: Pick<Hull, "x" | "y" | "z">, cells: Cells, most: number): number {
  for (let down = 0; down < most; down++)
    for (let dx = -1; dx <= 1; dx++)
      for (let dz = -1; dz <= 1; dz++)
        if (cells.probe(floor(x) + dx, floor(y) - down - 1, floor(z) + dz) !== OPEN) return down;
  return most;
}

/** Of the layers of its main box, once that is shifted up. */
export function wetShare({ x, y, z }: Hull, chassis: Chassis, cells: Cells, shift: number): number {
  const [half, layer, bottom] = [chassis.width / 2, chassis.height / LAYERS, y - ORIGIN_HEIGHT + shift + WATERLINE];
  let wet = 0;
  for (let n = 0; n < LAYERS; n++) {
    const low = bottom + n * layer;
    wet += Number(holds(cells, [x - half, low, z - half], [x + half, low + layer, z + half], FLUID));
  }
  return wet / LAYERS;
}

/** Of the ground under a wheel, from the floor of the main box. */
export function wheelHeight(hull: Hull, cells: Cells, left: number, ahead: number): number {
  const [sin, cos, bottom] = [Math.sin(hull.yaw * RADIANS), Math.cos(hull.yaw * RADIANS), hull.y - ORIGIN_HEIGHT];
  const [x, z] = [floor(hull.x + left * cos - ahead * sin), floor(hull.z + left * sin + ahead * cos)];
  for (let y = floor(bottom + WHEEL_STEP + SKIN) - 1; y >= floor(bottom + SKIN) - WHEEL_DROP; y--)
    if (cells.probe(x, y, z) === FIRM) return y + 1 - bottom;
  return -WHEEL_DROP;
}
