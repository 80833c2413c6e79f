/** How far the moving parts of one rig have got, as far as the browser can tell. Angles are in degrees. */

import type { Mount, RigType } from "../packs/definitions";
import type { Index } from "../packs/index";
import { TICK_S } from "../protocol/messages.gen";
import { shortWay } from "../world/torus";
import { clamp, dot, RADIANS } from "../world/ways";
import { type Facing, fromHull, lookOf } from "./pose";
import type { Rig, Rigs } from "./rigs";

/** In a tick, of 90. */
const PACES = { canopy: 3.5, wings: 2.5, gear: 2.5, hatch: 1.5, lights: 3 };
const [AIM_PACE, BAY_PACE, BARREL_PACE, STEER_PACE] = [15, 6, 47, 0.25];
const [BAY_TICKS, BARREL_TICKS, KICK_TICKS, RETURN_TICKS] = [60, 8, 2, 20];
const SPOOL_TICKS = 12;
/** Further ones fire, but move no parts. */
const [MOST_GUNS, MOST_MOUNTS] = [64, 64];

export class Gun {
  /** From the hull. */
  readonly aim: Facing;
  spin = 0;
  /** From 0 to 1: how far its bay is open. */
  bay = 0;
  sinceShotTicks = Infinity;
  /** The mount that fired last. */
  turn = -1;
  /** Its user is the player, who looks through their own eyes. */
  isInHand = false;
  /** By mount, until it has a missile again. */
  readonly bareTicks: number[];
  spinPace = 0;

  constructor(
    readonly weapon: string,
    readonly mounts: Mount[],
    turret: number,
  ) {
    this.aim = { yaw: mounts[0].default_yaw + (mounts[0].on_turret ? turret : 0), pitch: 0 };
    this.bareTicks = mounts.map(() => 0);
  }

  /** From 0 to 1. */
  get recoil(): number {
    const ticks = this.sinceShotTicks;
    return Math.max(Math.min(ticks / KICK_TICKS, 1 - (ticks - KICK_TICKS) / RETURN_TICKS), 0);
  }
}

export class Works {
  /** By switch, from 0 to 1. */
  readonly shares = { canopy: 0, wings: 0, gear: 0, hatch: 0, lights: 0 };
  readonly guns: Gun[];
  /** From the hull: the pilot's, and that of whoever works the cameras. */
  readonly view: Facing;
  readonly cameraView: Facing = { yaw: 0, pitch: 0 };
  rotor = 0;
  /** From 0 to 1, of the rotors' full speed. */
  spool = 0;
  /** From -1 to 1, to the right. */
  steer = 0;
  ticks = 0;
  pilotedTicks = 0;
  isInHand = false;
  private rolledBlocks = 0;
  private turned = 0;
  private yaw: number;

  constructor(
    private readonly rig: Rig,
    readonly type: RigType,
  ) {
    for (const name of SWITCHES) this.shares[name] = Number(rig.switches.has(name));
    this.guns = type.batteries
      .slice(0, MOST_GUNS)
      .map(({ weapon, mounts }) => new Gun(weapon, mounts.slice(0, MOST_MOUNTS), rig.pose.turret));
    [this.yaw, this.view] = [rig.pose.yaw, { yaw: rig.pose.turret, pitch: 0 }];
  }

  /** How far the ground has passed under a wheel or a track that is `x` to the left. */
  travelAt(x: number): number {
    return this.rolledBlocks + this.turned * RADIANS * x;
  }

  fire(battery: number, weapons: Index["weapons"]): void {
    const gun = this.guns[battery];
    if (!gun) return;
    const { delay = 0, reloadtime = 0 } = weapons.get(gun.weapon) ?? {};
    [gun.turn, gun.sinceShotTicks] = [(gun.turn + 1) % gun.mounts.length, 0];
    gun.bareTicks[gun.turn] = Math.max(delay, reloadtime);
  }

