/** The sounds of a ship: its engines, guns, hits and docking. */

import type { Game } from "../game";
import { figureOf } from "../world/catalogue";
import type { Synth } from "./synth";

const SUSTAIN_S = 0.1;
/** A blow from this near is at its loudest. */
const NEAR_BLOCKS = 30;

export class ShipSounds {
  private restS = 0;

  constructor(
    private readonly synth: Synth,
    private readonly game: Game,
  ) {
    const { session, gunnery, others, streaming, walker, voyage } = game;
    gunnery.onShot.push((gun) => synth.tone("sawtooth", 18_000 / figureOf(gun, "damage"), 90, 0.12, 0.25));
    session.dispatch.on("struck", ({ entity, health }) => {
      const victim = others.lastSeen(entity);
      if (!game.isInSpace || !victim || victim.kind === "player") return;
      const loudness = Math.min(NEAR_BLOCKS / streaming.terrain.torus.distance(walker.eye, victim.position), 1);
      if (health <= 0) synth.rustle(110, loudness, 1.6);
      else if (!others.isOwnShip(victim)) synth.rustle(700, 0.3 * loudness, 0.15);
      else if (voyage.flight.shield > 0) synth.tone("sine", 520, 180, 0.2, 0.35);
      else synth.rustle(220, 0.8, 0.4);
    });
    session.dispatch.on("dock_asked", () => synth.tone("sine", 660, 990, 0.15, 0.5));
    session.dispatch.on("docked", () => synth.tone("square", 90, 50, 0.2, 0.4));
    session.dispatch.on("ship_lost", () => synth.tone("sawtooth", 300, 30, 0.25, 2));
  }

  /** Engines at the helm, and a low hum wherever else there is air in the void. */
  update(elapsedS: number): void {
    const { walker, flier, body, isInSpace, isAboard } = this.game;
    this.restS -= elapsedS;
    if (this.restS > 0) return;
    this.restS = SUSTAIN_S;
    if (walker.vessel) this.synth.rustle(90 + 170 * flier.burn, 0.08 + 0.3 * flier.burn, 8 * SUSTAIN_S);
    else if (body?.kind === "station" || (isInSpace && isAboard)) this.synth.rustle(70, 0.05, 10 * SUSTAIN_S);
  }
}
