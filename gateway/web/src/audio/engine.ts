/** The running sound of one rig: a recording on a loop, or else a drone and a rush that beat with its rotor. */

import type { Kind } from "../packs/definitions";
import type { Output } from "./mixer";

const EASE_S = 0.08;
/** In hertz at full pitch: the drone, the top of the rush, and the beat. Then the depth of the beat. */
const VOICES: Record<Kind | "jets", [number, number, number, number]> = {
  helicopters: [62, 900, 17, 0.5],
  planes: [105, 700, 45, 0.2],
  jets: [48, 2400, 3, 0.03],
  tanks: [52, 420, 24, 0.3],
  vehicles: [70, 300, 8, 0.1],
};

export type Voice = AudioBuffer | keyof typeof VOICES;

export class Engine {
  private readonly gain: GainNode;
  private readonly sources: AudioScheduledSourceNode[];
  /** Each with its value at a pitch of 1. */
  private readonly tuned: Array<[AudioParam, number]>;

  constructor(
    { context, effects }: Output,
    readonly voice: Voice,
    noise: AudioBuffer,
  ) {
    this.gain = new GainNode(context, { gain: 0 });
    this.gain.connect(effects);
    const loop = new AudioBufferSourceNode(context, { buffer: typeof voice === "string" ? noise : voice, loop: true });
    if (typeof voice === "string") {
      const [droneHz, rushHz, beatHz, depth] = VOICES[voice];
      const [drone, beat] = [new OscillatorNode(context, { type: "sawtooth" }), new OscillatorNode(context)];
      const [filter, beaten] = [new BiquadFilterNode(context), new GainNode(context, { gain: 0.5 })];
      drone.connect(new GainNode(context, { gain: 0.3 })).connect(filter);
      loop.connect(filter).connect(beaten).connect(this.gain);
      beat.connect(new GainNode(context, { gain: depth })).connect(beaten.gain);
      this.sources = [loop, drone, beat];
      this.tuned = [
        [drone.frequency, droneHz],
        [filter.frequency, rushHz],
        [beat.frequency, beatHz],
      ];
    } else {
      loop.connect(this.gain);
      [this.sources, this.tuned] = [[loop], [[loop.playbackRate, 1]]];
    }
    for (const [param, value] of this.tuned) param.value = value / 2;
    for (const source of this.sources) source.start();
  }

  set(loudness: number, pitch: number): void {
    const nowS = this.gain.context.currentTime;
    this.gain.gain.setTargetAtTime(loudness, nowS, EASE_S);
    for (const [param, value] of this.tuned) param.setTargetAtTime(value * pitch, nowS, EASE_S);
  }

  stop(): void {
    const nowS = this.gain.context.currentTime;
    this.gain.gain.setTargetAtTime(0, nowS, EASE_S);
    for (const source of this.sources) source.stop(nowS + 6 * EASE_S);
    this.sources[0].onended = () => this.gain.disconnect();
  }
}
