/** What a newcomer should do next, from the first mission to the first base. */

import type { Means, Surroundings } from "./means";
import type { Standing } from "./missions";

export type Advice = "call" | "first" | "dig" | "scan" | "fragment" | "research" | "base";

/** They give the knowledge that the first blueprints need. */
const FIRST_SCANS = 3;

export function adviceFor(game: Surroundings, means: Means, standings: Standing[]): Advice | null {
  const { session, ships, belongings, catalogue } = game;
  if (!session.rules.harm) return null;
  if (ships.own?.at === null) return "call";
  const { blueprints, scanned } = belongings.progress;
  const taken = standings.filter(({ state }) => state === "active" || state === "ready");
  if (!blueprints.length && !belongings.missions.done.length) {
    if (!taken.length) return standings.length ? "first" : null;
    const isUnbegun = taken.some(({ objectives }) => objectives.some(({ kind, has }) => kind === "mine" && !has));
    return isUnbegun ? "dig" : scanned.length ? null : "scan";
  }
  if (!blueprints.length) {
    if ([...catalogue.blueprints.values()].some((each) => means.mayResearch(each))) return "research";
    return scanned.length < FIRST_SCANS ? "scan" : "fragment";
  }
  const hasBase = [...belongings.landmarks.values()].some(
    ({ kind, owner }) => kind === "base" && owner === session.welcome?.name,
  );
  return blueprints.length === 1 && !hasBase ? "base" : null;
}
