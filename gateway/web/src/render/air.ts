/** The light and haze of a world, which every shader shares. Colours stay in sRGB throughout. */

import { MathUtils, Vector3, Vector4 } from "three";
import { channelsOf } from "../mesh/looks";
import type { Body } from "../protocol/messages.gen";
import { type Conditions, STORM } from "../world/climate";
import type { Point } from "../world/torus";
import { hashOf, roll } from "./patterns";

export function vectorOf(colour: number): Vector3 {
  return new Vector3(...channelsOf(colour)).divideScalar(255);
}

/** The search lights that shine on things at one time. */
export const BEAMS = 4;

export const AIR_GLSL = `
uniform vec3 zenith, horizon, sunWay, sunlight, skylight, murk, gaze;
uniform float sight, murkiness, immersion, airiness, overcast, mist, torch, seconds, vision;
// From the eye, with its length; its way, with the cosine at its edge.
uniform vec4 beamPlaces[${BEAMS}], beamWays[${BEAMS}];
uniform vec3 beamColours[${BEAMS}];
uniform int beamCount;

// As night vision or thermal vision shows it, if one is on.
vec3 sensed(vec3 colour, float warmth) {
  if (vision == 0.0) return colour;
  float level = dot(colour, vec3(0.3, 0.55, 0.15)) / (skylight.g + 0.7 * sunlight.g);
  if (vision == 1.0) return vec3(0.42, 1.0, 0.45) * (1.0 - exp(-2.6 * level - 0.06)) + 0.3 * smoothstep(0.9, 2.5, level);
  level = min(level, 1.0);
  return vec3(mix(0.06 + 0.34 * level, 0.84 + 0.3 * level, warmth));
}

vec3 haze(vec3 way) {
  vec3 colour = mix(horizon, zenith, pow(smoothstep(-0.02, 0.75, way.y), 0.75));
  colour += airiness * sunlight * 0.44 * pow(max(dot(way, sunWay), 0.0), 10.0);
  return mix(colour, murk, murkiness);
}

vec3 foggedWarm(vec3 colour, vec3 fromEye, float warmth) {
  float far = length(fromEye * vec3(1.0, 0.6, 1.0)) / sight;
  colour = mix(colour, murk, immersion * min(0.35 + far, 1.0));
  float fog = max(smoothstep(0.62 - 0.6 * mist, 1.0, far), airiness * 0.3 * far * far);
  return sensed(mix(colour, haze(normalize(fromEye)), fog), warmth * (1.0 - smoothstep(0.85, 1.0, far)));
}

vec3 fogged(vec3 colour, vec3 fromEye) {
  return foggedWarm(colour, fromEye, 0.0);
}

vec3 daylightOn(vec3 normal) {
  return skylight * (0.84 + 0.16 * normal.y + 0.05 * abs(normal.x)) + sunlight * max(dot(normal, sunWay), 0.0);
}

// The suit's lamp and the search lights, which tell only where it is dark.
vec3 torchlightAt(vec3 fromEye, vec3 lit) {
  float cone = 0.25 + 0.75 * smoothstep(0.72, 0.93, dot(normalize(fromEye), gaze));
  float reach = 1.0 - smoothstep(0.0, torch + 0.01, length(fromEye));
  vec3 light = vec3(0.75, 0.7, 0.58) * cone * reach;
  for (int n = 0; n < beamCount; n++) {
    vec3 way = fromEye - beamPlaces[n].xyz;
    float within = smoothstep(beamWays[n].w, mix(beamWays[n].w, 1.0, 0.6), dot(normalize(way), beamWays[n].xyz));
    light += 1.2 * beamColours[n] * within * (1.0 - smoothstep(0.3, 1.0, length(way) / beamPlaces[n].w));
  }
  return min(light, 1.5) * (1.0 - smoothstep(0.3, 0.65, lit.g));
}`;

const { smoothstep, lerp } = MathUtils;
const [NIGHT_ZENITH, NIGHT_HORIZON, STARLIGHT, DUSK, SAND] = [0x03050e, 0x0d1428, 0x404a68, 0xf28a4c, 0xc9a066].map(
  vectorOf,
);
/** By weather. */
const OVERCAST = [0, 0.45, 0.8, 1];
const [FOG_BLOCKS, SANDSTORM_BLOCKS, STORM_BLOCKS] = [30, 40, 72];
const VOID_BLOCKS = 1e5;
const LIGHTNING_EVERY_S = 14;

export class Air {
  readonly uniforms = {
    zenith: { value: new Vector3() },
    horizon: { value: new Vector3() },
    sunWay: { value: new Vector3(0, 1, 0) },
    sunlight: { value: new Vector3() },
    skylight: { value: new Vector3() },
    murk: { value: new Vector3() },
    gaze: { value: new Vector3() },
    murkiness: { value: 0 },
    immersion: { value: 0 },
    airiness: { value: 0 },
    overcast: { value: 0 },
    mist: { value: 0 },
    torch: { value: 0 },
    sight: { value: 100 },
    seconds: { value: 0 },
    /** 0 for the naked eye, 1 for night vision, 2 for thermal. */
    vision: { value: 0 },
    beamPlaces: { value: Array.from({ length: BEAMS }, () => new Vector4()) },
    beamWays: { value: Array.from({ length: BEAMS }, () => new Vector4()) },
    beamColours: { value: Array.from({ length: BEAMS }, () => new Vector3()) },
    beamCount: { value: 0 },
  };
  onLightning: () => void = () => {};
  private readonly noon = { zenith: new Vector3(), horizon: new Vector3(), sun: new Vector3(), sky: new Vector3() };
  /** How far north or south of overhead the sun passes. */
  private lean = 0;
  private dust = 0;
  private lightning = 0;
  private weatherBlocks = Infinity;
  private readonly isCalm = matchMedia("(prefers-reduced-motion)");

