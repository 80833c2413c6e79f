/** Runs a pack's HUD script, and hands what it draws to a painter. */

import type { HudCommand } from "../../packs/definitions";
import { evaluate } from "./expressions";
import { formatted, type Shown } from "./formats";

/** Of one frame, with the scripts that are called: steps of expressions, and things drawn. */
export const [MOST_STEPS, MOST_DRAWN] = [50_000, 600];
const [MOST_CALLS_DEEP, MOST_CHARACTERS] = [16, 200];

export interface Readings {
  variables: Record<string, number>;
  /** What strings may show. */
  shown: Record<string, Shown>;
}

/** colour: ARGB. */
export type Paint = (name: string, numbers: number[], text: string, colour: number) => void;

export function runScript(
  first: string,
  scriptOf: (id: string) => HudCommand[] | undefined,
  readings: Readings,
  paint: Paint,
): void {
  const variables = { ...readings.variables, color: 0xffffffff };
  let [steps, drawn] = [0, 0];
  const run = (id: string, running: string[]) => {
    if (running.includes(id) || running.length === MOST_CALLS_DEEP) return;
    let isSkipping = false;
    for (const { name, numbers: programs, text, arguments: names } of scriptOf(id) ?? []) {
      if (++steps > MOST_STEPS || drawn === MOST_DRAWN) return;
      if (name === "endif") isSkipping = false;
      if (name === "endif" || isSkipping) continue;
      if (name === "exit") return;
      for (const program of programs) steps += program.length;
      const numbers = programs.map((program) => evaluate(program, variables));
      if (name === "if") isSkipping = !numbers[0];
      else if (name === "call") run(text, [...running, id]);
      else if (name === "color")
        variables.color =
          numbers.length === 1 ? numbers[0] >>> 0 : numbers.reduce((all, n) => all * 256 + (n & 255), 0);
      else if (numbers.every(Number.isFinite)) {
        const values = names.map((each) => readings.shown[each]);
        const words = name.endsWith("string") ? formatted(text.slice(0, MOST_CHARACTERS), values) : text;
        drawn++;
        paint(name, numbers, words.slice(0, MOST_CHARACTERS), variables.color);
      }
    }
  };
  run(first, []);
}
