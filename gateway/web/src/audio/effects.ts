/** The sounds of what the player does and is told, made of filtered noise and tones. */

import type { Game } from "../game";
import { type Warning, warningOf } from "../play/warnings";
import type { BlockType } from "../protocol/messages.gen";
import type { Synth } from "./synth";

const STRIDE_BLOCKS = 2.2;
const SUSTAIN_S = 0.1;
const FALL_PITCHES: Record<string, number> = { rain: 3600, hail: 5200, sand: 700 };
/** In hertz, the band in which a texture sounds; for the rest, hardness decides. */
const PITCHES: Record<string, number> = {
  glass: 4200,
  frosted: 3800,
  crystal: 4600,
  ice: 3200,
  leaves: 2600,
  sand: 1900,
  log: 420,
  planks: 480,
};

export class Effects {
  private strides = 0;
  private restS = 0;
  private warning: Warning | null = null;
  private was = { speedY: 0, isSwimming: false };

  constructor(
    private readonly synth: Synth,
    private readonly game: Game,
  ) {
    game.hands.onDeed.push((deed, _, cell) => {
      const pitch = pitchOf(game.catalogue.block(cell.block));
      if (deed === "hit") this.synth.tone("sawtooth", 150, 190, 0.05, 0.3);
      if (deed === "place") this.synth.tone("sine", 190, 90, 0.3, 0.12);
      this.synth.rustle(pitch, deed === "break" ? 0.7 : 0.35, deed === "break" ? 0.3 : 0.1);
    });
    game.encounters.onBlow.push(({ item }) =>
      item?.icon === "gun" ? this.synth.tone("sawtooth", 1400, 180, 0.1, 0.16) : this.synth.rustle(2400, 0.3, 0.14),
    );
    game.suit.onHurt.push(() => this.synth.tone("square", 140, 70, 0.12, 0.15));
    const { dispatch } = game.session;
    dispatch.on("died", () => this.synth.tone("sine", 440, 55, 0.3, 1.4));
    dispatch.on("struck", ({ by }) => by === game.session.entered?.entity && this.synth.rustle(500, 0.5, 0.1));
    dispatch.on("flash", ({ effect, at }) => {
      const blocks = game.streaming.terrain.torus.distance(game.walker.eye, at);
      const loudness = Math.min(4 / blocks, 1);
      if (effect === "blast") this.synth.rustle(120, loudness, 0.9);
      else this.synth.tone("sine", 300, 1200, 0.15 * loudness, 0.5);
    });
  }

  refusal(): void {
    this.synth.tone("triangle", 200, 130, 0.2, 0.22);
  }

  chat(): void {
    this.synth.tone("sine", 880, 990, 0.08, 0.14);
  }

  thunder(): void {
    this.synth.rustle(90, 0.9, 2.5);
  }

  travel(): void {
    this.synth.tone("sine", 110, 880, 0.2, 1.4);
    this.synth.rustle(700, 0.3, 1.2);
  }

  /** Once a frame: steps, landings and splashes, and what goes on for a while. */
  update(elapsedS: number): void {
    this.sustain(elapsedS);
    const { walker, streaming, catalogue } = this.game;
    const { position, velocity, onGround, isSwimming } = walker.body;
    const strides = Math.floor(walker.walkedBlocks / STRIDE_BLOCKS);
    const hasLanded = onGround && !walker.body.drift && this.was.speedY < -5;
    if (isSwimming && (!this.was.isSwimming || strides !== this.strides))
      this.synth.rustle(900, this.was.isSwimming ? 0.15 : 0.5, 0.5);
    else if (hasLanded || strides !== this.strides) {
      const under = streaming.terrain.cell(
        Math.floor(position[0]),
        Math.floor(position[1] - 0.1),
        Math.floor(position[2]),
      );
      this.synth.rustle(pitchOf(catalogue.block(under?.block ?? 0)) * 0.6, hasLanded ? 0.45 : 0.2, 0.11);
    }
    [this.strides, this.was] = [strides, { speedY: velocity[1], isSwimming }];
  }

  private sustain(elapsedS: number): void {
    const { walker, suit, climate, session, isAboard } = this.game;
    const warning = session.rules.harm ? warningOf(suit.vitals, isAboard) : null;
    if (warning && warning !== this.warning) this.synth.tone("square", 660, 640, 0.07, 0.5);
    [this.warning, this.restS] = [warning, this.restS - elapsedS];
    if (this.restS > 0) return;
    this.restS = SUSTAIN_S;
    if (walker.body.isJetting) this.synth.rustle(450, 0.35, 4 * SUSTAIN_S);
    if (suit.isRiding) this.synth.rustle(120 + 14 * Math.hypot(...walker.body.velocity), 0.25, 4 * SUSTAIN_S);
    const hertz = FALL_PITCHES[climate.here.fall ?? ""];
    if (hertz) this.synth.rustle(hertz, isAboard ? 0.012 : 0.04, 10 * SUSTAIN_S);
  }
}

function pitchOf(block: BlockType): number {
  return PITCHES[block.texture] ?? (block.hardness > 1.5 ? 1400 : 650);
}
