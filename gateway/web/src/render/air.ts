/** The light and haze of a world, which every shader shares. Colours stay in sRGB throughout. */

import { Vector3 } from "three";
import { channelsOf } from "../mesh/looks";
import type { Body } from "../protocol/messages.gen";
import { hashOf, roll } from "./patterns";

export function vectorOf(colour: number): Vector3 {
  return new Vector3(...channelsOf(colour)).divideScalar(255);
}

export const AIR_GLSL = `
uniform vec3 zenith, horizon, sunWay, sunlight, skylight, murk;
uniform float sight, murkiness, airiness, seconds;

vec3 haze(vec3 way) {
  vec3 colour = mix(horizon, zenith, pow(smoothstep(-0.02, 0.75, way.y), 0.75));
  colour += airiness * vec3(1.0, 0.85, 0.6) * 0.22 * pow(max(dot(way, sunWay), 0.0), 10.0);
  return mix(colour, murk, murkiness);
}

vec3 fogged(vec3 colour, vec3 fromEye) {
  float far = length(fromEye * vec3(1.0, 0.6, 1.0)) / sight;
  return mix(colour, haze(normalize(fromEye)), max(smoothstep(0.62, 1.0, far), airiness * 0.3 * far * far));
}

vec3 daylightOn(vec3 normal) {
  return skylight * (0.84 + 0.16 * normal.y) + sunlight * max(dot(normal, sunWay), 0.0);
}`;

export class Air {
  readonly uniforms = {
    zenith: { value: new Vector3() },
    horizon: { value: new Vector3() },
    sunWay: { value: new Vector3(0, 1, 0) },
    sunlight: { value: new Vector3() },
    skylight: { value: new Vector3() },
    murk: { value: new Vector3() },
    murkiness: { value: 0 },
    airiness: { value: 0 },
    sight: { value: 100 },
    seconds: { value: 0 },
  };

  setBody(body: Body): void {
    const { zenith, horizon, sunWay, sunlight, skylight, airiness } = this.uniforms;
    [zenith.value, horizon.value] = body.sky.map(vectorOf);
    airiness.value = body.atmosphere === "none" ? 0 : 1;
    const seed = hashOf(body.name);
    sunWay.value.setFromSphericalCoords(
      1,
      0.7 + 0.35 * roll(seed, 1),
      (Math.PI / 2) * (Math.floor(4 * roll(seed, 2)) + 0.3),
    );
    // A dark sky over air means dusk. Without air it means nothing, and the sun is harsh.
    const day = airiness.value ? Math.min(0.55 + horizon.value.length() * 0.36, 1) : 1;
    const tone = horizon.value.clone().normalize().multiplyScalar(Math.sqrt(3));
    skylight.value
      .set(1, 1, 1)
      .lerp(tone, 0.25 * airiness.value)
      .multiplyScalar(airiness.value ? 0.68 * day : 0.5);
    sunlight.value.set(1, 0.95, 0.84).multiplyScalar(airiness.value ? 0.5 * day : 0.72);
  }

  /** liquid: the colour of what the eye is in. buried: from 0 to 1, how far it is from daylight. */
  update(elapsedS: number, sightBlocks: number, liquid: number | null, buried: number): void {
    const { murk, murkiness, sight, seconds } = this.uniforms;
    const ease = Math.min(elapsedS * 3, 1);
    seconds.value = (seconds.value + elapsedS) % 3600;
    murk.value.copy(vectorOf(liquid ?? 0x050508).multiplyScalar(0.75));
    murkiness.value = liquid === null ? murkiness.value + (buried - murkiness.value) * ease : 1;
    sight.value = liquid === null ? sight.value + (sightBlocks - sight.value) * ease : 22;
  }
}
