/** The sounds of what the player does and is told, made of filtered noise and tones. */

import type { Game } from "../game";
import type { BlockType } from "../protocol/messages.gen";
import { type Mixer, sound } from "./mixer";

const STRIDE_BLOCKS = 2.2;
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
  }

  refusal(): void {
    this.tone("triangle", 200, 130, 0.2, 0.22);
  }

  chat(): void {
    this.tone("sine", 880, 990, 0.08, 0.14);
  }

  travel(): void {
    this.tone("sine", 110, 880, 0.2, 1.4);
    this.rustle(700, 0.3, 1.2);
  }

  /** Once a frame: steps, landings and splashes. */
  update(): void {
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
