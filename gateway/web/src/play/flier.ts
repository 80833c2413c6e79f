/** Flies the player's ship at the helm. It turns after the view, gathers way and loses it slowly, and hits things. */

import type { Game } from "../game";
import { HELM_HEIGHT, MAX_Y, MIN_Y } from "../protocol/messages.gen";
import { modulo, type Point, shortWay } from "../world/torus";
import { along, anglesOf, clamp, dot, noLonger, wayOf, withLength } from "../world/ways";
import { EYE_HEIGHT, STEP_S, type Steering } from "./physics";
import type { Vessel } from "./walker";
import { type Ball, fendOff, thrustOf } from "./weightless";

/** These three are times the ship's handling: degrees a second, and how quickly a heading and a speed are reached. */
const [TURN_RATE, TURN_GRIP, THRUST_GRIP] = [110, 5, 1.3];
const [COASTING_GRIP, BRAKING_GRIP] = [0.45, 3];
const MOST_BANK = 35;
/** From its middle, the box with which a ship meets blocks. */
const [LOW, HIGH]: Point[] = [
  [-4, -HELM_HEIGHT, -4],
  [4, 3, 4],
];
/** A little less than that at which the server counts a ship as ramming. */
const ROCK_BERTH_BLOCKS = 2.5;
const [CHASE_BLOCKS, CHASE_HEIGHT] = [28, 10];
/** With a ship's bow towards -z, which is how it parks. */
const PARKED_YAW = 180;

type Surroundings = Pick<
  Game,
  "session" | "catalogue" | "streaming" | "walker" | "others" | "ships" | "voyage" | "course"
>;

export class Flier implements Vessel {
  /** Of the ship, in degrees. */
  yaw = 0;
  pitch = 0;
  bank = 0;
  /** From 0 to 1, how hard the engines push. */
  burn = 0;
  onArrival: () => void = () => {};
  private balls: Ball[] = [];
  private heading: Point | null = null;
  private isBraking = false;

  constructor(private readonly game: Surroundings) {
    const { session, walker } = game;
    let arrival: { continued: boolean } | null = null;
    session.dispatch.on("entered", (entered) => {
      arrival = entered;
    });
    session.dispatch.on("flight", ({ helm }) => {
      const hasChanged = helm !== (walker.vessel !== null);
      if (hasChanged && !arrival) [walker.yaw, walker.pitch] = [PARKED_YAW, 0];
      if (hasChanged || arrival?.continued === false) {
        [this.yaw, this.pitch, this.bank, this.burn] = [walker.yaw, walker.pitch, 0, 0];
        [walker.body.velocity, game.course.isAutomatic] = [[0, 0, 0], false];
      }
      [walker.vessel, arrival] = [helm ? this : null, null];
    });
  }

  /** Smoothed, as the walker's eye is. */
  get middle(): Point {
    return along(this.game.walker.eye, [0, 1, 0], -EYE_HEIGHT);
  }

  /** Behind and above the ship, and never inside a body. */
  get eye(): Point {
    const { walker, course, streaming } = this.game;
    const eye = along(
      along(this.middle, walker.gaze, -CHASE_BLOCKS),
      wayOf(walker.yaw, walker.pitch + 90),
      CHASE_HEIGHT,
    );
    return course.places.reduce((point, { at, radius }) => {
      const from = streaming.terrain.torus.offset(at, point);
      return along(point, withLength(from, 1), radius && Math.max(1.1 * radius + 3 - Math.hypot(...from), 0));
    }, eye);
  }

  /** Once a frame, before its steps. */
  prepare({ x, z, up, down }: Steering): void {
    const { course, others, catalogue, walker } = this.game;
    walker.balls = course.balls;
    if (!walker.vessel) return;
    const rocks = others.ofKind("rock").map((rock) => ({
      at: rock.position,
      radius: catalogue.sizeOf(rock) / 2 + ROCK_BERTH_BLOCKS,
    }));
    this.balls = [...walker.balls, ...rocks];
    if (x || z || up || down) [course.isAutomatic, this.isBraking] = [false, false];
    const wasAutomatic = course.isAutomatic;
    this.heading = course.steer(this.balls);
    if (!wasAutomatic || !course.target?.isInReach) return;
    this.isBraking = true;
    this.onArrival();
  }