  advance(elapsedS: number, rigs: Rigs): void {
    const [{ rig, shares }, { pose }, { values, kind }] = [this, this.rig, this.type];
    const ticks = elapsedS / TICK_S;
    for (const name of SWITCHES)
      shares[name] = toward(shares[name], Number(rig.switches.has(name)), (PACES[name] * ticks) / 90);
    if (values.variablesweepwing) shares.wings = pose.sweep / 90;
    const power = rig.health <= 0 ? 0 : kind === "helicopters" ? 1 - (1 - pose.throttle) ** 5 : pose.throttle;
    this.spool += (power - this.spool) * Math.min(ticks / SPOOL_TICKS, 1);
    this.rotor = (this.rotor + this.spool * values.rotorspeed * ticks) % 360;
    this.steer = toward(this.steer, pose.side, STEER_PACE * ticks);
    if (rig.carrier === null && !shares.gear) {
      this.rolledBlocks += dot(rig.velocity, lookOf(pose)) * ticks;
      this.turned += shortWay(pose.yaw - this.yaw, 360);
    }
    this.yaw = pose.yaw;
    if (rig.health <= 0) return;
    this.ticks += ticks;
    if (isTaken(rig, 0)) this.pilotedTicks += ticks;
    const ownSeat = rig === rigs.own ? rigs.seat?.seat : undefined;
    const views = rig.crew.map((_, seat) => rigs.viewFrom(rig, seat)).map((view) => view && fromHull(pose, view));
    this.isInHand = ownSeat === 0 && rigs.isFirstPerson;
    swing(this.view, views[0], AIM_PACE * ticks);
    swing(this.cameraView, views[1] ?? views[0], AIM_PACE * ticks);
    for (const [n, gun] of this.guns.entries()) {
      const [[mount], isChosen] = [gun.mounts, ownSeat !== undefined && rigs.weapon.weapon === n];
      const seat = mount.pilot_may_use && !isTaken(rig, mount.seat - 1) ? 0 : mount.seat - 1;
      const [view, turret] = [views[seat], mount.on_turret ? pose.turret : 0];
      swing(gun.aim, limited(view ?? gun.aim, mount, turret), AIM_PACE * ticks);
      // A tank's turret has a pace of its own, which the server keeps.
      if (kind === "tanks" && mount.on_turret && seat === 0) gun.aim.yaw = turret + mount.default_yaw;
      gun.isInHand = seat === ownSeat && rigs.isFirstPerson;
      gun.sinceShotTicks += ticks;
      gun.spinPace = toward(gun.spinPace, gun.sinceShotTicks < BARREL_TICKS ? BARREL_PACE : 0, 5 * ticks);
      gun.spin = (gun.spin + gun.spinPace * ticks) % 360;
      gun.bay = toward(gun.bay, Number(isChosen || gun.sinceShotTicks < BAY_TICKS), (BAY_PACE * ticks) / 90);
      const least = Number(isChosen && rigs.weapon.is_reloading);
      for (const [m, left] of gun.bareTicks.entries()) gun.bareTicks[m] = Math.max(left - ticks, least);
    }
  }
}

const SWITCHES = Object.keys(PACES) as Array<keyof typeof PACES>;

function isTaken(rig: Rig, seat: number): boolean {
  return (rig.crew[seat] ?? null) !== null;
}

function toward(value: number, goal: number, step: number): number {
  return value + clamp(goal - value, -step, step);
}

function swing(facing: Facing, goal: Facing | null, step: number): void {
  if (!goal) return;
  facing.yaw += clamp(shortWay(goal.yaw - facing.yaw, 360), -step, step);
  facing.pitch = toward(facing.pitch, goal.pitch, step);
}

/** A yaw from the mount's rest, as the server limits it. An arc may reach past the back. */
export function withinArc({ min_yaw, max_yaw }: Pick<Mount, "min_yaw" | "max_yaw">, yaw: number): number {
  const middle = (min_yaw + max_yaw) / 2;
  return clamp(middle + shortWay(yaw - middle, 360), min_yaw, max_yaw);
}

function limited({ yaw, pitch }: Facing, mount: Mount, turret: number): Facing {
  const rest = turret + mount.default_yaw;
  return {
    yaw: rest + withinArc(mount, yaw - rest),
    pitch: clamp(pitch, mount.min_pitch, mount.max_pitch),
  };
}
