/** The rigs in view, with their crews, and the players who are on their way down from one. */

import type { Session } from "../net/session";
import type { RigType } from "../packs/definitions";
import type { Packs } from "../packs/packs";
import { type Appear, type Descent, type Rig as Report, type Seat, TICK_S } from "../protocol/messages.gen";
import type { Other, Others } from "../world/others";
import type { Streaming } from "../world/streaming";
import type { Point, Torus } from "../world/torus";
import { along } from "../world/ways";
import { Glide } from "./glide";
import { type Facing, type Pose, readPoses, restingAt, toWorld } from "./pose";
import { Shots } from "./shots";
import { Works } from "./works";

/** A seat is at its user's hips, this far above where their feet would be. */
export const HIP_BLOCKS = 0.75;

export class Rig {
  readonly entity: number;
  /** Its id in the packs. */
  readonly model: string;
  readonly owner: string;
  paint = 0;
  /** The share that it has left. At 0 it is a wreck. */
  health = 1;
  /** The entity in each seat. */
  crew: Array<number | null> = [];
  switches = new Set<string>();
  isLocked = false;
  isInert = false;
  carrier: number | null = null;
  /** Null on a chain. */
  rack: number | null = null;
  /** As it is shown. */
  pose: Pose;
  /** Of that pose, in blocks a tick. */
  velocity: Point = [0, 0, 0];
  /** The server's word, smoothed. */
  readonly glide: Glide;
  /** Null while it has no type. */
  works: Works | null = null;
  /** Its first `rig` has come. */
  isKnown = false;

  constructor(
    { entity, model, name, x, y, z, yaw }: Appear,
    private readonly packs: Pick<Packs, "index">,
  ) {
    [this.entity, this.model, this.owner] = [entity, model, name];
    this.pose = restingAt([x, y, z], -yaw);
    this.glide = new Glide(this.pose);
  }

  /** Missing while it is inert, and until the index has come. A reload gives another object. */
  get type(): RigType | undefined {
    return this.isInert ? undefined : this.packs.index.vehicles.get(this.model);
  }

  /** Where a point of its model is in the world. */
  point(local: Point, isOnTurret = false): Point {
    return toWorld(this.pose, local, isOnTurret ? this.type?.values.turretposition : undefined);
  }

  seatPoint(seat: number): Point {
    const figures = this.type?.seats[seat]?.figures;
    return this.point(figures?.at ?? [0, 0, 0], figures?.on_turret);
  }
}

export class Rigs {
  readonly all = new Map<number, Rig>();
  /** By the entity of the player, who may be this one. */
  readonly descents = new Map<number, Descent>();
  /** The player's own, anywhere in this world, by entity. */
  private readonly owned = new Map<number, { model: string; at: Point }>();
  /** Where the player sits, as the server last said. */
  seat: Seat | null = null;
  /** While it is set, the player's rig is shown so. Set it before `advance`. */
  predicted: Pose | null = null;
  /** The player's view, in the world and in the packs' frame. Their weapons and cameras follow it. */
  aim: Facing = { yaw: 0, pitch: 0 };
  /** The player's own figure is left out, and so are the parts that the pack hides from them. */
  isFirstPerson = true;
  readonly shots: Shots;
  /** The weapon that the player has chosen, by its place, and whether it is being reloaded. */
  weapon: { weapon: number | null; is_reloading: boolean } = { weapon: null, is_reloading: false };

  constructor(
    private readonly session: Session,
    packs: Pick<Packs, "index">,
    private readonly others: Others,
    private readonly streaming: Streaming,
  ) {
    const { dispatch } = session;
    this.shots = new Shots(dispatch, streaming);
    this.shots.onLaunch.push(({ shot }) =>
      this.all.get(shot.by ?? -1)?.works?.fire(shot.weapon ?? -1, packs.index.weapons),
    );
    dispatch.on("entered", () => {
      this.all.clear();
      this.descents.clear();
      this.owned.clear();
      [this.seat, this.predicted] = [null, null];
    });
    dispatch.on("appear", (appear) => {
      this.forget(appear.entity);
      if (appear.kind === "rig") this.all.set(appear.entity, new Rig(appear, packs));
    });
    dispatch.on("vanish", ({ entity }) => this.forget(entity));
    dispatch.on("rig", (report) => this.learn(report));
    dispatch.on("poses", ({ data }) => {
      for (const [entity, pose] of readPoses(data)) this.all.get(entity)?.glide.report(this.torus, pose);
    });
    dispatch.on("seat", (seat) => {
      if (seat.entity !== this.seat?.entity) this.predicted = null;
      this.seat = seat.entity === null ? null : seat;
    });
    dispatch.on("own_rig", ({ entity, model, at }) => {
      if (at) this.owned.set(entity, { model, at });
      else this.owned.delete(entity);
    });
    dispatch.on("weapon", (weapon) => {
      this.weapon = weapon;
    });
    dispatch.on("descent", (descent) => {
      const other = others.all.get(descent.entity);
      other?.report(this.torus, descent.at, other.yaw, other.pitch, performance.now());
      if (descent.how === null) this.descents.delete(descent.entity);
      else this.descents.set(descent.entity, descent);
    });
  }

