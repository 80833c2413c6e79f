/** What is in flight: tracers, the models of rounds, their smoke, flares and throwables; and the flash of a muzzle. */

import { Matrix4, Quaternion, Vector3 } from "three";
import type { Game } from "../../game";
import type { WeaponValues } from "../../packs/definitions";
import { TICK_S } from "../../protocol/messages.gen";
import { lookOf, turnOf } from "../../rigs/pose";
import type { Flight } from "../../rigs/shots";
import type { Point } from "../../world/torus";
import { along, clamp, withLength } from "../../world/ways";
import type { Batch } from "./batch";
import type { Frame } from "./fleet";
import { Model } from "./model";
import { dueIn, type Particles, scatter } from "./particles";
import { block, piecesOf, rod } from "./shapes";
import type { Shelf } from "./shelf";

const [TRACER, FLAME, FLARE, SMOKE, CASING, DARK] = [0xffc866, 0xffb050, 0xfff0d0, 0xd8d8d8, 0x6b7258, 0x30343a];
const GUNS = ["machinegun1", "machinegun2", "cas"];
const BURNING = ["rocket", "mkrocket", "aamissile", "atmissile", "asmissile", "tvmissile"];
const SMOKE_SCREEN = "10";
const [PUFF_BLOCKS, MOST_PUFFS, LONGEST_TRACER_BLOCKS, MOST_FLASHES] = [0.9, 8, 5, 3];
const [NOSE, STILL]: [Vector3, Point] = [new Vector3(0, 0, 1), [0, 0, 0]];

function missile(): Model {
  const fins = [block([0, 0, -0.5], [0.42, 0.02, 0.2], DARK), block([0, 0, -0.5], [0.02, 0.42, 0.2], DARK)];
  const trunk = [rod([0, 0, -0.6], [0, 0, 0.4], 0.09, CASING), rod([0, 0, 0.4], [0, 0, 0.7], 0.09, DARK, 8, 0.01)];
  return new Model(piecesOf("body", ...trunk, ...fins));
}

function canister(): Model {
  return new Model(
    piecesOf("body", rod([0, 0, 0], [0, 0.2, 0], 0.07, CASING), rod([0, 0.2, 0], [0, 0.26, 0], 0.03, DARK)),
  );
}

/** From its last three numbers. */
function colourOf(channels: number[] | null | undefined, otherwise: number): number {
  return channels?.slice(-3).reduce((sum, each) => 256 * sum + Math.round(clamp(each, 0, 255)), 0) ?? otherwise;
}

export class Ordnance {
  /** Where each was last drawn. */
  private readonly drawn = new WeakMap<Flight, Point>();

  constructor(
    private readonly game: Game,
    private readonly shelf: Shelf,
    private readonly particles: Particles,
  ) {
    game.rigs.shots.onLaunch.push((flight) => this.flash(flight));
    game.rigs.shots.onEnd.push((flight, at) => {
      // A quick round can come and go between two frames.
      const weapon = game.packs.index.weapons.get(flight.shot.key);
      if (!this.drawn.has(flight) && weapon && GUNS.includes(weapon.type)) this.trace(at, flight, weapon);
    });
  }

  update(frame: Frame): void {
    const { rigs, packs, streaming } = this.game;
    for (const flight of rigs.shots.all.values()) {
      const [{ kind, key }, { torus }] = [flight.shot, streaming.terrain];
      const from = this.drawn.get(flight) ?? flight.shot.at;
      this.drawn.set(flight, flight.at);
      if (torus.distance(frame.eye, flight.at) > 2 * frame.sightBlocks) continue;
      const [way, weapon] = [torus.offset(flight.at, from), packs.index.weapons.get(key)];
      if (kind === "flare") this.flare(flight, way, frame);
      else if (kind === "throwable") this.throwable(flight, frame);
      else if (kind === "smoke") this.smoke(flight, way, weapon, frame);
      else this.round(flight, way, weapon, frame);
    }
  }

