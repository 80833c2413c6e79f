/** Everything that moves and is no player, with one herd for each model. */

import { Group } from "three";
import type { Game } from "../game";
import { EYE_HEIGHT } from "../play/physics";
import type { Other } from "../world/others";
import { highestAt } from "../world/summary";
import type { Point } from "../world/torus";
import { clamp } from "../world/ways";
import type { Air } from "./air";
import { animalOf } from "./anatomy";
import type { Part } from "./boxes";
import { machineOf, SETTLER_STYLES, settlerOf, vehicleOf } from "./figures";
import { Herd } from "./herd";
import { hashOf } from "./patterns";
import { hostileOf, relicOf, salvageOf } from "./spaceFigures";

const TURNING = ["relic", "salvage"];
/** Degrees a second. */
const TURN_RATE = 40;
const HURT_S = 0.35;
/** Under this much of a roof there is no daylight left. */
const SHADE_BLOCKS = 16;

export class Menagerie {
  readonly group = new Group();
  private readonly herds = new Map<string, Herd>();

  constructor(
    private readonly game: Game,
    private readonly air: Air,
  ) {
    game.session.dispatch.on("entered", () => {
      for (const herd of this.herds.values()) herd.dispose();
      this.herds.clear();
    });
  }

  update(origin: Point): void {
    const { others, streaming, survey, suit, walker, session } = this.game;
    const { torus } = streaming.terrain;
    for (const herd of this.herds.values()) herd.clear();
    for (const other of others.all.values()) {
      const isOwnVehicle = other.kind === "vehicle" && other.name === session.welcome?.name;
      if (other.kind === "player" || (isOwnVehicle && suit.isRiding)) continue;
      this.herdOf(other)?.add({
        place: torus.offset(origin, other.position),
        yaw: other.yaw + (TURNING.includes(other.kind) ? TURN_RATE * this.air.uniforms.seconds.value : 0),
        stride: ((other.walkedBlocks * 4) / survey.heightOf(other)) % (2 * Math.PI),
        swing: Math.min(other.speed / 3, 0.7),
        hurt: 0.8 * Math.max(1 - other.sinceStruckS / HURT_S, 0),
        daylight: this.daylightAt(other.position),
      });
    }
    if (!suit.vehicle?.riding) return;
    const [x, y, z] = torus.offset(origin, walker.eye);
    const still = { stride: 0, swing: 0, hurt: 0, daylight: this.daylightAt(walker.body.position) };
    this.vehicles(suit.vehicle.item ?? "").add({ place: [x, y - EYE_HEIGHT, z], yaw: walker.yaw, ...still });
  }

  private herdOf({ kind, model, name }: Other): Herd | null {
    const [species, { catalogue }] = [this.game.survey.species.get(model), this.game];
    if (kind === "vehicle") return this.vehicles(model);
    if (kind === "settler" || kind === "vendor") {
      const [style, theme] = [hashOf(name) % SETTLER_STYLES, kind === "vendor" ? model : ""];
      return this.herd(`settler ${style} ${theme}`, () => settlerOf(style, theme));
    }
    if (kind === "relic") return this.herd(`relic ${model}`, () => relicOf(model));
    if (kind === "salvage")
      return this.herd(`salvage ${model}`, () => salvageOf(catalogue.items.get(model)?.colour || 0xffd166));
    const craft = kind === "hostile" && catalogue.crafts.get(`hostile.${model}`);
    if (craft) return this.herd(`hostile ${model}`, () => hostileOf(craft));
    if (!species || kind === "ship") return null;
    return this.herd(`${kind} ${model}`, () =>
      kind === "machine" ? machineOf(species) : animalOf(species, kind === "companion"),
    );
  }

  private vehicles(item: string): Herd {
    return this.herd(`vehicle ${item}`, () => vehicleOf(this.game.catalogue.items.get(item)?.colour ?? 0xa0a0a0));
  }

  private herd(key: string, build: () => Part[]): Herd {
    let herd = this.herds.get(key);
    if (!herd) {
      herd = new Herd(build(), this.air);
      herd.clear();
      this.herds.set(key, herd);
      this.group.add(herd.mesh);
    }
    return herd;
  }

  private daylightAt([x, y, z]: Point): number {
    const roof = highestAt(this.game.streaming.terrain, this.game.catalogue, x, z, "roofs");
    return clamp(1 - (roof - y) / SHADE_BLOCKS, 0, 1);
  }
}
