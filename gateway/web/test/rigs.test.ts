import { afterEach, describe, expect, test, vi } from "vitest";
import type { Game } from "../src/game";
import { between, fromHull, lookOf, readPoses, restingAt, toWorld } from "../src/rigs/pose";
import { MOST_SHOTS } from "../src/rigs/shots";
import { markersOf } from "../src/ui/markers";
import { Terrain } from "../src/world/terrain";
import { type Point, Torus } from "../src/world/torus";
import { RADIANS } from "../src/world/ways";
import { RIG, RigScene, typeOf } from "./rigScene";
import { dice, itemOf, Scene } from "./scene";

const near = (point: number[]) => point.map((value) => expect.closeTo(value, 4));

test("the player's own rigs are marked from afar, but for the one that they are in", () => {
  const scene = new RigScene(typeOf({ item: "rig:test" }), { at: [5, 16, 5] });
  const marked = () =>
    markersOf(scene as unknown as Game).flatMap(({ kind, label, isOwn }) => (kind === "rig" && isOwn ? label : []));
  expect(marked()).toEqual([]);
  scene.hear({ type: "own_rig", entity: RIG, model: "test", at: [90, 16, 90] });
  scene.hear({ type: "own_rig", entity: 9, model: "lost", at: [60, 16, 70] });
  expect(scene.rigs.parked.map(({ at }) => at)).toEqual([near([5, 16, 5]), [60, 16, 70]]);
  expect(marked()).toEqual(["rig:test", "lost"]);
  scene.hear({ type: "seat", entity: RIG, seat: 0, is_remote: false, is_gunner: false });
  expect(marked()).toEqual(["lost"]);
  scene.hear({ type: "own_rig", entity: 9, model: "lost", at: null });
  expect(marked()).toEqual([]);
});

