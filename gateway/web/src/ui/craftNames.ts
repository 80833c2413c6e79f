/** The words for what is met in space. */

import type { Game } from "../game";
import type { Place } from "../play/course";
import type { Other } from "../world/others";
import { nameOfOther } from "./meeting";
import { nameOf, say } from "./words";

/** Of any entity. */
export function titleOf(game: Game, other: Other): string {
  const { kind, model, name } = other;
  if (kind === "rock" || kind === "hostile") return nameOf(kind, model);
  if (kind === "salvage") return say("ui.flight.salvage", { name: nameOf("item", model) });
  if (kind === "trader") return say("ui.flight.trader", { name, theme: nameOf("vendor", model) });
  if (kind === "relic") return nameOf("ui.marker", model === "core" ? "story_core" : "relic");
  return nameOfOther(game, other);
}

export function titleOfPlace({ kind, name }: Place): string {
  return kind === "core" ? nameOf("ui.marker", kind) : name;
}
