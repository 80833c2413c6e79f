import { expect, test } from "vitest";
import { Means } from "../src/play/means";
import { standingsOf } from "../src/play/missions";
import type { MissionType, RecipeType, Ship, ShipType } from "../src/protocol/messages.gen";
import { AIR } from "../src/world/chunk";
import { highestAt } from "../src/world/summary";
import type { Point } from "../src/world/torus";
import { GROUND, Scene, STONE, WORKSHOP } from "./scene";

/** A deck of 9 along x, with a cabin over it and a workshop at its far end. */
const BARGE: ShipType = {
  type: "ship_type",
  key: "barge",
  ...{ hold: 2, hull: 100, shield: 0, speed: 1, handling: 1, modules: [], blueprint: null, cost: [] },
  cells: [-4, -3, -2, -1, 0, 1, 2, 3, 4].flatMap((x) =>
    [STONE, x === 4 ? WORKSHOP : AIR, AIR].map(({ block }, y): ShipType["cells"][0] => [x, y, 0, block, 0, 0, -1]),
  ),
};
const RECIPE: RecipeType = {
  ...{ type: "recipe_type", key: "brick", item: "brick", amount: 1, inputs: [["dirt", 2]] },
  ...{ station: "workshop", blueprint: null, reversible: false, vendor: null },
};

function ship(at: Point | null): Ship {
  return { type: "ship", model: "barge", at, hold: [["dirt", 5, 0, -1, -1], null] };
}

test("a ship lies over the terrain across a seam, bears the player and keeps rain off, until it leaves", () => {
  const scene = new Scene([62.5, GROUND + 3, 8.5]);
  const { terrain } = scene.streaming;
  scene.hear(BARGE, ship([1, GROUND, 8]));
  scene.play(1);
  expect([scene.position[1], scene.ships.isAboard(scene.position)]).toEqual([expect.closeTo(GROUND + 1), true]);
  expect(highestAt(terrain, scene.catalogue, 62, 8, "heights")).toBe(GROUND);
  scene.walker.pitch = -89;
  scene.give(0, "drill", 1);
  scene.play(0.02, { minePressed: true });
  expect([scene.refusals, scene.sentOf("start_mining")]).toEqual([["needs_spacewalk"], []]);

  scene.hear(ship(null));
  scene.play(1);
  expect([scene.position[1], scene.ships.isAboard(scene.position)]).toEqual([expect.closeTo(GROUND), false]);
  expect(highestAt(terrain, scene.catalogue, 62, 8, "heights")).toBe(GROUND - 1);
});

test("another's ship comes and goes with its entity, covers a column that comes later, and serves nobody else", () => {
  const scene = new Scene([19.5, GROUND + 1, 8.5]);
  const { terrain } = scene.streaming;
  terrain.columns.delete(terrain.torus.columnKey(1, 0));
  scene.hear(BARGE);
  scene.meet(7, "ship", [16, GROUND, 8], "barge");
  scene.hear({ type: "column", cx: 1, cz: 0, ground: 0, top: 0 });
  expect(terrain.cell(20, GROUND + 1, 8)).toEqual(WORKSHOP);
  expect([scene.ships.isAboard(scene.position), new Means(scene).stations.size]).toEqual([false, 0]);
  scene.hear({ type: "vanish", entity: 7 });
  expect([terrain.cell(20, GROUND + 1, 8), terrain.cell(12, GROUND, 8)]).toEqual([AIR, AIR]);
});

test("aboard, the hold adds to the inventory, and the workshop serves the whole cabin", () => {
  const scene = new Scene([4.5, GROUND + 1, 8.5]);
  const barter = { ...RECIPE, station: "market" };
  const times = () => [RECIPE, barter, { ...barter, vendor: "miners" }].map((each) => new Means(scene).timesFor(each));
  scene.hear(BARGE, ship([8, GROUND, 8]));
  scene.give(0, "dirt", 3);
  scene.hear(
    { type: "module_type", key: "shop", mandatory: true, blueprint: null, cost: [], station: "workshop", figures: [] },
    { type: "fleet", ships: [["barge", ["shop"], false]], stored: [] },
  );
  expect(times()).toEqual([4, 4, 0]);
  scene.position[2] += 1;
  expect(times()).toEqual([0, 0, 0]);
  scene.meet(3, "vendor", [4.5, GROUND, 12], "miners");
  expect(times()).toEqual([0, 1, 1]);
});

test("missions stand by what is mined, held and done", () => {
  const mission = (key: string, kind: string, more: Partial<MissionType> = {}): MissionType => {
    return {
      type: "mission_type",
      key,
      objectives: [[kind, "ore", 5]],
      rewards: [],
      repeats: false,
      needs: [],
      ...more,
    };
  };
  const types = [
    mission("once", "mine"),
    mission("later", "mine", { needs: ["dig"] }),
    mission("again", "deliver", { repeats: true, needs: ["once"] }),
    mission("dig", "mine"),
    mission("bring", "deliver"),
  ];
  const active: Array<[string, number[]]> = [
    ["dig", [2]],
    ["bring", [0]],
  ];
  const standings = standingsOf(types, { type: "missions", active, done: ["once", "again"] }, () => 9);
  expect(standings.map(({ mission, state, objectives }) => `${mission.key} ${state} ${objectives[0].has}`)).toEqual([
    "bring ready 5",
    "dig active 2",
    "again open 5",
    "later locked 0",
    "once done 0",
  ]);
});
