/** What a newcomer should do next, from the first mission to the first base. */

import { isVoid } from "../world/catalogue";
import type { Means, Surroundings } from "./means";
import type { Standing } from "./missions";

export type Advice = "call" | "first" | "dig" | "ores" | "scan" | "fragment" | "research" | "base" | "core";

/** They give the knowledge that the first blueprints need. */
const FIRST_SCANS = 3;

export function adviceFor(game: Surroundings, means: Means, standings: Standing[]): Advice | null {
  const { session, ships, belongings, catalogue } = game;
  if (!session.rules.harm || isVoid(catalogue.bodies.get(session.world))) return null;
  if (ships.own?.at === null) return "call";
  const { blueprints, scanned } = belongings.progress;
  const taken = standings.filter(({ state }) => state === "active" || state === "ready");
  if (!blueprints.length && !belongings.missions.done.length) {
    if (!taken.length) return standings.length ? "first" : null;
    const isUnbegun = taken.some(({ objectives }) => objectives.some(({ kind, has }) => kind === "mine" && !has));
    if (isUnbegun) return "dig";
    return scanned.length ? (ships.isAboard(game.walker.body.position) ? null : "ores") : "scan";
  }
  if (!blueprints.length) {
    if ([...catalogue.blueprints.values()].some((each) => means.mayResearch(each))) return "research";
    return scanned.length < FIRST_SCANS ? "scan" : "fragment";
  }
  const hasBase = [...belongings.landmarks.values()].some(
    ({ kind, owner }) => kind === "base" && owner === session.welcome?.name,
  );
  if (blueprints.length > 1 || hasBase) return null;
  return game.inventory.all.some((stack) => stack && catalogue.placedBy(stack.item)?.landmark === "base")
    ? "core"
    : "base";
}
