/** The painted faces of every block of a galaxy, and which of them each block wears. */

import { DataArrayTexture, LinearMipmapLinearFilter, RepeatWrapping } from "three";
import { kindOf, type Look } from "../mesh/looks";
import type { Catalogue } from "../world/catalogue";
import { PIXELS, paint } from "./patterns";

const WITH_OWN_TOP = ["turf", "log", "strata"];

export class Wardrobe {
  readonly looks: Look[] = [];
  readonly layers = [paint("stripe", "", 0xb040b0, 0, true)];

  constructor(catalogue: Catalogue) {
    for (const block of catalogue.blocks.filter(Boolean)) {
      const { key, texture, colour, emission } = block;
      const soil = catalogue.placedBy(block.drops[0]?.[0] ?? "")?.colour ?? colour;
      const add = (isTop: boolean) => this.layers.push(paint(texture, key, colour, soil, isTop)) - 1;
      const side = add(false);
      const top = WITH_OWN_TOP.includes(texture) ? add(true) : side;
      this.looks[block.id] = {
        kind: kindOf(block),
        layers: [top, side, texture === "turf" ? side : top],
        colour,
        emission,
      };
    }
  }

  toTexture(): DataArrayTexture {
    const data = new Uint8Array(this.layers.length * PIXELS * PIXELS * 4);
    for (const [n, layer] of this.layers.entries()) data.set(layer, n * layer.length);
    const texture = new DataArrayTexture(data, PIXELS, PIXELS, this.layers.length);
    texture.wrapS = texture.wrapT = RepeatWrapping;
    [texture.minFilter, texture.generateMipmaps, texture.needsUpdate] = [LinearMipmapLinearFilter, true, true];
    return texture;
  }
}
