/** What the player holds, in the corner of the view. It is small and close, so that it never reaches into a wall. */

import { Group, Mesh, ShaderMaterial } from "three";
import type { Look } from "../mesh/looks";
import { mesh } from "../mesh/mesher";
import { emptyVolume, volumeIndex } from "../mesh/volume";
import type { ItemType } from "../protocol/messages.gen";
import type { Cell } from "../world/chunk";
import { AIR_GLSL, type Air } from "./air";
import { type BlockMaterials, toBuffers } from "./blockMaterials";
import { modelOf } from "./boxes";
import { heldModelOf } from "./heldModels";

const VERTEX = `
${AIR_GLSL}
uniform float spin;
attribute vec4 paint;
varying vec3 colour;
void main() {
  float angle = paint.w * spin;
  mat3 turn = mat3(cos(angle), sin(angle), 0.0, -sin(angle), cos(angle), 0.0, 0.0, 0.0, 1.0);
  colour = paint.rgb * max(daylightOn(normalize(mat3(modelMatrix) * turn * normal)), 0.5 + 0.12 * (turn * normal).y);
  gl_Position = projectionMatrix * modelViewMatrix * vec4(turn * position, 1.0);
}`;

export class HeldItem {
  readonly group = new Group();
  private readonly spin = { value: 0 };
  private readonly paint: ShaderMaterial;
  private model: Mesh | null = null;
  private shown = "";
  private isSwung = false;
  private dip = 0;
  private thrust = 0;

  constructor(
    air: Air,
    private readonly materials: BlockMaterials,
  ) {
    const fragmentShader = "varying vec3 colour; void main() { gl_FragColor = vec4(colour, 1.0); }";
    this.paint = new ShaderMaterial({
      uniforms: { ...air.uniforms, spin: this.spin },
      vertexShader: VERTEX,
      fragmentShader,
    });
    this.group.scale.setScalar(0.042);
  }

  hold(held: Cell | ItemType | null, looks: Look[]): void {
    const key = held && "key" in held ? held.key : JSON.stringify(held);
    if (key === this.shown) return;
    [this.shown, this.dip, this.isSwung] = [key, 1, held !== null && "key" in held && held.icon === "blade"];
    this.model?.removeFromParent().geometry.dispose();
    this.model = held && ("key" in held ? this.itemOf(held) : this.blockOf(held, looks));
    if (this.model) this.group.add(this.model);
  }

  private itemOf({ icon, colour }: ItemType): Mesh {
    const { parts, tilt } = heldModelOf(icon, colour);
    const model = new Mesh(modelOf(parts), this.paint);
    model.rotation.set(...tilt);
    return model;
  }

  private blockOf(cell: Cell, looks: Look[]): Mesh | null {
    const volume = emptyVolume();
    volume.cells[volumeIndex(0, 0, 0)] = volume.palette.push(cell) - 1;
    const { solid, clear, doors } = mesh(volume, looks);
    const geometry = solid ?? clear ?? doors[0]?.geometry;
    if (!geometry) return null;
    const model = new Mesh(toBuffers(geometry), this.materials[geometry === clear ? "clear" : "solid"]);
    model.position.set(-0.6, -0.65, 0);
    model.rotation.set(0.1, 0.75, 0);
    return model;
  }

  jab(): void {
    this.thrust = 1;
  }

  update(elapsedS: number, walkedBlocks: number, isDrilling: boolean): void {
    this.dip *= Math.exp(-elapsedS * 14);
    this.thrust *= Math.exp(-elapsedS * 12);
    this.spin.value = (this.spin.value + elapsedS * (isDrilling ? 30 : 30 * this.thrust)) % (2 * Math.PI);
    this.group.rotation.set(-1.1 * this.thrust * Number(this.isSwung), 0, 0.9 * this.thrust * Number(this.isSwung));
    const [sway, bob] = [Math.sin(walkedBlocks * 1.3) * 0.003, Math.cos(walkedBlocks * 2.6) * 0.002];
    this.group.position.set(
      0.11 + sway - 0.012 * this.thrust,
      -0.085 + bob - 0.05 * this.dip,
      -0.18 - 0.02 * this.thrust,
    );
  }
}
