/** Any number of one jointed model, in one draw call. */

import {
  DynamicDrawUsage,
  Float32BufferAttribute,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  ShaderMaterial,
} from "three";
import type { Point } from "../world/torus";
import { AIR_GLSL, type Air } from "./air";
import { Role } from "./anatomy";
import { modelOf, type Part } from "./boxes";

const MOST = 512;
const FLOATS = 8;

const VERTEX = `
${AIR_GLSL}
attribute vec4 paint, stand, pose;
attribute vec3 joint;
varying vec3 colour;

mat2 turn(float angle) {
  return mat2(cos(angle), -sin(angle), sin(angle), cos(angle));
}

void main() {
  int role = int(paint.w);
  float swing = sin(pose.x) * pose.y, own = seconds + float(gl_InstanceID) * 1.7;
  mat2 pitch = turn(role == ${Role.leg} ? swing : role == ${Role.otherLeg} ? -swing : 0.0);
  mat2 roll = turn(role == ${Role.wing} ? 0.6 * sin(own * 9.0) * sign(joint.x) : 0.0);
  mat2 yaw = turn(role == ${Role.tail} ? 0.25 * sin(own * 3.0) + 0.5 * swing : role == ${Role.rotor} ? own * 25.0 : 0.0);
  vec3 at = position - joint, across = normal;
  at.yz = pitch * at.yz;
  at.xy = roll * at.xy;
  at.xz = yaw * at.xz;
  at += joint;
  at.xz = turn(stand.w) * at.xz;
  across.yz = pitch * across.yz;
  across.xz = turn(stand.w) * across.xz;
  at += stand.xyz;
  vec3 fromEye = at - cameraPosition, lit = max(daylightOn(across) * pose.w, 0.36 + 0.06 * across.y);
  lit = role == ${Role.glow} ? vec3(1.1) : lit + torchlightAt(fromEye, lit);
  colour = foggedWarm(mix(paint.rgb * lit, vec3(1.0, 0.25, 0.2), pose.z), fromEye, 1.0);
  gl_Position = projectionMatrix * viewMatrix * vec4(at, 1.0);
}`;

export interface Pose {
  /** In the scene. */
  place: Point;
  /** Degrees. */
  yaw: number;
  /** The phase of its gait and how far its legs swing, in radians. */
  stride: number;
  swing: number;
  /** Each from 0 to 1. */
  hurt: number;
  daylight: number;
}

export class Herd {
  readonly mesh: Mesh<InstancedBufferGeometry, ShaderMaterial>;
  private readonly buffer = new InstancedInterleavedBuffer(new Float32Array(MOST * FLOATS), FLOATS);

  constructor(parts: Part[], air: Air) {
    const [model, geometry] = [modelOf(parts), new InstancedBufferGeometry()];
    [geometry.index, geometry.attributes] = [model.index, model.attributes];
    const joints = parts.flatMap((part) => new Array<Point>(24).fill(jointOf(part)).flat());
    geometry.setAttribute("joint", new Float32BufferAttribute(joints, 3));
    geometry.setAttribute("stand", new InterleavedBufferAttribute(this.buffer.setUsage(DynamicDrawUsage), 4, 0));
    geometry.setAttribute("pose", new InterleavedBufferAttribute(this.buffer, 4, 4));
    const fragmentShader = "varying vec3 colour; void main() { gl_FragColor = vec4(colour, 1.0); }";
    this.mesh = new Mesh(
      geometry,
      new ShaderMaterial({ uniforms: air.uniforms, vertexShader: VERTEX, fragmentShader }),
    );
    this.mesh.frustumCulled = false;
  }

  clear(): void {
    [this.mesh.geometry.instanceCount, this.mesh.visible] = [0, false];
  }

  add({ place, yaw, stride, swing, hurt, daylight }: Pose): void {
    const { geometry } = this.mesh;
    if (geometry.instanceCount >= MOST) return;
    this.buffer.set(
      [...place, (yaw * Math.PI) / 180, stride, swing, hurt, daylight],
      FLOATS * geometry.instanceCount++,
    );
    [this.buffer.needsUpdate, this.mesh.visible] = [true, true];
  }

  dispose(): void {
    this.mesh.removeFromParent().geometry.dispose();
    this.mesh.material.dispose();
  }
}

/** A leg hangs from its top, a wing from its inner edge and a tail from its front. */
function jointOf([x, y, z, wide, tall, deep, , role]: Part): Point {
  if (role === Role.leg || role === Role.otherLeg) return [x, y + tall / 2, z];
  if (role === Role.wing) return [x - (Math.sign(x) * wide) / 2, y, z];
  return [x, y, role === Role.tail ? z + deep / 2 : z];
}
