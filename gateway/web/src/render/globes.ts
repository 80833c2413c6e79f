/** Planets, moons and the star, as balls whose faces are made of squares. */

import { AdditiveBlending, BackSide, Mesh, ShaderMaterial, SphereGeometry, Vector3 } from "three";
import type { Body } from "../protocol/messages.gen";
import { type Air, vectorOf } from "./air";
import { hashOf } from "./patterns";
import { DICE_GLSL } from "./sky";

const BALL = new SphereGeometry(1, 64, 32);
/** In the ball's radii. */
const AIR_RADIUS = 1.12;

const VERTEX = `
varying vec3 own, across, fromEye;
void main() {
  vec4 world = modelMatrix * vec4(position, 1.0);
  own = position;
  across = mat3(modelMatrix) * position;
  fromEye = world.xyz - cameraPosition;
  gl_Position = projectionMatrix * viewMatrix * world;
}`;

const HEAD = `
uniform vec3 land, sea, glow, toStar;
uniform float seconds, seed, squares, airiness;
varying vec3 own, across, fromEye;
${DICE_GLSL}

float swell(vec3 at) {
  vec3 cell = floor(at), along = smoothstep(0.0, 1.0, fract(at));
  vec2 o = vec2(0.0, 1.0);
  vec4 low = vec4(dice(cell), dice(cell + o.xyx), dice(cell + o.xxy), dice(cell + o.xyy));
  vec4 row = mix(low, vec4(dice(cell + o.yxx), dice(cell + o.yyx), dice(cell + o.yxy), dice(cell + 1.0)), along.x);
  vec2 pair = mix(row.xz, row.yw, along.y);
  return mix(pair.x, pair.y, along.z);
}

// The square of a cube's face that a direction goes through.
vec3 squareOf(vec3 way) {
  return floor(way / max(abs(way.x), max(abs(way.y), abs(way.z))) * squares + 0.5);
}`;

const GROUND = `${HEAD}
void main() {
  vec3 square = squareOf(own), at = normalize(square), normal = normalize(across), view = normalize(fromEye);
  float height = 0.58 * swell(at * 2.2 + seed) + 0.28 * swell(at * 5.5 + seed) + 0.14 * swell(at * 13.0);
  float isLand = step(0.49, height), facing = dot(normal, toStar);
  vec3 colour = mix(sea * (0.45 + 1.1 * height), land * (0.8 + floor((height - 0.49) * 22.0) * 0.075), isLand);
  colour *= 0.94 + 0.12 * dice(square);
  if (airiness > 0.0) {
    colour = mix(colour, vec3(0.93, 0.96, 1.0), 0.8 * step(1.2, abs(at.y) + 0.5 * height));
    float cloud = 0.7 * swell(at * vec3(3.0, 7.0, 3.0) - seed + seconds * 0.012) + 0.3 * swell(at * 11.0 + 5.0);
    colour = mix(colour, mix(glow, vec3(1.0), 0.7), 0.4 * step(0.62, cloud) + 0.35 * step(0.68, cloud));
  }
  colour *= mix(vec3(0.27, 0.29, 0.38), vec3(1.12, 1.08, 1.0), smoothstep(-0.25, 0.75, facing));
  float rim = pow(1.0 - abs(dot(normal, view)), 2.5) * (0.3 + 0.7 * smoothstep(-0.5, 0.4, facing));
  gl_FragColor = vec4(mix(colour, glow, 0.8 * airiness * rim), 1.0);
}`;

const FIRE = `${HEAD}
void main() {
  vec3 at = normalize(squareOf(own));
  float heat = 0.6 * swell(at * 6.0 + seconds * 0.15) + 0.4 * swell(at * 15.0 - seconds * 0.2);
  float middle = sqrt(abs(dot(normalize(across), normalize(fromEye))));
  gl_FragColor = vec4(mix(vec3(1.0, 0.76, 0.36), vec3(1.0, 1.0, 0.92), middle * (0.65 + 0.6 * heat)), 1.0);
}`;

/** On the inside of a larger ball, by how near a line of sight comes to the ground. */
const HALO = `${HEAD}
void main() {
  vec3 normal = normalize(across), view = normalize(fromEye), nearest = normal - view * dot(normal, view);
  float depth = clamp((1.0 - length(nearest)) / ${(1 - 1 / AIR_RADIUS).toFixed(4)}, 0.0, 1.0);
  gl_FragColor = vec4(glow * depth * depth * (0.22 + 0.6 * smoothstep(-0.5, 0.4, dot(nearest, toStar))), 1.0);
}`;

/** toStar: from the body. For a system's space it gives the star. */
export function globeOf(body: Body, toStar: Vector3, air: Air): Mesh {
  const hasAir = body.kind !== "space" && body.atmosphere !== "none";
  const glow = vectorOf(body.sky[0]).lerp(vectorOf(body.sky[1]), 0.5);
  const uniforms = {
    seconds: air.uniforms.seconds,
    land: { value: vectorOf(body.colours[0]) },
    sea: { value: vectorOf(body.colours[1]) },
    glow: { value: glow.divideScalar(Math.max(glow.x, glow.y, glow.z, 0.3)) },
    toStar: { value: new Vector3().copy(toStar).normalize() },
    seed: { value: hashOf(body.name) % 97 },
    squares: { value: Math.round(14 + 0.8 * body.radius) },
    airiness: { value: Number(hasAir) },
  };
  const paint = (fragmentShader: string) => new ShaderMaterial({ uniforms, vertexShader: VERTEX, fragmentShader });
  const globe = new Mesh(BALL, paint(body.kind === "space" ? FIRE : GROUND));
  globe.scale.setScalar(body.radius);
  if (!hasAir) return globe;
  const halo = new Mesh(BALL, paint(HALO));
  halo.material.setValues({ side: BackSide, transparent: true, blending: AdditiveBlending, depthWrite: false });
  halo.scale.setScalar(AIR_RADIUS);
  return globe.add(halo);
}
