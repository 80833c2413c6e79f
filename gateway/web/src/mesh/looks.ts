/** What the mesher needs to know of each kind of block. */

import type { BlockType } from "../protocol/messages.gen";
import { CLEAR_TEXTURES } from "../world/summary";

export type Kind = "air" | "opaque" | "clear" | "water" | "lava" | "plant" | "flame" | "ladder" | "sliding";

export interface Look {
  kind: Kind;
  /** Layers of the texture array: top, side and bottom. */
  layers: [number, number, number];
  colour: number;
  emission: number;
}

export const UNKNOWN_LOOK: Look = { kind: "opaque", layers: [0, 0, 0], colour: 0xb040b0, emission: 0 };

export function kindOf(block: BlockType): Kind {
  if (block.id === 0) return "air";
  if (block.liquid) return block.emission ? "lava" : "water";
  if (block.door === "sliding") return "sliding";
  if (!block.solid) return block.climb ? "ladder" : block.heat ? "flame" : "plant";
  return CLEAR_TEXTURES.includes(block.texture) ? "clear" : "opaque";
}

/** Drawn as a picture on planes, with no body. */
export function isFlat(kind: Kind): boolean {
  return kind === "plant" || kind === "flame" || kind === "ladder";
}

export function isLiquid(kind: Kind): boolean {
  return kind === "water" || kind === "lava";
}

export function channelsOf(colour: number): [number, number, number] {
  return [(colour >> 16) & 255, (colour >> 8) & 255, colour & 255];
}
