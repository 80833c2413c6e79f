/** The chips that fly off a block. */

import { BoxGeometry, Color, InstancedMesh, Matrix4, MeshBasicMaterial } from "three";
import type { Point, Torus } from "../world/torus";

const MOST = 96;
const LIFE_S = 0.55;

export class Debris {
  readonly mesh = new InstancedMesh(new BoxGeometry(0.09, 0.09, 0.09), new MeshBasicMaterial(), MOST);
  private chips: Array<{ place: Point; speed: Point; colour: Color; leftS: number }> = [];

  constructor() {
    this.mesh.setColorAt(0, new Color());
    this.mesh.frustumCulled = false;
  }

  scatter(spot: Point, colour: number, count: number): void {
    for (let n = 0; n < count && this.chips.length < MOST; n++) {
      const way = [0, 1, 2].map(() => Math.random() - 0.5);
      const reach = 0.55 / Math.max(...way.map(Math.abs));
      this.chips.push({
        place: spot.map((value, axis) => value + 0.5 + way[axis] * reach) as Point,
        speed: [way[0] * 4, way[1] * 3 + 2.5, way[2] * 4],
        colour: new Color(colour).multiplyScalar(0.7 + 0.4 * Math.random()),
        leftS: LIFE_S * (0.6 + 0.4 * Math.random()),
      });
    }
  }

  update(elapsedS: number, torus: Torus, origin: Point): void {
    const matrix = new Matrix4();
    this.chips = this.chips.filter((chip) => chip.leftS > elapsedS);
    for (const [n, chip] of this.chips.entries()) {
      chip.leftS -= elapsedS;
      chip.speed[1] -= 14 * elapsedS;
      for (let axis = 0; axis < 3; axis++) chip.place[axis] += chip.speed[axis] * elapsedS;
      const size = Math.min((2 * chip.leftS) / LIFE_S, 1);
      this.mesh.setMatrixAt(n, matrix.makeScale(size, size, size).setPosition(...torus.offset(origin, chip.place)));
      this.mesh.setColorAt(n, chip.colour);
    }
    [this.mesh.count, this.mesh.visible, this.mesh.instanceMatrix.needsUpdate] = [
      this.chips.length,
      this.chips.length > 0,
      true,
    ];
    if (this.mesh.instanceColor) this.mesh.instanceColor.needsUpdate = true;
  }
}