describe("a pose", () => {
  test("is read as the server packs it", () => {
    // POSE.pack(513, 1.5, -2.0, 300.25, -17999, 4500, -100, 9000, 255, 90, 45, -1), twice and behind another byte
    const record = "01020000c03f000000c000209643b1b994119cff2823ff5a2dff";
    const data = Uint8Array.from(`00${record}${record}`.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
    const angles = { yaw: -179.99, pitch: 45, roll: -1, turret: 90 };
    const pose = { at: [1.5, -2, 300.25], ...angles, throttle: 1, nozzle: 90, sweep: 45, side: -1 };
    expect(readPoses(data.subarray(1))).toEqual([0, 1].map(() => [513, pose]));
  });

  test("places a point by Ry(-yaw) Rx(pitch) Rz(roll), after the turret", () => {
    const roll = dice(1);
    const turned = (a: number, b: number, degrees: number) => {
      const [cos, sin] = [Math.cos(degrees * RADIANS), Math.sin(degrees * RADIANS)];
      return [a * cos - b * sin, a * sin + b * cos];
    };
    for (let n = 0; n < 50; n++) {
      const [yaw, pitch, bank, turret, ...rest] = Array.from({ length: 7 }, () => 360 * roll() - 180);
      let [x, y, z] = rest;
      [z, x] = turned(z - 3, x - 1, -turret);
      [x, y] = turned(x + 1, y, bank);
      [y, z] = turned(y, z + 3, pitch);
      [z, x] = turned(z, x, -yaw);
      const pose = { ...restingAt([10, 20, 30]), yaw, pitch, roll: bank, turret };
      expect(toWorld(pose, rest as Point, [1, 2, 3])).toEqual(near([x + 10, y + 20, z + 30]));
      expect(toWorld({ ...pose, at: [0, 0, 0] }, [0, 0, 1])).toEqual(near(lookOf(pose)));
    }
  });

  test("sees a view from its own hull", () => {
    const { yaw, pitch } = fromHull({ yaw: 90, pitch: 0, roll: 90 }, { yaw: 90, pitch: 30 });
    expect([yaw, pitch]).toEqual(near([30, 0])); // with its right side down, down is to the right
  });

  test("goes over the top of a loop without spinning", () => {
    const [before, after] = [{ pitch: -80 }, { yaw: 180, pitch: -80, roll: 180 }];
    const middle = between({ ...restingAt([0, 0, 0]), ...before }, { ...restingAt([0, 0, 0]), ...after }, 0.5);
    expect([toWorld(middle, [0, 0, 1]), toWorld(middle, [1, 0, 0])]).toEqual([near([0, 1, 0]), near([1, 0, 0])]);
  });
});

describe("a rig", () => {
  test("crosses the world's seam at an even pace, and stops where it was last reported", () => {
    const scene = new RigScene(typeOf(), { at: [30, 20, 0], yaw: 160 });
    const paces: number[] = [];
    for (let n = 1; n <= 20; n++) {
      scene.move({ at: [(30 + 3 * n) % 64, 20, 0], yaw: ((340 + 2 * n) % 360) - 180 });
      for (let frame = 0; frame < 5; frame++) {
        scene.rigs.advance(0.02);
        if (n > 6) paces.push(scene.rig.velocity[0]);
        expect(Math.abs(scene.rig.pose.yaw)).toBeGreaterThan(159);
      }
    }
    expect([Math.min(...paces), Math.max(...paces)]).toEqual([expect.closeTo(1.5, 2), expect.closeTo(1.5, 2)]);
    scene.tick(4);
    expect([...scene.rig.pose.at, scene.rig.pose.yaw]).toEqual(near([90, 20, 0, -160]));
  });

  test("has its crew in their seats and not on foot, until they leave", () => {
    const scene = new RigScene(typeOf(), { at: [10, 20, 0], yaw: 90 }, { crew: [null, 3] });
    scene.meet(3, "player", [0, 0, 0], "", "ada");
    scene.tick();
    expect(scene.others.walkers).toEqual([]);
    expect(scene.others.all.get(3)?.position).toEqual(near([8, 20.25, 0]));
    scene.hear({ type: "vanish", entity: RIG });
    scene.tick();
    expect(scene.others.walkers.map(({ name }) => name)).toEqual(["ada"]);
  });

  test("is where its pilot predicts, and so is its load", () => {
    const scene = new RigScene(typeOf(), { at: [10, 30, 0] }, { crew: [0] });
    scene.meet(8, "rig", [0, 0, 0], "test");
    scene.report({ carrier: RIG }, { at: [10, 20, 0] }, 8);
    scene.hear({ type: "seat", entity: RIG, seat: 0, is_remote: false, is_gunner: false });
    scene.rigs.predicted = restingAt([13, 30, 0]);
    scene.tick();
    expect([...scene.rigs.all.values()].map(({ pose }) => pose.at)).toEqual([near([13, 30, 0]), near([13, 20, 0])]);
  });

  test("takes a new definition in place, and has none while it is inert", () => {
    const [scene, next] = [new RigScene(), typeOf({ kind: "tanks" })];
    scene.packs.index.vehicles.set("test", next);
    scene.tick();
    expect(scene.rig.works?.type).toBe(next);
    scene.report({ is_inert: true });
    scene.tick();
    expect([scene.rig.type, scene.rig.works]).toEqual([undefined, null]);
  });
});

test("a shot falls as it does on the server, and only so many are followed", () => {
  const scene = new RigScene();
  scene.hear({
    type: "shot",
    shot: 1,
    kind: "round",
    key: "",
    at: [0, 50, 0],
    velocity: [2, 1, 0],
    gravity: -0.04,
    by: null,
    weapon: null,
  });
  let [y, speed] = [50, 1];
  for (let n = 0; n < 30; n++) [y, speed] = [y + speed - 0.04, speed - 0.04];
  scene.tick(30);
  expect(scene.rigs.shots.all.get(1)?.at).toEqual(near([60, y, 0]));
  for (let n = 0; n < 1_000; n++) scene.fire(0, 2 + n);
  scene.hear({ type: "burst", shot: 1_001, at: [0, 0, 0], size: 0, effect: "none" });
  expect(scene.rigs.shots.all.size).toBe(MOST_SHOTS - 1);
});

test("a shot is forgotten when it leaves the window, where its end would not be told", () => {
  const scene = new RigScene();
  scene.streaming.terrain = new Terrain(new Torus(512, 512));
  scene.hear({ type: "window", cx: 0, cz: 0, radius: 2 });
  scene.fire();
  scene.tick(47);
  expect(scene.rigs.shots.all.size).toBe(1);
  scene.tick(2);
  expect(scene.rigs.shots.all.size).toBe(0);
});

describe("packs", () => {
  const indexOf = (id: string) => ({
    defaults: { tanks: { speed: 0.1, width: 2 } },
    vehicles: { [id]: { kind: "tanks", values: { speed: 1 } } },
    items: [{ ...itemOf(`rig:${id}`), names: { en: id }, picture: null }],
    recipes: [{ key: `rig:${id}` }],
  });

  /** The gateway fails that often before it has a blob. */
  function serve(failures: Record<string, number> = {}) {
    vi.useFakeTimers();
    const fetch = vi.fn(async (path: string) => {
      const hash = path.replace("packs/", "");
      return failures[hash]-- > 0 ? new Response("", { status: 404 }) : Response.json(indexOf(hash));
    });
    vi.stubGlobal("fetch", fetch);
    return fetch;
  }

  async function reload(scene: Scene, ...indexes: string[]) {
    for (const index of indexes) scene.hear({ type: "packs", generation: 1, index });
    await vi.runAllTimersAsync();
    const { items, recipes } = scene.catalogue;
    return [...items.keys(), ...recipes.keys()].filter((key) => key.startsWith("rig:"));
  }

  afterEach(() => {
    vi.useRealTimers();
    vi.unstubAllGlobals();
  });

  test("replace their goods in the catalogue, and are fetched once", async () => {
    const [fetch, scene] = [serve(), new Scene()];
    expect(await reload(scene, "a")).toEqual(["rig:a", "rig:a"]);
    expect(scene.packs.index.vehicles.get("a")?.values).toEqual({ speed: 1, width: 2 });
    expect(await reload(scene, "b")).toEqual(["rig:b", "rig:b"]);
    expect(await reload(scene, "a")).toEqual(["rig:a", "rig:a"]);
    expect([fetch.mock.calls.length, scene.catalogue.items.has("drill")]).toEqual([2, true]);
  });

  test("come through a long outage, and a late one does not undo a newer", async () => {
    serve({ a: 12, b: 2 });
    const scene = new Scene();
    expect(await reload(scene, "a")).toContain("rig:a");
    expect(await reload(scene, "b", "c")).toEqual(["rig:c", "rig:c"]);
  });
});
