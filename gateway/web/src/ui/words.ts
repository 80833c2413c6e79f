/** The server's texts, in the first of the browser's languages that it has. */

import type { TextKey } from "../protocol/messages.gen";

let texts: Record<string, string> = {};

export async function loadWords(): Promise<void> {
  const get = async (path: string) => (await fetch(path)).json();
  const offered: string[] = await get("locales.json");
  const language =
    navigator.languages.map((tag) => tag.split("-")[0].toLowerCase()).find((each) => offered.includes(each)) ?? "en";
  texts = await get(`locales/${language}.json`);
  document.documentElement.lang = language;
}

/** Of the items of packs, each with its names by language. */
export function learnItemNames(items: Array<{ key: string; names: Record<string, string> }>): void {
  for (const { key, names } of items) texts[`item.${key}`] = names[document.documentElement.lang] ?? names.en;
}

export function say(key: TextKey, values: Record<string, string | number> = {}): string {
  return filled(texts[key] ?? key, values);
}

/** Of something that a later server may have more of. */
export function nameOf(
  kind:
    | "reason"
    | "block"
    | "item"
    | "item_group"
    | "blueprint"
    | "blueprint_category"
    | "shape"
    | "planet_type"
    | "mission"
    | "mission_text"
    | "ship"
    | "vendor"
    | "module"
    | "hostile"
    | "rock"
    | "lesson"
    | "story"
    | `ui.${"kind" | "air" | "objective" | "marker" | "hint" | "does" | "category" | "death"}`
    | `ui.${"temper" | "habitat" | "active" | "mood" | "reach" | "stage"}`,
  key: string,
): string {
  return texts[`${kind}.${key}`] ?? key.replaceAll("_", " ");
}

/** For a key that the server has named. `{0}`, `{1}` and so on stand for the values. */
export function textOf(key: string, values: string[] = []): string {
  return texts[key]?.replace(/\{(\d+)\}/g, (_, n) => values[n] ?? "") ?? [key, ...values].join(" ");
}

export function listOf(amounts: Array<[string, number]>, name = (item: string) => nameOf("item", item)): string {
  return amounts.map(([item, amount]) => `${amount} × ${name(item)}`).join(", ");
}

/** keys: one for each block, so that a kind is counted as often as it is there. */
export function listOfBlocks(keys: string[]): string {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return listOf([...counts], (key) => nameOf("block", key));
}

/** As it is compared in a search. */
export function folded(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
}

export function filled(text: string, values: Record<string, string | number>): string {
  return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

export function decimal(value: number, digits: number): string {
  return value.toLocaleString(document.documentElement.lang, { maximumFractionDigits: digits });
}
