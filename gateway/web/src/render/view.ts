/** Draws the game as the player sees it. */

import { ColorManagement, LinearSRGBColorSpace, PerspectiveCamera, Scene, Vector3, WebGLRenderer } from "three";
import type { Game } from "../game";
import { MeshPool } from "../mesh/pool";
import type { Settings } from "../store/settings";
import { isVoid } from "../world/catalogue";
import { summaryOf } from "../world/summary";
import type { Point } from "../world/torus";
import { clamp, RADIANS } from "../world/ways";
import { Air } from "./air";
import { Avatars } from "./avatars";
import { BlockMaterials } from "./blockMaterials";
import { Bursts } from "./bursts";
import { Cursor } from "./cursor";
import { Debris } from "./debris";
import { Downpour } from "./downpour";
import { Ghosts } from "./ghosts";
import { Gunfire } from "./gunfire";
import { HeldItem } from "./heldItem";
import { Menagerie } from "./menagerie";
import { NameTags } from "./nameTags";
import { Orrery } from "./orrery";
import { RigView } from "./rigs/rigView";
import { Sculptor } from "./sculptor";
import { Sky } from "./sky";
import { TerrainView } from "./terrainView";
import { Traffic } from "./traffic";
import { Wardrobe } from "./wardrobe";

ColorManagement.enabled = false;

/** Throws if the browser has no WebGL 2. */
export function createRenderer(): WebGLRenderer {
  const renderer = new WebGLRenderer({ antialias: true, powerPreference: "high-performance" });
  renderer.outputColorSpace = LinearSRGBColorSpace;
  return renderer;
}

export class View {
  wardrobe: Wardrobe;
  readonly terrain: TerrainView;
  private readonly scene = new Scene();
  private readonly camera = new PerspectiveCamera(70, 1, 0.08, 600);
  readonly air = new Air();
  private readonly materials = new BlockMaterials(this.air);
  private readonly sky = new Sky(this.air);
  private readonly avatars = new Avatars(this.air);
  private readonly tags: NameTags;
  private readonly downpour = new Downpour(this.air);
  private readonly menagerie: Menagerie;
  private readonly bursts: Bursts;
  private readonly orrery: Orrery;
  private readonly traffic: Traffic;
  readonly rigs: RigView;
  private readonly ghosts: Ghosts;
  private readonly cursor = new Cursor();
  private readonly debris = new Debris();
  private readonly held = new HeldItem(this.air, this.materials);
  private size = "";
  private origin: Point = [0, 0, 0];

  constructor(
    readonly renderer: WebGLRenderer,
    private readonly game: Game,
    private readonly settings: Settings,
  ) {
    const [{ catalogue, session, streaming, hands }, pool] = [game, new MeshPool()];
    this.wardrobe = new Wardrobe(catalogue);
    this.terrain = new TerrainView(catalogue, pool, this.materials);
    this.menagerie = new Menagerie(game, this.air);
    this.tags = new NameTags(game.survey);
    this.bursts = new Bursts(game);
    const sculptor = new Sculptor(this.materials, () => this.wardrobe.looks);
    this.orrery = new Orrery(game, this.air, sculptor);
    this.traffic = new Traffic(game, sculptor);
    this.ghosts = new Ghosts(game);
    this.rigs = new RigView(game, this.air);
    new Gunfire(game, this.bursts).listen();
    this.camera.rotation.order = "YXZ";
    const layers = [this.sky, this.avatars, this.tags, this.cursor, this.debris, this.downpour, this.ghosts].map(
      (layer) => layer.mesh,
    );
    this.scene.add(
      this.camera.add(this.held.group),
      this.terrain.group,
      this.menagerie.group,
      this.bursts.group,
      this.orrery.group,
      this.traffic.group,
      this.rigs.group,
      ...layers,
    );
    session.dispatch.on("entered", ({ world }) => {
      if (this.wardrobe.looks.length !== catalogue.blocks.length) {
        this.wardrobe = new Wardrobe(catalogue);
        this.materials.uniforms.faces.value?.dispose();
        this.materials.uniforms.faces.value = this.wardrobe.toTexture();
        pool.setLooks(this.wardrobe.looks);
      }
      const body = catalogue.bodies.get(world);
      if (body) this.air.setBody(body);
      if (body) this.sky.setBody(body, [...catalogue.bodies.values()]);
      this.orrery.show(body);
      this.sky.mesh.visible = !isVoid(body);
      this.terrain.show(streaming.terrain);
    });
    hands.onDeed.push((deed, spot, cell) => {
      this.held.jab();
      const colour = cell.tint >= 0 ? cell.tint : catalogue.block(cell.block).colour;
      if (deed !== "place") this.debris.scatter(spot, colour, deed === "break" ? 18 : 5);
    });
    game.encounters.onBlow.push(() => this.held.jab());
    session.dispatch.on("struck", ({ entity, health }) => {
      const other = game.others.all.get(entity);
      if (!other || (game.isInSpace && other.kind !== "player")) return;
      const [x, y, z] = other.position;
      const colour = game.survey.species.get(other.model)?.colours[0] ?? 0xe9edf2;
      this.debris.scatter([x - 0.5, y + game.survey.heightOf(other) / 2 - 0.5, z - 0.5], colour, health > 0 ? 6 : 30);
    });
  }

