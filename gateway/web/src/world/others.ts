/** The entities in view, each gliding from where it is shown to where it was last reported. */

import type { Session } from "../net/session";
import { type Appear, SECTION } from "../protocol/messages.gen";
import { type Point, shortWay, type Torus } from "./torus";

const LEAP_BLOCKS = 24;
/** Longer than the gap between reports, so that one that is a little late finds the glide still going. */
const GLIDE = 1.35;
const LONGEST_GAP_MS = 400;
/** Longer than the pause between two bites. */
const ATTACK_S = 2.5;

export class Other {
  readonly entity: number;
  readonly kind: string;
  readonly name: string;
  readonly model: string;
  /** Not wrapped. */
  readonly position: Point;
  yaw: number;
  pitch = 0;
  /** The share that it had left when it was last struck. */
  health = 1;
  sinceStruckS = Infinity;
  /** Since it last struck the player. */
  sinceAttackS = Infinity;
  /** Blocks a second across. */
  speed = 0;
  walkedBlocks = 0;
  /** In a rig. */
  isSeated = false;
  private readonly way: Point = [0, 0, 0];
  private turn = 0;
  private leftMs = 0;
  private gapMs = 100;
  private heardMs = 0;

  constructor({ entity, kind, name, model, x, y, z, yaw }: Appear) {
    [this.entity, this.kind, this.name, this.model] = [entity, kind, name, model];
    [this.position, this.yaw] = [[x, y, z], yaw];
  }

  report(torus: Torus, position: Point, yaw: number, pitch: number, nowMs: number): void {
    const way = torus.offset(this.position, position);
    if (nowMs - this.heardMs < LONGEST_GAP_MS) this.gapMs += (nowMs - this.heardMs - this.gapMs) * 0.3;
    for (let axis = 0; axis < 3; axis++) this.way[axis] = way[axis];
    this.leftMs = Math.hypot(...way) > LEAP_BLOCKS ? 1e-3 : GLIDE * Math.max(this.gapMs, 80);
    [this.turn, this.pitch, this.heardMs] = [shortWay(yaw - this.yaw, 360), pitch, nowMs];
  }

  glide(elapsedMs: number): void {
    const share = this.leftMs > 0 ? Math.min(elapsedMs / this.leftMs, 1) : 0;
    const stride = share * Math.hypot(this.way[0], this.way[2]);
    for (let axis = 0; axis < 3; axis++) {
      this.position[axis] += this.way[axis] * share;
      this.way[axis] *= 1 - share;
    }
    this.yaw += this.turn * share;
    this.turn *= 1 - share;
    this.leftMs -= elapsedMs;
    this.sinceStruckS += elapsedMs / 1000;
    this.sinceAttackS += elapsedMs / 1000;
    this.walkedBlocks += stride;
    this.speed += ((stride * 1000) / Math.max(elapsedMs, 1) - this.speed) * Math.min(elapsedMs / 120, 1);
  }
}

export class Others {
  readonly all = new Map<number, Other>();
  private readonly gone = new Map<number, Other>();

  constructor(
    private readonly session: Session,
    torus: () => Torus,
  ) {
    const { dispatch } = session;
    dispatch.on("entered", () => {
      this.all.clear();
      this.gone.clear();
    });
    dispatch.on("appear", (appear) => this.all.set(appear.entity, new Other(appear)));
    dispatch.on("struck", ({ entity, by, health }) => {
      const [other, attacker] = [this.all.get(entity), this.all.get(by)];
      const isOwn = entity === session.entered?.entity || (other && this.isOwnShip(other));
      // A rock that is rammed is named as the attacker.
      if (attacker && isOwn && attacker.kind !== "rock") attacker.sinceAttackS = 0;
      if (other) [other.health, other.sinceStruckS] = [health, 0];
    });
    dispatch.on("vanish", ({ entity }) => {
      const other = this.all.get(entity);
      if (other) this.gone.set(entity, other);
      this.all.delete(entity);
    });
    dispatch.on("movers", ({ data }) => this.read(new DataView(data.buffer, data.byteOffset, data.length), torus()));
  }

  /** Whoever is attacking the player. */
  get attacker(): Other | undefined {
    return [...this.all.values()].find(({ sinceAttackS }) => sinceAttackS < ATTACK_S);
  }

  /** The players who are at no helm and in no seat. */
  get walkers(): Other[] {
    const pilots = new Set(this.ofKind("craft").map(({ name }) => name));
    return this.ofKind("player").filter(({ name, isSeated }) => !isSeated && !pilots.has(name));
  }

  /** Word of a last blow can come after its victim has vanished. */
  lastSeen(entity: number): Other | undefined {
    return this.all.get(entity) ?? this.gone.get(entity);
  }

  isOwnShip({ kind, name }: Other): boolean {
    return (kind === "craft" || kind === "ship") && name === this.session.welcome?.name;
  }

  ofKind(...kinds: string[]): Other[] {
    return [...this.all.values()].filter(({ kind }) => kinds.includes(kind));
  }

  private read(view: DataView, torus: Torus): void {
    const nowMs = performance.now();
    for (let at = 0; at < view.byteLength; ) {
      const [x0, z0] = [view.getUint16(at, true) * SECTION, view.getInt16(at + 2, true) * SECTION];
      const end = at + 6 + 8 * view.getUint16(at + 4, true);
      for (at += 6; at < end; at += 8) {
        const place: Point = [
          x0 + view.getUint8(at + 2) / 16,
          view.getInt16(at + 4, true) / 16,
          z0 + view.getUint8(at + 3) / 16,
        ];
        const yaw = (view.getUint8(at + 6) * 360) / 256;
        this.all.get(view.getUint16(at, true))?.report(torus, place, yaw, view.getInt8(at + 7), nowMs);
      }
    }
  }
}
