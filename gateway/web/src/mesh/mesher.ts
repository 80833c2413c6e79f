/** Turns a volume into quads: hidden faces are left out, like ones are merged, and corners are shaded. */

import { CUBE, NO_COLOUR } from "../protocol/messages.gen";
import type { Cell } from "../world/chunk";
import { type Face, formOf, normalOf } from "../world/shapes";
import type { Point } from "../world/torus";
import { isFlat, isLiquid, type Look, UNKNOWN_LOOK } from "./looks";
import { type Geometry, Quads } from "./quads";
import { isFlowing, LIQUID_TOP, streamFaces } from "./streams";
import { SIDE, STRIDES, type Volume, volumeIndex } from "./volume";

export interface Lamp {
  place: Point;
  colour: number;
}

/** A sliding door, which moves apart from its section. */
export interface Door {
  place: Point;
  cell: Cell;
  /** About the corner of its cell. */
  geometry: Geometry;
}

export interface Meshed {
  solid: Geometry | null;
  clear: Geometry | null;
  lamps: Lamp[];
  doors: Door[];
}

const LAMPS_KEPT = 24;
/** Each costs a draw call. Any more in one section are drawn shut. */
const DOORS_MOVED = 32;
/** By how many of the three cells at a corner are open, and by steps of depth under a roof. */
const OPENNESS = [120, 170, 212, 255];
const DAYLIGHT = [255, 225, 200, 175, 145, 110, 65, 0];
/** A quad's corners along its two axes, anticlockwise. */
const CORNERS = [
  [-1, -1],
  [1, -1],
  [1, 1],
  [-1, 1],
];

export function mesh(volume: Volume, looks: Look[]): Meshed {
  return new Mesher(volume, looks).run();
}

class Mesher {
  private readonly looks: Look[];
  /** By palette entry: it hides and shades its neighbours; it is drawn as a cube. */
  private readonly hides: boolean[];
  private readonly isCube: boolean[];
  private readonly depths = new Uint8Array(SIDE ** 3);
  private readonly solid = new Quads();
  private readonly clear = new Quads();
  private readonly lamps: Lamp[] = [];
  private readonly doors: Door[] = [];

  constructor(
    private readonly volume: Volume,
    looks: Look[],
  ) {
    const { palette, roofs } = volume;
    this.looks = palette.map((cell) => (cell && looks[cell.block]) ?? UNKNOWN_LOOK);
    this.hides = palette.map((cell, n) => !cell || (cell.shape === CUBE && this.looks[n].kind === "opaque"));
    this.isCube = palette.map((cell, n) => {
      const { kind } = this.looks[n];
      return cell?.shape === CUBE && kind !== "air" && !isFlat(kind) && !(isLiquid(kind) && isFlowing(cell));
    });
    for (let at = 0; at < SIDE ** 3; at++) {
      const under = roofs[Math.floor(at / SIDE)] - ((at % SIDE) - 1);
      this.depths[at] = under <= 0 ? 0 : Math.min(2 + (under >> 2), DAYLIGHT.length - 1);
    }
  }

  run(): Meshed {
    for (let axis = 0; axis < 3; axis++) {
      for (const sign of [1, -1]) for (let level = 0; level < 16; level++) this.meshSlice(axis, sign, level);
    }
    for (let n = 0; n < 4096; n++) this.meshDetail(n >> 8, n & 15, (n >> 4) & 15);
    return { solid: this.solid.finish(), clear: this.clear.finish(), lamps: this.lamps, doors: this.doors };
  }

  private meshSlice(axis: number, sign: number, level: number): void {
    const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
    const origin = volumeIndex(0, 0, 0) + level * STRIDES[axis];
    const faces = new Float64Array(256);
    for (let n = 0; n < 256; n++)
      faces[n] = this.faceAt(origin + (n & 15) * STRIDES[u] + (n >> 4) * STRIDES[v], axis, sign);
    for (let n = 0; n < 256; n++) {
      const face = faces[n];
      if (!face) continue;
      // Shading may be stretched only in a direction in which it does not change.
      const [a, b, c, d] = CORNERS.map((_, corner) => (face >> (5 * corner)) & 31);
      let [width, height] = [1, 1];
      while (a === b && c === d && (n & 15) + width < 16 && faces[n + width] === face) width++;
      const row = (offset: number) => faces.subarray(n + 16 * offset, n + 16 * offset + width);
      while (a === d && b === c && (n >> 4) + height < 16 && row(height).every((each) => each === face)) height++;
      for (let offset = 0; offset < height; offset++) row(offset).fill(0);
      this.addFace(face, axis, sign, [level, n & 15, n >> 4], width, height);
    }
  }

  /** 0 if hidden. Otherwise five bits of shading for each corner, one for a liquid's surface, and the palette entry. */
  private faceAt(at: number, axis: number, sign: number): number {
    const { cells, palette } = this.volume;
    const [own, front] = [cells[at], at + sign * STRIDES[axis]];
    if (!this.isCube[own] || this.hides[cells[front]]) return 0;
    const { kind } = this.looks[own];
    const isLike = (other: number) =>
      palette[cells[other]]?.shape === CUBE && palette[cells[other]]?.block === palette[own]?.block;
    if (kind !== "opaque" && isLike(front)) return 0;
    let face = isLiquid(kind) && !isLike(at + 1) && !this.hides[cells[at + 1]] ? 1 << 20 : 0;
    for (let corner = 0; corner < 4; corner++) {
      const first = front + CORNERS[corner][0] * STRIDES[(axis + 1) % 3];
      const second = front + CORNERS[corner][1] * STRIDES[(axis + 2) % 3];
      let [open, depth] = [0, this.depths[front]];
      for (const beside of [first, second, first + second - front]) {
        const isBehindBoth = open === 0 && beside !== first && beside !== second;
        if (!isBehindBoth && !this.hides[cells[beside]]) [open, depth] = [open + 1, depth + this.depths[beside]];
      }
      face |= ((isLiquid(kind) ? 3 : open) | (Math.round(depth / (open + 1)) << 2)) << (5 * corner);
    }
    return face + (own + 1) * 2 ** 21;
  }

