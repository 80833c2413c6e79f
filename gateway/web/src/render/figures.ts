/** The models of machines, settlers and vehicles. Each faces +z, and its feet are at 0. */

import { Color } from "three";
import type { Species } from "../protocol/messages.gen";
import { paired, Role, scaled } from "./anatomy";
import type { Part } from "./boxes";
import { hashOf } from "./patterns";

const { rigid, leg, otherLeg, rotor, glow } = Role;
const [DARK, STEEL, RED, BLUE, BRASS] = [0x2a303a, 0xb9c2cc, 0xff3a28, 0x7fe9f5, 0xffd166];
/** A machine of this height or more is built heavily. */
const HEAVY_BLOCKS = 1.6;

export function machineOf({ habitat, size, colours: [hull] }: Species): Part[] {
  // biome-ignore format: a table
  const parts: Part[] = habitat === "air" ? [
    [0, 0.5, 0, 0.7, 0.55, 0.7, hull, rigid], [0, 0.5, 0.36, 0.44, 0.3, 0.06, DARK, rigid], [0, 0.5, 0.39, 0.2, 0.18, 0.04, RED, glow],
    [0, 0.12, 0.12, 0.12, 0.22, 0.4, DARK, rigid], [0, 0.78, 0, 1.4, 0.08, 0.14, DARK, rigid], [0, 0.6, -0.36, 0.3, 0.06, 0.04, RED, glow],
    ...paired([0.66, 0.86, 0, 0.12, 0.2, 0.12, hull, rigid], [0.66, 0.98, 0, 0.66, 0.03, 0.1, STEEL, rotor]),
  ] : size < HEAVY_BLOCKS ? [
    [0, 0.72, 0, 0.56, 0.3, 0.62, hull, rigid], [0, 0.93, 0.1, 0.32, 0.14, 0.34, DARK, rigid], [0, 0.93, 0.28, 0.24, 0.06, 0.03, RED, glow],
    [0, 0.68, 0.44, 0.08, 0.08, 0.3, DARK, rigid], [0, 0.74, -0.32, 0.3, 0.05, 0.03, RED, glow],
    ...paired([0.32, 0.35, 0.24, 0.08, 0.7, 0.08, DARK, leg], [0.32, 0.35, -0.24, 0.08, 0.7, 0.08, DARK, otherLeg]),
  ] : [
    [0, 0.68, 0, 0.56, 0.42, 0.42, hull, rigid], [0, 0.94, 0.06, 0.24, 0.12, 0.24, DARK, rigid], [0, 0.94, 0.19, 0.18, 0.04, 0.02, RED, glow],
    [0, 0.68, 0.22, 0.12, 0.12, 0.02, RED, glow], [0, 0.7, -0.26, 0.36, 0.3, 0.12, DARK, rigid],
    ...paired([0.17, 0.25, 0, 0.18, 0.5, 0.22, DARK, leg], [0.37, 0.58, 0, 0.15, 0.46, 0.17, DARK, otherLeg], [0.37, 0.85, 0, 0.22, 0.13, 0.26, STEEL, rigid]),
  ];
  return scaled(parts, size);
}

export const SETTLER_STYLES = 4;
const SKINS = [0xe8b88f, 0x8d5a3a, 0xc98f62, 0x5f3d28];

/** theme: a vendor's, which gives the colour of the coat; else empty. */
export function settlerOf(style: number, theme: string): Part[] {
  const hue = theme ? (hashOf(theme) % 360) / 360 : 0.08 + style * 0.21;
  const coat = new Color().setHSL(hue, theme ? 0.6 : 0.28, 0.45).getHex();
  // biome-ignore format: a table
  const parts: Part[] = [
    [0, 1.02, 0, 0.48, 0.68, 0.28, coat, rigid], [0, 0.86, 0, 0.5, 0.07, 0.3, DARK, rigid], [0, 1.55, 0, 0.36, 0.38, 0.34, SKINS[style], rigid],
    [0, 1.62, -0.06, 0.42, 0.34, 0.32, coat, rigid], [0, 1.43, 0.17, 0.2, 0.12, 0.08, STEEL, rigid],
    ...paired([0.08, 1.58, 0.17, 0.06, 0.06, 0.02, DARK, rigid], [0.12, 0.36, 0, 0.19, 0.72, 0.2, DARK, leg], [0.32, 1.03, 0, 0.15, 0.62, 0.17, coat, otherLeg]),
  ];
  // biome-ignore format: a table
  const wares: Part[] = [
    [0, 1.78, 0, 0.64, 0.05, 0.64, BRASS, rigid], [0, 1.2, -0.3, 0.5, 0.7, 0.32, 0x9a7748, rigid], [0, 1.12, 0.15, 0.14, 0.14, 0.02, BRASS, glow],
  ];
  return theme ? [...parts, ...wares] : parts;
}

/** Its rider stands in the middle of it. */
export function vehicleOf(colour: number): Part[] {
  // biome-ignore format: a table
  return [
    [0, 0.32, 0, 0.7, 0.16, 1.9, DARK, rigid], [0, 0.56, 0.8, 0.56, 0.36, 0.7, colour, rigid], [0, 0.5, 1.25, 0.36, 0.2, 0.24, colour, rigid],
    [0, 0.54, -0.65, 0.6, 0.3, 0.6, colour, rigid], [0, 0.74, -0.55, 0.4, 0.08, 0.5, DARK, rigid], [0, 0.52, 1.38, 0.24, 0.08, 0.03, 0xfff2c4, glow],
    [0, 0.95, 0.75, 0.08, 0.45, 0.08, STEEL, rigid], [0, 1.18, 0.75, 0.7, 0.05, 0.05, STEEL, rigid], [0, 1.21, 0.77, 0.16, 0.03, 0.1, BLUE, glow],
    ...paired([0.32, 1.18, 0.75, 0.14, 0.07, 0.07, DARK, rigid], [0.44, 0.36, -0.6, 0.22, 0.22, 0.7, STEEL, rigid]),
    ...paired([0.44, 0.36, -0.96, 0.15, 0.15, 0.04, BLUE, glow], [0.2, 0.22, 0.6, 0.16, 0.04, 0.5, BLUE, glow]),
  ];
}
