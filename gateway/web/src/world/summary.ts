/** A column seen from above, for daylight and for the map. */

import { MIN_Y } from "../protocol/messages.gen";
import type { Catalogue } from "./catalogue";
import { AIR, type Cell } from "./chunk";
import type { Column, Terrain } from "./terrain";

export interface Summary {
  version: number;
  /** By 16 x + z: the y of the highest cell that keeps daylight out. */
  roofs: Int16Array;
  /** The highest cell that is neither air nor a plant, and its y. */
  tops: Cell[];
  heights: Int16Array;
}

export const CLEAR_TEXTURES = ["glass", "frosted"];
const summaries = new WeakMap<Column, Summary>();

/** The y of the highest cell over a place that keeps out daylight (`roofs`) or rain (`heights`). */
export function highestAt(
  terrain: Terrain,
  catalogue: Catalogue,
  x: number,
  z: number,
  of: "roofs" | "heights",
): number {
  const [cellX, cellZ] = [Math.floor(x), Math.floor(z)];
  const column = terrain.column(cellX >> 4, cellZ >> 4);
  return column ? summaryOf(column, catalogue)[of][(cellX & 15) * 16 + (cellZ & 15)] : MIN_Y;
}

export function summaryOf(column: Column, catalogue: Catalogue): Summary {
  const known = summaries.get(column);
  if (known?.version === column.version) return known;
  const [roofs, heights] = [new Int16Array(256).fill(MIN_Y), new Int16Array(256).fill(MIN_Y)];
  const summary = { version: column.version, roofs, heights, tops: new Array<Cell>(256).fill(AIR) };
  let open = 256;
  for (const section of [...new Set([...column.sections.keys(), ...column.laid.keys()])].sort((a, b) => b - a)) {
    const chunk = column.chunk(section);
    if (!open || !chunk || chunk.isEmpty) continue;
    const blocks = chunk.palette.map((cell) => catalogue.block(cell.block));
    const isRoof = blocks.map((block) => block.solid && !CLEAR_TEXTURES.includes(block.texture));
    for (let shaft = 0; shaft < 256; shaft++) {
      for (let y = 15; y >= 0 && roofs[shaft] === MIN_Y; y--) {
        const n = chunk.indices[shaft * 16 + y];
        if (heights[shaft] === MIN_Y && (blocks[n].solid || blocks[n].liquid)) {
          [heights[shaft], summary.tops[shaft]] = [section * 16 + y, chunk.palette[n]];
        }
        if (isRoof[n]) [roofs[shaft], open] = [section * 16 + y, open - 1];
      }
    }
  }
  summaries.set(column, summary);
  return summary;
}