  setBody(body: Body): void {
    const [noon, { airiness }] = [this.noon, this.uniforms];
    [noon.zenith, noon.horizon] = body.sky.map(vectorOf);
    airiness.value = body.atmosphere === "none" ? 0 : 1;
    if (this.uniforms.sight.value === VOID_BLOCKS) this.uniforms.sight.value = STORM_BLOCKS;
    const seed = hashOf(body.name);
    this.lean = (0.35 + 0.3 * roll(seed, 1)) * Math.sign(roll(seed, 2) - 0.5);
    // A dark sky over air means dim days. Without air it means nothing, and the sun is harsh.
    const day = airiness.value ? Math.min(0.55 + noon.horizon.length() * 0.36, 1) : 1;
    const tone = noon.horizon.clone().normalize().multiplyScalar(Math.sqrt(3));
    noon.sky
      .set(1, 1, 1)
      .lerp(tone, 0.25 * airiness.value)
      .multiplyScalar(airiness.value ? 0.68 * day : 0.5);
    noon.sun.set(1, 0.95, 0.84).multiplyScalar(airiness.value ? 0.5 * day : 0.72);
  }

  /** In place of weather, time and `update`, where there is no sky. A station's rooms have their own light. */
  setVoid(elapsedS: number, toStar: Point, isIndoors: boolean): void {
    const { zenith, horizon, sunWay, sunlight, skylight, sight, seconds, ...rest } = this.uniforms;
    for (const name of ["murkiness", "immersion", "airiness", "overcast", "mist"] as const) rest[name].value = 0;
    zenith.value.copy(horizon.value.copy(NIGHT_ZENITH));
    sunWay.value.set(...toStar).normalize();
    sunlight.value.set(1, 0.95, 0.84).multiplyScalar(isIndoors ? 0.12 : 0.52);
    skylight.value.set(0.92, 0.96, 1.05).multiplyScalar(isIndoors ? 0.85 : 0.64);
    [sight.value, seconds.value] = [VOID_BLOCKS, (seconds.value + elapsedS) % 3600];
  }

  /** Weather comes and goes over some seconds. */
  setWeather(elapsedS: number, { weather, fall, fog }: Conditions): void {
    const [{ overcast, mist }, ease] = [this.uniforms, Math.min(elapsedS / 2.5, 1)];
    overcast.value = lerp(overcast.value, OVERCAST[weather] ?? 0, ease);
    mist.value = lerp(mist.value, Number(fog || fall === "sand"), ease);
    this.dust = lerp(this.dust, Number(fall === "sand"), ease);
    this.weatherBlocks = fog
      ? FOG_BLOCKS
      : fall === "sand"
        ? SANDSTORM_BLOCKS
        : weather === STORM
          ? STORM_BLOCKS
          : Infinity;
    this.lightning *= Math.exp(-elapsedS * 7);
    if (weather !== STORM || fall === "sand" || Math.random() > elapsedS / LIGHTNING_EVERY_S) return;
    this.lightning = this.isCalm.matches ? 0 : 0.45;
    this.onLightning();
  }

  /** time: as a share of a day from midnight. The sun rises at +x. */
  setTime(time: number): void {
    const [{ noon }, { zenith, horizon, sunWay, sunlight, skylight, airiness, overcast, mist }] = [this, this.uniforms];
    const [east, up] = [Math.sin(2 * Math.PI * time), -Math.cos(2 * Math.PI * time)];
    const [day, glow] = [smoothstep(up, -0.25, 0.3), airiness.value * Math.exp(-((up / 0.2) ** 2))];
    sunWay.value.set(east, up, this.lean).normalize();
    const grey = noon.horizon
      .clone()
      .setScalar(noon.horizon.length() * lerp(0.38, 0.5, mist.value))
      .lerp(SAND, this.dust);
    const dullness = Math.max(overcast.value ** 2 * 0.85, mist.value);
    for (const [colour, clear, night] of [
      [horizon.value, noon.horizon, NIGHT_HORIZON],
      [zenith.value, noon.zenith, NIGHT_ZENITH],
    ])
      colour
        .lerpVectors(clear, grey, dullness)
        .lerp(night, (1 - day) * airiness.value)
        .addScalar(this.lightning);
    horizon.value.lerp(DUSK, 0.6 * glow * (1 - dullness));
    skylight.value
      .copy(noon.sky)
      .multiplyScalar(1 + 0.08 * dullness)
      .lerp(STARLIGHT, 1 - day)
      .addScalar(this.lightning);
    const shine = smoothstep(up, -0.05, 0.15) * (1 - 0.8 * dullness);
    sunlight.value
      .copy(noon.sun)
      .lerp(DUSK, 0.5 * glow)
      .multiplyScalar(shine);
  }

  /** liquid: the colour of what the eye is in. buried: from 0 to 1, how far it is from daylight. */
  update(elapsedS: number, sightBlocks: number, liquid: number | null, buried: number): void {
    const { murk, murkiness, immersion, sight, seconds, skylight } = this.uniforms;
    const ease = Math.min(elapsedS * 3, 1);
    seconds.value = (seconds.value + elapsedS) % 3600;
    murk.value.copy(vectorOf(liquid ?? 0x050508).multiplyScalar(Math.min(0.1 + skylight.value.y, 0.75)));
    murkiness.value = liquid === null ? lerp(murkiness.value, buried, ease) : 1;
    immersion.value = Number(liquid !== null);
    sight.value = liquid === null ? lerp(sight.value, Math.min(sightBlocks, this.weatherBlocks), ease / 2) : 22;
  }
}
