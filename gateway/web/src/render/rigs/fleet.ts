/** The rigs in view, each in its model or its stand-in, with its parts in their places. */

import { type Frustum, Matrix4, Sphere, Vector3 } from "three";
import type { Game } from "../../game";
import { placeJoints } from "../../rigs/joints";
import { turnOf } from "../../rigs/pose";
import type { Rig } from "../../rigs/rigs";
import { highestAt } from "../../world/summary";
import type { Point } from "../../world/torus";
import { clamp } from "../../world/ways";
import { type Batch, type Looks, packMatrix } from "./batch";
import type { Model } from "./model";
import type { Shelf } from "./shelf";
import { coatOf, crateModel, standInFor } from "./standIns/standIn";

/** Further rigs get stand-ins once so many corners are drawn. */
const MOST_CORNERS = 6_000_000;
/** Of half the screen's height: smaller parts are left out, and the parts of smaller rigs move less often. */
const [LEAST_SHARE, LIVELY_SHARE] = [0.01, 0.15];
const [SLOW_S, HURT_S, SHADE_BLOCKS] = [0.1, 0.25, 6];
const ONE = new Vector3(1, 1, 1);

/** What one frame is drawn from. */
export interface Frame {
  elapsedS: number;
  /** The place in the world that is the scene's origin. */
  origin: Point;
  eye: Point;
  frustum: Frustum;
  /** Beyond it all is haze. */
  sightBlocks: number;
  /** How much of half the screen's height a block fills that is a block away. */
  magnification: number;
}

interface Posed {
  model: Model;
  floats: Float32Array;
  restS: number;
}

function daylightAt({ streaming, catalogue }: Game, [x, y, z]: Point): number {
  return clamp(1 - (highestAt(streaming.terrain, catalogue, x, z, "roofs") - y) / SHADE_BLOCKS, 0, 1);
}

function warmthOf({ health, crew, pose }: Rig): number {
  if (health <= 0) return 1;
  return pose.throttle > 0 || crew.some((each) => each !== null) ? 0.9 : 0.55;
}

export class Fleet {
  /** Those that were drawn in the last frame, each with how it was placed in the scene. */
  readonly shown = new Map<Rig, { place: Matrix4; looks: Looks; blocksAway: number }>();
  private readonly posed = new WeakMap<Rig, Posed>();
  private readonly matrices: Matrix4[] = [];

  constructor(
    private readonly game: Game,
    private readonly shelf: Shelf,
  ) {}

  topOf(rig: Rig): number {
    return this.posed.get(rig)?.model.top ?? 1;
  }

  update(frame: Frame): void {
    const { rigs, streaming, others } = this.game;
    const ranked = [...rigs.all.values()]
      .filter(({ isKnown }) => isKnown)
      .map((rig) => {
        const [x, y, z] = streaming.terrain.torus.offset(frame.eye, rig.pose.at);
        return { rig, way: new Vector3(x, y, z), blocksAway: Math.hypot(x, 0.6 * y, z) };
      })
      .sort((a, b) => a.blocksAway - b.blocksAway);
    let corners = 0;
    this.shown.clear();
    for (const { rig, way, blocksAway } of ranked) {
      const modelled = corners < MOST_CORNERS ? this.modelled(rig) : null;
      const batch = modelled ?? this.standIn(rig);
      if (!batch) continue;
      const { radius, top } = batch.model;
      const at = way.add(new Vector3(...frame.eye)).sub(new Vector3(...frame.origin));
      if (blocksAway - radius > frame.sightBlocks || !frame.frustum.intersectsSphere(new Sphere(at, 1.3 * radius + 2)))
        continue;
      const isAround = rig === rigs.own && rigs.isFirstPerson;
      const looks = {
        daylight: daylightAt(this.game, rig.point([0, top, 0])),
        burnt: Number(rig.health <= 0),
        warmth: isAround ? 0 : warmthOf(rig),
        hurt: 0.5 * Math.max(1 - (others.all.get(rig.entity)?.sinceStruckS ?? HURT_S) / HURT_S, 0),
        colour: coatOf(rig.model, rig.type?.kind ?? "vehicles", rig.paint),
        // A stand-in has no windows to look out of.
        isBare: !modelled && isAround && this.isEyeInside(rig, top, frame),
      };
      const place = new Matrix4().compose(at, turnOf(rig.pose), ONE);
      const screenBlocks = Math.max(blocksAway - radius, 0) / frame.magnification;
      batch.add(place, looks, this.jointsOf(rig, batch.model, screenBlocks, frame), LEAST_SHARE * screenBlocks);
      corners += batch.model.cornersDownTo(0);
      this.shown.set(rig, { place, looks, blocksAway });
    }
  }

  private modelled({ type, paint }: Rig): Batch | null {
    if (!type?.model) return null;
    const batch = this.shelf.fetched(type.model, type.paints[paint] ?? type.paints[0], type.parts);
    return batch?.model.cornersDownTo(0) ? batch : null;
  }

  private standIn({ type, isInert }: Rig): Batch | null {
    if (type) return this.shelf.made(type, () => standInFor(type));
    return isInert || this.game.packs.index.vehicles.size ? this.shelf.made("crate", crateModel) : null;
  }

  private isEyeInside({ pose }: Rig, top: number, { eye }: Frame): boolean {
    const way = new Vector3(...this.game.streaming.terrain.torus.offset(pose.at, eye));
    return way.applyQuaternion(turnOf(pose).invert()).y < top;
  }

  /** screenBlocks: what fills half the screen's height where the rig is. */
  private jointsOf(rig: Rig, model: Model, screenBlocks: number, { elapsedS }: Frame): Float32Array {
    let posed = this.posed.get(rig);
    if (posed?.model !== model) posed = { model, floats: new Float32Array(12 * model.joints.length), restS: 0 };
    this.posed.set(rig, posed);
    posed.restS -= elapsedS;
    if (posed.restS > 0 || !rig.works) return posed.floats;
    posed.restS = model.radius > LIVELY_SHARE * screenBlocks ? 0 : SLOW_S * (0.5 + Math.random());
    const isLarge = (n: number) => model.sizes[n] >= LEAST_SHARE * screenBlocks;
    for (const [n, isShown] of placeJoints(model.joints, rig.works, rig.pose, this.matrices, isLarge).entries()) {
      if (isShown) packMatrix(this.matrices[n], posed.floats, 12 * n);
      else posed.floats.fill(0, 12 * n, 12 * n + 12);
    }
    return posed.floats;
  }
}
