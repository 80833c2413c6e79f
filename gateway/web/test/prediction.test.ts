import { expect, test } from "vitest";
import { JUMP_SPEED, MAX_UNANSWERED, SHAPES, WALK_SPEED } from "../src/protocol/messages.gen";
import { AIR } from "../src/world/chunk";
import type { Point } from "../src/world/torus";
import { DIRT, dice, GROUND, Scene, STONE, WATER } from "./scene";

test.each([1 / 144, 1 / 30, 1 / 4])("a walk covers the same ground at %f s a frame, and crosses a seam", (frameS) => {
  const scene = new Scene([60, GROUND, 8]);
  scene.play(2, { x: 1 }, frameS);
  expect(scene.position[0]).toBeCloseTo(60 + 2 * WALK_SPEED - 0.4 - 64, 0);
  expect(scene.sentOf("move").length).toBeGreaterThanOrEqual(20);
  expect(scene.sentOf("move").length).toBeLessThanOrEqual(50);
});

test.each([0.35, 1, 1.6])(
  "under gravity %f a jump gets onto one block, and no higher than the server allows",
  (gravity) => {
    const scene = new Scene([8.5, GROUND, 8.5], gravity);
    for (let x = 10; x < 40; x++) scene.streaming.terrain.edit([x, GROUND, 8], STONE);
    scene.play(1, { x: 1 });
    expect(scene.position[0]).toBeCloseTo(9.7);
    scene.play(0.1, { x: 1, up: true });
    scene.play(3, { x: 1 });
    expect(scene.position[1]).toBeCloseTo(GROUND + 1);
    const highest = Math.max(...scene.sentOf("move").map(({ y }) => y));
    expect(highest).toBeLessThanOrEqual(GROUND + Math.max(JUMP_SPEED ** 2 / (40 * gravity), 1) + 0.1);
  },
);

test("stairs are walked up, and a swimmer climbs out", () => {
  const scene = new Scene();
  const { terrain } = scene.streaming;
  terrain.edit([8, GROUND, 10], { ...STONE, shape: SHAPES.indexOf("stairs") });
  for (let z = 11; z < 20; z++) terrain.edit([8, GROUND, z], STONE);
  scene.play(1, { z: 1 });
  expect(scene.position[1]).toBeCloseTo(GROUND + 1);

  for (let y = 12; y < GROUND; y++) terrain.edit([30, y, 8], WATER);
  scene.enter([30.5, 12, 8.5], false);
  scene.play(0.2);
  expect(scene.walker.body.isSwimming).toBe(true);
  scene.play(2, { x: 1, up: true });
  expect(scene.position[0]).toBeGreaterThan(31);
});

test.each([1, 2, 3, 4])("a body never gets into a block (seed %i)", (seed) => {
  const [scene, roll] = [new Scene([8.5, GROUND + 9, 8.5]), dice(seed)];
  const { terrain } = scene.streaming;
  for (let n = 0; n < 3000; n++)
    terrain.edit([roll() * 64, GROUND + roll() * 6, roll() * 64 - 32].map(Math.floor) as Point, STONE);
  for (let n = 0; n < 200; n++) {
    const angle = roll() * 7;
    scene.play(0.2, { x: Math.sin(angle), z: Math.cos(angle), up: roll() < 0.5, autoJump: true });
  }
  for (const { x, y, z } of scene.sentOf("move")) {
    for (const height of [0.01, 0.9, 1.79])
      expect(terrain.cell(Math.floor(x), Math.floor(y + height), Math.floor(z))).toEqual(AIR);
  }
});

test("a snap moves the body at once and the eye smoothly, and later moves carry its count", () => {
  const scene = new Scene();
  scene.hear({ type: "snap", x: 6.5, y: GROUND, z: 8.5, snaps: 1, reason: "blocked" });
  expect([scene.position[0], scene.walker.eye[0]]).toEqual([6.5, 8.5]);
  scene.play(1);
  expect(scene.walker.eye[0]).toBeCloseTo(6.5);
  expect(scene.sentOf("move").at(-1)?.snaps).toBe(1);
});