  private round(flight: Flight, way: Point, weapon: WeaponValues | undefined, frame: Frame): void {
    const isBomblet = flight.shot.kind === "bomblet";
    const own = this.modelled("bullets", isBomblet ? weapon?.modelbomblet : weapon?.modelbullet);
    const isGun = !weapon || GUNS.includes(weapon.type);
    if (isGun) this.trace(flight.at, flight, weapon);
    const batch = own ?? (isGun ? null : this.shelf.made("missile", missile));
    const turn = new Quaternion().setFromUnitVectors(NOSE, new Vector3(...flight.velocity).normalize());
    const size = new Vector3().setScalar(isBomblet && !own ? 0.4 : 1);
    batch?.add(new Matrix4().compose(this.inScene(flight, frame), turn, size), { warmth: 1, colour: CASING });
    if (!weapon || isBomblet || !BURNING.includes(weapon.type)) return;
    if (flight.ageTicks < (weapon.trajectoryparticlestarttick ?? 0)) return;
    const back = withLength(flight.velocity, -1);
    this.particles.gleam(along(flight.at, back, 0.7), back, 0.22, FLAME);
    if (!weapon.disablesmoke && weapon.trajectoryparticle !== "none") this.trail(flight.at, way, 0.9, 1.6, SMOKE);
  }

  private trace(at: Point, { shot, velocity, ageTicks }: Flight, weapon: WeaponValues | undefined): void {
    const flown = at === shot.at ? 0 : this.game.streaming.terrain.torus.distance(shot.at, at);
    const length = Math.min(Math.hypot(...velocity), LONGEST_TRACER_BLOCKS, ageTicks < 2 ? flown : Infinity);
    const colour = colourOf(weapon?.bulletcolor, TRACER);
    this.particles.gleam(at, withLength(velocity, -length), weapon?.explosion ? 0.14 : 0.08, colour);
  }

  private flare({ at, shot }: Flight, way: Point, frame: Frame): void {
    if (shot.key === SMOKE_SCREEN) this.billow(at, 5, 4, [2, 0.6], SMOKE, frame);
    else {
      this.trail(at, way, 0.8, 1.5, SMOKE);
      this.particles.gleam(at, STILL, 0.9 + 0.3 * Math.random(), FLAME, 0.6);
      this.particles.gleam(at, STILL, 0.4, FLARE);
    }
  }

  private smoke({ at }: Flight, way: Point, weapon: WeaponValues | undefined, frame: Frame): void {
    const [radius, colour] = [clamp(weapon?.smokesize ?? 2, 0.3, 8), colourOf(weapon?.smokecolor, SMOKE)];
    const lifeS = clamp((weapon?.smokemaxage ?? 100) * TICK_S, 1, 12);
    if (Math.hypot(...way)) this.trail(at, way, radius, lifeS, colour);
    else this.billow(at, radius, 3, [0.5, 0.5], colour, frame);
  }

  private throwable(flight: Flight, frame: Frame): void {
    const { values } = this.game.packs.index.throwables.get(flight.shot.key) ?? {};
    const batch = this.modelled("throwable", flight.shot.key) ?? this.shelf.made("canister", canister);
    const tumble = Math.hypot(...flight.velocity) > 0.05 ? 0.4 * flight.ageTicks : 0;
    batch?.add(new Matrix4().makeRotationX(tumble).setPosition(this.inScene(flight, frame)), { colour: CASING });
    if (!values || values.explosion || flight.ageTicks * TICK_S < values.timefuse) return;
    const { smokesize, smokenum, smokevelocityhorizontal, smokevelocityvertical, smokecolor } = values;
    const [across, up] = [smokevelocityhorizontal, smokevelocityvertical].map((each) =>
      clamp(2.5 * (each ?? 0.7), 0, 8),
    );
    const [radius, perS] = [clamp(0.25 * (smokesize ?? 8), 0.5, 6), clamp(2 * (smokenum ?? 4), 0, 16)];
    this.billow(flight.at, radius, perS, [across, up], colourOf(smokecolor, SMOKE), frame);
  }

