/** The look in the hand of items that are no block. A part with the role 1 spins. */

import type { Point } from "../world/torus";
import type { Part } from "./boxes";

const [DARK, STEEL, GLOW] = [0x39404c, 0xdfe5ea, 0x7fe9f5];
/** Stands for the item's colour. */
const OWN = -1;

interface HeldModel {
  parts: Part[];
  tilt: Point;
}

// biome-ignore format: a table
const MODELS: Record<string, HeldModel> = {
  drill: { tilt: [0.12, 0.2, 0], parts: [
    [0, 0, 0.2, 0.5, 0.5, 1.1, OWN, 0], [0, 0.27, 0.25, 0.26, 0.08, 0.7, DARK, 0], [0, 0.3, 0.1, 0.12, 0.06, 0.26, GLOW, 0],
    [0, -0.55, 0.45, 0.3, 0.8, 0.34, DARK, 0], [0, 0, -0.45, 0.58, 0.58, 0.22, DARK, 0],
    [0, 0, -0.72, 0.38, 0.38, 0.34, 0xc9d0d8, 1], [0, 0, -1.04, 0.25, 0.25, 0.32, 0xaab2bc, 1], [0, 0, -1.34, 0.12, 0.12, 0.3, STEEL, 1],
  ] },
  scanner: { tilt: [-0.2, -0.25, 0], parts: [
    [0, -0.5, 0.2, 0.3, 0.8, 0.3, DARK, 0], [0, 0.15, 0.1, 0.9, 0.7, 0.36, OWN, 0], [0, 0.2, 0.29, 0.7, 0.42, 0.04, 0x0c1a22, 0],
    [0, 0.2, 0.31, 0.56, 0.05, 0.04, GLOW, 0], [0.3, 0.7, 0.05, 0.06, 0.44, 0.06, STEEL, 0],
  ] },
  blade: { tilt: [-0.45, 0.9, 0.1], parts: [
    [0, -0.5, 0, 0.16, 0.7, 0.2, DARK, 0], [0, -0.12, 0, 0.22, 0.1, 0.56, STEEL, 0],
    [0, 0.75, 0, 0.06, 1.7, 0.28, OWN, 0], [0, 1.7, 0.05, 0.05, 0.22, 0.16, OWN, 0],
  ] },
  gun: { tilt: [0.08, 0.15, 0], parts: [
    [0, -0.4, 0.45, 0.26, 0.8, 0.34, DARK, 0], [0, 0.1, 0, 0.34, 0.38, 1.35, OWN, 0], [0, 0.12, -0.9, 0.18, 0.18, 0.5, DARK, 0],
    [0, 0.12, -0.1, 0.36, 0.08, 0.6, GLOW, 0], [0, 0.34, -0.55, 0.06, 0.1, 0.1, DARK, 0],
  ] },
  gadget: { tilt: [0.5, -0.3, 0], parts: [
    [0, 0, 0, 0.8, 0.3, 0.9, DARK, 0], [0, 0.2, 0, 0.5, 0.14, 0.5, OWN, 0], [0.3, 0.4, -0.35, 0.05, 0.6, 0.05, STEEL, 0],
  ] },
  berry: { tilt: [0.3, 0.6, 0], parts: [
    [-0.2, 0, 0, 0.36, 0.36, 0.36, OWN, 0], [0.2, -0.04, 0.08, 0.36, 0.36, 0.36, OWN, 0], [0, 0.28, -0.06, 0.34, 0.34, 0.34, OWN, 0],
    [0.1, 0.5, -0.06, 0.34, 0.06, 0.16, 0x5fae4a, 0],
  ] },
  parcel: { tilt: [0.3, 0.6, 0], parts: [[0, 0, 0, 0.8, 0.5, 0.6, OWN, 0], [0, 0, 0, 0.2, 0.53, 0.63, DARK, 0]] },
};

export function heldModelOf(icon: string, colour: number): HeldModel {
  const { parts, tilt } = MODELS[icon] ?? MODELS.parcel;
  return { tilt, parts: parts.map((part) => (part[6] === OWN ? (part.with(6, colour) as Part) : part)) };
}
