/** Makes models that can move and turn out of cells, which look as they do in the terrain. */

import { Group, Mesh, type Object3D } from "three";
import type { Look } from "../mesh/looks";
import { mesh } from "../mesh/mesher";
import { emptyVolume, type Volume, volumeIndex } from "../mesh/volume";
import type { Cell } from "../world/chunk";
import type { Placed } from "../world/terrain";
import type { Point } from "../world/torus";
import { along } from "../world/ways";
import { type BlockMaterials, toBuffers } from "./blockMaterials";

export class Sculptor {
  constructor(
    private readonly materials: BlockMaterials,
    private readonly looks: () => Look[],
  ) {}

  /** middle: the point among the cells that becomes the model's origin. Its clones share its geometry. */
  carve(cells: Placed[], middle: Point): Group {
    const model = new Group();
    for (const { corner, volume } of volumesOf(cells)) {
      const { solid, clear, doors } = mesh(volume, this.looks());
      const pieces = [{ geometry: solid }, { geometry: clear }, ...doors].map((piece) => ({
        place: [0, 0, 0] as Point,
        ...piece,
      }));
      for (const { geometry, place } of pieces) {
        if (!geometry) continue;
        const piece = new Mesh(toBuffers(geometry), this.materials[geometry === clear ? "clear" : "solid"]);
        piece.position.set(...along(along(corner, place, 1), middle, -1));
        model.add(piece);
      }
    }
    return model;
  }
}

/** Frees what it holds on the graphics card. Whatever shares that uploads it again. */
export function scrap(model: Object3D): void {
  model.removeFromParent().traverse((part) => part instanceof Mesh && part.geometry.dispose());
}

function volumesOf(cells: Placed[]): Array<{ corner: Point; volume: Volume }> {
  const low = [0, 1, 2].map((axis) => cells.reduce((least, { spot }) => Math.min(least, spot[axis]), Infinity));
  const cornerOf = (spot: Point) => spot.map((at, axis) => at - ((at - low[axis]) & 15)) as Point;
  const corners = new Map(cells.map(({ spot }) => [cornerOf(spot).join(), cornerOf(spot)]));
  return [...corners.values()].map((corner) => {
    const [volume, entries] = [emptyVolume(), new Map<Cell, number>()];
    for (const { spot, cell } of cells) {
      const place = along(spot, corner, -1);
      if (place.some((at) => at < -1 || at > 16)) continue;
      const entry = entries.get(cell) ?? volume.palette.push(cell) - 1;
      entries.set(cell, entry);
      volume.cells[volumeIndex(...place)] = entry;
    }
    return { corner, volume };
  });
}
