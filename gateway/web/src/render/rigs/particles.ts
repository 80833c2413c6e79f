/** Smoke, fire, spray and tracers, in one draw call. The oldest make way for new ones. */

import {
  DoubleSide,
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
} from "three";
import { channelsOf } from "../../mesh/looks";
import { type Point, shortWay, type Torus } from "../../world/torus";
import { AIR_GLSL, type Air } from "../air";

const [MOST_PUFFS, MOST_GLEAMS] = [2_000, 1_200];
const FLOATS = 12;
/** Of the screen, as far as it can be told from sizes and distances: more layers than this are left out. */
const MOST_COVER = 24;

const VERTEX = `
${AIR_GLSL}
attribute vec4 spot, tail, tint;
varying vec4 colour;
varying vec3 corner;

void main() {
  vec3 fromEye = spot.xyz + tail.xyz * (0.5 - 0.5 * position.x) - cameraPosition;
  vec3 seen = mat3(viewMatrix) * fromEye, head = mat3(viewMatrix) * (spot.xyz - cameraPosition), back = mat3(viewMatrix) * tail.xyz;
  float glow = tail.w, far = length(fromEye), radius = max(spot.w, 0.0022 * far * glow), seed = fract(tint.r * 91.7 + tint.a * 0.2);
  vec2 way = back.xy * head.z - head.xy * back.z;
  way = length(way) > 1e-4 ? normalize(way) : vec2(cos(seed * 6.28), sin(seed * 6.28));
  seen.xy += radius * (way * position.x + vec2(-way.y, way.x) * position.y);
  // Nearer by its radius and no larger, or the ground that it lies on would cut it off.
  seen *= max(1.0 - 0.8 * spot.w / far, 0.5);
  vec3 lit = max(daylightOn(vec3(0.0, 0.8, 0.0)), 0.3);
  lit = mix(min(lit + torchlightAt(fromEye, lit), 1.0), vec3(1.0), glow);
  float alpha = tint.a * smoothstep(0.3 * radius, 1.5 * radius, far) * (1.0 - smoothstep(0.8 + glow, 1.1 + glow, length(fromEye * vec3(1.0, 0.6, 1.0)) / sight));
  // Smoke hides less from thermal sight.
  if (vision == 2.0) alpha *= 0.35 + 0.65 * glow;
  colour = vec4(glow > 0.0 ? sensed(tint.rgb, 1.0) : fogged(tint.rgb * lit, fromEye), alpha);
  corner = vec3(position.xy, glow);
  gl_Position = projectionMatrix * vec4(seen, 1.0);
}`;

const FRAGMENT = `
varying vec4 colour;
varying vec3 corner;

void main() {
  float ragged = 1.0 + 0.09 * (1.0 - corner.z) * sin(corner.x * 6.0 + 2.0 * sin(corner.y * 5.0));
  float alpha = colour.a * smoothstep(0.95, 0.25, length(corner.xy) * ragged);
  // What glows adds more light than it hides.
  gl_FragColor = vec4(colour.rgb * alpha, alpha * (1.0 - 0.35 * corner.z));
}`;

export interface Puff {
  at: Point;
  /** Blocks a second. */
  velocity?: Point;
  /** Blocks a second squared. */
  lift?: number;
  /** The share of its speed that it loses in a second, compounded. */
  drag?: number;
  /** At first and at last. */
  radii: [number, number];
  lifeS: number;
  colour: number;
  opacity?: number;
  glows?: boolean;
}

/** Each axis at random, within `most` either way. */
export function scatter(most: number, [x, y, z]: Point = [0, 0, 0]): Point {
  const roll = () => most * (2 * Math.random() - 1);
  return [x + roll(), y + roll(), z + roll()];
}

/** How many of something that comes at a rate fall into this frame. */
export function dueIn(elapsedS: number, perS: number, most = 4): number {
  return Math.min(Math.floor(elapsedS * perS + Math.random()), most);
}

