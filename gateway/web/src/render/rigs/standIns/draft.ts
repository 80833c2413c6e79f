/** The measures of a rig that has no model, and the stand-in so far. */

import type { PartFigures, PartType, RigType } from "../../../packs/definitions";
import type { Point } from "../../../world/torus";
import { along, clamp } from "../../../world/ways";
import type { Piece } from "../model";
import { block, body, piecesOf, rod, type Solid } from "../shapes";

export const [OWN, DARK, STEEL, GLASS] = [0, 0x2b2f36, 0x7d8590, 0x24465e];
/** The floor of the main box. */
export const FLOOR = -0.35;
/** Of each sort of detail. */
const MOST = 24;
export const X: Point = [1, 0, 0];

export class Draft {
  readonly pieces: Piece[] = [];
  readonly parts: PartType[] = [];
  /** Of its trunk, which is the boxes on its centre line. `wide` and `tall` are halves. */
  readonly nose: number;
  readonly tail: number;
  readonly y: number;
  readonly wide: number;
  readonly tall: number;
  readonly length: number;
  readonly seat: Point;

  constructor(readonly type: RigType) {
    const central = type.boxes.slice(1, 4 * MOST).filter(({ at, width }) => Math.abs(at[0]) < Math.abs(width) / 2);
    const boxes = central.length ? central : type.boxes.slice(0, 1);
    const seats = type.values.uav ? [] : type.seats.map(({ figures }) => figures.at);
    const ends = [...type.boxes.slice(0, 1), ...boxes].flatMap(({ at, width }) => [
      at[2] - width / 2,
      at[2] + width / 2,
    ]);
    ends.push(...seats.flatMap(([, , z]) => [z - 0.8, z + 0.8]));
    [this.nose, this.tail] = [Math.max(...ends), Math.min(...ends)];
    this.length = this.nose - this.tail;
    this.y = median(boxes.map(({ at }) => at[1]));
    this.wide = clamp(median(boxes.map(({ width }) => width)) / 2, 0.1, 40);
    this.tall = clamp(median(boxes.map(({ height }) => height)) / 2, 0.1, 40);
    this.seat = type.seats[0].figures.at;
  }

  /** The places of the mounts that are outside its trunk. */
  get stores(): Point[] {
    const places = new Map(this.type.batteries.flatMap(({ mounts }) => mounts.map(({ at }) => [String(at), at])));
    return [...places.values()].filter(([x]) => Math.abs(x) > this.wide * 0.7).slice(0, MOST);
  }

  /** Of the parts that the pack names. */
  find(...keys: string[]): PartType[] {
    return this.type.parts.filter(({ key }) => keys.includes(key)).slice(0, MOST);
  }

  add(...solids: Solid[]): void {
    this.pieces.push(...piecesOf("body", ...solids));
  }

  /** Gives its name. */
  addPart(key: string, figures: Partial<PartFigures>, parent: string | null, ...solids: Solid[]): string {
    const name = `part${this.parts.length}`;
    this.parts.push({ name, key, parent, figures });
    this.pieces.push(...piecesOf(name, ...solids));
    return name;
  }

  addBlades(
    key: string,
    { pivot = [0, 0, 0], axis = [0, 1, 0], folds }: Partial<PartFigures>,
    length: number,
    parent: string | null = null,
  ): void {
    const isFlat = Math.abs(axis[1]) > Math.hypot(axis[0], axis[2]);
    const [way, chord]: [Point, number] = [isFlat ? [0, 0, -1] : [0, 1, 0], 0.06 + 0.04 * length];
    const size: Point = isFlat
      ? [chord, 0.04, length]
      : Math.abs(axis[0]) > Math.abs(axis[2])
        ? [0.04, length, chord]
        : [chord, length, 0.04];
    const figures = { pivot, axis, folds, blades: isFlat ? 4 : 3, spacing: isFlat ? 90 : 120 };
    this.addPart(key, figures, parent, block(along(pivot, way, length / 2), size, DARK));
  }

  /** Each on a pylon from the wing. */
  addStores(wingY: number, wingZ: number): void {
    for (const at of this.stores)
      this.add(
        rod(along(at, [0, 0, 1], -1.1), along(at, [0, 0, 1], 0.4), 0.15, STEEL, 6, 0.1),
        rod(along(at, [0, 0, 1], -0.4), [at[0], wingY, wingZ - 0.4], 0.06, DARK, 4),
      );
  }

  /** A turret that turns, with a barrel that rises and recoils, for the first weapon. */
  addTurret(foot: Point, radius: number, height: number, barrel: number): void {
    const [[x, y, z], weapons] = [foot, this.type.batteries.slice(0, 1).map(({ weapon }) => weapon)];
    const rib = (along: number, scale: number) =>
      [z + along * radius, y + height / 2, radius * scale, (height / 2) * scale] as const;
    const shell = body([[...rib(-1.15, 0.8)], [...rib(-0.6, 1)], [...rib(0.4, 1)], [...rib(1.1, 0.55)]], OWN, 0.3, x);
    const hatch = rod(
      [x + 0.35 * radius, y, z - 0.3 * radius],
      [x + 0.35 * radius, y + 1.12 * height, z - 0.3 * radius],
      0.28 * radius,
      STEEL,
    );
    const [isMount, pivot]: [boolean, Point] = [this.type.kind === "vehicles", [x, y + height / 2, z + 0.7 * radius]];
    const turns = { weapons, pivot: foot, follows_yaw: true };
    const rises = { pivot, follows_pitch: true, recoil: 0.1 * barrel, type: 2, shown_in_first_person: true };
    const [muzzle, bore] = [along(pivot, [0, 0, 1], barrel), 0.04 + 0.02 * barrel];
    const gun = [rod(pivot, muzzle, bore, STEEL), rod(pivot, along(pivot, [0, 0, 1], 0.3 * barrel), 1.7 * bore, DARK)];
    const turret = this.addPart(isMount ? "addpart" : "addpartweapon", turns, null, shell, hatch);
    this.addPart(isMount ? "addchildpart" : "addpartweaponchild", rises, turret, ...gun);
  }
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[(values.length - 1) >> 1];
}
