/** Where each moving part of a model is, as a matrix in the model's frame. */

import { Matrix4, Vector3 } from "three";
import type { PartFigures, PartType } from "../packs/definitions";
import { modulo, type Point, shortWay } from "../world/torus";
import { clamp, RADIANS } from "../world/ways";
import type { Facing, Pose } from "./pose";
import { Track } from "./track";
import type { Gun, Works } from "./works";

const MOST_BLADES = 16;
const [X, Y, Z, ORIGIN]: Point[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [0, 0, 0],
];
const FOLDED_SPACING = 7;
/** A pack gives a wheel's turn for a tick, and means about this far. */
const ROLL_BLOCKS = 0.25;

/** One copy of a part. Only blades and the links of tracks have more than one. */
export interface Joint {
  part: PartType;
  copy: number;
  /** Its place among the joints, which is before this one; or -1. */
  parent: number;
  /** Of the part, or else of its parent. */
  weapons: string[];
  /** Among the missiles of its weapon. */
  rank: number;
  track: Track | null;
}

export function jointsOf(parts: PartType[], most: number): Joint[] {
  const joints: Joint[] = [];
  for (const part of parts) {
    if (joints.length >= most) break;
    const { points, link = 1, blades = 1 } = part.figures;
    const parent = joints.findIndex((joint) => joint.part.name === part.parent);
    const weapons = part.figures.weapons ?? joints[parent]?.weapons ?? [];
    const rank = joints.filter((joint) => joint.part.key === part.key && joint.weapons[0] === weapons[0]).length;
    const track = points ? new Track(points, link) : null;
    const copies = track?.links ?? clamp(blades, 0, MOST_BLADES);
    for (let copy = 0; copy < copies; copy++) joints.push({ part, copy, parent, weapons, rank, track });
  }
  return joints.slice(0, most);
}

const [step, vector] = [new Matrix4(), new Vector3()];

/** Each step applies to the part before those that came earlier. */
class Motion {
  constructor(readonly matrix: Matrix4) {}

  slide(way: Point = ORIGIN, share = 1): this {
    if (share) this.matrix.multiply(step.makeTranslation(way[0] * share, way[1] * share, way[2] * share));
    return this;
  }

  turn(pivot: Point = ORIGIN, axis: Point | null = null, degrees = 0): this {
    if (!degrees || !axis || !vector.set(...axis).lengthSq()) return this;
    this.slide(pivot).matrix.multiply(step.makeRotationAxis(vector.normalize(), degrees * RADIANS));
    return this.slide(pivot, -1);
  }

  open({ pivot, axis, angle = 0, slide }: Partial<PartFigures>, share: number): this {
    return this.slide(slide, share).turn(pivot, axis, angle * share);
  }

  follow({ pivot, follows_yaw, follows_pitch }: Partial<PartFigures>, { yaw, pitch }: Facing): this {
    return this.turn(pivot, Y, follows_yaw ? -yaw : 0).turn(pivot, X, follows_pitch ? pitch : 0);
  }
}

interface Moment {
  works: Works;
  pose: Pose;
  joint: Joint;
}

/** It gives false for a part that is not to be seen. */
type Mover = (motion: Motion, figures: Partial<PartFigures>, moment: Moment) => unknown;

/** Of several that share a part, the one that fired last. */
function gunOf({ works, joint }: Moment): Gun | undefined {
  const guns = works.guns.filter(({ weapon }) => joint.weapons.includes(weapon));
  return guns.sort((a, b) => a.sinceShotTicks - b.sinceShotTicks || 0)[0];
}

const weapon: Mover = (motion, figures, moment) => {
  const [{ works, pose, joint }, gun] = [moment, gunOf(moment)];
  const { pivot, follows_yaw, follows_pitch, recoil = 0, spin } = figures;
  const turret = joint.part.key.includes("turret") ? pose.turret : 0;
  // A part is modelled facing its mount's default yaw.
  const [{ yaw, pitch }, rest] = [gun?.aim ?? works.view, gun?.mounts[0].default_yaw ?? 0];
  motion
    .turn(works.type.values.turretposition, Y, -turret)
    .turn(pivot, Y, follows_yaw ? turret - yaw : -rest)
    .turn(pivot, X, follows_pitch ? pitch : 0)
    .slide(Z, -recoil * (gun?.recoil ?? 0))
    .turn(pivot, Y, rest)
    .turn(pivot, spin, gun?.spin);
  if (joint.part.key === "addpartweaponmissile" && gun?.bareTicks[joint.rank % gun.mounts.length]) return false;
  return !(figures.hidden_from_gunner && (gun ?? works).isInHand);
};

