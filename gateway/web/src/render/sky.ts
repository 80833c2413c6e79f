/** A world's sky: its haze, sun, stars and clouds, and the bodies near it. */

import { Mesh, PlaneGeometry, ShaderMaterial, Vector3, Vector4 } from "three";
import type { Body } from "../protocol/messages.gen";
import { AIR_GLSL, type Air, vectorOf } from "./air";
import { hashOf, roll } from "./patterns";

const NEIGHBOURS = 5;

export const DICE_GLSL = `
float dice(vec3 at) {
  at = fract(at * vec3(0.1031, 0.1030, 0.0973));
  at += dot(at, at.yxz + 33.33);
  return fract((at.x + at.y) * at.z);
}`;

/** For a plane that fills the screen, behind all else. */
export const SKY_VERTEX = `
varying vec3 ray;
void main() {
  ray = transpose(mat3(viewMatrix)) * vec3(position.x / projectionMatrix[0][0], position.y / projectionMatrix[1][1], -1.0);
  gl_Position = vec4(position.xy, 1.0, 1.0);
}`;

const FRAGMENT = `
${AIR_GLSL}
uniform vec4 discs[${NEIGHBOURS}];
uniform vec3 lands[${NEIGHBOURS}], seas[${NEIGHBOURS}];
varying vec3 ray;

${DICE_GLSL}

float swell(vec2 at) {
  vec2 cell = floor(at), along = smoothstep(0.0, 1.0, fract(at)), next = vec2(1.0, 0.0);
  float low = mix(dice(cell.xyx), dice((cell + next).xyx), along.x);
  return mix(low, mix(dice((cell + next.yx).xyx), dice((cell + 1.0).xyx), along.x), along.y);
}

float billow(vec2 at) {
  return 0.55 * swell(at) + 0.3 * swell(at * 2.3 + 7.0) + 0.15 * swell(at * 5.1 + 3.0);
}

void main() {
  vec3 way = normalize(ray), colour = haze(way), beyond = vec3(0.0);
  float dark = 1.0 - smoothstep(0.08, 0.45, dot(colour, vec3(0.33)));
  vec3 cell = floor(way * 110.0);
  float star = smoothstep(0.3, 0.05, length(way * 110.0 - cell - 0.5)) * step(0.965, dice(cell));
  beyond += star * mix(0.12, 1.0, dark) * mix(vec3(0.6, 0.7, 1.0), vec3(1.0, 0.85, 0.7), dice(cell + 9.0)) * (0.4 + dice(cell + 5.0));
  if (dark > 0.0) beyond += dark * vec3(0.1, 0.08, 0.17) * exp(-pow(dot(way, vec3(0.6, 0.3, 0.74)) * 4.5, 2.0)) * billow(way.xy * 7.0 + way.z * 4.0);
  float fromSun = length(way - sunWay);
  beyond += vec3(1.0, 0.95, 0.8) * (smoothstep(0.04, 0.034, fromSun) + 0.5 * exp(-fromSun * 20.0));
  float cover = 0.0;
  for (int n = 0; n < ${NEIGHBOURS}; n++) {
    vec3 off = (way - discs[n].xyz) / discs[n].w;
    if (discs[n].w == 0.0 || dot(off, off) >= 1.0) continue;
    vec3 normal = off - discs[n].xyz * sqrt(1.0 - dot(off, off));
    vec3 ground = mix(seas[n], lands[n], smoothstep(0.46, 0.54, billow(normal.xy * 2.6 + normal.z * 1.7 + float(n) * 13.0)));
    cover = smoothstep(1.0, 0.96, length(off));
    beyond = mix(beyond, ground * (0.1 + 0.9 * smoothstep(-0.45, 0.55, dot(normal, sunWay))), cover);
  }
  float clearness = mix(1.0, smoothstep(0.0, 0.2, way.y), airiness) * smoothstep(-0.02, 0.03, way.y) * (1.0 - murkiness);
  colour = colour * (1.0 - 0.4 * cover * clearness * (1.0 - max(overcast, mist))) + beyond * clearness * (1.0 - max(overcast * overcast, mist)) * (1.0 - 0.3 * cover * airiness);
  if (airiness > 0.0 && way.y > 0.0) {
    float cloud = billow(way.xz / (way.y + 0.12) * 1.5 + seconds * 0.006) + 0.3 * overcast;
    vec3 white = mix(horizon, skylight * skylight * 1.5 + sunlight * 0.7, 0.7) * (1.0 - 0.35 * smoothstep(0.66, 1.05, cloud));
    colour = mix(colour, white, 0.8 * smoothstep(0.56, 0.72, cloud) * clearness * (1.0 - mist));
  }
  gl_FragColor = vec4(sensed(colour, 0.0) + (dice(gl_FragCoord.xyx) - 0.5) / 255.0, 1.0);
}`;

export class Sky {
  readonly mesh: Mesh;
  private readonly uniforms = {
    discs: { value: Array.from({ length: NEIGHBOURS }, () => new Vector4(0, 0, 0, 0)) },
    lands: { value: Array.from({ length: NEIGHBOURS }, () => new Vector3()) },
    seas: { value: Array.from({ length: NEIGHBOURS }, () => new Vector3()) },
  };

  constructor(air: Air) {
    const uniforms = { ...air.uniforms, ...this.uniforms };
    const material = new ShaderMaterial({
      uniforms,
      vertexShader: SKY_VERTEX,
      fragmentShader: FRAGMENT,
      depthWrite: false,
    });
    this.mesh = new Mesh(new PlaneGeometry(2, 2), material);
    // After the terrain, so that only the pixels that it leaves are worked out.
    [this.mesh.frustumCulled, this.mesh.renderOrder] = [false, 1];
  }

  /** The larger a body looks from here, the more surely it is shown. */
  setBody(here: Body, bodies: Body[]): void {
    const home = here.parent ?? here.id;
    const homeOrbit = bodies.find((body) => body.id === home)?.orbit ?? 0;
    const sizeOf = (body: Body) => {
      if (body.kind === "station") return 0;
      if (body.id === here.parent) return 0.24;
      if (body.parent === home) return 0.04 + body.width / body.orbit / 700;
      return body.kind === "planet"
        ? Math.min(0.012 + body.width / (Math.abs(body.orbit - homeOrbit) + 100) / 450, 0.07)
        : 0;
    };
    const near = bodies.filter((body) => body.system === here.system && body !== here && sizeOf(body));
    near.sort((a, b) => sizeOf(b) - sizeOf(a));
    for (let n = 0; n < NEIGHBOURS; n++) {
      const body = near.at(n);
      const seed = hashOf(`${here.name} ${body?.name}`);
      const way = new Vector3().setFromSphericalCoords(
        1,
        0.95 + 0.25 * roll(seed, 1),
        0.4 + n * 2.4 + 0.5 * roll(seed, 2),
      );
      this.uniforms.discs.value[n].set(way.x, way.y, way.z, body ? sizeOf(body) : 0);
      [this.uniforms.lands.value[n], this.uniforms.seas.value[n]] = (body?.colours ?? [0, 0]).map(vectorOf);
    }
  }
}
