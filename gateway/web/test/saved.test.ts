import "fake-indexeddb/auto";
import { expect, test, vi } from "vitest";
import { BlobCache } from "../src/store/blobCache";
import { Explored } from "../src/store/explored";
import { newToken, readRecoveryCode, recoveryCode } from "../src/store/identity";
import { bindKey, settingsFrom } from "../src/store/settings";
import { Torus } from "../src/world/torus";

test("a recovery code is read as people type it", () => {
  const token = `01${newToken().slice(2)}`;
  const code = recoveryCode(token);
  const typings = [code, code.toLowerCase(), ` "${code.replaceAll("-", " – ")}"\r\n`, `\ufeffOl${code.slice(2)}`];
  expect(typings.map(readRecoveryCode)).toEqual(typings.map(() => token));
  expect([code.slice(1), `${code}7`, `Ü${code.slice(1)}`].map(readRecoveryCode)).toEqual([null, null, null]);
});

test("saved settings keep what is usable, and a key is never bound twice", () => {
  const settings = settingsFrom({ fov: 90, distance: 99, invert: "yes", keys: { jump: "KeyJ", left: 4 } });
  expect(settings).toEqual({ ...settingsFrom("rubbish"), fov: 90, keys: { ...settingsFrom(null).keys, jump: "KeyJ" } });
  bindKey(settings, "jump", "KeyW");
  expect([settings.keys.jump, settings.keys.forward]).toEqual(["KeyW", "KeyJ"]);
});

test("an explored map outlasts the page, and what is seen anew wins", async () => {
  vi.useFakeTimers();
  const blobs = new Map<string, Uint8Array>();
  const store = { find: async (keys: string[]) => keys.map((key) => blobs.get(key)), keep: blobs.set.bind(blobs) };
  const open = (whose: string) => new Explored(store, whose, new Torus(4096, 4096));
  const tileOf = (colour: number) => new Uint32Array(256).fill(colour);
  const read = async (map: Explored, ...columns: Array<[number, number]>) => {
    for (const column of columns) map.tile(...column);
    await vi.runAllTimersAsync();
    return columns.map((column) => map.tile(...column));
  };

  const first = open("ada");
  first.put(1, -2, tileOf(1));
  first.put(2, -2, tileOf(2));
  // More regions than stay in memory.
  for (let n = 0; n < 400; n++) first.put(8 * (n % 20), 8 * Math.floor(n / 20), tileOf(9));
  await vi.runAllTimersAsync();
  open("ada").put(2, -2, tileOf(3));
  await vi.runAllTimersAsync();
  expect(await read(open("ada"), [257, -2], [2, -2], [3, -2], [0, 0])).toEqual([
    tileOf(1),
    tileOf(3),
    undefined,
    tileOf(9),
  ]);
  expect(await read(open("ben"), [1, -2])).toEqual([undefined]);
  vi.useRealTimers();
});

test("the blob cache keeps to its bound, and drops the oldest", async () => {
  const [cache, hashes] = [new BlobCache(200_000), Array.from({ length: 800 }, (_, n) => `hash${n}`)];
  for (const [n, hash] of hashes.entries()) {
    cache.keep(hash, new Uint8Array(350));
    if (n % 100 === 99) await new Promise((done) => setTimeout(done, 150));
  }
  const held = async () => (await new BlobCache().find(hashes)).map(Boolean);
  await expect.poll(async () => (await held()).lastIndexOf(true), { timeout: 20_000 }).toBe(799);
  await expect.poll(async () => (await held()).filter(Boolean).length, { timeout: 20_000 }).toBeLessThanOrEqual(400);
  const kept = await held();
  expect([kept.slice(0, 300).includes(true), kept.slice(600).includes(false)]).toEqual([false, false]);
}, 60_000);
