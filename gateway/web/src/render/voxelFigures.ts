/** The cells of rocks, of the derelict and of stations, each about the origin. */

import { NO_COLOUR } from "../protocol/messages.gen";
import type { Catalogue } from "../world/catalogue";
import { AIR, type Cell, plainCell } from "../world/chunk";
import type { Placed } from "../world/terrain";
import type { Point } from "../world/torus";
import { dot, withLength } from "../world/ways";
import { roll } from "./patterns";

export const STATION_RADIUS = 20;
const ACCENTS = [0x3f8fd6, 0xe8892a, 0x58b878, 0xc8506a, 0x9b7bff];

/** Content that lacks the block gets its first in place of it. */
function cellOf(catalogue: Catalogue, key: string, tint = NO_COLOUR): Cell {
  return { ...plainCell(catalogue.blocks.find((block) => block?.key === key)?.id ?? 1), tint };
}

function fill(reach: number, cellAt: (x: number, y: number, z: number) => Cell | null): Placed[] {
  const cells: Placed[] = [];
  for (let x = -reach; x <= reach; x++)
    for (let y = -reach; y <= reach; y++)
      for (let z = -reach; z <= reach; z++) {
        const cell = cellAt(x, y, z);
        if (cell) cells.push({ spot: [x, y, z], cell });
      }
  return cells;
}

/** A dented lump, with veins of the blocks that yield those items. */
export function rockOf(catalogue: Catalogue, radius: number, colour: number, items: string[], seed: number): Placed[] {
  const stone = cellOf(catalogue, "stone", colour);
  const ores = items.flatMap((item) => catalogue.blocks.find((block) => block?.drops[0]?.[0] === item) ?? []);
  const veins = ores.filter(({ solid }) => solid).map(({ id }) => plainCell(id));
  const bumps = Array.from({ length: 12 }, (_, n) =>
    withLength([0, 1, 2].map((axis) => roll(seed, n, axis) - 0.5) as Point, 1),
  );
  return fill(Math.ceil(radius * 1.2), (x, y, z) => {
    const way = withLength([x, y, z], 1);
    const swell = bumps.reduce((sum, bump, n) => sum + (n % 2 ? 0.2 : -0.26) * Math.max(dot(way, bump), 0) ** 6, 1);
    if (Math.hypot(x, y, z) > radius * Math.min(swell, 1.2)) return null;
    return veins[Math.floor(roll(seed + (x >> 1), y >> 1, z >> 1) * 9)] ?? stone;
  });
}

/** A ship that is burnt, dark and full of holes. */
export function derelictOf(catalogue: Catalogue, layout: Placed[]): Placed[] {
  const scorched = cellOf(catalogue, "scorched_hull");
  return layout
    .filter(({ spot: [x, y, z], cell }) => cell.block !== AIR.block && roll(x >> 1, y >> 1, z >> 1) > 0.25)
    .map(({ spot, cell }) => {
      const isBurnt = catalogue.block(cell.block).emission || roll(...spot) < 0.55;
      return { spot, cell: isBurnt ? { ...scorched, shape: cell.shape, facing: cell.facing } : cell };
    });
}

/** A wheel with lit windows on four spokes, about a hub with a hangar, a mast and solar wings. */
export function stationOf(catalogue: Catalogue, seed: number): Placed[] {
  const tint = ACCENTS[seed % ACCENTS.length];
  const [hull, steel, dark, solar, stripe, lit] = [
    "hull",
    "steel_plate",
    "carbon_panel",
    "solar_panel",
    "hazard_stripe",
    "lamp",
  ].map((key) => cellOf(catalogue, key));
  const [accent, beacon, gate] = [
    cellOf(catalogue, "hull", tint),
    cellOf(catalogue, "lamp", 0xff4a3a),
    cellOf(catalogue, "lamp", 0x58c8ff),
  ];
  return fill(STATION_RADIUS, (x, y, z) => {
    const [out, up, across, far] = [
      Math.hypot(x, z),
      Math.abs(y),
      Math.min(Math.abs(x), Math.abs(z)),
      Math.max(Math.abs(x), Math.abs(z)),
    ];
    if (Math.hypot(out - 17, y * 1.15) < 3.1)
      return across < 3 ? accent : y === 0 && (x + z) % 3 === 0 ? lit : up > 1 ? steel : hull;
    if (y >= -10 && y <= -5 && far <= 6) {
      if (across > 3 || y === -10 || y === -5) return far === 6 && across <= 4 ? stripe : hull;
      return far > 4 ? null : y === -7 ? gate : dark;
    }
    if (out < 4.6 - Math.max(y - 5, 0) && y >= -5) return y === 3 && (x + z) % 2 ? lit : up < 2 ? accent : hull;
    if (out < 16 && across + up <= 1) return steel;
    if (y === 12 && Math.abs(x) <= 15 && Math.abs(z) <= 3)
      return z === 0 ? steel : Math.abs(x) > 2 && x % 5 ? solar : null;
    if (out === 0 && up <= 18) return up === 18 ? beacon : steel;
    return y < -10 && out < 3.5 + (y + 10) * 0.7 ? dark : null;
  });
}
