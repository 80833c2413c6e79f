/** Rain, snow, hail, ash or sand about the eye, in one draw call. None falls under a roof. */

import {
  DataTexture,
  DoubleSide,
  FloatType,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  Mesh,
  PlaneGeometry,
  RedFormat,
  ShaderMaterial,
  Vector2,
  Vector3,
} from "three";
import type { Catalogue } from "../world/catalogue";
import { type Conditions, type Fall, STORM } from "../world/climate";
import { highestAt } from "../world/summary";
import type { Terrain } from "../world/terrain";
import { modulo, type Point } from "../world/torus";
import { AIR_GLSL, type Air, vectorOf } from "./air";

const MOST = 5000;
/** The side of the cube that is filled. */
const SPAN = 32;
const LOOK_UP_EVERY_S = 0.25;
/** Speeds are in blocks a second, and sizes in blocks. */
const FALLS: Record<
  Fall,
  { colour: number; wind: number; speed: number; width: number; length: number; flutter: number }
> = {
  rain: { colour: 0xc4d8f0, wind: 1.5, speed: 17, width: 0.018, length: 0.6, flutter: 0 },
  snow: { colour: 0xffffff, wind: 0.8, speed: 2, width: 0.07, length: 0.07, flutter: 0.35 },
  hail: { colour: 0xe2f0ff, wind: 1.5, speed: 14, width: 0.055, length: 0.1, flutter: 0 },
  ash: { colour: 0x4a4442, wind: 0.6, speed: 1.3, width: 0.07, length: 0.07, flutter: 0.5 },
  sand: { colour: 0xe6c488, wind: 11, speed: 1.2, width: 0.025, length: 0.35, flutter: 0.2 },
};

const VERTEX = `
${AIR_GLSL}
uniform vec3 drift, way, tint, form;
uniform vec2 corner;
uniform sampler2D roofs;
attribute vec3 seed;
varying vec4 colour;
void main() {
  vec3 loose = seed * ${SPAN}.0 + drift + form.z * sin(seconds * 1.3 + seed.yzx * 90.0);
  vec3 fromEye = mod(loose - cameraPosition, ${SPAN}.0) - ${SPAN / 2}.0, at = cameraPosition + fromEye;
  float isOpen = step(texture(roofs, (at.xz - corner) / ${SPAN}.0).r, at.y);
  at += isOpen * (normalize(cross(way, fromEye)) * position.x * form.x - way * position.y * form.y);
  float nearness = smoothstep(${SPAN / 2}.0, ${SPAN / 4}.0, length(fromEye)) * smoothstep(0.5, 1.5, length(fromEye));
  colour = vec4(sensed(tint * (skylight * 1.35 + torchlightAt(fromEye, skylight)), 0.0), 0.7 * nearness * (1.0 - murkiness));
  gl_Position = projectionMatrix * viewMatrix * vec4(at, 1.0);
}`;

export class Downpour {
  readonly mesh: Mesh<InstancedBufferGeometry>;
  private readonly heights = new Float32Array(SPAN * SPAN);
  private readonly uniforms = {
    drift: { value: new Vector3() },
    way: { value: new Vector3() },
    tint: { value: new Vector3() },
    form: { value: new Vector3() },
    corner: { value: new Vector2() },
    roofs: { value: new DataTexture(this.heights, SPAN, SPAN, RedFormat, FloatType) },
  };
  private readonly fallen = new Vector3();
  private fall: Fall = "rain";
  private density = 0;
  private restS = 0;
  private origin = "";

  constructor(air: Air) {
    const [plane, geometry] = [new PlaneGeometry(), new InstancedBufferGeometry()];
    const seed = new InstancedBufferAttribute(Float32Array.from({ length: 3 * MOST }, Math.random), 3);
    [geometry.index, geometry.attributes] = [plane.index, { position: plane.attributes.position, seed }];
    const material = new ShaderMaterial({
      uniforms: { ...air.uniforms, ...this.uniforms },
      vertexShader: VERTEX,
      fragmentShader: "varying vec4 colour; void main() { gl_FragColor = colour; }",
      transparent: true,
      depthWrite: false,
      side: DoubleSide,
      forceSinglePass: true,
    });
    this.mesh = new Mesh(geometry, material);
    [this.mesh.frustumCulled, this.mesh.renderOrder] = [false, 2];
  }

  update(elapsedS: number, here: Conditions, terrain: Terrain, catalogue: Catalogue, origin: Point, eye: Point): void {
    const wished = !here.fall ? 0 : here.weather === STORM ? 1 : 0.5;
    this.density += (wished - this.density) * Math.min(elapsedS / 1.5, 1);
    this.fall = here.fall ?? this.fall;
    this.mesh.geometry.instanceCount = Math.floor(this.density * MOST);
    this.mesh.visible = this.density > 0.01;
    if (!this.mesh.visible) return;
    const [{ colour, wind, speed, width, length, flutter }, { drift, way, tint, form }] = [
      FALLS[this.fall],
      this.uniforms,
    ];
    const gust = wind * (1 + 2 * Math.max(this.density - 0.5, 0));
    this.fallen.addScaledVector(way.value.set(gust, -speed, 0.4 * gust), elapsedS);
    drift.value.fromArray(this.fallen.toArray().map((value, n) => modulo(value - origin[n], SPAN)));
    way.value.normalize();
    tint.value = vectorOf(colour);
    form.value.set(width, length, flutter);
    this.restS -= elapsedS;
    if (this.restS <= 0 || origin.join() !== this.origin) this.lookUp(terrain, catalogue, origin, eye);
  }

  private lookUp(terrain: Terrain, catalogue: Catalogue, origin: Point, eye: Point): void {
    const [left, , near] = eye.map((value) => Math.floor(value) - SPAN / 2);
    [this.restS, this.origin] = [LOOK_UP_EVERY_S, origin.join()];
    for (let n = 0; n < SPAN * SPAN; n++)
      this.heights[n] =
        highestAt(terrain, catalogue, left + (n % SPAN), near + Math.floor(n / SPAN), "heights") + 1 - origin[1];
    this.uniforms.corner.value.set(left - origin[0], near - origin[2]);
    this.uniforms.roofs.value.needsUpdate = true;
  }
}