  private billow(at: Point, radius: number, perS: number, [across, up]: number[], colour: number, frame: Frame): void {
    for (let n = dueIn(frame.elapsedS, perS); n > 0; n--) {
      const velocity = scatter(across).with(1, up * (0.5 + Math.random())) as Point;
      this.particles.emit({
        at,
        velocity,
        drag: 0.5,
        lift: 0.3,
        radii: [0.15 * radius, radius],
        lifeS: 5,
        colour,
        opacity: 0.7,
      });
    }
  }

  /** way: back to where it was. */
  private trail(at: Point, way: Point, radius: number, lifeS: number, colour: number): void {
    const count = dueIn(Math.hypot(...way), 1 / (PUFF_BLOCKS * radius), MOST_PUFFS);
    for (let n = 0; n < count; n++) {
      const [where, velocity] = [along(at, way, (n + 1) / count), scatter(0.4, [0, 0.3, 0])];
      this.particles.emit({ at: where, velocity, radii: [0.45 * radius, 1.2 * radius], lifeS, colour, opacity: 0.55 });
    }
  }

  /** At the mount as it is shown, which is not quite where the server has it. */
  private flash({ shot }: Flight): void {
    const [{ rigs, packs }, { particles }] = [this.game, this];
    const [rig, weapon] = [rigs.all.get(shot.by ?? -1), packs.index.weapons.get(shot.key)];
    const gun = rig?.works?.guns[shot.weapon ?? -1];
    const mount = gun?.mounts[gun.turn];
    if (!rig || !mount || !weapon || shot.kind !== "round" || ![...GUNS, ...BURNING].includes(weapon.type)) return;
    const way = new Vector3(...lookOf(gun.aim)).applyQuaternion(turnOf(rig.pose)).toArray();
    const [breech, velocity] = [rig.point(mount.at, mount.on_turret), along(STILL, rig.velocity, 1 / TICK_S)];
    const flashes = weapon.addmuzzleflash.length ? weapon.addmuzzleflash : [[1, 0.25, 1, 220, 255, 200, 110]];
    for (const [blocks, size = 0.25, ticks = 1, alpha = 220, ...channels] of flashes.slice(0, MOST_FLASHES)) {
      const [at, radius] = [along(breech, way, blocks), clamp(0.25 + 0.8 * size, 0.1, 4)];
      const [lifeS, opacity] = [clamp(0.6 * ticks * TICK_S, 0.04, 0.3), clamp(alpha / 255, 0, 1)];
      const colour = colourOf(channels.length ? channels : null, FLAME);
      particles.emit({ at, velocity, drag: 0, radii: [radius, 1.2 * radius], lifeS, colour, opacity, glows: true });
    }
    for (const [
      blocks,
      count = 1,
      size = 3,
      spread = 1,
      ticks = 15,
      alpha = 180,
      ...channels
    ] of weapon.addmuzzleflashsmoke.slice(0, MOST_FLASHES))
      for (let n = 0; n < Math.min(count, 8); n++)
        particles.emit({
          at: along(breech, way, blocks),
          velocity: scatter(clamp(spread, 0, 8), along(STILL, way, 3)),
          drag: 3,
          radii: [0.2, clamp(0.17 * size, 0.3, 4)],
          lifeS: clamp(ticks * TICK_S, 0.1, 3),
          colour: colourOf(channels.length ? channels : null, SMOKE),
          opacity: clamp(alpha / 510, 0, 0.5),
        });
  }

  private modelled(folder: string, name: string | null | undefined): Batch | null {
    const { files } = this.game.packs.index;
    const model = name && files.get(`models/${folder}/${name}`);
    return model ? this.shelf.fetched(model, files.get(`textures/${folder}/${name}.png`) ?? null) : null;
  }

  private inScene({ at }: Flight, { origin }: Frame): Vector3 {
    return new Vector3(...this.game.streaming.terrain.torus.offset(origin, at));
  }
}
