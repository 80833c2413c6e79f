import { expect, test } from "vitest";
import {
  CLIMB_SPEED,
  DOOR_FACINGS,
  JETPACK_SPEED,
  SHAPES,
  SLIDING_SHUT_S,
  WALK_SPEED,
} from "../src/protocol/messages.gen";
import { opensDoor, Slide } from "../src/world/doors";
import { GROUND, HINGED, itemOf, LADDER, Scene, SLIDING, STONE, WATER } from "./scene";

test("a ladder is climbed by walking into its wall, held, and slid down", () => {
  const scene = new Scene();
  for (let y = GROUND; y < GROUND + 6; y++) {
    scene.streaming.terrain.edit([8, y, 8], LADDER);
    for (let x = 9; x < 30; x++) scene.streaming.terrain.edit([x, y, 8], STONE);
  }
  scene.play(1, { x: 1 });
  const height = scene.position[1];
  expect(height).toBeGreaterThan(GROUND + 0.8 * CLIMB_SPEED);
  expect(height).toBeLessThanOrEqual(GROUND + CLIMB_SPEED);
  scene.play(1, { down: true });
  expect(scene.position[1]).toBeCloseTo(height, 1);
  scene.play(2);
  expect(scene.position[1]).toBeCloseTo(GROUND);
  scene.play(3, { x: 1 });
  expect([scene.position[0] > 10, scene.position[1]]).toEqual([true, expect.closeTo(GROUND + 6)]);
});

test("a jetpack is switched on before it lifts, and gives out before the server's energy does", () => {
  const scene = new Scene();
  scene.survive();
  scene.play(2, { up: true });
  expect(scene.sentOf("switch")).toEqual([]);
  scene.play(1);
  scene.carry(12, itemOf("jetpack", {}, { jetpack: 1 }));
  scene.sent.length = 0;
  scene.play(2, { up: true });
  const before = scene.sent.slice(
    0,
    scene.sent.findIndex(({ type }) => type === "switch"),
  );
  expect(Math.max(...before.map((intent) => (intent.type === "move" ? intent.y : 0)))).toBeLessThan(GROUND + 1.3);
  expect(scene.position[1]).toBeGreaterThan(GROUND + 8);
  expect(scene.walker.body.velocity[1]).toBeLessThanOrEqual(JETPACK_SPEED);
  scene.survive({ energy: 4 });
  scene.play(1, { up: true });
  expect(scene.sentOf("switch").map(({ jetpack }) => jetpack)).toEqual([true, false]);
  expect(scene.walker.body.velocity[1]).toBeLessThan(0);
});

test("a cloak needs to be carried, and goes off with the energy", () => {
  const scene = new Scene();
  scene.survive();
  scene.suit.set({ cloak: true });
  expect(scene.sentOf("switch")).toEqual([]);
  scene.carry(12, itemOf("cloak", {}, { cloak: 1 }));
  scene.suit.set({ cloak: true });
  scene.play(0.1);
  scene.survive({ energy: 0 });
  scene.play(0.1);
  expect(scene.sentOf("switch").map(({ cloak }) => cloak)).toEqual([true, false]);
});

test("a vehicle has its speed, its boost, and a walk's pace when it is empty", () => {
  const scene = new Scene();
  const speedWith = (fuel: number, down: boolean) => {
    scene.hear({ type: "vehicle", item: "bike", at: [0, 0, 0], hull: 1, fuel, riding: true });
    scene.play(3, { x: 1, down });
    return Math.round(scene.walker.body.velocity[0]);
  };
  scene.hear(itemOf("bike", {}, { speed: 13, boost: 20 }));
  expect([speedWith(1, false), speedWith(1, true), speedWith(0, false)]).toEqual([13, 20, WALK_SPEED]);
  expect(scene.sentOf("switch").map(({ boost }) => boost)).toEqual([true, false]);
});

test("a vehicle skims over water and up a whole block", () => {
  const scene = new Scene();
  for (let x = 12; x < 30; x++) for (let y = 10; y < GROUND; y++) scene.streaming.terrain.edit([x, y, 8], WATER);
  for (let x = 30; x < 60; x++) scene.streaming.terrain.edit([x, GROUND, 8], STONE);
  scene.hear(itemOf("bike", {}, { speed: 13 }), {
    type: "vehicle",
    item: "bike",
    at: [0, 0, 0],
    hull: 1,
    fuel: 1,
    riding: true,
  });
  scene.play(3, { x: 1 });
  expect(Math.min(...scene.sentOf("move").map(({ y }) => y))).toBeGreaterThan(GROUND - 0.3);
  expect([scene.position[0] > 35, scene.position[1]]).toEqual([true, expect.closeTo(GROUND + 1)]);
});

test.each([
  ["a shut hinged", HINGED, DOOR_FACINGS[0], false],
  ["an open hinged", HINGED, DOOR_FACINGS[1], true],
  ["a sliding", SLIDING, DOOR_FACINGS[0], true],
])("%s door", (_, door, facing, isPassed) => {
  const scene = new Scene();
  for (const y of [GROUND, GROUND + 1])
    scene.streaming.terrain.edit([8, y, 10], { ...door, shape: SHAPES.indexOf("panel"), facing });
  scene.play(1, { z: 1 });
  expect(scene.position[2] > 11).toBe(isPassed);
});

test("a sliding door opens for one who is near, and shuts a while after", () => {
  const slide = new Slide();
  const after = (seconds: number, z: number) => {
    for (let n = 0; n < seconds * 100; n++) slide.advance(0.01, opensDoor([0.5, 0, z]));
    return slide.openness;
  };
  expect([after(1, 3.5), after(1, 3.2), after(SLIDING_SHUT_S - 0.1, 9), after(0.5, 9)]).toEqual([0, 1, 1, 0]);
});

test("a teleport is no correction, and the eye goes with it at once", () => {
  const scene = new Scene();
  scene.hear({ type: "snap", x: 4.5, y: GROUND, z: 8.5, snaps: 1, reason: "teleported" });
  scene.play(0.1);
  expect([scene.walker.eye[0], scene.walker.snaps, scene.sentOf("move").at(-1)?.snaps]).toEqual([4.5, 0, 1]);
});
