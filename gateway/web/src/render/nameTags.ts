/** The names of the nearest people and companions, drawn as text into one texture and shown in one draw call. */

import {
  CanvasTexture,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
} from "three";
import type { Other } from "../world/others";
import type { Survey } from "../world/survey";
import type { Point, Torus } from "../world/torus";

const [ROWS, ROW_WIDTH, ROW_HEIGHT] = [16, 384, 40];
const SIGHT_BLOCKS = 40;
const CHOOSE_EVERY_S = 0.3;

const VERTEX = `
attribute vec4 tag;
varying vec3 at;
void main() {
  vec4 seen = viewMatrix * vec4(tag.xyz, 1.0);
  float distance = length(seen.xyz);
  seen.xy += position.xy * vec2(${ROW_WIDTH / ROW_HEIGHT}, 1.0) * (0.13 + 0.022 * distance);
  at = vec3(uv.x, 1.0 - (tag.w + 1.0 - uv.y) / ${ROWS}.0, smoothstep(${SIGHT_BLOCKS}.0, ${SIGHT_BLOCKS - 8}.0, distance));
  gl_Position = projectionMatrix * seen;
}`;
const FRAGMENT = `
uniform sampler2D names;
varying vec3 at;
void main() {
  gl_FragColor = texture(names, at.xy) * vec4(1.0, 1.0, 1.0, at.z);
}`;

export class NameTags {
  readonly mesh: Mesh<InstancedBufferGeometry>;
  private readonly canvas = Object.assign(document.createElement("canvas"), {
    width: ROW_WIDTH,
    height: ROWS * ROW_HEIGHT,
  });
  private readonly texture = new CanvasTexture(this.canvas);
  private readonly tags = new InstancedBufferAttribute(new Float32Array(4 * ROWS), 4);
  private readonly rows = new Array<Other | null>(ROWS).fill(null);
  private restS = 0;

  constructor(private readonly survey: Survey) {
    const [plane, geometry] = [new PlaneGeometry(), new InstancedBufferGeometry()];
    [geometry.index, geometry.attributes] = [plane.index, { ...plane.attributes, tag: this.tags }];
    const shaders = { uniforms: { names: { value: this.texture } }, vertexShader: VERTEX, fragmentShader: FRAGMENT };
    this.mesh = new Mesh(geometry, new ShaderMaterial({ ...shaders, transparent: true, depthWrite: false }));
    [this.mesh.frustumCulled, this.mesh.renderOrder] = [false, 2];
  }

  /** aimed: one whose name is on the screen already. */
  update(
    elapsedS: number,
    others: Iterable<Other>,
    torus: Torus,
    origin: Point,
    eye: Point,
    gaze: Point,
    aimed?: Other,
  ): void {
    this.restS -= elapsedS;
    if (this.restS <= 0) this.choose(others, torus, eye, gaze);
    let count = 0;
    for (const [row, other] of this.rows.entries()) {
      if (!other || other === aimed) continue;
      const [x, y, z] = torus.offset(origin, other.position);
      this.tags.setXYZW(count++, x, y + this.survey.heightOf(other) + 0.4, z, row);
    }
    [this.mesh.geometry.instanceCount, this.tags.needsUpdate] = [count, true];
  }

  /** The nearest of those ahead. */
  private choose(others: Iterable<Other>, torus: Torus, eye: Point, gaze: Point): void {
    this.restS = CHOOSE_EVERY_S;
    const ranked = [...others].flatMap((other) => {
      const [x, y, z] = torus.offset(eye, other.position);
      const distance = Math.hypot(x, y, z);
      return distance < SIGHT_BLOCKS && x * gaze[0] + y * gaze[1] + z * gaze[2] > 0.4 * distance - 3
        ? [{ other, distance }]
        : [];
    });
    const chosen = new Set(
      ranked
        .sort((a, b) => a.distance - b.distance)
        .slice(0, ROWS)
        .map(({ other }) => other),
    );
    for (const [row, other] of this.rows.entries()) if (!other || !chosen.delete(other)) this.rows[row] = null;
    for (const other of chosen) this.write(this.rows.indexOf(null), other);
  }

  private write(row: number, other: Other): void {
    const pen = this.canvas.getContext("2d", { willReadFrequently: true });
    if (!pen) return;
    [this.rows[row], this.texture.needsUpdate] = [other, true];
    Object.assign(pen, { font: "600 24px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    // A companion's `name` is its owner's.
    const name = (other.kind === "companion" && this.survey.species.get(other.model)?.name) || other.name;
    const [top, width] = [row * ROW_HEIGHT, Math.min(pen.measureText(name).width, ROW_WIDTH - 28)];
    pen.save();
    pen.clearRect(0, top, ROW_WIDTH, ROW_HEIGHT);
    pen.beginPath();
    pen.roundRect((ROW_WIDTH - width) / 2 - 10, top + 3, width + 20, ROW_HEIGHT - 6, 9);
    pen.clip(); // stacked accents must not reach another's row
    pen.fillStyle = "rgb(10 14 26 / 55%)";
    pen.fill();
    pen.fillStyle = "white";
    pen.fillText(name, ROW_WIDTH / 2, top + ROW_HEIGHT / 2 + 1, width);
    pen.restore();
  }
}
