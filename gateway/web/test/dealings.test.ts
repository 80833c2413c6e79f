import { expect, test } from "vitest";
import { Dealings } from "../src/play/dealings";
import { Means } from "../src/play/means";
import { objectivesOf } from "../src/play/missions";
import { Staging } from "../src/play/staging";
import { readWhisper, whisperTo } from "../src/play/whispers";
import type { BlockType, Body, Landmark, RecipeType } from "../src/protocol/messages.gen";
import { GROUND, Scene, STONE } from "./scene";

const BARTER: RecipeType = {
  ...{ type: "recipe_type", key: "brick", item: "brick", amount: 1, inputs: [["dirt", 2]] },
  ...{ station: "market", blueprint: null, reversible: false, vendor: "miners" },
};

test.each([
  ["/w Ada Lee is here", { name: "Ada", text: "Lee is here" }],
  ['/W "Ada Lee" is "here"', { name: "Ada Lee", text: 'is "here"' }],
  ["/whisper „Ada Lee“  hallo", { name: "Ada Lee", text: "hallo" }],
  ["/w Ada: hello", { name: "Ada", text: "hello" }],
  [`${whisperTo("a b.c")}/w x`, { name: "a b.c", text: "/w x" }],
  ['/w "Ada Lee hello', { name: "", text: "" }],
  ["/w Ada", { name: "", text: "" }],
  ["/r my secret", { name: "", text: "" }],
  ["/weather storm", null],
  ["/rule pvp on", null],
])("%s is read as %j", (line, whisper) => {
  expect(readWhisper(line)).toEqual(whisper);
});

test("no more is staged than is held, and what leaves its slot leaves the stage", () => {
  const scene = new Scene();
  const staging = new Staging(scene.inventory, 2);
  for (const slot of [0, 1, 2]) scene.give(slot, "dirt", 5);
  expect([staging.set(0, 9), staging.set(1, 2), staging.set(2, 1), staging.prune()]).toEqual([
    true,
    true,
    false,
    false,
  ]);
  expect([0, 1, 2].map((slot) => staging.at(slot)?.amount)).toEqual([undefined, 3, 5]);
  scene.give(0, "dirt", 4);
  scene.give(1, "drill", 5);
  expect([staging.prune(), staging.packed]).toEqual([true, [["dirt", 4, 0, -1, -1]]]);
});

test("one stock does not meet two objectives, and holding a thing is not mining it", () => {
  const goals = ["collect", "deliver", "mine"].map((kind): [string, string, number] => [kind, "ore", 4]);
  expect(objectivesOf(goals, [0, 0, 1], () => 6).map(({ has }) => has)).toEqual([4, 2, 1]);
});

test("a request to trade lapses, and nobody is called offline from a list that is cut short", () => {
  const scene = new Scene();
  const dealings = new Dealings(scene.session);
  scene.hear({ type: "trade_asked", entity: 3, name: "ben" });
  dealings.advance(29);
  expect(dealings.askers.has("ben")).toBe(true);
  dealings.advance(2);
  expect(dealings.askers.has("ben")).toBe(false);
  const knows = [1, 2].map((flat) => {
    scene.hear({ type: "whereabouts", worlds: { flat }, players: { ben: "flat" } });
    return dealings.knowsEverybody;
  });
  expect(knows).toEqual([true, false]);
});

test.each([
  ["trader", "miners", 30, 2],
  ["trader", "miners", 32, 0],
  ["trader", "settlers", 5, 0],
  ["vendor", "miners", 30, 0],
])("a %s of the %s at %i blocks barters %i times", (kind, theme, blocks, times) => {
  const scene = new Scene();
  scene.give(0, "dirt", 4);
  scene.meet(3, kind, [8.5, GROUND + blocks, 8.5], theme);
  expect(new Means(scene).timesFor(BARTER)).toBe(times);
});

test("a kiosk stands in for every vendor once its station has opened", () => {
  const scene = new Scene();
  scene.give(0, "dirt", 4);
  scene.hear({ ...scene.catalogue.block(STONE.block), id: 40, station: "market" } as BlockType);
  scene.streaming.terrain.edit([9, GROUND, 8], { ...STONE, block: 40 });
  const times = ["core", "station"].map((kind) => {
    scene.hear({ type: "landmark", x: 20, y: GROUND, z: 8, kind } as Landmark);
    return new Means(scene).timesFor(BARTER);
  });
  expect([times, new Means(scene).stations.get("market")]).toEqual([
    [0, 2],
    [9, GROUND, 8],
  ]);
});

test("in a station the hold pays, but the ship's workshop is out of reach", () => {
  const scene = new Scene();
  scene.hear(
    { type: "ship", model: "barge", at: null, hold: [["dirt", 5, 0, -1, -1]] },
    { type: "module_type", key: "shop", mandatory: false, blueprint: null, cost: [], station: "workshop", figures: [] },
    { type: "fleet", ships: [["barge", ["shop"], false]], stored: [] },
  );
  const means = () => [new Means(scene).count("dirt"), new Means(scene).stations.has("workshop")];
  expect(means()).toEqual([0, false]);
  scene.hear({ ...scene.catalogue.bodies.get("flat"), kind: "station" } as Body);
  expect(means()).toEqual([5, false]);
  scene.hear({ ...scene.voyage.flight, helm: true });
  expect(means()).toEqual([5, true]);
});
