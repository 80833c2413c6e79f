/** HUD scripts: their expressions, their formats, and the order and bounds of their commands. */

import { expect, test } from "vitest";
import { evaluate } from "../src/crew/script/expressions";
import { formatted } from "../src/crew/script/formats";
import { MOST_DRAWN, runScript } from "../src/crew/script/run";
import type { HudCommand } from "../src/packs/definitions";

function postfix(text: string): Array<number | string> {
  return text.split(" ").map((step) => (Number.isNaN(Number(step)) ? step : Number(step)));
}

function command(name: string, numbers = "", text = "", ...names: string[]): HudCommand {
  return { name, numbers: numbers ? numbers.split(", ").map(postfix) : [], text, arguments: names };
}

function drawnBy(scripts: Record<string, HudCommand[]>): unknown[][] {
  const drawn: unknown[][] = [];
  const readings = { variables: { hp: 7 }, shown: { name: "<b>Ada" } };
  runScript(
    "main",
    (id) => scripts[id],
    readings,
    (...all) => drawn.push(all),
  );
  return drawn;
}

test.each([
  ["$hp 2 -", 5],
  ["$hp neg 4 %", -3],
  ["0 $hp ||", 7],
  ["3 $hp &&", 7],
  ["$hp 5 > 10 20 ?:", 10],
  ["$hp ! 10 20 ?:", 20],
  ["255 24 << 40 |", 0xff000028],
  ["3 1 >>", 1.5],
  ["5 ~", -6],
  ["1 0 /", Infinity],
])("%s is %d", (text, value) => expect(evaluate(postfix(text), { hp: 7 })).toBe(value));

test.each([
  ["[ %3d ]", [7.9], "[   7 ]"],
  ["%02d:%02d", [6, 5], "06:05"],
  ["%+.1f %+.2f", [1.26, -0.5], "+1.3 -0.50"],
  ["%3.0f%%", [99.6], "100%"],
  ["%07.2f|%(d|% d", [-3.256, -4, 4], "-003.26|(4)| 4"],
  ["%-5s|%.2S", ["ab", "xyz"], "ab   |XY"],
  ["%2$s %1$#x %<X", [255, "a"], "a 0xff FF"],
  ["%.2e %.3g", [1234.5, 0.5], "1.23e+03 0.500"],
  ["%tY/%<tm/%<td %<tT", [new Date(2031, 1, 3, 4, 5, 6)], "2031/02/03 04:05:06"],
  ["%d %s", ["text"], "text "],
])("%s is filled as in Java", (form, values, text) => expect(formatted(form, values)).toBe(text));

test("a colour stays in force, a false condition is skipped, and Exit leaves only its own script", () => {
  const main = [
    ...[command("color", "128, 1, 2, 3"), command("call", "", "inner"), command("call", "", "missing")],
    ...[command("if", "$hp 7 !="), command("exit"), command("endif"), command("drawrect", "1, 1, 1 0 /, 1")],
    command("drawstring", "$hp, 0", "%s!", "name"),
  ];
  const inner = [
    ...[command("call", "", "main"), command("drawrect", "1, 2, 3, 4"), command("color", "$color 1 +")],
    ...[command("if", "$hp"), command("exit"), command("endif"), command("drawrect", "5, 6, 7, 8")],
  ];
  expect(drawnBy({ main, inner })).toEqual([
    ["drawrect", [1, 2, 3, 4], "", 0x80010203],
    ["drawstring", [7, 0], "<b>Ada!", 0x80010204],
  ]);
});

test("scripts that call each other without end come to one, whether or not they draw", () => {
  const calls = (id: string) => Array.from({ length: 2_000 }, () => command("call", "", id));
  const nest = { main: calls("a"), a: calls("b"), b: calls("c"), c: calls("d") };
  expect(drawnBy(nest)).toEqual([]);
  expect(drawnBy({ ...nest, d: [command("drawrect", "1, 2, 3, 4")] })).toHaveLength(MOST_DRAWN);
});
