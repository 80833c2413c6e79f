/** A section with a rim of one cell all round: all that is needed to mesh it. */

import { MIN_Y } from "../protocol/messages.gen";
import type { Catalogue } from "../world/catalogue";
import { AIR, type Cell } from "../world/chunk";
import { summaryOf } from "../world/summary";
import type { Column, Terrain } from "../world/terrain";

export const SIDE = 18;
/** From a cell to its neighbour along x, y and z. */
export const STRIDES = [SIDE * SIDE, 1, SIDE];

export interface Volume {
  /** Null stands for terrain that is not held. */
  palette: Array<Cell | null>;
  cells: Uint16Array;
  /** By SIDE * x + z: the y, within the section, of the highest cell that keeps daylight out. */
  roofs: Int16Array;
}

/** Each coordinate runs from -1 to 16. */
export function volumeIndex(x: number, y: number, z: number): number {
  return (x + 1) * STRIDES[0] + (y + 1) + (z + 1) * STRIDES[2];
}

export function emptyVolume(): Volume {
  return { palette: [AIR, null], cells: new Uint16Array(SIDE ** 3), roofs: new Int16Array(SIDE * SIDE).fill(MIN_Y) };
}

const UNHELD = 1;
/** For the chunk before, this one and the next: its first and last cell that is in the volume. */
const SPANS = [
  [15, 15],
  [0, 15],
  [0, 0],
];

export function cutVolume(terrain: Terrain, catalogue: Catalogue, centre: Column, section: number): Volume {
  const volume = emptyVolume();
  const { palette, cells, roofs } = volume;
  for (let n = 0; n < 27; n++) {
    const [dx, dz, dy] = [Math.floor(n / 9) - 1, (Math.floor(n / 3) % 3) - 1, (n % 3) - 1];
    const column = terrain.column(centre.cx + dx, centre.cz + dz);
    const chunk = column?.chunk(section + dy);
    const summary = dy === 0 && column ? summaryOf(column, catalogue) : null;
    const numbers: number[] = [];
    const [[x0, x1], [y0, y1], [z0, z1]] = [SPANS[dx + 1], SPANS[dy + 1], SPANS[dz + 1]];
    for (let x = x0; x <= x1; x++) {
      for (let z = z0; z <= z1; z++) {
        const [shaft, start] = [x * 16 + z, volumeIndex(x + 16 * dx, 16 * dy, z + 16 * dz)];
        if (summary) roofs[(x + 16 * dx + 1) * SIDE + z + 16 * dz + 1] = summary.roofs[shaft] - 16 * section;
        for (let y = y0; y <= y1; y++) {
          const own = chunk ? chunk.indices[shaft * 16 + y] : 0;
          numbers[own] ??= chunk ? palette.push(chunk.palette[own]) - 1 : UNHELD;
          cells[start + y] = numbers[own];
        }
      }
    }
  }
  for (const { spot, cell } of terrain.guesses) {
    const place = terrain.torus.offset([centre.cx * 16, section * 16, centre.cz * 16], spot);
    if (place.every((value) => value >= -1 && value <= 16)) cells[volumeIndex(...place)] = palette.push(cell) - 1;
  }
  return volume;
}
