/** What goes with rigs: their crews in their seats, chains, ropes and parachutes. */

import { Color, Euler, Matrix4, Quaternion, SphereGeometry, Vector3 } from "three";
import type { Game } from "../../game";
import type { Rig } from "../../rigs/rigs";
import type { Point } from "../../world/torus";
import { along, RADIANS } from "../../world/ways";
import { hueOf } from "../avatars";
import type { Looks } from "./batch";
import type { Fleet, Frame } from "./fleet";
import { Model } from "./model";
import { block, bothSides, piecesOf, rod, solidOf } from "./shapes";
import type { Shelf } from "./shelf";

const [OWN, SUIT, DARK, VISOR, CORD, CLOTH] = [0, 0xe9edf2, 0x4a515e, 0x16304a, 0xb59b6b, 0xe8702a];
const [LINK_BLOCKS, MOST_LINKS, CREW_SIGHT_BLOCKS, SHOULDER_BLOCKS] = [0.45, 80, 80, 1.35];
const GORES = 12;
const UP = new Vector3(0, 1, 0);

/** The suit of `avatars`, sitting, with its hips at the origin. */
function sitter(): Model {
  // biome-ignore format: a table
  const solids = [
    block([0, 0.31, 0], [0.52, 0.56, 0.3], OWN), block([0, 0.02, 0], [0.53, 0.1, 0.31], DARK), block([0, 0.37, 0.16], [0.24, 0.16, 0.04], SUIT),
    block([0, 0.82, 0], [0.46, 0.44, 0.46], SUIT), block([0, 0.83, 0.2], [0.38, 0.25, 0.1], VISOR), block([0, 1.04, -0.02], [0.12, 0.03, 0.44], OWN),
    ...bothSides((side) => [
      block([side * 0.125, 0.03, 0.34], [0.22, 0.22, 0.62], SUIT), block([side * 0.125, 0.06, 0.71], [0.23, 0.3, 0.16], DARK),
      block([side * 0.33, 0.5, 0], [0.17, 0.15, 0.22], OWN), rod([side * 0.33, 0.45, 0], [side * 0.25, 0.24, 0.38], 0.09, SUIT, 4),
    ]),
  ];
  return new Model(piecesOf("body", ...solids));
}

/** Its lines meet at the origin. */
function parachute(): Model {
  const [radius, rim, height, step] = [2.4, 1.2, 2.6, (2 * Math.PI) / GORES];
  const solids = Array.from({ length: GORES }, (_, n) => {
    const gore = () => new SphereGeometry(radius, 1, 4, n * step, step, 0, rim);
    const [colour, edge] = [n % 2 ? SUIT : CLOTH, radius * Math.sin(rim)];
    const inside = gore().translate(0, height, 0);
    inside.index?.array.reverse();
    const end: Point = [edge * Math.cos(n * step), height + radius * Math.cos(rim), edge * Math.sin(n * step)];
    return [
      solidOf(gore().translate(0, height, 0), colour),
      solidOf(inside, colour),
      rod([0, 0, 0], end, 0.012, DARK, 3),
    ];
  });
  return new Model(piecesOf("body", ...solids.flat()));
}

/** Like a rope's, it runs from the origin to one block up. */
function link(): Model {
  const sides = bothSides((side) => [
    block([side * 0.09, 0.5, 0], [0.05, 1.25, 0.05], DARK),
    block([0, 0.5 + side * 0.57, 0], [0.2, 0.11, 0.05], DARK),
  ]);
  return new Model(piecesOf("body", ...sides));
}

function rope(): Model {
  return new Model(piecesOf("body", rod([0, 0, 0], [0, 1, 0], 0.035, CORD, 5)));
}

export class Tackle {
  constructor(
    private readonly game: Game,
    private readonly shelf: Shelf,
    private readonly fleet: Fleet,
  ) {}