export class Particles {
  readonly mesh: Mesh<InstancedBufferGeometry>;
  private puffs: Array<Required<Puff> & { ageS: number; shade: number }> = [];
  private gleams: Array<[at: Point, tail: Point, radius: number, colour: number, opacity: number]> = [];
  private readonly buffer = new InstancedInterleavedBuffer(
    new Float32Array((MOST_PUFFS + MOST_GLEAMS) * FLOATS),
    FLOATS,
  ).setUsage(DynamicDrawUsage);

  constructor(air: Air) {
    const [plane, geometry] = [new PlaneGeometry(2, 2), new InstancedBufferGeometry()];
    [geometry.index, geometry.attributes] = [plane.index, { position: plane.attributes.position }];
    for (const [n, name] of ["spot", "tail", "tint"].entries())
      geometry.setAttribute(name, new InterleavedBufferAttribute(this.buffer, 4, 4 * n));
    const shaders = { uniforms: air.uniforms, vertexShader: VERTEX, fragmentShader: FRAGMENT };
    const blend = { transparent: true, premultipliedAlpha: true, depthWrite: false };
    this.mesh = new Mesh(
      geometry,
      new ShaderMaterial({ ...shaders, ...blend, side: DoubleSide, forceSinglePass: true }),
    );
    [this.mesh.frustumCulled, this.mesh.renderOrder] = [false, 3];
  }

  emit(puff: Puff): void {
    const { at, velocity = [0, 0, 0], lift = 0, drag = 1, opacity = 1, glows = false } = puff;
    // Or a cloud of them would be one flat blot.
    const shade = 1 - (glows ? 0.15 : 0.3) * Math.random();
    if (this.puffs.length >= 2 * MOST_PUFFS) this.puffs.splice(0, MOST_PUFFS);
    this.puffs.push({ ...puff, at: [...at], velocity: [...velocity], lift, drag, opacity, glows, ageS: 0, shade });
  }

  /** A light for this frame alone, drawn out along its tail. */
  gleam(at: Point, tail: Point, radius: number, colour: number, opacity = 1): void {
    if (this.gleams.length < MOST_GLEAMS) this.gleams.push([at, tail, radius, colour, opacity]);
  }

  clear(): void {
    this.puffs = [];
  }

  update(elapsedS: number, torus: Torus, origin: Point, eye: Point): void {
    const floats = this.buffer.array;
    let [end, cover] = [0, 0];
    const write = (
      at: Point,
      tail: Point,
      radius: number,
      colour: number,
      opacity: number,
      glows: boolean,
      shade = 1,
    ) => {
      const [x, y, z] = [shortWay(at[0] - eye[0], torus.width), at[1] - eye[1], shortWay(at[2] - eye[2], torus.depth)];
      const share = Math.min((radius * radius) / (x * x + y * y + z * z), 1);
      cover += share;
      if (cover > MOST_COVER && share > 0.01) return;
      const place = [x + eye[0] - origin[0], at[1] - origin[1], z + eye[2] - origin[2], radius];
      const tint = channelsOf(colour).map((channel) => (shade * channel) / 255);
      floats.set([...place, ...tail, Number(glows), ...tint, opacity], end);
      end += FLOATS;
    };
    this.puffs = this.puffs.slice(-MOST_PUFFS).filter(({ ageS, lifeS }) => ageS < lifeS);
    for (const puff of this.puffs) {
      const [{ at, velocity, radii }, share] = [puff, puff.ageS / puff.lifeS];
      const radius = radii[1] + (radii[0] - radii[1]) * (1 - share) ** 2;
      write(at, [0, 0, 0], radius, puff.colour, puff.opacity * (1 - share * share), puff.glows, puff.shade);
      // After it has been seen once, however slow the frames.
      puff.ageS += elapsedS;
      velocity[1] += puff.lift * elapsedS;
      for (let axis = 0; axis < 3; axis++) {
        velocity[axis] *= Math.exp(-puff.drag * elapsedS);
        at[axis] += velocity[axis] * elapsedS;
      }
    }
    for (const gleam of this.gleams.splice(0)) write(...gleam, true);
    [this.mesh.geometry.instanceCount, this.mesh.visible] = [end / FLOATS, end > 0];
    this.buffer.clearUpdateRanges();
    this.buffer.addUpdateRange(0, Math.max(end, 1));
    this.buffer.needsUpdate = true;
  }
}
