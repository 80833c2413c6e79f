/** Any number of one model in one paint, each with its own joints, in one draw call and another for glass. */

import { DataTexture, FloatType, Group, type Matrix4, Mesh, RGBAFormat, ShaderMaterial, type Texture } from "three";
import { channelsOf } from "../../mesh/looks";
import { AIR_GLSL, type Air } from "../air";
import type { Model } from "./model";

const MOST = 1024;
/** An instance has a row of texels: three for its place, two for its looks, and then three for each joint. */
const HEAD_TEXELS = 5;
const WHITE = Object.assign(new DataTexture(new Uint8Array([255, 255, 255, 255])), { needsUpdate: true });

const VERTEX = `
uniform highp sampler2D rows;
attribute vec3 paint;
attribute float joint;
varying vec3 fromEye, across, colour, local;
varying vec2 tile;
flat varying vec4 state;

vec4 texel(int n) {
  return texelFetch(rows, ivec2(n, gl_InstanceID), 0);
}

mat3x4 matrixAt(int n) {
  return mat3x4(texel(n), texel(n + 1), texel(n + 2));
}

void main() {
  vec3 at = position;
  across = normal;
  if (joint >= 0.0) {
    mat3x4 moved = matrixAt(${HEAD_TEXELS} + 3 * int(joint));
    at = vec4(at, 1.0) * moved;
    across = vec4(across, 0.0) * moved;
  }
  mat3x4 placed = matrixAt(0);
  at = vec4(at, 1.0) * placed;
  across = vec4(across, 0.0) * placed;
  if (joint < 0.0 && texel(4).w > 0.0) at = cameraPosition;
  state = texel(3);
  colour = paint == vec3(0.0) ? texel(4).rgb : paint;
  fromEye = at - cameraPosition;
  local = position;
  tile = uv;
  gl_Position = projectionMatrix * viewMatrix * vec4(at, 1.0);
}`;

const FRAGMENT = `
${AIR_GLSL}
uniform sampler2D picture;
varying vec3 fromEye, across, colour, local;
varying vec2 tile;
flat varying vec4 state;

void main() {
  vec3 paint = colour * texture(picture, tile).rgb, normal = normalize(across);
  // Smaller copies of the picture blur its clear background into the edges of what is solid.
  float alpha = textureLod(picture, tile, 0.0).a;
  #ifdef GLASS
    if (alpha > 0.97 || alpha < 0.02) discard;
  #else
    if (alpha <= 0.97) discard;
    alpha = 1.0;
  #endif
  vec3 lit = max(daylightOn(normal) * state.x, 0.27 + 0.05 * normal.y);
  lit += torchlightAt(fromEye, lit) * (0.55 + 0.15 * normal.y);
  if (state.y > 0.0) {
    vec3 waves = sin(local * 2.3 + 1.7 * sin(local.yzx * 3.1));
    paint = mix(paint * 0.2 + 0.03, vec3(0.22, 0.12, 0.07), 0.7 * smoothstep(0.3, 1.8, waves.x + waves.y + waves.z));
  }
  float shine = pow(max(dot(reflect(normalize(fromEye), normal), sunWay), 0.0), 24.0) * state.x * (1.0 - state.y);
  paint = paint * lit + sunlight * shine * (alpha < 1.0 ? 1.2 : 0.2);
  gl_FragColor = vec4(foggedWarm(mix(paint, vec3(1.0, 0.35, 0.2), state.w), fromEye, state.z), alpha);
}`;

/** The first four are from 0 to 1. */
export interface Looks {
  daylight?: number;
  burnt?: number;
  warmth?: number;
  hurt?: number;
  colour?: number;
  /** Only its moving parts are drawn. */
  isBare?: boolean;
}

export class Batch {
  readonly group = new Group();
  count = 0;
  private corners = 0;
  private readonly rowFloats: number;
  private readonly uniforms;
  private readonly materials: ShaderMaterial[];
  private floats = new Float32Array(0);

  constructor(
    readonly model: Model,
    air: Air,
    picture: Texture | null = null,
  ) {
    this.rowFloats = 4 * (HEAD_TEXELS + 3 * model.joints.length);
    this.uniforms = { ...air.uniforms, picture: { value: picture ?? WHITE }, rows: { value: this.grow(1) } };
    const shared = { uniforms: this.uniforms, vertexShader: VERTEX, fragmentShader: FRAGMENT };
    const glass = { ...shared, defines: { GLASS: 1 }, transparent: true, depthWrite: false };
    this.materials = (picture ? [shared, glass] : [shared]).map((each) => new ShaderMaterial(each));
    for (const material of this.materials) {
      const mesh = Object.assign(new Mesh(model.geometry, material), { frustumCulled: false });
      // Other paints share the geometry.
      mesh.onBeforeRender = () => {
        model.geometry.instanceCount = this.count;
        model.geometry.setDrawRange(0, this.corners);
      };
      this.group.add(mesh);
    }
    this.clear();
  }

  clear(): void {
    [this.count, this.corners, this.group.visible] = [0, 0, false];
  }

  /** place: in the scene. joints: as `packMatrix` writes them. leastSize: of the parts that it needs. */
  add(place: Matrix4, looks: Looks, joints: ArrayLike<number> = [], leastSize = 0): void {
    if (this.count === MOST) return;
    const [{ rows }, at] = [this.uniforms, this.count * this.rowFloats];
    if (at === this.floats.length) {
      rows.value.dispose();
      rows.value = this.grow(2 * this.count);
    }
    const { daylight = 1, burnt = 0, warmth = 0, hurt = 0, colour = 0 } = looks;
    packMatrix(place, this.floats, at);
    this.floats.set([daylight, burnt, warmth, hurt, ...channelsOf(colour).map((channel) => channel / 255)], at + 12);
    this.floats[at + 19] = Number(looks.isBare ?? false);
    this.floats.set(joints, at + 4 * HEAD_TEXELS);
    this.corners = Math.max(this.corners, this.model.cornersDownTo(leastSize));
    [this.count, this.group.visible, rows.value.needsUpdate] = [this.count + 1, true, true];
  }

  /** But for its model and its picture. */
  dispose(): void {
    this.group.removeFromParent();
    for (const each of [...this.materials, this.uniforms.rows.value]) each.dispose();
  }

  private grow(rows: number): DataTexture {
    const floats = new Float32Array(rows * this.rowFloats);
    floats.set(this.floats);
    this.floats = floats;
    return new DataTexture(floats, this.rowFloats / 4, rows, RGBAFormat, FloatType);
  }
}

/** Its three upper rows, as 12 floats. */
export function packMatrix({ elements }: Matrix4, into: Float32Array, at: number): void {
  for (let n = 0; n < 12; n++) into[at + n] = elements[4 * (n & 3) + (n >> 2)];
}
