/** The beams, hits and explosions of ships, and their tractors. */

import { BoxGeometry } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Game } from "../game";
import type { ModuleType, Struck } from "../protocol/messages.gen";
import { figureOf } from "../world/catalogue";
import type { Other } from "../world/others";
import type { Point } from "../world/torus";
import { along, wayOf, withLength } from "../world/ways";
import type { Bursts } from "./bursts";
import { roll } from "./patterns";

const [LASER, BREAKER, CANNON, HOSTILE, SHIELD, FIRE, TRACTOR] = [
  0x30e0c0, 0xd8b020, 0x9060ff, 0xff2010, 0x60b8ff, 0xff9a40, 0x60d080,
];
const [SHIELD_BLOCKS, WING_BLOCKS, HEAVY_DAMAGE] = [8.5, 4.5, 18];
/** Within the unit ball. */
const SHARDS = mergeGeometries(
  Array.from({ length: 48 }, (_, n) => {
    const [side, way] = [0.02 + 0.05 * roll(1, n), [0, 1, 2].map((axis) => roll(2, n, axis) - 0.5) as Point];
    return new BoxGeometry(side, side, side)
      .rotateX(n)
      .rotateY(2 * n)
      .translate(...withLength(way, 0.3 + 0.7 * roll(3, n)));
  }),
);

export class Gunfire {
  constructor(
    private readonly game: Game,
    private readonly bursts: Bursts,
  ) {}

  listen(): void {
    const { gunnery, flier, session } = this.game;
    gunnery.onShot.push((gun, to) => {
      for (const side of [90, -90]) this.beam(along(flier.middle, wayOf(flier.yaw + side, 0), WING_BLOCKS), to, gun);
    });
    session.dispatch.on("struck", (struck) => this.game.isInSpace && this.strike(struck));
    session.dispatch.on("flash", ({ effect, at }) => effect === "tractor" && this.tow(at));
  }

  /** The player's own shots have shown already. */
  private strike({ entity, by, health, weapon }: Struck): void {
    const [{ others, catalogue, streaming, walker, session }, { bursts }] = [this.game, this];
    const [victim, shooter, gun] = [others.lastSeen(entity), others.all.get(by), catalogue.modules.get(weapon ?? "")];
    if (!victim || victim.kind === "player") return;
    const [at, size] = [this.placeOf(victim), catalogue.sizeOf(victim)];
    const from = by === session.entered?.entity ? walker.body.position : shooter && this.placeOf(shooter);
    if (shooter && from && shooter.kind !== "rock") this.beam(from, at, gun);
    const colour = catalogue.crafts.get(`${victim.kind}.${victim.model}`)?.colour ?? 0xdbe0e6;
    if (health <= 0) {
      bursts.flare(at, 0.9 * (size || SHIELD_BLOCKS), FIRE, 0.55);
      bursts.flare(at, 0.45 * (size || SHIELD_BLOCKS), 0xfff2c4, 0.9);
      bursts.flare(at, 1.6 * (size || SHIELD_BLOCKS), colour, 1, SHARDS);
      return;
    }
    if (!size) bursts.flare(at, SHIELD_BLOCKS, health < 1 ? FIRE : SHIELD, 0.1);
    const wound = along(at, withLength(streaming.terrain.torus.offset(at, from ?? at), 1), (size || SHIELD_BLOCKS) / 2);
    bursts.flare(wound, 1.2, 0xfff2c4, 0.8);
    bursts.flare(wound, 5, FIRE, 1, SHARDS);
  }

  /** The server does not say whose tractor it is, so it is taken for the nearest ship's. */
  private tow(at: Point): void {
    const { others, streaming } = this.game;
    const blocksTo = (place: Point) => streaming.terrain.torus.distance(at, place);
    const [nearest] = others
      .ofKind("craft")
      .map((craft) => this.placeOf(craft))
      .sort((a, b) => blocksTo(a) - blocksTo(b));
    if (nearest) this.bursts.shoot(nearest, at, TRACTOR, 24);
  }

  private beam(from: Point, to: Point, gun: ModuleType | undefined): void {
    const isHeavy = figureOf(gun, "damage") >= HEAVY_DAMAGE;
    const colour = !gun ? HOSTILE : figureOf(gun, "rocks_only") ? BREAKER : isHeavy ? CANNON : LASER;
    this.bursts.shoot(from, to, colour, isHeavy ? 16 : 9);
  }

  /** The server's word on the player's own craft lags behind. */
  private placeOf(other: Other): Point {
    return other.kind === "craft" && this.game.others.isOwnShip(other) ? this.game.flier.middle : [...other.position];
  }
}
