/** Draws all that packs bring into a world. */

import { Frustum, Group, Matrix4, type PerspectiveCamera } from "three";
import type { Game } from "../../game";
import type { Point } from "../../world/torus";
import type { Air } from "../air";
import { Blasts } from "./blasts";
import { Fleet } from "./fleet";
import { Ordnance } from "./ordnance";
import { Particles } from "./particles";
import { SearchLights } from "./searchLights";
import { Shelf } from "./shelf";
import { Tackle } from "./tackle";

export class RigView {
  readonly group = new Group();
  readonly fleet: Fleet;
  private readonly shelf: Shelf;
  private readonly particles: Particles;
  private readonly layers: Array<Fleet | Tackle | SearchLights | Ordnance | Blasts>;

  constructor(
    private readonly game: Game,
    private readonly air: Air,
  ) {
    const [shelf, particles] = [new Shelf(game.packs.depot, air), new Particles(air)];
    [this.shelf, this.particles, this.fleet] = [shelf, particles, new Fleet(game, shelf)];
    this.layers = [
      this.fleet,
      new Tackle(game, shelf, this.fleet),
      new SearchLights(game, air, particles),
      new Ordnance(game, shelf, particles),
      new Blasts(game, particles),
    ];
    this.group.add(shelf.group, particles.mesh);
    game.session.dispatch.on("entered", () => particles.clear());
  }

  /** Once the camera is in its place. */
  update(elapsedS: number, origin: Point, eye: Point, camera: PerspectiveCamera): void {
    const [{ crew, streaming }, { sight, vision }] = [this.game, this.air.uniforms];
    camera.updateMatrixWorld();
    const seen = new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    const [frustum, magnification] = [new Frustum().setFromProjectionMatrix(seen), camera.projectionMatrix.elements[5]];
    vision.value = crew.berth ? crew.outlook.vision : 0;
    this.shelf.clear(elapsedS);
    for (const layer of this.layers)
      layer.update({ elapsedS, origin, eye, frustum, magnification, sightBlocks: sight.value });
    this.particles.update(elapsedS, streaming.terrain.torus, origin, eye);
  }
}