  /** The one that the player sits in, or flies from afar. */
  get own(): Rig | undefined {
    return this.all.get(this.seat?.entity ?? -1);
  }

  /** The rigs that belong to the player, but for the one that they are in. One in view is where it is seen. */
  get parked(): Array<{ model: string; at: Point }> {
    return [...this.owned]
      .filter(([entity]) => entity !== this.seat?.entity)
      .map(([entity, { model, at }]) => ({ model, at: this.all.get(entity)?.pose.at ?? at }));
  }

  /** The other players who sit in other rigs, but for those who fly drones. */
  get riders(): Other[] {
    return [...this.all.values()]
      .flatMap((rig) => (rig === this.own ? [] : rig.crew.slice(Number(rig.type?.values.uav ?? 0))))
      .flatMap((entity) => this.others.all.get(entity ?? -1) ?? []);
  }

  /** Of whoever is in a seat, like `aim`. */
  viewFrom(rig: Rig, seat: number): Facing | null {
    const entity = rig.crew[seat] ?? null;
    if (entity === this.session.entered?.entity) return this.aim;
    const other = this.others.all.get(entity ?? -1);
    return other ? { yaw: -other.yaw, pitch: -other.pitch } : null;
  }

  /** After the others have glided, since it puts the crews in their seats. */
  advance(elapsedS: number): void {
    const [torus, { own, predicted }] = [this.torus, this];
    for (const rig of this.all.values()) rig.glide.advance(elapsedS);
    this.shots.advance(elapsedS);
    const lead = own && predicted && torus.offset(own.glide.pose.at, predicted.at);
    for (const other of this.others.all.values()) other.isSeated = false;
    for (const rig of this.all.values()) {
      const before = rig.pose.at;
      rig.pose = (rig === own && predicted) || rig.glide.pose;
      // What the player carries keeps up with their prediction.
      if (lead && rig.carrier === own.entity) rig.pose = { ...rig.pose, at: along(rig.pose.at, lead, 1) };
      if (elapsedS > 0) rig.velocity = along([0, 0, 0], torus.offset(before, rig.pose.at), TICK_S / elapsedS);
      const type = rig.isKnown ? rig.type : undefined;
      if (rig.works?.type !== type) rig.works = type ? new Works(rig, type) : null;
      rig.works?.advance(elapsedS, this);
      this.others.all.get(rig.entity)?.position.splice(0, 3, ...rig.pose.at);
      for (const [seat, entity] of rig.crew.entries()) {
        const other = this.others.all.get(entity ?? -1);
        if (!other) continue;
        other.isSeated = true;
        other.position.splice(0, 3, ...along(rig.seatPoint(seat), [0, -1, 0], HIP_BLOCKS));
      }
    }
  }

  private get torus(): Torus {
    return this.streaming.terrain.torus;
  }

  private forget(entity: number): void {
    this.all.delete(entity);
    this.descents.delete(entity);
  }

  private learn({ entity, paint, health, crew, switches, is_locked, is_inert, carrier, rack, pose }: Report): void {
    const rig = this.all.get(entity);
    if (!rig) return;
    [rig.paint, rig.health, rig.crew, rig.switches] = [paint, health, crew, new Set(switches)];
    [rig.isLocked, rig.isInert, rig.carrier, rig.rack] = [is_locked, is_inert, carrier, rack];
    for (const [, each] of readPoses(pose)) {
      if (rig.isKnown) rig.glide.report(this.torus, each);
      else rig.glide.leap(each);
    }
    if (!rig.isKnown) rig.pose = rig.glide.pose;
    rig.isKnown = true;
  }
}
