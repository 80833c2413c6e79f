/** Fills a format of Java's, of the sorts that `shared/packs/hud.py` lets through. */

export type Shown = string | number | Date;

const BLANK = /%([1-9]\$|<)?([-#+ 0(]{0,6})([1-9][0-9]?)?(?:\.([0-9]{1,2}))?([tT][a-zA-Z]|[sSdxXfeEgGbB%n])/g;
const COMPOSITES: Record<string, string> = { R: "H:M", T: "H:M:S", r: "I:M:S p", D: "m/d/y", F: "Y-m-d" };

function partOfDate(date: Date, letter: string): string {
  const padded = (value: number, digits = 2) => String(value).padStart(digits, "0");
  const named = (options: Intl.DateTimeFormatOptions) => () => date.toLocaleString(undefined, options);
  const [year, hours] = [date.getFullYear(), date.getHours()];
  const parts: Record<string, () => string | number> = {
    ...{ H: () => padded(hours), I: () => padded(hours % 12 || 12), k: () => hours, l: () => hours % 12 || 12 },
    ...{ M: () => padded(date.getMinutes()), S: () => padded(date.getSeconds()), p: () => (hours < 12 ? "am" : "pm") },
    ...{ L: () => padded(date.getMilliseconds(), 3), Q: () => +date, s: () => Math.floor(+date / 1000) },
    ...{ Y: () => year, y: () => padded(year % 100), C: () => padded(Math.floor(year / 100)) },
    ...{ m: () => padded(date.getMonth() + 1), d: () => padded(date.getDate()), e: () => date.getDate() },
    ...{ B: named({ month: "long" }), b: named({ month: "short" }), h: named({ month: "short" }) },
    ...{ A: named({ weekday: "long" }), a: named({ weekday: "short" }), c: named({}) },
  };
  return (COMPOSITES[letter] ?? letter).replace(/[a-z]/gi, (each) => String(parts[each]?.() ?? "?"));
}

function digitsOf(size: number, sort: string, precision = 6): string {
  const exponential = (digits: number) => size.toExponential(digits).replace(/(e[+-])(\d)$/, "$10$2");
  const significant = Math.max(precision, 1);
  if (!Number.isFinite(size)) return String(size);
  if (sort === "d") return size.toFixed(0);
  if (sort === "e") return exponential(precision);
  if (sort === "f") return size.toFixed(precision);
  return size && (size < 1e-4 || size >= 10 ** significant)
    ? exponential(significant - 1)
    : size.toPrecision(significant);
}

function numeral(value: number, sort: string, flags: string, width: number, precision?: number): string {
  const number = sort === "d" ? Math.trunc(value) : value;
  let [before, after] = [flags.includes("+") ? "+" : flags.includes(" ") ? " " : "", ""];
  const digits = sort === "x" ? (number >>> 0).toString(16) : digitsOf(Math.abs(number), sort, precision);
  if (number < 0 && Number(digits)) [before, after] = flags.includes("(") ? ["(", ")"] : ["-", ""];
  if (sort === "x") [before, after] = [flags.includes("#") ? "0x" : "", ""];
  return before + digits.padStart(flags.includes("0") ? width - before.length - after.length : 0, "0") + after;
}

/** Where Java would throw, this shows what it can. */
export function formatted(form: string, values: Shown[]): string {
  let [next, last] = [0, 0];
  return form.replace(BLANK, (_, place: string | undefined, flags: string, wide, digits, conversion: string) => {
    const [sort, width, precision] = [conversion[0].toLowerCase(), Number(wide ?? 0), digits && Number(digits)];
    if (sort === "n") return "";
    if (sort !== "%" && place !== "<") last = place ? Number(place[0]) - 1 : next++;
    const value = sort === "%" ? "%" : (values[last] ?? "");
    let text = String(sort === "b" ? value !== "" : value).slice(0, "sb".includes(sort) ? precision : undefined);
    if (sort === "t" && value instanceof Date) text = partOfDate(value, conversion[1]);
    else if ("dxfeg".includes(sort) && typeof value === "number") text = numeral(value, sort, flags, width, precision);
    if (sort !== conversion[0]) text = text.toUpperCase();
    return flags.includes("-") ? text.padEnd(width) : text.padStart(width);
  });
}
