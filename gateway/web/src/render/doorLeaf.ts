/** One cell of a sliding door, which draws aside for whoever comes near. */

import { type Material, Mesh } from "three";
import type { Door } from "../mesh/mesher";
import { JAMB, opensDoor, Slide, slideAxis } from "../world/doors";
import type { Point } from "../world/torus";
import { toBuffers } from "./blockMaterials";

export class DoorLeaf {
  readonly mesh: Mesh;

  /** slide: that of the leaf which it replaces. */
  constructor(
    readonly door: Door,
    material: Material,
    readonly slide = new Slide(),
  ) {
    this.mesh = new Mesh(toBuffers(door.geometry), material);
  }

  /** corner: of its section, in the scene. walkers: feet, from that corner. */
  update(elapsedS: number, corner: Point, walkers: Point[]): void {
    const [x, y, z] = this.door.place;
    this.slide.advance(
      elapsedS,
      walkers.some((feet) => opensDoor([feet[0] - x, feet[1] - y, feet[2] - z])),
    );
    this.mesh.position.set(corner[0] + x, corner[1] + y, corner[2] + z);
    this.mesh.scale.setComponent(slideAxis(this.door.cell), 1 - (1 - JAMB) * this.slide.openness);
  }
}
