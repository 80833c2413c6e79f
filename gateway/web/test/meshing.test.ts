import { expect, test } from "vitest";
import { kindOf, type Look } from "../src/mesh/looks";
import { mesh } from "../src/mesh/mesher";
import type { Geometry } from "../src/mesh/quads";
import { cutVolume, emptyVolume, volumeIndex } from "../src/mesh/volume";
import { SHAPES } from "../src/protocol/messages.gen";
import { AIR, type Cell } from "../src/world/chunk";
import { formOf, normalOf } from "../src/world/shapes";
import type { Column } from "../src/world/terrain";
import type { Point } from "../src/world/torus";
import { BLOCKS, DIRT, dice, FERN, GLASS, LADDER, Scene, SLIDING, STONE, WATER } from "./scene";

const LOOKS = BLOCKS.map(
  (block): Look => ({ kind: kindOf(block), layers: [block.id, block.id, block.id], colour: 1, emission: 0 }),
);

function meshOf(cellAt: (x: number, y: number, z: number) => Cell | null) {
  const volume = emptyVolume();
  for (let n = 0; n < 18 ** 3; n++) {
    const spot = [Math.floor(n / 324) - 1, (n % 18) - 1, (Math.floor(n / 18) % 18) - 1] as const;
    const cell = cellAt(...spot);
    if (!volume.palette.includes(cell)) volume.palette.push(cell);
    volume.cells[volumeIndex(...spot)] = volume.palette.indexOf(cell);
  }
  return mesh(volume, LOOKS);
}

function quadsOf(geometry: Geometry | null) {
  return Array.from({ length: (geometry?.position.length ?? 0) / 12 }, (_, quad) => {
    const { position, surface, facing } = geometry as Geometry;
    const corners = [0, 1, 2, 3].map((n) => [...position.subarray(12 * quad + 3 * n, 12 * quad + 3 * n + 3)] as Point);
    const normal = [...facing.subarray(16 * quad, 16 * quad + 3)].map((part) => part / 127);
    return {
      corners,
      normal,
      block: surface[16 * quad],
      openness: [0, 1, 2, 3].map((n) => surface[16 * quad + 4 * n + 1]),
    };
  });
}

test("a plain is one quad, and what is not held shows no face", () => {
  expect(quadsOf(meshOf((_, y) => (y < 0 ? null : y < 8 ? STONE : AIR)).solid)).toHaveLength(1);
});

test.each([1, 2, 3, 4, 5])("merged quads cover each exposed face once, and face outward (seed %i)", (seed) => {
  const [roll, cells] = [dice(seed), new Map<string, Cell>()];
  const cellAt = (x: number, y: number, z: number) => cells.get(`${x},${y},${z}`) ?? AIR;
  const { solid } = meshOf((x, y, z) => {
    cells.set(`${x},${y},${z}`, y < 8 !== roll() < seed * 0.04 ? (x < 9 ? STONE : DIRT) : AIR);
    return cellAt(x, y, z);
  });
  const expected: string[] = [];
  for (let n = 0; n < 4096 * 6; n++) {
    const [spot, normal] = [[(n >> 8) & 15, (n >> 4) & 15, n & 15] as Point, [0, 0, 0]];
    normal[n >> 13] = n & 4096 ? 1 : -1;
    const beyond = spot.map((value, axis) => value + normal[axis]) as Point;
    if (cellAt(...spot) !== AIR && cellAt(...beyond) === AIR)
      expected.push(`${spot} ${normal} ${cellAt(...spot).block}`);
  }
  const quads = quadsOf(solid);
  const covered = quads.flatMap(({ corners, normal, block }) => {
    expect(normalOf(corners).map((part) => part + 0)).toEqual(normal);
    const [xs, ys, zs] = [0, 1, 2].map((axis) => {
      const [low, high] = [Math.min, Math.max].map((pick) => pick(...corners.map((corner) => corner[axis])));
      return Array.from({ length: high - low || 1 }, (_, n) => low + n - Number(normal[axis] > 0));
    });
    return xs.flatMap((x) => ys.flatMap((y) => zs.map((z) => `${[x, y, z]} ${normal} ${block}`)));
  });
  expect(covered.sort()).toEqual(expected.sort());
  expect(quads.length).toBeLessThan(expected.length);
});

test("a floor darkens towards a wall, and only there", () => {
  const floors = quadsOf(meshOf((x, y) => (y < 4 || x > 9 ? STONE : AIR)).solid).filter(
    ({ normal }) => normal[1] === 1,
  );
  const shades = floors.flatMap(({ corners, openness }) => corners.map(([x], n) => [x, openness[n] < 255]));
  expect(floors).toHaveLength(2);
  expect(shades.filter(([x, isDark]) => isDark !== (x === 10))).toEqual([]);
});

