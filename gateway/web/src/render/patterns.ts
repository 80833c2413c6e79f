/** Paints the 16 by 16 pixels of a block's face. y runs up. */

import { channelsOf } from "../mesh/looks";

export const PIXELS = 16;
type Rgb = [number, number, number];
/** A brightness for the block's own colour, or another colour; either perhaps with an opacity. */
type Pixel = number | { rgb?: Rgb; shade: number; alpha?: number } | null;

interface Brush {
  x: number;
  y: number;
  isTop: boolean;
  colour: Rgb;
  /** Of what lies under a turf. */
  soil: Rgb;
  /** From 0 to 1, and the same for the same arguments. */
  dice(a: number, b: number): number;
}

export function hashOf(text: string): number {
  return [...text].reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 16777619), 2166136261) >>> 0;
}

export function roll(seed: number, a: number, b = 0): number {
  let mixed = Math.imul(seed ^ Math.imul(a + 17, 374761393), 668265263) ^ Math.imul(b + 31, 2246822519);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 1274126177);
  return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
}

const ROCK: Rgb = [118, 118, 124];
const STEM: Rgb = [70, 128, 58];
const grain = ({ x, y, dice }: Brush, strength: number) => 1 + (dice(x, y) - 0.5) * strength;
const blotch = ({ x, y, dice }: Brush, wide: number, tall: number) =>
  dice(40 + Math.floor(((x + 3 * Math.floor(y / tall)) % PIXELS) / wide), Math.floor(y / tall)) - 0.5;
const rim = ({ x, y }: Brush) => Math.min(x, y, 15 - x, 15 - y);
const bevel = (brush: Brush) => (rim(brush) ? 1 : brush.x === 0 || brush.y === 15 ? 1.08 : 0.76);
const rock = (brush: Brush) => grain(brush, 0.08) + blotch(brush, 4, 2) * 0.17;

/** The distances to the two nearest of some scattered points, on a tile that wraps, and which is the nearest. */
function cells({ x, y, dice }: Brush, count: number): [number, number, number] {
  const apart = (a: number, b: number) => Math.min(Math.abs(a - b), PIXELS - Math.abs(a - b));
  const side = Math.sqrt(count);
  const distances = Array.from({ length: count }, (_, n) =>
    Math.hypot(
      apart(x, (((n % side) + dice(n, 70)) * PIXELS) / side),
      apart(y, ((Math.floor(n / side) + dice(n, 71)) * PIXELS) / side),
    ),
  );
  const [first, second] = [...distances].sort((a, b) => a - b);
  return [first, second, distances.indexOf(first)];
}

function bloom(brush: Brush, heads: number[][], radius: number, stem: Rgb, isCap: boolean): Pixel {
  for (const [x, y] of heads) {
    const distance = Math.hypot(brush.x - x, (brush.y - y) * 1.2);
    if (distance <= radius && (!isCap || brush.y >= y))
      return grain(brush, 0.25) + (distance < 0.5 && !isCap ? 0.35 : 0);
    if (
      brush.y < y &&
      (brush.x === x || (!isCap && Math.abs(brush.x - x) === 1 && brush.y === (y >> 1) + brush.x - x))
    ) {
      return { rgb: stem, shade: grain(brush, 0.2) };
    }
  }
  return null;
}

