/** What flies or floats in space and is made of blocks: ships under way, the player's among them, and rocks. */

import { AdditiveBlending, ConeGeometry, DoubleSide, Group, Mesh, ShaderMaterial } from "three";
import type { Game } from "../game";
import { HELM_HEIGHT, NO_COLOUR, SHIP_SPEED } from "../protocol/messages.gen";
import type { Other } from "../world/others";
import { AS_BUILT, type Edits } from "../world/ships";
import type { Placed } from "../world/terrain";
import { type Point, shortWay } from "../world/torus";
import { along, clamp, RADIANS } from "../world/ways";
import { hashOf } from "./patterns";
import { type Sculptor, scrap } from "./sculptor";
import { derelictOf, rockOf } from "./voxelFigures";

const [TRADER_MODEL, DERELICT_MODEL] = ["hauler", "corvette"];
const MIDDLE: Point = [0.5, HELM_HEIGHT, 0.5];
/** Over which what has come into view grows to its size. */
const ARRIVING_S = 0.5;
const PLUME = new ConeGeometry(0.62, 1, 8, 1, true).rotateX(Math.PI / 2).translate(0, 0, 0.5);
const FLAME = new ShaderMaterial({
  vertexShader: `varying float heat;
    void main() { heat = 1.0 - position.z; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }`,
  fragmentShader: `varying float heat;
    void main() { gl_FragColor = vec4(mix(vec3(0.1, 0.35, 1.0), vec3(0.55, 0.9, 1.0), heat * heat), 0.15 + 0.7 * heat); }`,
  ...{ transparent: true, depthWrite: false, blending: AdditiveBlending, side: DoubleSide, forceSinglePass: true },
});

interface Pose {
  yaw: number;
  pitch: number;
  bank: number;
  burn: number;
}

interface Shown {
  model: Group;
  key: string;
  edits: Edits;
  ageS: number;
  pose: Pose;
}

export class Traffic {
  readonly group = new Group();
  /** By entity, and null for the player's own ship. */
  private readonly shown = new Map<Other | null, Shown>();
  /** Rocks, and ships as they are built, to be cloned. */
  private readonly patterns = new Map<string, Group>();

  constructor(
    private readonly game: Game,
    private readonly sculptor: Sculptor,
  ) {}

  update(elapsedS: number, origin: Point): void {
    const { others, walker, flier, streaming } = this.game;
    const due = new Set<Other | null>(
      others.ofKind("craft", "trader", "rock").filter((other) => !others.isOwnShip(other)),
    );
    if (walker.vessel) due.add(null);
    for (const other of this.shown.keys()) if (!due.has(other)) this.drop(other);
    for (const other of due) {
      const shown = this.shownOf(other);
      const [{ model }, { yaw, pitch, bank, burn }] = [shown, other ? follow(shown.pose, other, elapsedS) : flier];
      shown.ageS += elapsedS;
      model.position.set(...streaming.terrain.torus.offset(origin, other?.position ?? flier.middle));
      model.rotation.set(pitch * RADIANS, (yaw + 180) * RADIANS, bank * RADIANS, "YXZ");
      model.scale.setScalar(other ? Math.min(0.1 + shown.ageS / ARRIVING_S, 1) : 1);
      for (const part of model.children)
        if (part.name === "plume") part.scale.z = (0.8 + 7 * burn) * (0.9 + 0.2 * Math.random());
    }
  }

  private shownOf(other: Other | null): Shown {
    const { ships } = this.game;
    const isRock = other?.kind === "rock";
    const model = other?.kind === "trader" ? TRADER_MODEL : ((other ?? ships.own)?.model ?? "");
    const [key, edits] = [`${isRock} ${model}`, ships.editsOf(other?.entity ?? null)];
    const known = this.shown.get(other);
    if (known?.key === key && known.edits === edits) return known;
    this.drop(other);
    const build = () => (isRock ? this.rock(model) : this.ship(ships.layoutOf(model, edits)));
    if (edits === AS_BUILT && !this.patterns.has(key)) this.patterns.set(key, build());
    const built = (edits === AS_BUILT && this.patterns.get(key)?.clone()) || build();
    const pose = { yaw: other?.yaw ?? 0, pitch: 0, bank: 0, burn: 0 };
    const shown = { ageS: 0, pose, ...known, model: built, key, edits };
    this.shown.set(other, shown);
    this.group.add(built);
    return shown;
  }

  private drop(other: Other | null): void {
    const shown = this.shown.get(other);
    if (shown?.edits === AS_BUILT) shown.model.removeFromParent();
    else if (shown) scrap(shown.model);
    this.shown.delete(other);
  }

  /** Its engines are the tinted lamps aft that have nothing behind them. */
  private ship(layout: Placed[]): Group {
    const [model, spots] = [this.sculptor.carve(layout, MIDDLE), new Set(layout.map(({ spot }) => spot.join()))];
    for (const { spot, cell } of layout) {
      const isLamp = this.game.catalogue.block(cell.block).emission > 0.5 && cell.tint !== NO_COLOUR;
      if (!isLamp || spot[2] <= 0 || spots.has(along(spot, [0, 0, 1], 1).join())) continue;
      const plume = Object.assign(new Mesh(PLUME, FLAME), { name: "plume" });
      plume.position.set(...along(along(spot, [0.5, 0.5, 1], 1), MIDDLE, -1));
      model.add(plume);
    }
    return model;
  }

  private rock(key: string): Group {
    const { catalogue, ships } = this.game;
    const { size = 8, colour = 0x808080, drops = [] } = catalogue.crafts.get(`rock.${key}`) ?? {};
    const wreck = key === "derelict" ? derelictOf(catalogue, ships.layoutOf(DERELICT_MODEL, AS_BUILT)) : [];
    if (wreck.length) return this.sculptor.carve(wreck, MIDDLE);
    return this.sculptor.carve(
      rockOf(
        catalogue,
        size / 2,
        colour,
        drops.map(([item]) => item),
        hashOf(key),
      ),
      [0.5, 0.5, 0.5],
    );
  }
}

/** A rock tumbles. A ship's bank and burn are guessed from how it moves. */
function follow(pose: Pose, { kind, yaw, pitch, speed }: Other, elapsedS: number): Pose {
  if (kind === "rock")
    return Object.assign(pose, { yaw: pose.yaw + 4 * elapsedS, pitch: yaw, bank: pose.bank + 2 * elapsedS });
  const [ease, rate] = [Math.min(4 * elapsedS, 1), shortWay(yaw - pose.yaw, 360) / Math.max(elapsedS, 1e-3)];
  pose.bank += (clamp(rate / 3, -35, 35) - pose.bank) * ease;
  pose.pitch += (pitch - pose.pitch) * ease;
  pose.burn += (Math.min(speed / SHIP_SPEED, 1) - pose.burn) * ease;
  return Object.assign(pose, { yaw });
}