  private addFace(face: number, axis: number, sign: number, [level, u, v]: Point, width: number, height: number): void {
    const entry = Math.floor(face / 2 ** 21) - 1;
    const corners = CORNERS.map(([alongU, alongV], corner) => {
      const place: Point = [0, 0, 0];
      place[axis] = level + Number(sign > 0);
      place[(axis + 1) % 3] = u + (alongU > 0 ? width : 0);
      place[(axis + 2) % 3] = v + (alongV > 0 ? height : 0);
      const isUpper = [alongU, sign, alongV][axis] > 0;
      if (face & (1 << 20) && isUpper) place[1] -= 1 - LIQUID_TOP;
      return {
        place,
        openness: OPENNESS[(face >> (5 * corner)) & 3],
        daylight: DAYLIGHT[(face >> (5 * corner + 2)) & 7],
      };
    });
    const normal = [0, 1, 2].map((n) => (n === axis ? sign : 0)) as Point;
    this.quadsFor(entry).add(
      sign > 0 ? corners : corners.reverse(),
      normal,
      axis,
      this.cellOf(entry),
      this.looks[entry],
    );
  }

  /** Plants, shapes, streams, doors and lamps. */
  private meshDetail(x: number, y: number, z: number): void {
    const at = volumeIndex(x, y, z);
    const entry = this.volume.cells[at];
    const [cell, look] = [this.cellOf(entry), this.looks[entry]];
    if (!cell || look.kind === "air") return;
    const shines = cell.glow !== NO_COLOUR || (look.emission >= 0.7 && look.kind !== "lava");
    if (shines && this.lamps.length < LAMPS_KEPT && this.isExposed(at)) {
      const colour = cell.glow !== NO_COLOUR ? cell.glow : cell.tint !== NO_COLOUR ? cell.tint : look.colour;
      this.lamps.push({ place: [x + 0.5, y + 0.5, z + 0.5], colour });
    }
    if (this.isCube[entry]) return;
    const daylight = DAYLIGHT[Math.min(this.depths[at], this.depths[at + 1])];
    const door = look.kind === "sliding" && this.doors.length < DOORS_MOVED ? new Quads() : null;
    for (const face of this.facesOf(at, cell, look)) {
      const normal = normalOf(face);
      const sizes = normal.map(Math.abs);
      const axis = sizes.indexOf(Math.max(...sizes));
      const isFlush = face.every((corner) => corner[axis] === Number(normal[axis] > 0));
      if (isFlush && !door && this.hides[this.volume.cells[at + Math.sign(normal[axis]) * STRIDES[axis]]]) continue;
      const corners = face.map(([dx, dy, dz]) => ({
        place: (door ? [dx, dy, dz] : [x + dx, y + dy, z + dz]) as Point,
        openness: 255,
        daylight,
      }));
      if (isFlat(look.kind)) this.solid.add(corners, [0, 1, 0], look.kind === "ladder" ? axis : 2, cell, look);
      else (door ?? this.quadsFor(entry)).add(corners, normal, axis, cell, look);
    }
    const geometry = door?.finish();
    if (geometry) this.doors.push({ place: [x, y, z], cell, geometry });
  }

  private facesOf(at: number, cell: Cell, { kind }: Look): Face[] {
    if (isLiquid(kind)) return streamFaces(this.volume, at);
    if (kind !== "ladder") return isFlat(kind) ? CROSS : formOf(cell.shape, cell.facing).faces;
    const wall = [STRIDES[2], -STRIDES[2], STRIDES[0], -STRIDES[0]].findIndex(
      (way) => this.hides[this.volume.cells[at + way]],
    );
    const depth = wall < 0 ? 0.5 : wall % 2 ? 0.06 : 0.94;
    return [
      CORNERS.map(
        ([u, v]): Point => (wall < 2 ? [Number(u > 0), Number(v > 0), depth] : [depth, Number(v > 0), Number(u > 0)]),
      ),
    ];
  }

  private isExposed(at: number): boolean {
    return STRIDES.some(
      (stride) => !this.hides[this.volume.cells[at + stride]] || !this.hides[this.volume.cells[at - stride]],
    );
  }

  private cellOf(entry: number): Cell {
    return this.volume.palette[entry] as Cell;
  }

  private quadsFor(entry: number): Quads {
    return ["clear", "water"].includes(this.looks[entry].kind) ? this.clear : this.solid;
  }
}

// biome-ignore format: a table
const CROSS: Point[][] = [
  [[0.02, 0, 0.15], [0.98, 0, 0.85], [0.98, 0.98, 0.85], [0.02, 0.98, 0.15]],
  [[0.02, 0, 0.85], [0.98, 0, 0.15], [0.98, 0.98, 0.15], [0.02, 0.98, 0.85]],
];
