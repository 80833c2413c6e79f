/** Runs the postfix that `shared/packs/expressions.py` compiles. */

export type Program = Array<number | string>;

const UNARY: Record<string, (a: number) => number> = { neg: (a) => -a, "!": (a) => Number(!a), "~": (a) => ~a };

/** A colour has 32 bits, and so must not come out negative. */
function bits(result: number, a: number, b: number): number {
  return a < 0 || b < 0 ? result : result >>> 0;
}

const BINARY: Record<string, (a: number, b: number) => number> = {
  "||": (a, b) => a || b,
  "&&": (a, b) => a && b,
  "|": (a, b) => bits(a | b, a, b),
  "^": (a, b) => bits(a ^ b, a, b),
  "&": (a, b) => bits(a & b, a, b),
  "==": (a, b) => Number(a === b),
  "!=": (a, b) => Number(a !== b),
  "<=": (a, b) => Number(a <= b),
  ">=": (a, b) => Number(a >= b),
  "<": (a, b) => Number(a < b),
  ">": (a, b) => Number(a > b),
  "<<": (a, b) => a * 2 ** Math.trunc(b),
  ">>": (a, b) => a / 2 ** Math.trunc(b),
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
};

export function evaluate(program: Program, variables: Record<string, number>): number {
  const stack: number[] = [];
  const pop = () => stack.pop() ?? 0;
  for (const step of program) {
    if (typeof step === "number") stack.push(step);
    else if (step[0] === "$") stack.push(variables[step.slice(1)] ?? 0);
    else if (step in UNARY) stack.push(UNARY[step](pop()));
    else {
      const [last, earlier] = [pop(), pop()];
      stack.push(step === "?:" ? (pop() ? earlier : last) : BINARY[step](earlier, last));
    }
  }
  return pop();
}
