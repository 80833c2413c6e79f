/** A system as it is seen from its space or through a station's windows: the star, bodies and stations. */

import { Color, Group, Mesh, type Object3D, ShaderMaterial, Vector3 } from "three";
import type { Game } from "../game";
import type { Body } from "../protocol/messages.gen";
import { isVoid } from "../world/catalogue";
import type { Point } from "../world/torus";
import { along } from "../world/ways";
import type { Air } from "./air";
import { Firmament } from "./firmament";
import { globeOf } from "./globes";
import { hashOf } from "./patterns";
import { type Sculptor, scrap } from "./sculptor";
import { rockOf, STATION_RADIUS, stationOf } from "./voxelFigures";

const ASTEROID_CELLS = 9;
/** So that a turn is whole when the shaders' clock starts again. */
const TURN_S = { station: 180, body: 900 };

export class Orrery {
  readonly group = new Group();
  private readonly firmament: Firmament;
  private readonly models = new Map<Body, Object3D>();
  private here: Body | undefined;
  private star: Body | undefined;

  constructor(
    private readonly game: Game,
    private readonly air: Air,
    private readonly sculptor: Sculptor,
  ) {
    this.firmament = new Firmament(air);
    this.group.add(this.firmament.sky, this.firmament.dust);
  }

  /** The models are kept for as long as the player stays in the system. */
  show(here: Body | undefined): void {
    [this.here, this.group.visible] = [here, isVoid(here)];
    if (!here || !isVoid(here) || here.system === this.star?.id) return;
    for (const model of this.models.values()) {
      scrap(model);
      model.traverse(
        (part) =>
          part instanceof Mesh &&
          part.material instanceof ShaderMaterial &&
          "toStar" in part.material.uniforms &&
          part.material.dispose(),
      );
    }
    this.models.clear();
    this.star = this.game.catalogue.bodies.get(here.system);
    this.firmament.nebula.setFromColor(new Color().setHSL(0.55 + (hashOf(this.star?.name ?? "") % 40) / 100, 0.7, 0.6));
    for (const body of this.game.catalogue.bodiesOf(here.system)) this.models.set(body, this.modelOf(body));
    this.group.add(...this.models.values());
  }

  wayToStar(eye: Point): Point {
    return this.star ? this.wayTo(this.star, eye) : [0, 1, 0];
  }

  update(origin: Point, eye: Point): void {
    if (!this.group.visible) return;
    const { walker, streaming } = this.game;
    const camera = streaming.terrain.torus.offset(origin, eye);
    for (const [body, model] of this.models) {
      const turns = this.air.uniforms.seconds.value / TURN_S[body.kind === "station" ? "station" : "body"];
      model.position.set(...along(camera, this.wayTo(body, eye), 1));
      [model.rotation.y, model.visible] = [2 * Math.PI * turns, body.kind !== "station" || body.id !== this.here?.id];
    }
    this.firmament.dust.visible = walker.vessel !== null;
    this.firmament.update(origin, walker.body.velocity, (this.star?.radius ?? 1) / Math.hypot(...this.wayToStar(eye)));
  }

  /** From inside a station, all is seen from where that lies. */
  private wayTo({ at }: Body, eye: Point): Point {
    if (this.here?.kind === "station") return along(at, this.here.at, -1);
    return this.game.streaming.terrain.torus.offset(eye, at);
  }

  private modelOf(body: Body): Object3D {
    const [{ catalogue }, seed] = [this.game, hashOf(body.name)];
    if (body.kind !== "station" && body.kind !== "asteroid")
      return globeOf(body, new Vector3(...along(this.star?.at ?? body.at, body.at, -1)), this.air);
    const isStation = body.kind === "station";
    const cells = isStation ? stationOf(catalogue, seed) : rockOf(catalogue, ASTEROID_CELLS, body.colours[0], [], seed);
    const model = this.sculptor.carve(cells, [0.5, 0.5, 0.5]);
    model.scale.setScalar(body.radius / (isStation ? STATION_RADIUS : ASTEROID_CELLS));
    return model;
  }
}
