/** What the player holds, in the corner of the view. It is small and close, so that it never reaches into a wall. */

import { Group, Mesh, ShaderMaterial } from "three";
import type { Look } from "../mesh/looks";
import { mesh } from "../mesh/mesher";
import { emptyVolume, volumeIndex } from "../mesh/volume";
import type { Cell } from "../world/chunk";
import { AIR_GLSL, type Air } from "./air";
import { type BlockMaterials, toBuffers } from "./blockMaterials";
import { modelOf } from "./boxes";

const DRILL = modelOf([
  [0, 0, 0.2, 0.5, 0.5, 1.1, 0xe8a02a, 0],
  [0, 0.27, 0.25, 0.26, 0.08, 0.7, 0x39404c, 0],
  [0, 0.3, 0.1, 0.12, 0.06, 0.26, 0x7fe9f5, 0],
  [0, -0.55, 0.45, 0.3, 0.8, 0.34, 0x39404c, 0],
  [0, 0, -0.45, 0.58, 0.58, 0.22, 0x39404c, 0],
  [0, 0, -0.72, 0.38, 0.38, 0.34, 0xc9d0d8, 1],
  [0, 0, -1.04, 0.25, 0.25, 0.32, 0xaab2bc, 1],
  [0, 0, -1.34, 0.12, 0.12, 0.3, 0xdfe5ea, 1],
]);

const SCANNER = modelOf([
  [0, -0.5, 0.2, 0.3, 0.8, 0.3, 0x39404c, 0],
  [0, 0.15, 0.1, 0.9, 0.7, 0.36, 0x58c9a0, 0],
  [0, 0.2, 0.29, 0.7, 0.42, 0.04, 0x0c1a22, 0],
  [0, 0.2, 0.31, 0.56, 0.05, 0.04, 0x7fe9f5, 0],
  [0.3, 0.7, 0.05, 0.06, 0.44, 0.06, 0xdfe5ea, 0],
]);

const VERTEX = `
${AIR_GLSL}
uniform float spin;
attribute vec4 paint;
varying vec3 colour;
void main() {
  float angle = paint.w * spin;
  mat3 turn = mat3(cos(angle), sin(angle), 0.0, -sin(angle), cos(angle), 0.0, 0.0, 0.0, 1.0);
  colour = paint.rgb * daylightOn(normalize(mat3(modelMatrix) * turn * normal));
  gl_Position = projectionMatrix * modelViewMatrix * vec4(turn * position, 1.0);
}`;

export class HeldItem {
  readonly group = new Group();
  private readonly spin = { value: 0 };
  private readonly drill: Mesh;
  private readonly scanner: Mesh;
  private block: Mesh | null = null;
  private shown = "";
  private dip = 0;
  private thrust = 0;

  constructor(
    air: Air,
    private readonly materials: BlockMaterials,
  ) {
    const fragmentShader = "varying vec3 colour; void main() { gl_FragColor = vec4(colour, 1.0); }";
    this.drill = new Mesh(
      DRILL,
      new ShaderMaterial({ uniforms: { ...air.uniforms, spin: this.spin }, vertexShader: VERTEX, fragmentShader }),
    );
    this.drill.rotation.set(0.12, 0.2, 0);
    this.scanner = new Mesh(SCANNER, this.drill.material);
    this.scanner.rotation.set(-0.2, -0.25, 0);
    this.group.add(this.drill, this.scanner).scale.setScalar(0.042);
  }

  hold(held: Cell | "tool" | "scanner" | null, looks: Look[]): void {
    if (JSON.stringify(held) === this.shown) return;
    [this.shown, this.dip, this.drill.visible] = [JSON.stringify(held), 1, held === "tool"];
    this.scanner.visible = held === "scanner";
    this.block?.removeFromParent().geometry.dispose();
    this.block = null;
    if (!held || typeof held === "string") return;
    const volume = emptyVolume();
    volume.cells[volumeIndex(0, 0, 0)] = volume.palette.push(held) - 1;
    const { solid, clear } = mesh(volume, looks);
    const geometry = solid ?? clear;
    if (!geometry) return;
    this.block = new Mesh(toBuffers(geometry), this.materials[solid ? "solid" : "clear"]);
    this.block.position.set(-0.6, -0.65, 0);
    this.block.rotation.set(0.1, 0.75, 0);
    this.group.add(this.block);
  }

  jab(): void {
    this.thrust = 1;
  }

  update(elapsedS: number, walkedBlocks: number, isDrilling: boolean): void {
    this.dip *= Math.exp(-elapsedS * 14);
    this.thrust *= Math.exp(-elapsedS * 12);
    this.spin.value = (this.spin.value + elapsedS * (isDrilling ? 30 : 30 * this.thrust)) % (2 * Math.PI);
    const [sway, bob] = [Math.sin(walkedBlocks * 1.3) * 0.003, Math.cos(walkedBlocks * 2.6) * 0.002];
    this.group.position.set(
      0.11 + sway - 0.012 * this.thrust,
      -0.085 + bob - 0.05 * this.dip,
      -0.18 - 0.02 * this.thrust,
    );
  }
}
