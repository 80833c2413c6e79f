/** Moves a body through the terrain by fixed steps, always within what the server allows. */

import {
  BODY_HEIGHT,
  CLIMB_SPEED,
  FALL_SPEED,
  FLY_SPEED,
  JETPACK_SPEED,
  JUMP_SPEED,
  MAX_Y,
  WALK_SPEED,
} from "../protocol/messages.gen";
import type { Box } from "../world/shapes";
import type { Point } from "../world/torus";
import { noLonger } from "../world/ways";

export const STEP_S = 1 / 120;
const HALF_WIDTH = 0.3;
export const EYE_HEIGHT = 1.62;
/** Also in mid-air, which is what gets a jump onto a whole block on a heavy planet. */
const STEP_UP = 0.55;
const HOVER_STEP_UP = 1.05;
const SWIM = 0.62;
const DRIFT_GRIP = 3;
const GAP = 1e-6;

export interface Ground {
  /** What blocks a body in a cell, relative to its corner. */
  boxesAt(x: number, y: number, z: number): readonly Box[];
  isLiquid(x: number, y: number, z: number): boolean;
  isLadder(x: number, y: number, z: number): boolean;
}

export interface Steering {
  /** The wished direction across, of length 1 at most. */
  x: number;
  z: number;
  up: boolean;
  down: boolean;
  autoJump: boolean;
}

export class Body {
  position: Point = [0, 0, 0];
  velocity: Point = [0, 0, 0];
  onGround = false;
  isSwimming = false;
  isFlying = false;
  isClimbing = false;
  isJetting = false;
  mayJet = false;
  /** Of the vehicle that it rides, in blocks a second; 0 on foot. */
  rideSpeed = 0;
  /** With no weight, the velocity that it makes for. */
  drift: Point | null = null;
  /** Blocks a second, whichever way. */
  topSpeed = Infinity;
  private isAgainstWall = false;

  /** Returns the height that it stepped up by. gravity: blocks a second squared. */
  step(ground: Ground, steering: Steering, gravity: number): number {
    const lifted = this.climbOut(ground);
    const [x, y, z] = this.position;
    const [cellX, cellZ, isOnFoot] = [Math.floor(x), Math.floor(z), !this.isFlying && !this.rideSpeed && !this.drift];
    this.isSwimming = isOnFoot && ground.isLiquid(cellX, Math.floor(y + 0.4), cellZ);
    this.isClimbing = isOnFoot && ground.isLadder(cellX, Math.floor(y), cellZ);
    const isAloft = isOnFoot && !this.onGround && !this.isSwimming && !this.isClimbing;
    // It takes over at the top of a jump, so that a hop costs no energy.
    this.isJetting = this.mayJet && steering.up && isAloft && (this.isJetting || this.velocity[1] < 1);
    this.accelerate(ground, steering, gravity);
    const [dx, dy, dz] = noLonger(this.velocity, this.topSpeed).map((speed) => speed * STEP_S);
    const risen = sweep(ground, this.position, 1, Math.min(dy, MAX_Y + 16 - y));
    this.onGround = dy < 0 && risen > dy;
    if (risen !== dy) this.velocity[1] = 0;
    this.isAgainstWall = false;
    return lifted + this.slide(ground, 0, dx) + this.slide(ground, 2, dz);
  }

  /** Onto a block that has come back about its feet, as when the mining of it was refused. */
  private climbOut(ground: Ground): number {
    const [x, y, z] = this.position;
    const depth = STEP_UP + sweep(ground, [x, y + STEP_UP, z], 1, -STEP_UP);
    return depth > 1e-4 ? sweep(ground, this.position, 1, depth) : 0;
  }

