import { expect, test } from "vitest";
import { manoeuvresOf } from "../src/play/manoeuvres";
import { gapsOf } from "../src/play/wrecks";
import { type Body, type Flight, type ModuleType, type ShipType, SPACEWALK_SPEED } from "../src/protocol/messages.gen";
import { AIR } from "../src/world/chunk";
import { Column } from "../src/world/terrain";
import type { Point } from "../src/world/torus";
import { along } from "../src/world/ways";
import { BLOCKS, DIRT, GROUND, itemOf, Scene, STONE } from "./scene";

const START: Point = [500.5, 2, 0.5];
const MOON: Point = [500, 2, 100];
const FLIGHT: Flight = { type: "flight", helm: true, hull: 9, most_hull: 9, shield: 0, most_shield: 0, speed: 14 };
const MODULES = { laser: { damage: 14, range: 45, cooldown_s: 0.6 }, mind: { autopilot: 1 }, port: { dock: 1 } };
/** A deck of 3 by 3 with a cabin over it. */
const RAFT = {
  ...{ type: "ship_type", key: "raft", handling: 1 },
  cells: Array.from({ length: 36 }, (_, n) => [(n % 3) - 1, Math.floor(n / 9), (Math.floor(n / 3) % 3) - 1]).map(
    ([x, y, z]) => [x, y, z, y ? AIR.block : STONE.block, 0, 0, -1],
  ),
} as ShipType;

function inSpace(helm = true, modules = ["laser"]): Scene {
  const scene = new Scene();
  const body = (id: string, kind: string, at: Point, radius: number) =>
    ({ type: "body", id, name: id, kind, system: "s", at, radius, width: 4096, depth: 4096, gravity: 1 }) as Body;
  scene.hear(
    body("s", "space", [2048, 0, 0], 50),
    body("moon", "moon", MOON, 20),
    body("port", "station", [500, 2, 300], 12),
  );
  for (const [key, figures] of Object.entries(MODULES))
    scene.hear({ type: "module_type", key, figures: Object.entries(figures) } as ModuleType);
  scene.hear(RAFT, { type: "craft_type", kind: "rock", key: "iron", size: 10, colour: 0, drops: [] });
  scene.hear({ type: "welcome", protocol: 1, name: "ada", login: 1, preset: "", flight: false, free_travel: false });
  scene.enter(helm ? START : [500.5, 1, 0.5], false, "s");
  const { terrain } = scene.streaming;
  for (let n = 0; n < 49; n++) {
    const column = new Column(28 + (n % 7), Math.floor(n / 7) - 3, -32, -32);
    terrain.columns.set(terrain.torus.columnKey(column.cx, column.cz), column);
  }
  scene.hear({ type: "ship", model: "raft", at: helm ? null : [500, 0, 0], hold: [] }, { ...FLIGHT, helm });
  scene.hear({ type: "fleet", ships: [["raft", modules, false]], stored: [] });
  return scene;
}

/** In blocks a second, over the moves that were sent, which are 8 steps apart. */
function topSpeedOf(scene: Scene): number {
  const moves = scene.sentOf("move");
  return Math.max(
    ...moves.slice(1).map(({ x, y, z }, n) => 15 * Math.hypot(x - moves[n].x, y - moves[n].y, z - moves[n].z)),
  );
}

function blocksTo(scene: Scene, place: Point): number {
  return Math.hypot(...along(place, scene.position, -1));
}

test.each([1 / 60, 1 / 3])(
  "at %d s a frame a ship nears its speed, keeps within it whichever way, and coasts",
  (frameS) => {
    const scene = inSpace();
    scene.play(4, { x: -0.6, z: 0.8, up: true }, frameS);
    expect(topSpeedOf(scene)).toBeCloseTo(14, 0);
    expect(topSpeedOf(scene)).toBeLessThanOrEqual(14);
    const released: Point = [...scene.position];
    scene.play(1, {}, frameS);
    expect(blocksTo(scene, released)).toBeGreaterThan(10);
  },
);

test("a ship turns after the view at its own pace, banks into the turn, and keeps its way through a failover", () => {
  const scene = inSpace();
  scene.walker.yaw = 90;
  scene.play(0.5, { x: 1 });
  expect([scene.flier.yaw, Math.sign(scene.flier.bank)]).toEqual([expect.closeTo(55, -0.5), 1]);
  const before = structuredClone([scene.position, scene.walker.body.velocity, scene.flier.yaw]);
  scene.enter(START, true, "s");
  scene.hear(FLIGHT);
  expect([scene.position, scene.walker.body.velocity, scene.flier.yaw]).toEqual(before);
});

test("a ship is kept out of a moon, a rock and a wall", () => {
  const [moon, rock, wall] = [inSpace(), inSpace(), inSpace()];
  rock.meet(5, "rock", [500.5, 2, 30], "iron");
  wall.streaming.terrain.edit([503, 4, 30], STONE);
  for (const scene of [moon, rock, wall]) scene.play(scene === moon ? 7 : 5, { z: 1 });
  expect([blocksTo(moon, MOON), blocksTo(rock, [500.5, 2, 30]), 30 - wall.position[2]]).toEqual(
    [28, 7.5, 4].map((blocks) => expect.closeTo(blocks, -0.3)),
  );
});

