/** Slow chords and a few notes over them, in a key and a mode that each world has for itself. */

import type { Body } from "../protocol/messages.gen";
import { hashOf } from "../render/patterns";
import { clamp } from "../world/ways";
import { type Mixer, sound } from "./mixer";

const BAR_S = 8;
/** Five notes each, so that any two go together. */
const MODES: Record<string, number[]> = {
  breathable: [0, 2, 4, 7, 9],
  toxic: [0, 3, 5, 7, 10],
  none: [0, 2, 5, 7, 10],
};
const ROOTS = [0, 3, 1, 4, 0, 2];

export class Music {
  private restS = 2;
  private bar = 0;

  constructor(private readonly mixer: Mixer) {}

  update(elapsedS: number, body: Body | undefined): void {
    const { output } = this.mixer;
    this.restS -= elapsedS;
    if (this.restS > 0 || !output || !body) return;
    this.restS = BAR_S;
    // Every so often, two bars of silence.
    if (this.bar++ % (ROOTS.length + 2) >= ROOTS.length) return;
    const [mode, key] = [MODES[body.atmosphere] ?? MODES.none, hashOf(body.name) % 7];
    const root = ROOTS[(this.bar - 1) % (ROOTS.length + 2)];
    const play = (step: number, type: OscillatorType, loudness: number, riseS: number, fallS: number, delayS = 0) => {
      const frequency = 110 * 2 ** (Math.floor(step / 5) + (key + mode[step % 5]) / 12);
      const source = new OscillatorNode(output.context, { type, frequency, detune: 8 * Math.random() - 4 });
      sound(source, source, output.music, loudness, riseS, fallS, delayS);
    };
    for (const step of [0, 3, 6]) play(root + step, "sine", 0.07, 3, 2 * BAR_S);
    for (let beat = 1, step = root + 10; beat < BAR_S; beat++) {
      step = clamp(step + Math.floor(5 * Math.random()) - 2, 8, 15);
      if (Math.random() < 0.45)
        for (const echo of [0, 1, 2]) play(step, "triangle", 0.06 / 3 ** echo, 0.02, 3, beat + 0.45 * echo);
    }
  }
}