  update({ origin, magnification }: Frame): void {
    const { rigs, others, session, walker, streaming } = this.game;
    const inScene = (at: Point) => new Vector3(...streaming.terrain.torus.offset(origin, at));
    for (const [rig, { place, looks, blocksAway }] of this.fleet.shown)
      if (blocksAway < CREW_SIGHT_BLOCKS * magnification) this.seat(rig, place, looks);
    for (const rig of rigs.all.values()) {
      const carrier = rig.rack === null && rigs.all.get(rig.carrier ?? -1);
      if (!carrier && !rig.switches.has("parachute")) continue;
      const top = inScene(rig.point([0, 0.6 * this.fleet.topOf(rig), 0]));
      if (carrier) this.chain(top, inScene(carrier.pose.at));
      else this.open(top, Math.min(1 + 0.4 * (rig.type?.values.width ?? 2), 5), rig.pose.yaw);
    }
    for (const { entity, how, rope_from } of rigs.descents.values()) {
      const isOwn = entity === session.entered?.entity;
      const feet = isOwn ? walker.body.position : others.all.get(entity)?.position;
      if (!feet) continue;
      const shoulders = inScene(along(feet, [0, 1, 0], SHOULDER_BLOCKS));
      // The player's own lines would start in their eyes.
      if (how === "parachute") this.open(shoulders.addScaledVector(UP, isOwn ? 0.6 : 0), 1, 0);
      if (how === "rope" && rope_from)
        this.shelf.made("rope", rope)?.add(spanning(inScene(along(feet, [0.3, -1, 0], 1)), inScene(rope_from)), {});
    }
  }

  private seat(rig: Rig, place: Matrix4, { daylight }: Looks): void {
    const [{ rigs, others, session }, { type, pose }] = [this.game, rig];
    if (!type || type.values.hideentity) return;
    const { uav, entitywidth, entityheight, entitypitch, entityroll, turretposition } = type.values;
    const size = new Vector3(...[entitywidth, entityheight, entitywidth].map(Math.abs));
    for (const [n, entity] of rig.crew.entries()) {
      const [seat, isOwn] = [type.seats[n]?.figures, entity === session.entered?.entity];
      const name = isOwn ? session.welcome?.name : others.all.get(entity ?? -1)?.name;
      if (entity === null || !seat || (uav && n === 0) || (isOwn && rigs.isFirstPerson)) continue;
      const [at, pivot] = [new Vector3(...seat.at), new Vector3(...turretposition)];
      const turret = seat.on_turret ? pose.turret : 0;
      at.sub(pivot)
        .applyAxisAngle(UP, -turret * RADIANS)
        .add(pivot);
      const yaw = type.kind === "vehicles" && n === 0 ? (rig.works?.view.yaw ?? 0) : turret + (seat.facing?.[0] ?? 0);
      const lean = new Euler(entitypitch * RADIANS, -yaw * RADIANS, entityroll * RADIANS, "YXZ");
      const colour = new Color().setHSL(hueOf(name ?? "") / 360, 0.68, 0.52).getHex();
      const seated = new Matrix4().compose(at, new Quaternion().setFromEuler(lean), size).premultiply(place);
      this.shelf.made("sitter", sitter)?.add(seated, { daylight, colour, warmth: 1 });
    }
  }

  private open(at: Vector3, scale: number, yaw: number): void {
    const place = new Matrix4().makeRotationY(-yaw * RADIANS).scale(new Vector3().setScalar(scale));
    this.shelf.made("parachute", parachute)?.add(place.setPosition(at), {});
  }

  private chain(from: Vector3, to: Vector3): void {
    const links = Math.min(Math.ceil(from.distanceTo(to) / LINK_BLOCKS), MOST_LINKS);
    const jointAt = (n: number) => from.clone().lerp(to, n / links);
    for (let n = 0; n < links; n++) {
      const twist = new Matrix4().makeRotationY((n * Math.PI) / 2);
      this.shelf.made("link", link)?.add(spanning(jointAt(n), jointAt(n + 1)).multiply(twist), {});
    }
  }
}

function spanning(from: Vector3, to: Vector3): Matrix4 {
  const way = to.clone().sub(from);
  const size = new Vector3(1, way.length(), 1);
  return new Matrix4().compose(from, new Quaternion().setFromUnitVectors(UP, way.normalize()), size);
}