  step(steering: Steering): void {
    const { walker, catalogue, ships, voyage, streaming } = this.game;
    const [{ body }, { speed }] = [walker, voyage.flight];
    const handling = catalogue.ships.get(ships.own?.model ?? "")?.handling ?? 1;
    this.turn(handling);
    const bow = wayOf(this.yaw, this.pitch);
    const thrust = this.heading
      ? withLength(bow, Math.max(dot(bow, withLength(this.heading, 1)), 0))
      : thrustOf(steering, walker.yaw, this.yaw, this.pitch);
    const grip = thrust.some(Boolean) ? THRUST_GRIP * handling : this.isBraking ? BRAKING_GRIP : COASTING_GRIP;
    const wished = along(body.velocity, along(along([0, 0, 0], thrust, speed), body.velocity, -1), grip * STEP_S);
    body.velocity = noLonger(fendOff(wished, body.position, this.balls, streaming.terrain), speed);
    if (!thrust.some(Boolean) && Math.hypot(...body.velocity) < 0.15) body.velocity = [0, 0, 0];
    this.burn += (Math.max(dot(thrust, bow), 0.3 * Math.hypot(...thrust)) - this.burn) * 5 * STEP_S;
    for (let axis = 0; axis < 3; axis++) {
      const distance = body.velocity[axis] * STEP_S;
      if (this.isBlocked(axis, distance)) body.velocity[axis] *= -0.2;
      else body.position[axis] += distance;
    }
  }

  /** The autopilot takes the view along, which is otherwise free to look about. */
  private turn(handling: number): void {
    const { walker } = this.game;
    const [yaw, pitch] = this.heading ? anglesOf(this.heading) : [walker.yaw, walker.pitch];
    const [left, up] = [shortWay(yaw - this.yaw, 360), pitch - this.pitch].map(
      (error) => handling * clamp(error * TURN_GRIP, -TURN_RATE, TURN_RATE),
    );
    [this.yaw, this.pitch] = [modulo(this.yaw + left * STEP_S, 360), this.pitch + up * STEP_S];
    this.bank += ((MOST_BANK * left) / (TURN_RATE * handling) - this.bank) * 4 * STEP_S;
    if (this.heading && Math.hypot(left, up) > 5)
      walker.look(shortWay(walker.yaw - this.yaw, 360) * 4 * STEP_S, (this.pitch - walker.pitch) * 4 * STEP_S);
  }

  /** What is not held yet is open, as nearly all of space is. What the ship is in already does not hold it. */
  private isBlocked(axis: number, distance: number): boolean {
    const edge = this.game.walker.body.position[axis] + (distance > 0 ? HIGH : LOW)[axis];
    const [from, to] = [Math.floor(edge), Math.floor(edge + distance)];
    if (from === to) return false;
    if (axis === 1 && (distance > 0 ? to >= MAX_Y : to < MIN_Y)) return true;
    return this.hasBlocksIn(axis, to) && !this.hasBlocksIn(axis, from);
  }

  private hasBlocksIn(axis: number, layer: number): boolean {
    const { walker, streaming, catalogue } = this.game;
    const [low, high] = [LOW, HIGH].map((corner) =>
      along(walker.body.position, corner, 1).map(Math.floor).with(axis, layer),
    );
    for (let x = low[0]; x <= high[0]; x++)
      for (let y = low[1]; y <= high[1]; y++)
        for (let z = low[2]; z <= high[2]; z++)
          if (catalogue.block(streaming.terrain.cell(x, y, z)?.block ?? 0).solid) return true;
    return false;
  }
}
