/** The terrain as a body feels it. */

import { CUBE } from "../protocol/messages.gen";
import type { Catalogue } from "../world/catalogue";
import { formOf } from "../world/shapes";
import type { Terrain } from "../world/terrain";
import type { Ground } from "./physics";

export function groundOf(terrain: Terrain, catalogue: Catalogue): Ground {
  const blockAt = (x: number, y: number, z: number) => catalogue.block(terrain.cell(x, y, z)?.block ?? 0);
  return {
    boxesAt(x, y, z) {
      const cell = terrain.cell(x, y, z);
      // What has not loaded is solid, so that nobody falls into it.
      if (!cell) return formOf(CUBE, 0).boxes;
      const { solid, door } = catalogue.block(cell.block);
      // A sliding door has opened for whoever is near enough to touch it.
      return solid && door !== "sliding" ? formOf(cell.shape, cell.facing).boxes : [];
    },
    isLiquid: (x, y, z) => blockAt(x, y, z).liquid,
    isLadder: (x, y, z) => blockAt(x, y, z).climb,
  };
}
