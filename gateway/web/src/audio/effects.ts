/** The sounds of what the player does and is told, made of filtered noise and tones. */

import type { Game } from "../game";
import { type Warning, warningOf } from "../play/warnings";
import type { BlockType } from "../protocol/messages.gen";
import { type Mixer, sound } from "./mixer";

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
  private noise: AudioBuffer | null = null;
  private strides = 0;
  private restS = 0;
  private warning: Warning | null = null;
  private was = { speedY: 0, isSwimming: false };

  constructor(
    private readonly mixer: Mixer,
    private readonly game: Game,
  ) {
    game.hands.onDeed.push((deed, _, cell) => {
      const pitch = pitchOf(game.catalogue.block(cell.block));
      if (deed === "hit") this.tone("sawtooth", 150, 190, 0.05, 0.3);
      if (deed === "place") this.tone("sine", 190, 90, 0.3, 0.12);
      this.rustle(pitch, deed === "break" ? 0.7 : 0.35, deed === "break" ? 0.3 : 0.1);
    });
    game.encounters.onBlow.push(({ item }) =>
      item?.icon === "gun" ? this.tone("sawtooth", 1400, 180, 0.1, 0.16) : this.rustle(2400, 0.3, 0.14),
    );
    game.suit.onHurt.push(() => this.tone("square", 140, 70, 0.12, 0.15));
    const { dispatch } = game.session;
    dispatch.on("died", () => this.tone("sine", 440, 55, 0.3, 1.4));
    dispatch.on("struck", ({ by }) => by === game.session.entered?.entity && this.rustle(500, 0.5, 0.1));
    dispatch.on("flash", ({ effect, at }) => {
      const blocks = Math.hypot(...game.streaming.terrain.torus.offset(game.walker.eye, at));
      const loudness = Math.min(4 / blocks, 1);
      if (effect === "blast") this.rustle(120, loudness, 0.9);
      else this.tone("sine", 300, 1200, 0.15 * loudness, 0.5);
    });
  }

  refusal(): void {
    this.tone("triangle", 200, 130, 0.2, 0.22);
  }

  chat(): void {
    this.tone("sine", 880, 990, 0.08, 0.14);
  }

  thunder(): void {
    this.rustle(90, 0.9, 2.5);
  }

  travel(): void {
    this.tone("sine", 110, 880, 0.2, 1.4);
    this.rustle(700, 0.3, 1.2);
  }

  /** Once a frame: steps, landings and splashes, and what goes on for a while. */
  update(elapsedS: number): void {
    this.sustain(elapsedS);
    const { walker, streaming, catalogue } = this.game;
    const { position, velocity, onGround, isSwimming } = walker.body;
    const strides = Math.floor(walker.walkedBlocks / STRIDE_BLOCKS);
    const hasLanded = onGround && this.was.speedY < -5;
    if (isSwimming && (!this.was.isSwimming || strides !== this.strides))
      this.rustle(900, this.was.isSwimming ? 0.15 : 0.5, 0.5);
    else if (hasLanded || strides !== this.strides) {
      const under = streaming.terrain.cell(
        Math.floor(position[0]),
        Math.floor(position[1] - 0.1),
        Math.floor(position[2]),
      );
      this.rustle(pitchOf(catalogue.block(under?.block ?? 0)) * 0.6, hasLanded ? 0.45 : 0.2, 0.11);
    }
    [this.strides, this.was] = [strides, { speedY: velocity[1], isSwimming }];
  }

  private sustain(elapsedS: number): void {
    const { walker, suit, climate, session, isAboard } = this.game;
    const warning = session.rules.harm ? warningOf(suit.vitals, isAboard) : null;
    if (warning && warning !== this.warning) this.tone("square", 660, 640, 0.07, 0.5);
    [this.warning, this.restS] = [warning, this.restS - elapsedS];
    if (this.restS > 0) return;
    this.restS = SUSTAIN_S;
    if (walker.body.isJetting) this.rustle(450, 0.35, 4 * SUSTAIN_S);
    if (suit.isRiding) this.rustle(120 + 14 * Math.hypot(...walker.body.velocity), 0.25, 4 * SUSTAIN_S);
    const hertz = FALL_PITCHES[climate.here.fall ?? ""];
    if (hertz) this.rustle(hertz, isAboard ? 0.012 : 0.04, 10 * SUSTAIN_S);
  }

  private tone(type: OscillatorType, fromHz: number, toHz: number, loudness: number, lengthS: number): void {
    const { output } = this.mixer;
    if (!output) return;
    const source = new OscillatorNode(output.context, { type, frequency: fromHz });
    source.frequency.exponentialRampToValueAtTime(toHz, output.context.currentTime + lengthS);
    sound(source, source, output.effects, loudness, 0.008, lengthS);
  }

  private rustle(hertz: number, loudness: number, lengthS: number): void {
    const { output } = this.mixer;
    if (!output) return;
    if (!this.noise) {
      this.noise = output.context.createBuffer(1, 48_000, 48_000);
      this.noise.copyToChannel(
        Float32Array.from({ length: 48_000 }, () => 2 * Math.random() - 1),
        0,
      );
    }
    const source = new AudioBufferSourceNode(output.context, {
      buffer: this.noise,
      loop: true,
      playbackRate: 0.8 + 0.4 * Math.random(),
    });
    const filter = new BiquadFilterNode(output.context, {
      type: "bandpass",
      frequency: hertz * (0.85 + 0.3 * Math.random()),
    });
    sound(source, source.connect(filter), output.effects, loudness, 0.005, lengthS);
  }
}

function pitchOf(block: BlockType): number {
  return PITCHES[block.texture] ?? (block.hardness > 1.5 ? 1400 : 650);
}
