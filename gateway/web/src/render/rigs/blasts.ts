/** What is seen where a shot ends or something explodes, and the smoke and spray that rigs leave. */

import type { Game } from "../../game";
import type { Burst } from "../../protocol/messages.gen";
import type { Rig } from "../../rigs/rigs";
import type { Point } from "../../world/torus";
import { along, clamp, withLength } from "../../world/ways";
import type { Frame } from "./fleet";
import { dueIn, type Particles, scatter } from "./particles";

const [FLASH, FIRE, EMBER, SOOT, DUST, SPRAY] = [0xfff2c4, 0xff9a30, 0xe8501a, 0x2a2826, 0x9a8f80, 0xe8f2f8];
/** Larger blasts look no larger. */
const LARGEST = 20;
const [SMOKING_HEALTH, LEAST_WAKE_SPEED, MOST_SPLASHES] = [0.5, 0.1, 6];

export class Blasts {
  constructor(
    private readonly game: Game,
    private readonly particles: Particles,
  ) {
    game.session.dispatch.on("burst", (burst) => this.burst(burst));
  }

  update({ elapsedS, eye, sightBlocks }: Frame): void {
    for (const rig of this.game.rigs.all.values()) {
      if (this.game.streaming.terrain.torus.distance(eye, rig.pose.at) > sightBlocks) continue;
      if (rig.health < SMOKING_HEALTH && rig.type) this.smoulder(rig, elapsedS);
      if (rig.type?.values.float && Math.hypot(...rig.velocity) > LEAST_WAKE_SPEED) this.wake(rig, elapsedS);
    }
  }

  private burst({ at, size, effect }: Burst): void {
    const { particles } = this;
    if (effect === "water") this.splash(at, 0.5 + Math.min(size, LARGEST));
    else if (size > 0) this.explode(at, Math.min(size, LARGEST) * (effect === "fuel" ? 1.4 : 1));
    else if (effect === "block")
      for (let n = 0; n < 3; n++)
        particles.emit({
          at,
          velocity: scatter(1.5, [0, 2, 0]),
          drag: 3,
          radii: [0.2, 0.8],
          lifeS: 0.8,
          colour: DUST,
          opacity: 0.7,
        });
    else if (effect === "hit") this.sparks(at, 5, 7);
  }

  private explode(at: Point, size: number): void {
    const [{ particles }, count] = [this, Math.min(5 + 3 * size, 22)];
    for (let n = 0; n < count; n++) {
      const [velocity, lifeS] = [scatter(2 * size, [0, 1.2 * size, 0]), 1.5 + 0.3 * size + 1.5 * Math.random()];
      const colour = n % 3 ? SOOT : DUST;
      particles.emit({
        at,
        velocity,
        drag: 2.5,
        lift: 3,
        radii: [0.4 * size, 1.1 * size],
        lifeS,
        colour,
        opacity: 0.6,
      });
    }
    for (let n = 0; n < count; n++) {
      const [velocity, lifeS] = [scatter(3 * size, [0, 1.5 * size, 0]), 0.35 + 0.04 * size + 0.35 * Math.random()];
      const colour = n < count / 2 ? EMBER : FIRE;
      particles.emit({ at, velocity, drag: 5, radii: [0.3 * size, 0.85 * size], lifeS, colour, glows: true });
    }
    particles.emit({ at, radii: [size, 1.8 * size], lifeS: 0.16, colour: FLASH, glows: true });
    this.sparks(at, count, 7 + 3 * size);
  }

  private sparks(at: Point, count: number, speed: number): void {
    for (let n = 0; n < count; n++) {
      const velocity = along(withLength(scatter(1), speed), [0, 1, 0], 0.4 * speed);
      this.particles.emit({
        at,
        velocity,
        lift: -16,
        radii: [0.12, 0.04],
        lifeS: 0.04 * speed,
        colour: FLASH,
        glows: true,
      });
    }
  }

  private splash(at: Point, size: number): void {
    for (let n = 0; n < Math.min(8 * size, 24); n++) {
      const velocity = scatter(0.5 + 0.6 * size, [0, (3 + 9 * Math.random()) * Math.sqrt(size), 0]);
      const lifeS = 0.9 * Math.sqrt(size);
      this.particles.emit({
        at,
        velocity,
        lift: -14,
        radii: [0.25 * size, 0.6 * size],
        lifeS,
        colour: SPRAY,
        opacity: 0.8,
      });
    }
  }

  private smoulder(rig: Rig, elapsedS: number): void {
    const [{ particles }, values, isWreck] = [this, rig.type?.values, rig.health <= 0];
    const size = clamp(0.45 * (values?.width ?? 2), 0.4, 2.5);
    const [box] = rig.type?.boxes.slice(0, 2).reverse() ?? [];
    const hearth = rig.point(values?.engineposition ?? along(box.at, [0, 1, 0], box.height / 2));
    for (let n = dueIn(elapsedS, isWreck ? 9 : 12 * (SMOKING_HEALTH - rig.health) + 2); n > 0; n--) {
      const [at, velocity] = [scatter(0.5 * size, hearth), scatter(0.6, [0.5, 2.5, 0])];
      const opacity = isWreck ? 0.7 : 0.35;
      particles.emit({ at, velocity, lift: 2.5, radii: [0.6 * size, 2.2 * size], lifeS: 3.5, colour: SOOT, opacity });
      if (isWreck)
        particles.emit({
          at,
          velocity,
          radii: [size, 0.3 * size],
          lifeS: 0.7,
          colour: Math.random() < 0.5 ? FIRE : EMBER,
          glows: true,
        });
    }
  }

  private wake(rig: Rig, elapsedS: number): void {
    const { streaming, catalogue } = this.game;
    const [x, y, z] = rig.point([0, -0.5, 0]).map(Math.floor);
    if (!catalogue.block(streaming.terrain.cell(x, y, z)?.block ?? 0).liquid) return;
    const given = rig.type?.values.addparticlesplash.slice(0, MOST_SPLASHES).map(({ at }) => at) ?? [];
    for (const local of given.length ? given : [[0, 0, -1] as Point])
      for (let n = dueIn(elapsedS, 14); n > 0; n--) {
        const [at, velocity] = [scatter(0.3, rig.point(local)), scatter(1, [0, 2, 0])];
        this.particles.emit({ at, velocity, lift: -5, radii: [0.3, 0.9], lifeS: 0.9, colour: SPRAY, opacity: 0.55 });
      }
  }
}
