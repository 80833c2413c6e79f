/** What lies behind everything in space, and the dust that shows how a ship moves through it. */

import { BufferAttribute, BufferGeometry, LineSegments, Mesh, PlaneGeometry, ShaderMaterial, Vector3 } from "three";
import { modulo, type Point } from "../world/torus";
import type { Air } from "./air";
import { DICE_GLSL, SKY_VERTEX } from "./sky";

/** The side of the cube that dust fills. It divides the width of space, so that no seam shows. */
const [SPAN, MOTES] = [128, 500];

const SKY = `
uniform vec3 sunWay, nebula;
uniform float starAngle;
varying vec3 ray;
${DICE_GLSL}

vec3 stars(vec3 way, float cells, float share) {
  vec3 at = way / max(abs(way.x), max(abs(way.y), abs(way.z))) * cells + 0.5, cell = floor(at);
  float luck = dice(cell);
  if (luck > share) return vec3(0.0);
  vec3 spot = normalize(cell + 0.6 * (vec3(dice(cell + 3.0), dice(cell + 7.0), dice(cell + 11.0)) - 0.5));
  float bright = luck / share;
  return smoothstep(0.0016 + 0.05 / cells * bright, 0.0, length(way - spot)) * (0.5 + 0.9 * bright) * mix(vec3(0.6, 0.72, 1.0), vec3(1.0, 0.85, 0.68), dice(cell + 9.0));
}

void main() {
  vec3 way = normalize(ray), bent = way + 0.22 * sin(way.yzx * 5.0 + 1.0) + 0.1 * sin(way.zxy * 11.0 + sin(way * 7.0) * 2.0);
  float band = exp(-pow(dot(mix(way, bent, 0.4), vec3(0.3, 0.88, 0.37)) * 4.0, 2.0));
  float wisps = 0.55 + 0.45 * sin(bent.x * 7.0 + 2.0 * sin(bent.z * 9.0)) * sin(bent.y * 8.0 + bent.z * 5.0);
  vec3 colour = vec3(0.008, 0.01, 0.025) + band * wisps * mix(nebula, vec3(0.25, 0.45, 1.0), 0.5 + 0.5 * bent.x) * 0.17;
  colour += stars(way, 24.0, 0.2) + 0.7 * stars(way, 70.0, 0.05 + 0.22 * band);
  float off = max(length(way - sunWay) / starAngle - 1.0, 0.0);
  colour += vec3(1.0, 0.72, 0.38) * (0.75 * exp(-off * 2.6) + 0.3 * exp(-off * 0.45));
  gl_FragColor = vec4(colour + (dice(gl_FragCoord.xyx) - 0.5) / 255.0, 1.0);
}`;

const DUST = `
uniform vec3 shift, streak;
attribute float end;
varying float strength;
void main() {
  vec3 fromEye = mod(position + shift - cameraPosition, ${SPAN}.0) - ${SPAN / 2}.0;
  strength = (1.0 - end) * 0.6 * smoothstep(${SPAN / 2}.0, ${SPAN / 8}.0, length(fromEye));
  gl_Position = projectionMatrix * viewMatrix * vec4(cameraPosition + fromEye + streak * end, 1.0);
}`;

export class Firmament {
  readonly sky: Mesh;
  readonly dust: LineSegments;
  readonly nebula = new Vector3();
  private readonly starAngle = { value: 0.1 };
  private readonly motion = { shift: { value: new Vector3() }, streak: { value: new Vector3() } };

  constructor(air: Air) {
    const uniforms = { sunWay: air.uniforms.sunWay, starAngle: this.starAngle, nebula: { value: this.nebula } };
    const paint = new ShaderMaterial({ uniforms, vertexShader: SKY_VERTEX, fragmentShader: SKY, depthWrite: false });
    this.sky = Object.assign(new Mesh(new PlaneGeometry(2, 2), paint), { frustumCulled: false, renderOrder: 1 });
    const motes = Array.from({ length: MOTES }, () => [0, 1, 2].map(() => SPAN * Math.random()));
    const geometry = new BufferGeometry()
      .setAttribute("position", new BufferAttribute(new Float32Array(motes.flatMap((at) => [...at, ...at])), 3))
      .setAttribute(
        "end",
        new BufferAttribute(
          Float32Array.from({ length: 2 * MOTES }, (_, n) => n % 2),
          1,
        ),
      );
    const fragmentShader = "varying float strength; void main() { gl_FragColor = vec4(0.75, 0.85, 1.0, strength); }";
    const shaders = { uniforms: this.motion, vertexShader: DUST, fragmentShader };
    this.dust = new LineSegments(geometry, new ShaderMaterial({ ...shaders, transparent: true, depthWrite: false }));
    this.dust.frustumCulled = false;
  }

  /** starAngle: from the star's middle to its edge, in radians. */
  update(origin: Point, velocity: Point, starAngle: number): void {
    this.starAngle.value = starAngle;
    this.motion.shift.value.fromArray(origin.map((at) => modulo(-at, SPAN)));
    this.motion.streak.value.set(...velocity).multiplyScalar(0.16);
  }
}
