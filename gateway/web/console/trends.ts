/** Remembers figures while the console is open, and draws them small. */

const KEPT_MS = 5 * 60_000;
const LEAST_SPAN_MS = 30_000;
const series = new Map<string, [number, number][]>();

export function record(figures: Record<string, number>): void {
  const nowMs = performance.now();
  for (const [key, points] of series)
    if (!(key in figures) && nowMs - points[points.length - 1][0] > KEPT_MS) series.delete(key);
  for (const [key, value] of Object.entries(figures))
    series.set(key, [...(series.get(key) ?? []).filter(([atMs]) => nowMs - atMs < KEPT_MS), [nowMs, value]]);
}

export function latest(key: string): number {
  return series.get(key)?.at(-1)?.[1] ?? 0;
}

export function shape(
  tag: string,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** From zero to its highest value, or to `least` if that is more. */
export function sparkline(key: string, least = 1): SVGElement {
  const [points, nowMs] = [series.get(key) ?? [], performance.now()];
  const highest = Math.max(0, ...points.map(([, value]) => value));
  const spanMs = Math.max(LEAST_SPAN_MS, nowMs - (points[0]?.[0] ?? nowMs));
  const line = points.map(([atMs, value]) => [
    100 - (100 * (nowMs - atMs)) / spanMs,
    29 - (27 * value) / Math.max(least, highest),
  ]);
  const under = line.length ? [[line[0][0], 30], ...line, [line[line.length - 1][0], 30]] : [];
  return shape(
    "svg",
    { class: "spark", viewBox: "0 0 100 30", preserveAspectRatio: "none", role: "img" },
    shape("title", {}, `At most ${Math.round(highest)} in the last ${Math.round(spanMs / 1000)} s`),
    shape("polygon", { points: under.join(" ") }),
    shape("polyline", { points: line.join(" ") }),
  );
}