  private accelerate(ground: Ground, steering: Steering, gravity: number): void {
    const { velocity } = this;
    const approach = (axis: number, speed: number, rate: number) => {
      velocity[axis] += (speed - velocity[axis]) * rate * STEP_S;
      if (Math.abs(velocity[axis]) < 1e-3) velocity[axis] = 0;
    };
    if (this.drift) {
      for (const [axis, speed] of this.drift.entries()) approach(axis, speed, DRIFT_GRIP);
      return;
    }
    const speed = this.rideSpeed || (this.isFlying ? FLY_SPEED : WALK_SPEED * (this.isSwimming ? SWIM : 1));
    const grip = this.rideSpeed ? 3 : this.onGround || this.isClimbing ? 16 : 7;
    approach(0, steering.x * speed, grip);
    approach(2, steering.z * speed, grip);
    const lift = Number(steering.up) - Number(steering.down);
    const meetsLedge = steering.autoJump && this.isAgainstWall && this.isLedgeAhead(ground, steering);
    const isOverLiquid = (height: number) =>
      ground.isLiquid(...(this.position.map((value, n) => Math.floor(n === 1 ? value + height : value)) as Point));
    if (this.isFlying) approach(1, lift * FLY_SPEED * 0.8, 9);
    else if (this.rideSpeed && isOverLiquid(-0.1)) approach(1, isOverLiquid(0.05) ? CLIMB_SPEED : 0, 20);
    else if (this.isClimbing)
      velocity[1] = CLIMB_SPEED * (steering.up || this.isAgainstWall ? 1 : steering.down ? 0 : -0.7);
    else if (this.isJetting) approach(1, JETPACK_SPEED, 4);
    else if (this.isSwimming && this.isAgainstWall && (steering.up || meetsLedge)) velocity[1] = JUMP_SPEED * 0.9;
    else if (this.isSwimming) approach(1, lift ? lift * WALK_SPEED * SWIM : -0.8, 5);
    else if (this.onGround && (steering.up || meetsLedge)) velocity[1] = JUMP_SPEED;
    else velocity[1] = Math.max(velocity[1] - gravity * STEP_S, -FALL_SPEED);
  }

  private isLedgeAhead(ground: Ground, { x, z }: Steering): boolean {
    const probe: Point = [...this.position];
    sweep(ground, probe, 1, 1.05);
    return sweep(ground, probe, 0, x * 0.2) === x * 0.2 && sweep(ground, probe, 2, z * 0.2) === z * 0.2;
  }

  private slide(ground: Ground, axis: number, distance: number): number {
    const stepped: Point = [...this.position];
    if (sweep(ground, this.position, axis, distance) === distance) return 0;
    const raised = sweep(ground, stepped, 1, this.rideSpeed ? HOVER_STEP_UP : STEP_UP);
    if (this.velocity[1] < 2 && sweep(ground, stepped, axis, distance) === distance) {
      this.position = stepped;
      this.velocity[1] = Math.max(this.velocity[1], 0);
      return raised + sweep(ground, stepped, 1, -raised);
    }
    this.velocity[axis] = 0;
    this.isAgainstWall = true;
    return 0;
  }
}

export function boundsOf([x, y, z]: Point): Box {
  return [
    [x - HALF_WIDTH, y, z - HALF_WIDTH],
    [x + HALF_WIDTH, y + BODY_HEIGHT, z + HALF_WIDTH],
  ];
}

/** Moves along one axis until something is touched. What the body is already inside does not hold it. */
function sweep(ground: Ground, position: Point, axis: number, distance: number): number {
  if (!distance) return distance;
  const [low, high] = boundsOf(position);
  const from = low.map((edge, n) => Math.floor(edge + (n === axis ? Math.min(distance, 0) : 0) - GAP));
  const to = high.map((edge, n) => Math.floor(edge + (n === axis ? Math.max(distance, 0) : 0) + GAP));
  let free = distance;
  const cell: Point = [0, 0, 0];
  for (cell[0] = from[0]; cell[0] <= to[0]; cell[0]++) {
    for (cell[1] = from[1]; cell[1] <= to[1]; cell[1]++) {
      for (cell[2] = from[2]; cell[2] <= to[2]; cell[2]++) {
        for (const [near, far] of ground.boxesAt(...cell)) {
          const overlaps = (n: number) => cell[n] + near[n] < high[n] - GAP && cell[n] + far[n] > low[n] + GAP;
          if (!overlaps((axis + 1) % 3) || !overlaps((axis + 2) % 3)) continue;
          const gap = distance > 0 ? cell[axis] + near[axis] - high[axis] : low[axis] - cell[axis] - far[axis];
          if (gap > -GAP && gap < Math.abs(free)) free = Math.sign(distance) * Math.max(gap, 0);
        }
      }
    }
  }
  position[axis] += free;
  return free;
}
