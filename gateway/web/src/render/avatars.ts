/** Every other player, as a suit that walks, in one draw call. */

import {
  Color,
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  ShaderMaterial,
} from "three";
import type { Other } from "../world/others";
import { type Point, shortWay, type Torus } from "../world/torus";
import { AIR_GLSL, type Air } from "./air";
import { modelOf, type Part } from "./boxes";
import { hashOf } from "./patterns";

const MOST = 4096;
const [STRUCK, STRUCK_S] = [new Color(1, 0.1, 0.1), 0.3];
const FLOATS = 10;
const [TRUNK, HEAD, LEG, ARM] = [0, 1, 2, 3];
/** Black stands for the player's own colour. */
const [OWN, SUIT, DARK, VISOR] = [0, 0xe9edf2, 0x4a515e, 0x16304a];
const LIMBS: Part[] = [
  [0.125, 0.45, 0, 0.22, 0.62, 0.24, SUIT, LEG],
  [0.125, 0.08, 0.02, 0.235, 0.16, 0.3, DARK, LEG],
  [0.35, 1.02, 0, 0.17, 0.5, 0.19, SUIT, ARM],
  [0.35, 1.26, 0, 0.2, 0.15, 0.22, OWN, ARM],
  [0.35, 0.72, 0, 0.18, 0.13, 0.2, DARK, ARM],
];
const PARTS: Part[] = [
  [0, 1.06, 0, 0.52, 0.56, 0.3, OWN, TRUNK],
  [0, 0.77, 0, 0.53, 0.1, 0.31, DARK, TRUNK],
  [0, 1.12, 0.16, 0.24, 0.16, 0.04, SUIT, TRUNK],
  [0, 1.08, -0.24, 0.42, 0.5, 0.18, SUIT, TRUNK],
  [0, 1.57, 0, 0.46, 0.44, 0.46, SUIT, HEAD],
  [0, 1.58, 0.2, 0.38, 0.25, 0.1, VISOR, HEAD],
  [0, 1.79, -0.02, 0.12, 0.03, 0.44, OWN, HEAD],
  ...LIMBS,
  ...LIMBS.map(([x, ...rest]): Part => [-x, ...rest]),
];

const VERTEX = `
${AIR_GLSL}
attribute vec4 paint, stand;
attribute vec3 own, pose;
varying vec3 colour;

mat2 turn(float angle) {
  return mat2(cos(angle), -sin(angle), sin(angle), cos(angle));
}

void main() {
  float swing = sin(pose.y) * pose.z * sign(position.x);
  float bend = paint.w == ${HEAD}.0 ? pose.x : paint.w == ${LEG}.0 ? swing : paint.w == ${ARM}.0 ? -swing : 0.0;
  vec3 pivot = vec3(0.0, paint.w == ${HEAD}.0 ? 1.45 : paint.w == ${LEG}.0 ? 0.75 : 1.27, 0.0);
  vec3 at = position - pivot, across = normal;
  at.yz = turn(bend) * at.yz;
  across.yz = turn(bend) * across.yz;
  at.xz = turn(stand.w) * at.xz;
  across.xz = turn(stand.w) * across.xz;
  at += pivot + stand.xyz;
  vec3 lit = daylightOn(across), fromEye = at - cameraPosition;
  colour = foggedWarm((paint.rgb == vec3(0.0) ? own : paint.rgb) * (max(lit, 0.4) + torchlightAt(fromEye, lit)), fromEye, 1.0);
  gl_Position = projectionMatrix * viewMatrix * vec4(at, 1.0);
}`;

export function hueOf(name: string): number {
  return hashOf(name) % 360;
}

export class Avatars {
  readonly mesh: Mesh<InstancedBufferGeometry>;
  private readonly buffer = new InstancedInterleavedBuffer(new Float32Array(MOST * FLOATS), FLOATS).setUsage(
    DynamicDrawUsage,
  );
  private readonly colours = new WeakMap<Other, Color>();

  constructor(air: Air) {
    const [model, geometry] = [modelOf(PARTS), new InstancedBufferGeometry()];
    [geometry.index, geometry.attributes] = [model.index, model.attributes];
    geometry.setAttribute("stand", new InterleavedBufferAttribute(this.buffer, 4, 0));
    geometry.setAttribute("own", new InterleavedBufferAttribute(this.buffer, 3, 4));
    geometry.setAttribute("pose", new InterleavedBufferAttribute(this.buffer, 3, 7));
    const fragmentShader = "varying vec3 colour; void main() { gl_FragColor = vec4(colour, 1.0); }";
    this.mesh = new Mesh(
      geometry,
      new ShaderMaterial({ uniforms: air.uniforms, vertexShader: VERTEX, fragmentShader }),
    );
    this.mesh.frustumCulled = false;
  }

  update(others: Iterable<Other>, torus: Torus, origin: Point, eye: Point): void {
    const floats = this.buffer.array;
    let at = 0;
    for (const other of others) {
      const [x, y, z] = other.position;
      const [dx, dz] = [shortWay(x - eye[0], torus.width), shortWay(z - eye[2], torus.depth)];
      // One who stands in the eye's own place would fill the screen.
      if (at === floats.length || (dx * dx + dz * dz < 0.36 && Math.abs(y + 1 - eye[1]) < 1.5)) continue;
      const own = this.colours.get(other) ?? new Color().setHSL(hueOf(other.name) / 360, 0.68, 0.52);
      this.colours.set(other, own);
      const colour = other.sinceStruckS < STRUCK_S ? STRUCK : own;
      floats[at++] = eye[0] - origin[0] + dx;
      floats[at++] = y - origin[1];
      floats[at++] = eye[2] - origin[2] + dz;
      floats[at++] = (other.yaw * Math.PI) / 180;
      floats[at++] = colour.r;
      floats[at++] = colour.g;
      floats[at++] = colour.b;
      floats[at++] = (other.pitch * Math.PI) / 300;
      floats[at++] = (other.walkedBlocks * 1.9) % (2 * Math.PI);
      floats[at++] = Math.min(other.speed / 7, 0.8);
    }
    this.mesh.geometry.instanceCount = at / FLOATS;
    this.buffer.clearUpdateRanges();
    this.buffer.addUpdateRange(0, Math.max(at, 1));
    this.buffer.needsUpdate = true;
  }
}
