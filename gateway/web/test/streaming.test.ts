import { zlibSync } from "fflate";
import { expect, test, vi } from "vitest";
import { Other } from "../src/world/others";
import { Torus } from "../src/world/torus";
import { DIRT, GLASS, GROUND, Scene } from "./scene";

const HASH = Uint8Array.from("abcdefgh", (letter) => letter.charCodeAt(0));
const ALL_DIRT = zlibSync(Uint8Array.of(1, 0, DIRT.block, 0, 0, 0, ...new Array(8).fill(255)));

async function announce(scene: Scene) {
  scene.sent.length = 0;
  scene.hear({ type: "window", cx: 0, cz: 0, radius: 1 }, { type: "column", cx: 0, cz: 0, ground: 0, top: 0 });
  scene.hear({ type: "sections", cx: 0, cz: 0, first: -1, hashes: Uint8Array.of(...HASH, ...HASH) });
  await vi.waitUntil(() => scene.sentOf("report").length);
  return scene.sentOf("report").map(({ hits, misses }) => [hits.length / 8, misses.length / 8]);
}

test("a blob is asked for once, gets the edits that overtook it, and is a hit from then on", async () => {
  const scene = new Scene();
  const blocks = () => [1, 2, -5].map((y) => scene.streaming.terrain.cell(1, y, 1)?.block);
  expect(await announce(scene)).toEqual([[1, 1]]);
  scene.hear({ type: "edit", x: 1, y: 1, z: 1, ...GLASS }, { type: "blob", hash: HASH, data: ALL_DIRT });
  expect(blocks()).toEqual([GLASS.block, DIRT.block, DIRT.block]);
  expect(scene.streaming.terrain.columns.size).toBe(5);

  // A new visit keeps the old terrain on show until the new announcement, which may undo an edit.
  scene.enter([8, GROUND, 8], true);
  expect(blocks()[0]).toBe(GLASS.block);
  expect(await announce(scene)).toEqual([[2, 0]]);
  expect(blocks()[0]).toBe(DIRT.block);
});

test("a damaged blob in the cache is a miss", async () => {
  const scene = new Scene();
  scene.cached.set("abcdefgh", Uint8Array.of(1, 2, 3));
  expect(await announce(scene)).toEqual([[1, 1]]);
});

test("another player glides at an even pace over a seam", () => {
  const [other, strides] = [
    new Other({ type: "appear", entity: 1, kind: "player", model: "", name: "ben", x: 60, y: 0, z: 0, yaw: 0 }),
    [] as number[],
  ];
  for (let ms = 0; ms < 2000; ms += 20) {
    if (ms % 100 === 0) other.report(new Torus(64, 64), [(60 + 0.006 * ms) % 64, 0, 0], 0, 0, ms);
    const [before] = other.position;
    other.glide(20);
    strides.push(other.position[0] - before);
  }
  for (const stride of strides.slice(30)) expect(stride).toBeCloseTo(0.12, 2);
});