  draw(elapsedS: number): void {
    const { walker, hands, others, streaming, encounters, climate, catalogue, crew } = this.game;
    const [{ torus }, { eye }] = [streaming.terrain, walker.vessel ? this.game.flier : (crew.lens ?? walker)];
    const origin = eye.map((value) => Math.floor(value / 16) * 16) as Point;
    this.origin = origin;
    this.fit();
    this.camera.position.set(...torus.offset(origin, eye));
    const { yaw, pitch, roll } = crew.lens ?? { yaw: -walker.yaw, pitch: -walker.pitch, roll: 0 };
    this.camera.rotation.set(-pitch * RADIANS, (180 - yaw) * RADIANS, -roll * RADIANS);
    this.breathe(elapsedS, eye);
    this.terrain.update(origin, eye);
    const players = others.walkers;
    this.terrain.slideDoors(elapsedS, [walker.body.position, ...players.map(({ position }) => position)]);
    this.avatars.update(players, torus, origin, eye);
    this.menagerie.update(origin);
    this.orrery.update(origin, eye);
    this.traffic.update(elapsedS, origin);
    this.ghosts.update(origin);
    this.rigs.update(elapsedS, origin, eye, this.camera);
    this.bursts.update(elapsedS, origin);
    this.downpour.update(elapsedS, climate.here, streaming.terrain, catalogue, origin, eye);
    this.downpour.mesh.visible &&= !isVoid(this.game.body);
    this.tags.update(
      elapsedS,
      [...players, ...this.game.rigs.riders, ...others.ofKind("settler", "vendor", "companion")],
      torus,
      origin,
      eye,
      walker.gaze,
      encounters.target?.other,
    );
    const aimed = encounters.target && !hands.progress ? null : hands.target;
    this.cursor.update(aimed && torus.offset(origin, aimed.spot), hands.progress);
    this.debris.update(elapsedS, torus, origin);
    this.held.group.visible = !walker.vessel && !walker.isCarried && this.game.zoom === 1;
    this.held.hold(encounters.wielded?.item ?? hands.held, this.wardrobe.looks);
    this.held.update(elapsedS, walker.walkedBlocks, hands.progress > 0);
    this.renderer.render(this.scene, this.camera);
  }

  /** Where a place was last drawn, from -1 to 1 to the right and up; or, if it is behind, which way to turn. scale: of a block there. */
  project(place: Point): { x: number; y: number; isAhead: boolean; scale: number } {
    const { matrixWorldInverse, projectionMatrix } = this.camera;
    const seen = new Vector3(...this.game.streaming.terrain.torus.offset(this.origin, place));
    const { x, y, z } = seen.applyMatrix4(matrixWorldInverse);
    const [[wide], tall, depth] = [projectionMatrix.elements, projectionMatrix.elements[5], Math.abs(z) + 1e-3];
    return { x: (wide * x) / depth, y: (tall * y) / depth, isAhead: z < 0, scale: tall / depth };
  }

  private breathe(elapsedS: number, eye: Point): void {
    const { streaming, catalogue, climate, suit, walker, body } = this.game;
    this.air.uniforms.gaze.value.set(...walker.gaze);
    this.air.uniforms.torch.value = walker.vessel || this.game.crew.lens ? 0 : suit.lampBlocks;
    if (isVoid(body)) {
      this.air.setVoid(elapsedS, this.orrery.wayToStar(eye), body?.kind === "station");
      return;
    }
    const [x, y, z] = eye.map(Math.floor);
    const inside = catalogue.block(streaming.terrain.cell(x, Math.floor(eye[1] + 0.12), z)?.block ?? 0);
    const column = streaming.terrain.column(x >> 4, z >> 4);
    const roof = column ? Math.min(...summaryOf(column, catalogue).roofs) : y;
    const buried = column && y < column.ground * 16 ? clamp((roof - y - 6) / 10, 0, 1) : 0;
    // The window's edge is ragged, and the eye may be a column off its centre.
    const sightBlocks = ((streaming.window?.radius ?? this.settings.distance) - 0.9) * 16;
    this.air.setWeather(elapsedS, climate.here);
    this.air.setTime(climate.here.time);
    this.air.update(elapsedS, sightBlocks, inside.liquid ? inside.colour : null, buried);
  }

  private fit(): void {
    const [{ camera, renderer, settings }, ratio] = [this, Math.min(devicePixelRatio, 2)];
    const [near, far] = [this.game.walker.vessel ? 1 : 0.08, isVoid(this.game.body) ? 6000 : 600];
    const size = `${innerWidth} ${innerHeight} ${ratio}`;
    if (size !== this.size) renderer.setDrawingBufferSize(innerWidth, innerHeight, ratio);
    this.size = size;
    [camera.aspect, camera.fov] = [innerWidth / innerHeight, settings.fov];
    [camera.near, camera.far, camera.zoom] = [near, far, this.game.zoom];
    camera.updateProjectionMatrix();
  }
}
