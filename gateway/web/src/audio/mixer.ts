/** The audio context and its two volumes. Browsers allow none before the player has clicked or typed. */

import type { Settings } from "../store/settings";

export interface Output {
  context: AudioContext;
  effects: GainNode;
  music: GainNode;
}

export class Mixer {
  private made: Output | null = null;

  constructor(private readonly settings: Settings) {
    for (const type of ["click", "keyup"]) addEventListener(type, () => this.wake());
  }

  /** Null while nothing would be heard. */
  get output(): Output | null {
    if (this.made?.context.state !== "running" || document.hidden || !this.settings.volume) return null;
    return this.made;
  }

  applyVolumes(): void {
    if (!this.made) return;
    this.made.effects.gain.value = (this.settings.volume / 100) ** 2;
    this.made.music.gain.value = this.settings.music / 100;
  }

  private wake(): void {
    if (navigator.userActivation?.hasBeenActive === false) return;
    if (!this.made) {
      const context = new AudioContext();
      this.made = { context, effects: context.createGain(), music: context.createGain() };
      this.made.music.connect(this.made.effects).connect(context.destination);
      this.applyVolumes();
    }
    this.made.context.resume().catch(() => {});
  }
}

/** Plays a source once, rising to `loudness` and dying away. */
export function sound(
  source: AudioScheduledSourceNode,
  chain: AudioNode,
  into: AudioNode,
  loudness: number,
  riseS: number,
  fallS: number,
  delayS = 0,
): void {
  const [envelope, startS] = [new GainNode(source.context, { gain: 0 }), source.context.currentTime + delayS];
  envelope.gain.setValueAtTime(0, startS).linearRampToValueAtTime(loudness, startS + riseS);
  envelope.gain.exponentialRampToValueAtTime(1e-4, startS + riseS + fallS);
  chain.connect(envelope).connect(into);
  source.onended = () => envelope.disconnect();
  source.start(startS);
  source.stop(startS + riseS + fallS);
}