test("water and glass go in the clear pass, hide nothing, and have no faces within", () => {
  const pond = meshOf((_, y) => (y < 4 ? STONE : y < 8 ? WATER : AIR));
  expect(quadsOf(pond.solid)).toHaveLength(1);
  expect(quadsOf(pond.clear).map(({ corners }) => corners[0][1])).toEqual([7.875]);
  expect(quadsOf(meshOf((x, y, z) => ([x, y, z].every((n) => n === 4 || n === 5) ? GLASS : AIR)).clear)).toHaveLength(
    6,
  );
});

test("plants, shapes, tints and glows", () => {
  const only = (cell: Cell) => meshOf((x, y, z) => (y < 0 ? STONE : x + y + z === 0 && !x && !z ? cell : AIR));
  expect(quadsOf(only(FERN).solid)).toHaveLength(2);
  expect(quadsOf(only({ ...STONE, shape: SHAPES.indexOf("slab") }).solid)).toHaveLength(5);
  const styled = only({ ...STONE, tint: 0x102030, glow: 0xff8000 });
  expect([...(styled.solid?.tint.subarray(0, 3) ?? [])]).toEqual([16, 32, 48]);
  expect(styled.lamps).toEqual([{ place: [0.5, 0.5, 0.5], colour: 0xff8000 }]);
});

test.each(SHAPES)("a %s stays in its cell and is right side out, whichever way it faces", (name) => {
  for (let facing = 0; facing < 24; facing++) {
    const { faces } = formOf(SHAPES.indexOf(name), facing);
    const triple = ([a, b, c]: Point[]) =>
      a.reduce((sum, part, n) => sum + part * (b[(n + 1) % 3] * c[(n + 2) % 3] - b[(n + 2) % 3] * c[(n + 1) % 3]), 0);
    const volume = faces.reduce((sum, [a, b, c, d]) => sum + triple([a, b, c]) + triple([a, c, d]), 0) / 6;
    expect(volume).toBeGreaterThan(0.05);
    expect(faces.flat(2).every((part) => part > -1e-9 && part < 1 + 1e-9)).toBe(true);
  }
});

test("a section at the seam is meshed against the one beyond it, with the player's guesses", () => {
  const { streaming, catalogue } = new Scene();
  const { terrain } = streaming;
  const cut = () => quadsOf(mesh(cutVolume(terrain, catalogue, terrain.column(0, -2) as Column, 0), LOOKS).solid);
  expect(cut()).toHaveLength(1);
  terrain.edit([63, 8, -30], AIR);
  terrain.guess([3, 8, 31], AIR);
  expect(
    cut()
      .map(({ normal }) => normal.join())
      .sort(),
  ).toEqual(["-1,0,0", "0,0,-1", "0,1,0"]);
});

test("a stream slopes down from its source with no gap and no face inside it", () => {
  const { clear } = meshOf((x, y, z) =>
    y < 1 ? STONE : y === 1 && z === 5 && x >= 2 && x < 10 ? { ...WATER, facing: x - 2 } : AIR,
  );
  const tops = quadsOf(clear).filter(({ normal }) => normal[1] > 0.5);
  const heights = new Map<number, Set<number>>();
  for (const [x, y] of tops.flatMap(({ corners }) => corners)) heights.set(x, (heights.get(x) ?? new Set()).add(y));
  const along = [...heights].sort(([a], [b]) => a - b).map(([, found]) => [...found]);
  expect(along.map((found) => found.length)).toEqual(new Array(9).fill(1));
  expect(along.flat()).toEqual(along.flat().toSorted((a, b) => b - a));
  expect([along[0][0], along[8][0] < 1.15]).toEqual([1 + 14 / 16, true]);
  expect(quadsOf(clear).filter(({ normal }) => Math.abs(normal[0]) > 0.9)).toHaveLength(2);
});

test("a ladder lies against its wall, and a sliding door is meshed apart", () => {
  const door = { ...SLIDING, shape: SHAPES.indexOf("panel"), facing: 16 };
  const cells: Record<string, Cell> = { "4,4,4": LADDER, "5,4,4": STONE, "9,9,9": door };
  const { solid, doors } = meshOf((...spot) => cells[spot.join()] ?? AIR);
  const [ladder] = quadsOf(solid).filter(({ block }) => block === LADDER.block);
  for (const [x] of ladder.corners) expect(x).toBeCloseTo(4.94);
  expect(quadsOf(solid).filter(({ block }) => block === SLIDING.block)).toEqual([]);
  expect(doors.map(({ place, geometry }) => [place, quadsOf(geometry).length])).toEqual([[[9, 9, 9], 6]]);
});
