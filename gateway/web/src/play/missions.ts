/** How the player stands with each mission, judged as the server will. */

import type { Job, Missions, MissionType } from "../protocol/messages.gen";

export interface Objective {
  kind: string;
  /** An item; for `travel`, a body. */
  target: string;
  has: number;
  needs: number;
}

export interface Standing {
  mission: MissionType;
  /** `ready` is active with every objective met. */
  state: "ready" | "active" | "open" | "locked" | "done";
  objectives: Objective[];
}

const ORDER = ["ready", "active", "open", "locked", "done"];

export function isMet({ has, needs }: Objective): boolean {
  return has >= needs;
}

/** counted: what is mined or visited of each. What is held counts towards one objective only. */
export function objectivesOf(
  goals: Job["objectives"],
  counted: number[],
  count: (item: string) => number,
): Objective[] {
  const used = new Map<string, number>();
  return goals.map(([kind, target, needs], n) => {
    if (kind === "mine" || kind === "travel") return { kind, target, needs, has: Math.min(counted[n] ?? 0, needs) };
    const has = Math.min(count(target) - (used.get(target) ?? 0), needs);
    used.set(target, has + (used.get(target) ?? 0));
    return { kind, target, needs, has };
  });
}

/** The most pressing first. count: how many of an item the player could hand over. */
export function standingsOf(
  types: Iterable<MissionType>,
  { active, done }: Missions,
  count: (item: string) => number,
): Standing[] {
  const standings = [...types].map((mission): Standing => {
    const mined = active.find(([key]) => key === mission.key)?.[1];
    const objectives = objectivesOf(mission.objectives, mined ?? [], count);
    if (mined) return { mission, objectives, state: objectives.every(isMet) ? "ready" : "active" };
    if (done.includes(mission.key) && !mission.repeats) return { mission, objectives, state: "done" };
    return { mission, objectives, state: mission.needs.every((key) => done.includes(key)) ? "open" : "locked" };
  });
  return standings.sort((a, b) => ORDER.indexOf(a.state) - ORDER.indexOf(b.state));
}
