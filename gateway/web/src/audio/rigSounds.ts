/** The sounds of rigs and their weapons: a pack's recordings, or else made ones. */

import type { Game } from "../game";
import type { Digest, RigType } from "../packs/definitions";
import type { Burst, Shot } from "../protocol/messages.gen";
import type { Rig } from "../rigs/rigs";
import type { Point } from "../world/torus";
import { clamp } from "../world/ways";
import { Engine, type Voice } from "./engine";
import type { Mixer } from "./mixer";
import type { Synth } from "./synth";

const [MOST_ENGINES, MOST_RECORDINGS, MOST_PLAYING] = [4, 64, 16];
const [TUNE_S, ENGINE_BLOCKS, NEAR_BLOCKS] = [0.1, 90, 12];
/** The least time between two sounds of one sort. */
const GAP_MS = 55;
const USUAL_SOUNDS = { helicopters: "heli", planes: "plane", tanks: "prop", vehicles: "" };

/** curve: pairs of a throttle and a pitch. */
export function pitchAt(curve: Array<[number, number]>, throttle: number): number {
  const points = curve.toSorted((a, b) => a[0] - b[0]);
  const [low, high] = [points.findLast(([at]) => at <= throttle), points.find(([at]) => at > throttle)];
  if (!low || !high) return (low ?? high)?.[1] ?? 0.5 + 0.5 * throttle;
  return low[1] + ((high[1] - low[1]) * (throttle - low[0])) / (high[0] - low[0]);
}

export class RigSounds {
  private readonly engines = new Map<string, Engine>();
  private readonly recordings = new Map<Digest, AudioBuffer | null>();
  private readonly heardMs = { shot: 0, own: 0, burst: 0, blast: 0 };
  private playing = 0;
  private restS = 0;

  constructor(
    private readonly mixer: Mixer,
    private readonly synth: Synth,
    private readonly game: Game,
  ) {
    game.rigs.shots.onLaunch.push(({ shot }) => this.fire(shot));
    game.session.dispatch.on("burst", (burst) => this.burst(burst));
    // A hidden tab draws no frames, so nothing else would stop them.
    document.addEventListener("visibilitychange", () => this.update(TUNE_S));
  }

  update(elapsedS: number): void {
    this.restS -= elapsedS;
    if (this.restS > 0) return;
    this.restS = TUNE_S;
    const [{ output }, silent] = [this.mixer, new Set(this.engines.keys())];
    for (const { key, voice, loudness, pitch } of output ? this.running() : []) {
      let engine = this.engines.get(key);
      if (output && engine?.voice !== voice) {
        engine?.stop();
        engine = new Engine(output, voice, this.synth.noiseFor(output.context));
        this.engines.set(key, engine);
      }
      engine?.set(clamp(loudness, 0, 1), clamp(pitch, 0.1, 4));
      silent.delete(key);
    }
    for (const key of silent) {
      this.engines.get(key)?.stop();
      this.engines.delete(key);
    }
  }

  private running(): Array<{ key: string; voice: Voice; loudness: number; pitch: number }> {
    const heard = [...this.game.rigs.all.values()].flatMap((rig) => {
      const { type, pose, health, crew } = rig;
      const isIdling = type?.kind !== "vehicles" && (crew[0] ?? null) !== null;
      if (!type || health <= 0 || !(pose.throttle > 0 || isIdling)) return [];
      const share = Math.max(1 - this.blocksTo(pose.at) / (type.values.soundrange ?? ENGINE_BLOCKS), 0) ** 2;
      return share ? [{ rig, type, loudness: share * (0.12 + 0.28 * pose.throttle) }] : [];
    });
    const loudest = heard.sort((a, b) => b.loudness - a.loudness).slice(0, MOST_ENGINES);
    return loudest.flatMap(({ rig, type, loudness }) => this.voicesOf(rig, type, loudness));
  }

  private voicesOf({ entity, pose }: Rig, { kind, values, parts }: RigType, loudness: number) {
    const isJet = kind === "planes" && !values.float && !parts.some(({ key }) => key === "addblade");
    const voice: Voice = this.recording(values.sound || USUAL_SOUNDS[kind]) ?? (isJet ? "jets" : kind);
    const [rotor, pitch] = [this.recording(values.rotorsound), pitchAt(values.soundpitchcurve, pose.throttle)];
    const engine = {
      key: `${entity}`,
      voice,
      loudness: loudness * values.soundvolume,
      pitch: pitch * values.soundpitch,
    };
    if (!rotor) return [engine];
    const beat = {
      loudness: loudness * values.rotorsoundvolume,
      pitch: pitchAt(values.rotorsoundpitchcurve, pose.throttle),
    };
    return [engine, { key: `${entity} rotor`, voice: rotor, ...beat }];
  }

