/** The models of hostiles and salvage, about their middles and facing +z; and of relics, which stand at 0. */

import type { CraftType } from "../protocol/messages.gen";
import { paired, Role, scaled } from "./anatomy";
import type { Part } from "./boxes";

const { rigid, glow } = Role;
const [DARK, STEEL, RED, EMBER, VIOLET] = [0x2a303a, 0xb9c2cc, 0xff3a28, 0xffa030, 0xc79bff];
/** Content gives no form, so the size decides it. */
const [SAUCER_BLOCKS, CRUISER_BLOCKS] = [6, 14];

export function hostileOf({ size, colour: hull }: CraftType): Part[] {
  // biome-ignore format: a table
  const parts: Part[] = size < SAUCER_BLOCKS ? [
    [0, 0, 0, 0.4, 0.36, 0.55, hull, rigid], [0, 0, 0.29, 0.3, 0.24, 0.06, DARK, rigid], [0, 0, 0.33, 0.18, 0.14, 0.04, RED, glow],
    [0, 0, -0.3, 0.24, 0.2, 0.06, EMBER, glow], [0, 0, 0, 0.95, 0.08, 0.16, DARK, rigid], [0, 0.19, 0, 0.1, 0.03, 0.4, RED, glow],
    ...paired([0.55, 0, -0.1, 0.5, 0.07, 0.5, hull, rigid], [0.8, 0, -0.1, 0.08, 0.34, 0.4, DARK, rigid], [0.8, 0, 0.1, 0.11, 0.1, 0.9, RED, glow]),
  ] : size < CRUISER_BLOCKS ? [
    [0, 0, 0, 1, 0.09, 0.5, hull, rigid], [0, 0, 0, 0.5, 0.088, 1, hull, rigid], [0, 0, 0, 0.8, 0.11, 0.8, hull, rigid],
    [0, 0, 0, 0.55, 0.22, 0.55, DARK, rigid], [0, 0.17, 0, 0.3, 0.14, 0.3, RED, glow], [0, -0.14, 0, 0.22, 0.08, 0.22, EMBER, glow],
    [0, 0, 0, 1.02, 0.03, 0.3, RED, glow], [0, 0, 0, 0.3, 0.03, 1.02, RED, glow],
  ] : [
    [0, 0, -0.1, 0.3, 0.16, 0.75, hull, rigid], [0, -0.01, 0.37, 0.18, 0.1, 0.26, hull, rigid], [0, -0.01, 0.5, 0.1, 0.04, 0.02, RED, glow],
    [0, 0.13, -0.25, 0.14, 0.12, 0.2, DARK, rigid], [0, 0.16, -0.24, 0.15, 0.02, 0.2, RED, glow], [0, 0, -0.1, 0.31, 0.015, 0.6, RED, glow],
    [0, 0.1, 0.1, 0.07, 0.05, 0.07, STEEL, rigid], [0, 0.11, 0.19, 0.02, 0.02, 0.14, DARK, rigid], [0, 0, -0.28, 0.6, 0.04, 0.22, DARK, rigid],
    ...paired([0.3, 0, -0.25, 0.11, 0.11, 0.44, hull, rigid], [0.3, 0, -0.48, 0.08, 0.08, 0.02, EMBER, glow], [0.07, 0, -0.48, 0.09, 0.09, 0.02, EMBER, glow]),
  ];
  return scaled(parts, size);
}

/** colour: that of the first item in it. */
export function salvageOf(colour: number): Part[] {
  // biome-ignore format: a table
  return [
    [0, 0, 0, 1.4, 1.4, 1.4, colour, rigid], [0, 0, 0, 1.5, 0.25, 1.5, 0xffd166, glow],
    [1.2, 0.7, 0.3, 0.6, 0.6, 0.6, colour, rigid], [-0.9, -0.8, 0.8, 0.5, 0.5, 0.5, STEEL, rigid], [-0.5, 0.9, -1.1, 0.4, 0.4, 0.4, colour, rigid],
  ];
}

export function relicOf(model: string): Part[] {
  // biome-ignore format: a table
  return model === "core" ? [
    [0, 0.15, 0, 1.8, 0.3, 1.8, DARK, rigid], [0, 1.5, 0, 0.9, 2.4, 0.9, RED, glow], [0, 2.85, 0, 1.8, 0.3, 1.8, DARK, rigid],
    [0, 1, 0, 1.3, 0.15, 1.3, STEEL, rigid], [0, 2, 0, 1.3, 0.15, 1.3, STEEL, rigid],
    ...paired([0.75, 1.5, 0.75, 0.18, 2.4, 0.18, DARK, rigid], [0.75, 1.5, -0.75, 0.18, 2.4, 0.18, DARK, rigid]),
  ] : [
    [0, 0.1, 0, 0.9, 0.2, 0.9, DARK, rigid], [0, 0.3, 0, 0.5, 0.2, 0.5, STEEL, rigid], [0, 1.2, 0, 0.36, 0.9, 0.14, VIOLET, glow],
    [0.06, 1.75, 0, 0.18, 0.25, 0.1, VIOLET, glow], [0, 1.2, 0, 0.1, 0.6, 0.18, 0xffffff, glow], ...paired([0.45, 1.1, 0, 0.1, 0.2, 0.1, VIOLET, glow]),
  ];
}
