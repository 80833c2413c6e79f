/** The shaders of solid and of see-through blocks. */

import { BufferAttribute, BufferGeometry, DoubleSide, FrontSide, ShaderMaterial, type Texture, Vector3 } from "three";
import type { Geometry } from "../mesh/quads";
import { AIR_GLSL, type Air } from "./air";

export const LAMPS = 12;

const VERTEX = `
uniform float seconds;
attribute vec4 facing, surface, tint, glow;
varying vec3 place, across, light, shine;
varying vec2 tile;
flat varying vec4 dye;
flat varying vec2 sort;

void main() {
  vec4 world = modelMatrix * vec4(position, 1.0);
  if (glow.w == 2.0) world.xz += 0.04 * sin(seconds * 1.7 + (position.xz + position.zx) * 0.785);
  if (glow.w == 3.0) world.xyz += vec3(0.08, 0.16, 0.08) * sin(seconds * vec3(7.0, 11.0, 9.0) + position.zxx * 2.1 + position.xzy);
  tile = facing.w == 0.0 ? position.zy : facing.w == 1.0 ? position.xz : position.xy;
  if (glow.w == 1.0) tile += seconds * vec2(0.05, 0.1) + 0.04 * sin(seconds + vec2(0.0, 1.5));
  place = world.xyz;
  across = normalize(mat3(modelMatrix) * facing.xyz);
  light = surface.yzw / 255.0;
  shine = glow.rgb / 255.0;
  dye = tint;
  sort = vec2(surface.x, glow.w == 1.0);
  gl_Position = projectionMatrix * viewMatrix * world;
}`;

const FRAGMENT = `
${AIR_GLSL}
uniform highp sampler2DArray faces;
uniform vec3 lampPlaces[${LAMPS}], lampColours[${LAMPS}];
uniform int lampCount;
varying vec3 place, across, light, shine;
varying vec2 tile;
flat varying vec4 dye;
flat varying vec2 sort;

void main() {
  vec4 paint = texture(faces, vec3(tile, sort.x));
  #ifndef CLEAR
    if (paint.a < 0.45) discard;
  #endif
  if (dye.a > 0.0) paint.rgb = dye.rgb * dot(paint.rgb, vec3(1.0 / 3.0)) / dye.a;
  vec3 fromEye = place - cameraPosition, way = normalize(fromEye);
  vec3 lit = mix(vec3(0.27) * (0.85 + 0.15 * across.y), daylightOn(across), light.y);
  // Even with no lamp, a suit glows enough to dig by.
  vec3 lamps = vec3(0.4, 0.38, 0.33) * (1.0 - light.y) * smoothstep(12.0, 0.0, length(fromEye)) + torchlightAt(fromEye, lit);
  for (int n = 0; n < lampCount; n++) {
    vec3 toLamp = lampPlaces[n] - place;
    float reach = max(1.0 - length(toLamp) / 9.0, 0.0);
    lamps += lampColours[n] * reach * reach * smoothstep(-0.3, 0.5, dot(normalize(toLamp), across));
  }
  lit += lamps / (1.0 + 0.6 * lamps) * max(1.35 - lit, 0.15);
  vec3 colour = paint.rgb * mix(lit * light.x, vec3(1.12), light.z);
  colour = mix(colour, shine * (0.55 + 0.6 * paint.rgb), 0.75 * max(shine.r, max(shine.g, shine.b)));
  // No light shades a liquid that glows, so a drifting crust and darker sides show its shape.
  if (sort.y == 1.0 && light.z > 0.5) {
    vec3 coarse = vec3(tile * 0.25, sort.x);
    float heat = texture(faces, coarse).g / textureLod(faces, coarse, 4.0).g - 1.0;
    colour *= (0.74 + 0.2 * abs(across.y)) * (1.0 + heat * vec3(2.5, 7.0, 2.5));
  }
  #ifdef CLEAR
    if (sort.y == 1.0 && way.y < 0.0) {
      float mirror = pow(1.0 - abs(dot(way, across)), 4.0) * light.y;
      vec3 bounce = normalize(reflect(way, across) + (paint.g - paint.b * 0.58) * 2.0);
      colour = mix(colour, haze(bounce), mirror * 0.7) + sunlight * light.y * pow(max(dot(bounce, sunWay), 0.0), 90.0);
      paint.a = mix(paint.a, 1.0, mirror);
    }
  #else
    paint.a = 1.0;
  #endif
  gl_FragColor = vec4(foggedWarm(colour, fromEye, light.z), paint.a);
}`;

export class BlockMaterials {
  readonly uniforms = {
    faces: { value: null as Texture | null },
    lampPlaces: { value: Array.from({ length: LAMPS }, () => new Vector3()) },
    lampColours: { value: Array.from({ length: LAMPS }, () => new Vector3()) },
    lampCount: { value: 0 },
  };
  readonly solid: ShaderMaterial;
  readonly clear: ShaderMaterial;

  constructor(air: Air) {
    const shared = { uniforms: { ...air.uniforms, ...this.uniforms }, vertexShader: VERTEX, fragmentShader: FRAGMENT };
    this.solid = new ShaderMaterial({ ...shared, side: FrontSide });
    this.clear = new ShaderMaterial({
      ...shared,
      defines: { CLEAR: 1 },
      side: DoubleSide,
      transparent: true,
      depthWrite: false,
    });
  }
}

export function toBuffers({ position, index, ...others }: Geometry): BufferGeometry {
  const buffers = new BufferGeometry().setIndex(new BufferAttribute(index, 1));
  for (const [name, array] of Object.entries(others)) {
    buffers.setAttribute(name, new BufferAttribute(array, 4));
  }
  return buffers.setAttribute("position", new BufferAttribute(position, 3));
}
