/** The pilot's rig, run ahead of the server: its last word, and on top of that the steers that it has yet to apply. */

import { Quaternion } from "three";
import { type Motion, type Steer, TICK_S } from "../protocol/messages.gen";
import { attitudeOf, between, type Pose, turnOf } from "../rigs/pose";
import { type Point, shortWay, type Torus } from "../world/torus";
import { along } from "../world/ways";
import { AT_REST, type Chassis, type Hull } from "./motion/chassis";
import type { Cells } from "./motion/contact";
import { drive, towards } from "./motion/drive";

/** With more unanswered than these, it waits for the server. */
const MOST_PENDING = 30;
const [EASE_S, EASED_BLOCKS] = [0.15, 24];

export interface Setting {
  chassis: Chassis;
  cells: Cells;
  torus: Torus;
  gravity: number;
  switches: Set<string>;
  isWreck: boolean;
}

function poseOf({ x, y, z, yaw, pitch, roll, turret, throttle, nozzle, sweep, right }: Hull): Pose {
  return { at: [x, y, z], yaw, pitch, roll, turret, throttle, nozzle, sweep, side: right };
}

export class Prediction {
  hull: Hull | null = null;
  /** How far the last `motion` moved it. */
  missedBlocks = 0;
  private earlier = AT_REST;
  private motion: Motion | null = null;
  private pending: Steer[] = [];
  /** From the prediction to what is shown, after corrections. */
  private lag = { at: [0, 0, 0] as Point, turn: new Quaternion(), turret: 0 };

  /** It moves with its carrier, or waits for terrain. */
  get isHeld(): boolean {
    return this.motion?.is_held ?? true;
  }

  steer(steer: Steer, setting: Setting): void {
    this.pending.push(steer);
    if (this.pending.length <= MOST_PENDING) this.step(steer, setting);
    else {
      this.pending.shift();
      this.earlier = this.hull ?? AT_REST;
    }
  }

  /** share: of the tick, at which it is being shown. */
  correct(motion: Motion, setting: Setting, share: number): void {
    const { torus } = setting;
    const [shown, was] = [this.isHeld ? null : this.poseAt(share, torus), this.hull];
    const [[x, y, z], [vx, vy, vz], [yaw, pitch, roll]] = [motion.at, motion.velocity, motion.angles];
    const [roll_rate, throttle, reverse, spool, , nozzle, sweep, stick_x, stick_y, travelled, turret] = motion.figures;
    this.hull = {
      ...{ ...AT_REST, x, y, z, vx, vy, vz, yaw, pitch, roll, roll_rate, throttle, reverse, spool, nozzle, sweep },
      ...{ stick_x, stick_y, travelled, turret, is_grounded: motion.is_grounded, holds_height: motion.holds_height },
    };
    this.earlier = { ...this.hull, x: x - vx, y: y - vy, z: z - vz };
    [this.motion, this.pending] = [motion, this.pending.filter(({ count }) => count > motion.count)];
    for (const steer of this.pending) this.step(steer, setting);
    this.missedBlocks = was ? torus.distance(poseOf(was).at, poseOf(this.hull).at) : 0;
    this.lag = { at: [0, 0, 0], turn: new Quaternion(), turret: 0 };
    const now = this.poseAt(share, torus);
    if (!shown || !now || this.missedBlocks > EASED_BLOCKS) return;
    const turn = turnOf(shown).multiply(turnOf(now).invert());
    this.lag = { at: torus.offset(now.at, shown.at), turn, turret: shortWay(shown.turret - now.turret, 360) };
  }

  ease(elapsedS: number): void {
    const [{ at, turn, turret }, kept] = [this.lag, Math.exp(-elapsedS / EASE_S)];
    this.lag = { at: along([0, 0, 0], at, kept), turn: new Quaternion().slerp(turn, kept), turret: turret * kept };
  }

  /** Between the last two ticks. */
  poseAt(share: number, torus: Torus): Pose | null {
    if (!this.hull) return null;
    const [from, to, { lag }] = [poseOf(this.earlier), poseOf(this.hull), this];
    const pose = between({ ...from, at: along(to.at, torus.offset(to.at, from.at), 1) }, to, share);
    const attitude = attitudeOf(turnOf(pose).premultiply(lag.turn));
    return { ...pose, ...attitude, at: along(pose.at, lag.at, 1), turret: pose.turret + lag.turret };
  }

  private step(steer: Steer, { chassis, cells, gravity, switches, isWreck }: Setting): void {
    if (!this.hull || !this.motion) return;
    const [hull, hasControl] = [{ ...this.hull }, this.motion.has_control];
    [this.earlier, this.hull] = [this.hull, hull];
    [hull.wants_vtol, hull.wants_sweep, hull.is_wreck] = [switches.has("vtol"), switches.has("wings"), isWreck];
    [hull.ahead, hull.right, hull.brakes] = [steer.ahead, steer.right, steer.brake];
    [hull.stick_x, hull.stick_y] = [hull.stick_x + steer.stick_x, hull.stick_y + steer.stick_y];
    const way = shortWay(steer.yaw - hull.yaw - hull.turret, 360);
    if (!isWreck) hull.turret = shortWay(hull.turret + towards(0, way, chassis.camerarotationspeed * TICK_S), 360);
    if (!this.isHeld) drive(hull, chassis, cells, gravity, hasControl);
  }
}
