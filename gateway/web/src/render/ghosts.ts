/** The cells that a wreck still lacks, as pale blocks where they belong, or round a wrong one. */

import { BoxGeometry, Color, InstancedMesh, Matrix4, MeshBasicMaterial } from "three";
import type { Game } from "../game";
import { gapsOf } from "../play/wrecks";
import type { Point } from "../world/torus";

const MOST = 512;
const PALE = new Color(0x7fe9f5);

export class Ghosts {
  readonly mesh = new InstancedMesh(
    new BoxGeometry(1.02, 1.02, 1.02).translate(0.5, 0.5, 0.5),
    new MeshBasicMaterial({ transparent: true, opacity: 0.35, depthWrite: false }),
    MOST,
  );

  constructor(private readonly game: Game) {
    this.mesh.setColorAt(0, PALE);
    this.mesh.frustumCulled = false;
  }

  update(origin: Point): void {
    const [{ mesh }, { streaming, catalogue }, gaps] = [this, this.game, gapsOf(this.game).slice(0, MOST)];
    [mesh.count, mesh.visible] = [gaps.length, gaps.length > 0];
    for (const [n, [x, y, z, block]] of gaps.entries()) {
      mesh.setMatrixAt(n, new Matrix4().setPosition(...streaming.terrain.torus.offset(origin, [x, y, z])));
      mesh.setColorAt(n, new Color(catalogue.block(block).colour).lerp(PALE, 0.6));
    }
    for (const buffer of [mesh.instanceMatrix, mesh.instanceColor]) if (buffer) buffer.needsUpdate = mesh.visible;
  }
}
