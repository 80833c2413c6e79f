/** Plays a gliding tone, or a band of noise. */

import { type Mixer, sound } from "./mixer";

export class Synth {
  private noise: AudioBuffer | null = null;

  constructor(private readonly mixer: Mixer) {}

  tone(type: OscillatorType, fromHz: number, toHz: number, loudness: number, lengthS: number): void {
    const { output } = this.mixer;
    if (!output) return;
    const source = new OscillatorNode(output.context, { type, frequency: fromHz });
    source.frequency.exponentialRampToValueAtTime(toHz, output.context.currentTime + lengthS);
    sound(source, source, output.effects, loudness, 0.008, lengthS);
  }

  rustle(hertz: number, loudness: number, lengthS: number): void {
    const { output } = this.mixer;
    if (!output) return;
    const source = new AudioBufferSourceNode(output.context, {
      buffer: this.noiseFor(output.context),
      loop: true,
      playbackRate: 0.8 + 0.4 * Math.random(),
    });
    const filter = new BiquadFilterNode(output.context, {
      type: "bandpass",
      frequency: hertz * (0.85 + 0.3 * Math.random()),
    });
    sound(source, source.connect(filter), output.effects, loudness, 0.005, lengthS);
  }

  noiseFor(context: AudioContext): AudioBuffer {
    if (!this.noise) {
      this.noise = context.createBuffer(1, 48_000, 48_000);
      this.noise.copyToChannel(
        Float32Array.from({ length: 48_000 }, () => 2 * Math.random() - 1),
        0,
      );
    }
    return this.noise;
  }
}
