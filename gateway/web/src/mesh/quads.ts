/** Gathers quads into the vertex arrays that the terrain's shader reads. */

import { NO_COLOUR } from "../protocol/messages.gen";
import type { Cell } from "../world/chunk";
import type { Point } from "../world/torus";
import { channelsOf, isFlat, isLiquid, type Look } from "./looks";

export interface Geometry {
  position: Float32Array;
  /** The normal, and the axis along which the texture is projected. */
  facing: Int8Array;
  /** Texture layer; and from 0 to 255: openness, daylight and emission. */
  surface: Uint16Array;
  /** A colour, and the block's own brightness; 0 for no tint. */
  tint: Uint8Array;
  /** A colour, and 1 for a liquid, 2 for the tip of a plant or 3 for that of a flame. */
  glow: Uint8Array;
  index: Uint32Array;
}

export interface Corner {
  place: Point;
  openness: number;
  daylight: number;
}

export class Quads {
  private readonly parts = { position: [], facing: [], surface: [], tint: [], glow: [], index: [] } as Record<
    keyof Geometry,
    number[]
  >;

  add(corners: Corner[], normal: Point, axis: number, cell: Cell, look: Look): void {
    const { position, facing, surface, tint, glow, index } = this.parts;
    const first = position.length / 3;
    const layer = look.layers[axis !== 1 ? 1 : normal[1] > 0 ? 0 : 2];
    const brightness = Math.max(1, channelsOf(look.colour).reduce((sum, channel) => sum + channel) / 3);
    const tinted = cell.tint === NO_COLOUR ? [0, 0, 0, 0] : [...channelsOf(cell.tint), brightness];
    const [red, green, blue] = channelsOf(Math.max(cell.glow, 0));
    for (const { place, openness, daylight } of corners) {
      const isTip = place[1] > corners[0].place[1];
      position.push(place[0], place[1], place[2]);
      facing.push(normal[0] * 127, normal[1] * 127, normal[2] * 127, axis);
      surface.push(layer, openness, daylight, look.emission * 255);
      tint.push(tinted[0], tinted[1], tinted[2], tinted[3]);
      glow.push(red, green, blue, isLiquid(look.kind) ? 1 : (isTip && TIPS[look.kind]) || 0);
    }
    // Split along the brighter diagonal, or one dark corner would streak across the whole quad.
    const from = corners[0].openness + corners[2].openness < corners[1].openness + corners[3].openness ? 1 : 0;
    for (const corner of isFlat(look.kind) ? TWO_SIDED : ONE_SIDED) index.push(first + ((from + corner) & 3));
  }

  finish(): Geometry | null {
    const { position, facing, surface, tint, glow, index } = this.parts;
    if (!index.length) return null;
    return {
      position: new Float32Array(position),
      facing: new Int8Array(facing),
      surface: new Uint16Array(surface),
      tint: new Uint8Array(tint),
      glow: new Uint8Array(glow),
      index: new Uint32Array(index),
    };
  }
}

const TIPS: Record<string, number> = { plant: 2, flame: 3 };
const ONE_SIDED = [0, 1, 2, 0, 2, 3];
const TWO_SIDED = [...ONE_SIDED, 2, 1, 0, 3, 2, 0];
