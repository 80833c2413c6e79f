import { expect, test } from "vitest";
import { warningOf } from "../src/play/warnings";
import type { Sky, Species } from "../src/protocol/messages.gen";
import { animalOf, Role } from "../src/render/anatomy";
import { DIRT, dice, GROUND, itemOf, Scene, STONE, VITALS } from "./scene";

const BLADE = itemOf("blade", { use: "weapon" }, { damage: 40, range: 6, cooldown_s: 1, energy: 1 });
const GUN = itemOf("gun", { use: "weapon" }, { damage: 10, range: 16, cooldown_s: 0.5 });
const SKY: Sky = {
  ...{ type: "sky", day_s: 100, time: 0.25, weather: 2, fog: false },
  ...{ temperature: 10, swing: 6, dusty: false, shifts: [] },
};

test("a held weapon strikes what is in range and in sight, at its own pace, and never mines", () => {
  const scene = new Scene();
  scene.carry(0, GUN);
  scene.give(1, "drill", 1);
  scene.meet(5, "machine", [8.5, GROUND, 20]);
  scene.play(2, { mine: true });
  expect(scene.sentOf("attack")).toMatchObject(new Array(4).fill({ entity: 5, seen_in: 1, slot: 0 }));
  scene.sent.length = 0;
  scene.streaming.terrain.edit([8, GROUND + 1, 12], STONE);
  scene.play(2, { mine: true });
  expect([scene.encounters.target, scene.sent]).toEqual([null, []]);
});

test.each([
  [4, 100, 11],
  [4, 0, 12],
  [12, 100, 12],
])("with a drill in hand, at %i blocks and %i energy, the weapon in slot %i is taken", (blocks, energy, slot) => {
  const scene = new Scene();
  scene.survive({ energy });
  scene.give(0, "drill", 1);
  scene.carry(11, BLADE);
  scene.carry(12, GUN);
  scene.meet(5, "animal", [8.5, GROUND, 8.5 + blocks]);
  scene.play(0.1, { mine: true });
  expect(scene.sentOf("attack")).toEqual([]);
  scene.play(0.02, { minePressed: true });
  expect(scene.sentOf("attack")).toMatchObject([{ slot }]);
});

test.each([
  ["player", false, 0],
  ["player", true, 1],
  ["settler", true, 0],
  ["companion", true, 0],
])("a %s, with pvp %s, is attacked %i times", (kind, pvp, count) => {
  const scene = new Scene();
  scene.hear({ ...scene.session.rules, pvp });
  scene.meet(5, kind, [8.5, GROUND, 11]);
  scene.play(0.02, { minePressed: true });
  expect(scene.sentOf("attack")).toHaveLength(count);
});

test("food is eaten once for each click, even when nothing is aimed at", () => {
  const [scene, eaten] = [new Scene(), [] as number[]];
  scene.hands.onActivate = (slot) => eaten.push(slot);
  scene.carry(0, itemOf("berry", { use: "consume" }));
  scene.play(0.02, { placePressed: true, place: true });
  scene.walker.pitch = -40;
  scene.play(1, { place: true });
  expect([eaten, scene.refusals]).toEqual([[0], []]);
});

test("in creative play a hand breaks stone at once, and placing uses nothing up", () => {
  const scene = new Scene();
  scene.hear({ ...scene.session.rules, creative: true });
  scene.give(0, "dirt", 1);
  scene.walker.pitch = -40;
  scene.play(0.02, { minePressed: true });
  scene.play(0.02, { placePressed: true });
  expect([scene.sentOf("mine").length, scene.sentOf("place").length, scene.inventory.at(0)?.amount]).toEqual([1, 1, 1]);
});

test("only a loss of health within a visit hurts", () => {
  const [scene, losses] = [new Scene(), [] as number[]];
  scene.suit.onHurt.push((lost) => losses.push(lost));
  for (const health of [60, 62, 55]) scene.survive({ health });
  expect(losses).toEqual([7]);
});

test.each([
  [{ oxygen: 0, hunger: 0, breathing: false }, false, "no_air"],
  [{ oxygen: 20, hunger: 10, breathing: false }, false, "low_air"],
  [{ oxygen: 20, hunger: 10 }, false, "hungry"],
  [{ oxygen: 20, hunger: 10 }, true, null],
  [{}, false, null],
])("%j, aboard %s, warns of %s", (vitals, isAboard, warning) => {
  expect(warningOf({ ...VITALS, ...vitals }, isAboard)).toBe(warning);
});

test("local time runs on, is later to the east, and sets the temperature", () => {
  const scene = new Scene([16, GROUND, 8]);
  scene.hear(SKY);
  scene.play(0.02);
  expect(scene.climate.here).toMatchObject({ time: expect.closeTo(0.5), celsius: expect.closeTo(16) });
  scene.play(50, {}, 0.5);
  expect([Math.cos(2 * Math.PI * scene.climate.here.time), scene.climate.here.celsius]).toEqual([
    expect.closeTo(1),
    expect.closeTo(4),
  ]);
});

test.each<[Partial<Sky>, string | null]>([
  [{}, "rain"],
  [{ temperature: 2 }, "snow"],
  [{ temperature: -15 }, "hail"],
  [{ temperature: 55 }, "ash"],
  [{ dusty: true }, "sand"],
  [{ shifts: [[STONE.block, -1]] }, null],
  [{ shifts: [[DIRT.block, -1]] }, "rain"],
  [{ weather: -1, shifts: [[STONE.block, 3]] }, null],
])("under %j falls %s", (sky, fall) => {
  const scene = new Scene();
  scene.hear({ ...SKY, swing: 0, ...sky });
  scene.play(0.02);
  expect(scene.climate.here.fall).toBe(fall);
});

test.each(["land", "water", "shore", "air", "cave", "lava"])(
  "animals of the %s differ, and fit their size and home",
  (habitat) => {
    const [roll, builds] = [dice(1), new Set<string>()];
    for (let n = 0; n < 40; n++) {
      const species = { habitat, size: 1.5, looks: roll() * 2 ** 32, colours: [1, 2], temper: "passive" } as Species;
      const parts = animalOf(species, false);
      const has = (role: number) => parts.some((part) => part[7] === role);
      builds.add(JSON.stringify(parts));
      const reaches = parts.flatMap((part) => [0, 1, 2].map((axis) => Math.abs(part[axis]) + part[axis + 3] / 2));
      expect(Math.max(...reaches)).toBeCloseTo(1.5);
      expect(Math.min(...parts.map(([, y, , , tall]) => y - tall / 2))).toBeLessThan(1e-6);
      expect([has(Role.leg), has(Role.wing)]).toEqual([habitat !== "water", habitat === "air" || habitat === "water"]);
    }
    expect(builds.size).toBe(40);
  },
);
