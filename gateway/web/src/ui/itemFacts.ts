/** Says what an item does, from its figures. */

import type { ItemType } from "../protocol/messages.gen";
import { figureOf } from "../world/catalogue";
import { decimal, nameOf, say } from "./words";

const VITALS = ["health", "oxygen", "hunger", "energy"] as const;
const MEASURES = ["damage", "range", "cooldown_s", "energy", "oxygen", "light", "radius", "speed", "hull"] as const;
const SHARES = ["armour", "extractor"] as const;
const ABILITIES = ["jetpack", "cloak", "translator"] as const;

/** Of a consumable. */
export function effectsOf(item: ItemType): string[] {
  return VITALS.flatMap((vital) => {
    const change = figureOf(item, vital);
    return change ? `${say(`ui.gauge.${vital}`)} ${change > 0 ? "+" : "−"}${Math.abs(change)}` : [];
  });
}

export function describeItem(item: ItemType | undefined): string {
  if (!item) return "";
  if (item.use === "consume") return effectsOf(item).join(" · ");
  const has = (name: string) => figureOf(item, name) > 0;
  return [
    item.use && item.use !== "weapon" && nameOf("ui.does", item.use),
    ...ABILITIES.filter(has).map((name) => say(`ui.does.${name}`)),
    item.tool && say("ui.figure.tier", { count: item.tier }),
    ...SHARES.filter(has).map((name) => say(`ui.figure.${name}`, { count: decimal(100 * figureOf(item, name), 0) })),
    ...MEASURES.filter(has).map((name) => say(`ui.figure.${name}`, { count: decimal(figureOf(item, name), 2) })),
    item.category === "gear" && !item.use && say("ui.does.carried"),
  ]
    .filter(Boolean)
    .join(" · ");
}
