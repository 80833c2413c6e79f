/** Outlines the block that is looked at, and cracks it as it is mined. */

import { BoxGeometry, Mesh, ShaderMaterial } from "three";
import type { Point } from "../world/torus";

const VERTEX = `
varying vec2 at;
void main() {
  at = uv;
  gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}`;

const FRAGMENT = `
uniform float progress;
varying vec2 at;
void main() {
  vec2 toEdge = min(at, 1.0 - at) / fwidth(at);
  vec2 pixel = (floor(at * 16.0) + 0.5) / 16.0 - 0.5;
  float radius = length(pixel), angle = atan(pixel.y, pixel.x) + 0.22 * sin(radius * 26.0);
  float isCrack = step(abs(sin(angle * 3.5)) * radius, 0.085) * step(radius, progress * 0.7);
  gl_FragColor = vec4(0.02, 0.02, 0.04, max(0.65 * step(min(toEdge.x, toEdge.y), 1.4), 0.6 * isCrack + 0.12 * progress));
}`;

export class Cursor {
  private readonly uniforms = { progress: { value: 0 } };
  readonly mesh = new Mesh(
    new BoxGeometry(1.006, 1.006, 1.006).translate(0.5, 0.5, 0.5),
    new ShaderMaterial({
      uniforms: this.uniforms,
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      transparent: true,
      depthWrite: false,
    }),
  );

  update(corner: Point | null, progress: number): void {
    [this.mesh.visible, this.uniforms.progress.value] = [corner !== null, progress];
    if (corner) this.mesh.position.set(...corner);
  }
}