const PATTERNS: Record<string, (brush: Brush) => Pixel> = {
  soil: (b) => grain(b, 0.16) + blotch(b, 2, 2) * 0.12,
  sand: (b) => grain(b, 0.08) + blotch(b, 4, 1) * 0.04,
  rock,
  turf: (b) => {
    const fringe = 11 + Math.floor(b.dice(b.x, 99) * 3);
    if (b.isTop || b.y >= fringe) return grain(b, 0.13) + blotch(b, 2, 2) * 0.07;
    return { rgb: b.soil, shade: grain(b, 0.2) * (b.y === fringe - 1 ? 0.78 : 1) };
  },
  strata: (b) => (b.isTop ? rock(b) : grain(b, 0.06) + blotch(b, 16, 2) * 0.2),
  ore: (b) => {
    const [distance] = cells(b, 4);
    return distance < 1.6 + b.dice(b.x, b.y) ? grain(b, 0.35) : { rgb: ROCK, shade: rock(b) };
  },
  log: (b) => {
    if (b.isTop) return rim(b) ? 1.4 - (rim(b) % 2) * 0.2 : 0.85;
    return grain(b, 0.08) + (b.dice(b.x, (b.y + b.x * 5) >> 3) - 0.5) * 0.3;
  },
  leaves: (b) => (b.dice(b.x, b.y) < 0.1 ? 0.68 : grain(b, 0.18) + blotch(b, 2, 2) * 0.3),
  cap: (b) => (cells(b, 4)[0] < 1.7 ? { rgb: [244, 236, 220], shade: 1 } : grain(b, 0.08)),
  crystal: (b) => 0.8 + b.dice(cells(b, 4)[2], 3) * 0.3 + ((b.x + b.y) % 8 ? 0 : 0.1),
  ice: (b) => grain(b, 0.04) + ((b.x + b.y) % 8 === 0 && b.dice(b.x >> 2, b.y >> 2) > 0.45 ? 0.1 : 0),
  liquid: (b) => ({ shade: 1 + blotch(b, 4, 2) * 0.14 + (cells(b, 4)[0] - 4) * 0.015, alpha: 0.72 }),
  tuft: (b) => {
    const height = (3 + b.dice(b.x, 5) * 11) * (1 - Math.abs(b.x - 7.5) / 14);
    return b.y < height && b.dice(b.x, 6) > 0.3 ? 0.72 + b.y * 0.035 + b.dice(b.x, 7) * 0.15 : null;
  },
  // biome-ignore format: a table
  flower: (b) => bloom(b, [[4, 7], [8, 11], [12, 6]], 1.7, STEM, false),
  // biome-ignore format: a table
  mushroom: (b) => bloom(b, [[5, 5], [12, 2]], 3.3, [226, 214, 194], true),
  bush: (b) => (Math.hypot(b.x - 7.5, b.y - 3.5) < 6.8 && b.dice(b.y, b.x) > 0.25 ? grain(b, 0.5) : null),
  flame: (b) => {
    const height = (7 + b.dice(b.x >> 1, 5) * 9) * (1 - Math.abs(b.x - 7.5) / 16);
    return b.y > height ? null : b.y < height * 0.45 ? { rgb: [255, 232, 130], shade: 1 } : 1.1 - b.y * 0.02;
  },
  ladder: (b) => ([2, 3, 12, 13].includes(b.x) ? grain(b, 0.1) : b.y % 4 === 1 && b.x > 1 && b.x < 14 ? 0.85 : null),
  panel: (b) => bevel(b) * grain(b, 0.02) * (rim(b) === 3 && b.y % 9 === 3 ? 0.9 : 1),
  plate: (b) => bevel(b) * (grain(b, 0.03) + blotch(b, 8, 1) * 0.05) * (b.x % 11 === 2 && b.y % 11 === 2 ? 1.3 : 1),
  planks: (b) => (b.y % 4 === 0 || b.x === ((b.y >> 2) * 7) % 16 ? 0.7 : grain(b, 0.05) + blotch(b, 8, 1) * 0.14),
  brick: (b) => {
    const along = (b.x + (b.y >> 2) * 4) % 16;
    return b.y % 4 === 0 || along % 8 === 0 ? 0.68 : grain(b, 0.08) + (b.dice(along >> 3, b.y >> 2) - 0.5) * 0.2;
  },
  cobbles: (b) => {
    const [first, second, which] = cells(b, 9);
    return second - first < 0.8 ? 0.68 : grain(b, 0.07) + (b.dice(which, 9) - 0.4) * 0.25;
  },
  tile: (b) => (b.x % 8 && b.y % 8 ? grain(b, 0.02) : 0.78),
  smooth: (b) => grain(b, 0.04),
  grate: (b) => (rim(b) && b.x % 3 && b.y % 3 ? 0.45 : bevel(b)),
  stripe: (b) => ((b.x + b.y) % 8 < 4 ? grain(b, 0.05) : 0.2),
  cloth: (b) => grain(b, 0.04) - ((b.x + b.y) % 2) * 0.07,
  lamp: (b) => (rim(b) ? 0.88 + rim(b) * 0.025 : 0.55),
  machine: (b) => {
    if (rim(b) < 2) return { rgb: ROCK, shade: 0.7 * bevel(b) };
    if (b.y >= 9 && b.y <= 12 && b.x >= 3 && b.x <= 9)
      return { rgb: b.y === 10 + (b.x % 3 ? 0 : 1) ? [127, 233, 245] : [14, 28, 36], shade: 1 };
    if (b.x === 12 && (b.y === 9 || b.y === 12)) return { rgb: [255, 244, 200], shade: 1 };
    return rim(b) > 2 && b.y < 8 && b.y % 2 === 0 ? 0.5 : grain(b, 0.04);
  },
  crate: (b) => {
    const isBrace = rim(b) < 2 || Math.abs(b.x - b.y) < 2;
    return grain(b, 0.06) * (isBrace ? 1.08 * bevel(b) : b.x % 3 === 2 ? 0.62 : 0.82);
  },
  core: (b) => {
    const outward = Math.abs(b.x - 7.5) + Math.abs(b.y - 7.5);
    return outward < 7 ? 1.35 - outward * 0.08 : { rgb: ROCK, shade: 0.55 * bevel(b) * grain(b, 0.05) };
  },
  glass: (b) => ({ shade: 1, alpha: !rim(b) ? 0.8 : b.y - b.x === 5 || (b.y - b.x === 8 && b.x > 2) ? 0.45 : 0.16 }),
  frosted: (b) => ({ shade: grain(b, 0.05), alpha: rim(b) ? 0.62 : 0.85 }),
};

/** RGBA rows from the bottom up. An empty pixel has the block's colour, so that no dark fringe shows from afar. */
export function paint(pattern: string, key: string, colour: number, soil: number, isTop: boolean): Uint8ClampedArray {
  const [pixels, seed] = [new Uint8ClampedArray(PIXELS * PIXELS * 4), hashOf(key)];
  const base = {
    isTop,
    colour: channelsOf(colour),
    soil: channelsOf(soil),
    dice: (a: number, b: number) => roll(seed, a, b),
  };
  for (let n = 0; n < PIXELS * PIXELS; n++) {
    const pixel = (PATTERNS[pattern] ?? PATTERNS.soil)({ ...base, x: n % PIXELS, y: Math.floor(n / PIXELS) });
    const {
      rgb = base.colour,
      shade,
      alpha = 1,
    } = typeof pixel === "number" ? { shade: pixel } : (pixel ?? { shade: 1, alpha: 0 });
    pixels.set([rgb[0] * shade, rgb[1] * shade, rgb[2] * shade, alpha * 255], 4 * n);
  }
  return pixels;
}