test("the autopilot goes round a moon to its target, stops in reach of it, and gives way to a key", () => {
  const scene = inSpace(true, ["mind"]);
  Object.assign(scene.course, { targetId: "port", isAutomatic: true });
  scene.play(0.2, { up: true });
  expect(scene.course.isAutomatic).toBe(false);
  scene.course.isAutomatic = true;
  scene.play(24, {}, 1 / 4);
  const nearest = Math.min(...scene.sentOf("move").map(({ x, y, z }) => Math.hypot(...along(MOON, [x, y, z], -1))));
  expect(nearest).toBeGreaterThan(29);
  expect([scene.course.isAutomatic, scene.walker.body.velocity]).toEqual([false, [0, 0, 0]]);
  expect(manoeuvresOf(scene)[0]).toMatchObject({ deed: "board", wish: { type: "land", to_world: "port" } });
});

test("a gun hits what is roughly ahead and in range, at its own pace, and a pilot only under pvp", () => {
  const shotsAt = (kind: string, way: Point, pvp = false) => {
    const scene = inSpace();
    scene.hear({ ...scene.session.rules, pvp });
    scene.meet(4, "craft", START, "raft", "ada");
    scene.meet(5, kind, along(START, way, 1), "iron", "ben");
    scene.play(1.5, { mine: true });
    return scene.sentOf("fire").map(({ entity }) => entity);
  };
  expect([shotsAt("rock", [10, 0, 40]), shotsAt("craft", [0, 0, 30], true)]).toEqual([
    [5, 5, 5],
    [5, 5, 5],
  ]);
  expect([shotsAt("rock", [0, 0, 55]), shotsAt("rock", [40, 0, 0]), shotsAt("craft", [0, 0, 30])]).toEqual([
    [],
    [],
    [],
  ]);
});

test("the key for docking asks, accepts and crosses in turn, and a pilot is not shown on foot", () => {
  const scene = inSpace(true, ["port"]);
  const deeds = () => manoeuvresOf(scene).flatMap(({ deed, name }) => (name ? `${deed} ${name}` : []));
  scene.meet(4, "craft", START, "raft", "ada");
  expect(deeds()).toEqual([]);
  for (const [entity, kind] of ["craft", "player"].entries()) scene.meet(5 + entity, kind, [530, 2, 0], "raft", "ben");
  expect([deeds(), scene.others.walkers]).toEqual([["ask ben"], []]);
  scene.hear({ type: "dock_asked", name: "cy" });
  expect(deeds()).toEqual(["accept cy"]);
  scene.hear({ type: "docked", partner: "cy" });
  expect(deeds()).toEqual(["cross cy", "end cy"]);
});

test("there is weight in a cabin and none outside, where one floats along the gaze", () => {
  const scene = inSpace(false);
  scene.play(0.1, { up: true });
  scene.play(1);
  expect(scene.position[1]).toBeCloseTo(1);
  scene.play(1, { z: 1, up: true });
  scene.walker.pitch = -60;
  scene.play(4, { z: 1 });
  scene.play(3);
  expect([scene.position[1] < -10, scene.walker.body.velocity]).toEqual([true, [0, 0, 0]]);
  expect(topSpeedOf(scene)).toBeCloseTo(SPACEWALK_SPEED);
});

test("in space one's own hull can be mined, its edits show, and only a core can be put into the void", () => {
  const scene = inSpace(false);
  scene.hear({ type: "hull", entity: null, cells: [[0, 0, 0, DIRT.block, 0, 0, -1, -1]] });
  scene.walker.pitch = -89;
  scene.play(0.02, { minePressed: true });
  expect([scene.hands.target?.cell, scene.sentOf("mine")]).toMatchObject([DIRT, [{ x: 500, y: 0, z: 0 }]]);

  scene.hear({ ...BLOCKS[1], id: 20, key: "core", landmark: "core" });
  scene.walker.pitch = 0;
  scene.give(0, "dirt", 1);
  scene.play(0.02, { placePressed: true });
  scene.carry(0, itemOf("core", { block: 20 }));
  scene.play(0.02, { placePressed: true });
  expect(scene.sentOf("place")).toMatchObject([{ x: 500, y: 2, z: 4 }]);
});

test("a wreck is offered for claiming, and its gaps go as they are filled", () => {
  const scene = new Scene();
  scene.hear({ type: "site", kind: "wreck", name: "", at: [12, GROUND, 8], recipes: [] });
  scene.hear({ type: "breaches", model: "raft", cells: [12, 13].map((x) => [x, GROUND, 8, STONE.block]) });
  scene.streaming.terrain.edit([12, GROUND, 8], STONE);
  expect([manoeuvresOf(scene)[0].deed, gapsOf(scene)]).toEqual(["claim", [[13, GROUND, 8, STONE.block]]]);
});