test("a placed block shows at once, is resent to a new shard after a move, and is undone by a refusal", async () => {
  const scene = new Scene();
  const placed = () => [scene.streaming.terrain.cell(8, GROUND, 10)?.block, scene.inventory.at(0)?.amount];
  scene.give(0, "dirt", 5);
  scene.walker.pitch = -40;
  scene.play(0.02, { placePressed: true });
  expect(placed()).toEqual([DIRT.block, 4]);

  await Promise.resolve();
  scene.sent.length = 0;
  scene.enter([1, GROUND, 1], true);
  scene.give(0, "dirt", 5);
  await Promise.resolve();
  expect(scene.sent).toMatchObject([
    { type: "move", x: 8.5, visit: 2 },
    { type: "place", seq: 1, z: 10 },
  ]);
  expect(placed()).toEqual([DIRT.block, 4]);

  scene.hear({ type: "answer", seq: 1, refusal: "protected" });
  expect([...placed(), scene.refusals]).toEqual([AIR.block, 5, ["protected"]]);
});

test("nothing is placed into the player", () => {
  const scene = new Scene();
  scene.give(0, "dirt", 5);
  scene.walker.pitch = -89;
  scene.play(0.5, { place: true });
  expect(scene.sentOf("place")).toEqual([]);
});

test("mining needs its tool, and takes the hits that the server counts", () => {
  const scene = new Scene();
  scene.walker.pitch = -40;
  scene.play(0.02, { minePressed: true });
  expect(scene.refusals).toEqual(["wrong_tool"]);
  scene.give(12, "drill", 1);
  scene.play(0.82, { mine: true });
  expect([scene.sentOf("start_mining").length, scene.sentOf("mine").length]).toEqual([1, 0]);
  expect(scene.hands.progress).toBeCloseTo(0.95, 1);
  scene.play(0.08, { mine: true });
  expect(scene.sentOf("mine")).toMatchObject([{ x: 8, y: GROUND - 1, z: 10, slot: 12 }]);
  expect(scene.streaming.terrain.cell(8, GROUND - 1, 10)).toEqual(AIR);
});

test("no intent is numbered too far past the oldest unanswered one", () => {
  const [{ session }, refusals] = [new Scene(), [] as unknown[]];
  for (let n = 0; n <= MAX_UNANSWERED; n++)
    session.submit({ type: "move_stack", slot: 0, to_slot: 1, amount: 1 }, (refusal) => refusals.push(refusal));
  expect([session.numbered.size, refusals]).toEqual([MAX_UNANSWERED, ["storage_behind"]]);
});

test("a player who has begun to sink into a block whose mining is refused stands on it again", () => {
  const scene = new Scene();
  const forget = scene.streaming.terrain.guess([8, GROUND - 1, 8], AIR);
  scene.play(0.16);
  expect(scene.position[1]).toBeLessThan(GROUND - 0.2);
  forget();
  scene.play(0.1);
  expect(scene.position[1]).toBeCloseTo(GROUND);
  expect(scene.walker.body.onGround).toBe(true);
});

test("a player is held still soon after the server falls silent", () => {
  const scene = new Scene();
  scene.wire.isQuiet = true;
  scene.play(5, { x: 1 });
  expect(scene.position[0]).toBeLessThan(8.5 + WALK_SPEED);
});

test("one builds on water, and mines what lies under it", () => {
  const scene = new Scene([8.5, GROUND, 9.5]);
  scene.streaming.terrain.edit([8, GROUND - 1, 10], WATER);
  scene.streaming.terrain.edit([8, GROUND - 2, 10], DIRT);
  scene.give(0, "dirt", 5);
  scene.walker.pitch = -65;
  scene.play(0.02, { minePressed: true });
  scene.play(0.02, { placePressed: true });
  expect(scene.sentOf("mine")).toMatchObject([{ y: GROUND - 2, z: 10 }]);
  expect(scene.sentOf("place")).toMatchObject([{ y: GROUND, z: 10 }]);
});