const mountPart: Mover = (motion, figures, { works }) => {
  const [{ values }, [gun]] = [works.type, works.guns.toSorted((a, b) => a.sinceShotTicks - b.sinceShotTicks || 0)];
  const [mount, { yaw, pitch }] = [gun?.mounts[0], works.view];
  const free = { yaw, pitch: clamp(pitch, values.minrotationpitch, values.maxrotationpitch) };
  motion.follow(figures, mount && mount.min_pitch < mount.max_pitch ? gun.aim : free);
  if (figures.type === 1) motion.turn(figures.pivot, Z, gun?.spin);
  if (figures.type === 2) motion.slide(Z, -(figures.recoil ?? 0) * (gun?.recoil ?? 0));
  return figures.shown_in_first_person || !works.isInHand;
};

const blade: Mover = (motion, { pivot, axis, blades = 1, spacing = 0, folds }, { works, joint: { copy } }) => {
  const [spread, folded] = [shortWay(works.rotor + copy * spacing, 360), (copy - (blades - 1) / 2) * FOLDED_SPACING];
  motion.turn(pivot, axis, spread + (folds ? (folded - spread) * works.shares.wings : 0));
};

function gear(shareAt: (up: number) => number): Mover {
  return (motion, figures, { works }) => {
    const share = shareAt(works.shares.gear);
    motion.open(figures, share).turn(figures.pivot, figures.second_axis, (figures.second_angle ?? 0) * share);
  };
}

function opening(name: keyof Works["shares"]): Mover {
  return (motion, figures, { works }) => motion.open(figures, works.shares[name]);
}

function rolled(works: Works, [x]: Point, degreesPerTick: number): number {
  return modulo((works.travelAt(x) / ROLL_BLOCKS) * degreesPerTick, 360);
}

/** By the keys of the lines that add them. */
const MOVERS_BY_KEYS: Record<string, Mover> = {
  "addparthatch addpartslidehatch": opening("hatch"),
  "addpartcanopy addpartslidecanopy": opening("canopy"),
  addpartlighthatch: opening("lights"),
  "addpartwing addpartpylon": opening("wings"),
  "addpartweaponbay addpartslideweaponbay": (motion, figures, { works, joint }) =>
    motion.open(figures, Math.max(0, ...works.guns.map((gun) => (joint.weapons.includes(gun.weapon) ? gun.bay : 0)))),
  "addpartlg addpartsliderotlg": gear((up) => up),
  addpartlgrev: gear((up) => 1 - up),
  addpartlghatch: gear((up) => Math.min(3 * Math.sin(Math.PI * up), 1)),
  "addpartweapon addpartturretweapon addpartweaponmissile": weapon,
  "addpartrotweapon addpartturretrotweapon addpartweaponchild": weapon,
  "addpart addchildpart": mountPart,
  addpartcamera: (motion, figures, { works }) => motion.follow(figures, works.cameraView),
  addpartthrottle: (motion, figures, { pose }) => motion.open(figures, pose.throttle),
  addpartrotation: (motion, { pivot, axis, speed = 0, always }, { works }) =>
    motion.turn(pivot, axis, (speed * (always ? works.ticks : works.pilotedTicks)) % 360),
  addpartwheel: (motion, { pivot = ORIGIN, axis, steer = 0, steers_about }, { works }) =>
    motion
      .turn(steers_about ?? pivot, axis, -steer * works.steer)
      .turn(pivot, X, rolled(works, pivot, works.type.values.partwheelrot)),
  addpartsteeringwheel: (motion, figures, { works }) => motion.open(figures, -works.steer),
  addtrackroller: (motion, { pivot = ORIGIN }, { works }) =>
    motion.turn(pivot, X, rolled(works, pivot, works.type.values.trackrollerrot)),
  addcrawlertrack: (motion, { x = 0 }, { works, joint }) =>
    joint.track?.place(motion.matrix, joint.copy, works.travelAt(x)),
  "addrotor addrotorold addblade": blade,
  "addpartrotor addpartnozzle": (motion, { pivot, axis, tilt = 90 }, { pose }) =>
    motion.turn(pivot, axis, (pose.nozzle * tilt) / 90),
};
const MOVERS = new Map(
  Object.entries(MOVERS_BY_KEYS).flatMap(([keys, mover]) => keys.split(" ").map((key) => [key, mover])),
);

/** Sets a matrix for each joint that is wanted, and says which of them are to be seen. */
export function placeJoints(
  joints: Joint[],
  works: Works,
  pose: Pose,
  into: Matrix4[],
  isWanted: (n: number) => boolean = () => true,
): boolean[] {
  const shown: boolean[] = [];
  for (const [n, joint] of joints.entries()) {
    shown[n] = isWanted(n);
    if (!shown[n]) continue;
    into[n] ??= new Matrix4();
    const motion = new Motion(joint.parent < 0 ? into[n].identity() : into[n].copy(into[joint.parent]));
    const isHidden = MOVERS.get(joint.part.key)?.(motion, joint.part.figures, { works, pose, joint }) === false;
    shown[n] = !isHidden && (joint.part.key !== "addpartweaponchild" || shown[joint.parent] !== false);
  }
  return shown;
}