  private fire({ kind, key, at, by }: Shot): void {
    const [{ rigs, packs }, { synth }] = [this.game, this];
    const [weapon, rig] = [packs.index.weapons.get(key), rigs.all.get(by ?? -1)];
    const loudness = this.loudnessAt(at, clamp(weapon?.soundvolume ?? 1, 1, 4));
    if (kind === "flare" && this.isDue("shot", loudness)) synth.rustle(2600, 0.4 * loudness, 0.3);
    if (kind !== "round" || !rig || !weapon || !this.isDue(rig === rigs.own ? "own" : "shot", loudness)) return;
    const special = rig.type?.values.weaponsound.find((each) => each.weapon === key);
    const recording = this.recording(special?.sound ?? weapon.sound);
    const pitch = (special?.pitch ?? weapon.soundpitch) * (1 - Math.random() * (weapon.soundpitchrandom ?? 0));
    if (recording) this.play(recording, 0.6 * loudness * Math.min(weapon.soundvolume, 1), pitch);
    else if (!weapon.type.startsWith("machinegun")) {
      if (/rocket|missile/.test(weapon.type)) synth.rustle(1100, 0.7 * loudness, 0.9);
      else synth.tone("square", 120, 60, 0.12 * loudness, 0.12);
    } else {
      const weight = clamp(weapon.delay / 20, 0, 1);
      synth.rustle(900 - 700 * weight, 0.8 * loudness, 0.1 + 0.8 * weight);
      synth.tone("triangle", 170 - 80 * weight, 45, 0.3 * loudness, 0.07 + 0.35 * weight);
    }
  }

  private burst({ at, size, effect }: Burst): void {
    const [{ synth }, loudness] = [this, this.loudnessAt(at, 1 + Math.min(size, 8))];
    if (effect === "none" && !size) return;
    if (!this.isDue(size ? "blast" : "burst", loudness)) return;
    if (size) {
      synth.rustle(70 + 240 / (1 + size), loudness, Math.min(0.6 + 0.3 * size, 3));
      synth.tone("sine", 90, 28, 0.5 * loudness, Math.min(0.3 + 0.1 * size, 1.2));
    } else if (effect === "hit") synth.tone("square", 1500, 700, 0.06 * loudness, 0.06);
    else synth.rustle(effect === "water" ? 1300 : 600, 0.25 * loudness, 0.12);
  }

  private play(buffer: AudioBuffer, gain: number, pitch: number): void {
    const { output } = this.mixer;
    if (!output || this.playing >= MOST_PLAYING) return;
    const source = new AudioBufferSourceNode(output.context, { buffer, playbackRate: clamp(pitch, 0.25, 4) });
    const volume = source.connect(new GainNode(output.context, { gain }));
    volume.connect(output.effects);
    source.onended = () => {
      volume.disconnect();
      this.playing--;
    };
    this.playing++;
    source.start();
  }

  /** Null until it has come, and if there is none. */
  private recording(name: string): AudioBuffer | null {
    const [{ packs }, { output }, recordings] = [this.game, this.mixer, this.recordings];
    const hash = packs.index.files.get(`sounds/${name}.ogg`);
    if (!hash || !output) return null;
    if (!recordings.has(hash))
      packs.depot
        .get(hash, (data) => output.context.decodeAudioData(data.slice().buffer))
        .then((buffer) => recordings.has(hash) && recordings.set(hash, buffer));
    // The least recently used comes first.
    const buffer = recordings.get(hash) ?? null;
    recordings.delete(hash);
    recordings.set(hash, buffer);
    if (recordings.size > MOST_RECORDINGS) recordings.delete(recordings.keys().next().value ?? "");
    return buffer;
  }

  private isDue(sort: keyof RigSounds["heardMs"], loudness: number): boolean {
    if (loudness < 0.03 || performance.now() - this.heardMs[sort] < GAP_MS) return false;
    this.heardMs[sort] = performance.now();
    return true;
  }

  private blocksTo(at: Point): number {
    const { streaming, rigs, walker } = this.game;
    return streaming.terrain.torus.distance(rigs.own?.pose.at ?? walker.eye, at);
  }

  private loudnessAt(at: Point, reach: number): number {
    return Math.min((NEAR_BLOCKS * reach) / (this.blocksTo(at) + 1), 1) ** 1.5;
  }
}
