/** How the player stands with each mission, judged as the server will. */

import type { Missions, MissionType } from "../protocol/messages.gen";

export interface Objective {
  kind: string;
  item: string;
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

/** The most pressing first. count: how many of an item the player could hand over. */
export function standingsOf(
  types: Iterable<MissionType>,
  { active, done }: Missions,
  count: (item: string) => number,
): Standing[] {
  const standings = [...types].map((mission): Standing => {
    const mined = active.find(([key]) => key === mission.key)?.[1];
    const objectives = mission.objectives.map(([kind, item, needs], n) => {
      return { kind, item, needs, has: Math.min(kind === "mine" ? (mined?.[n] ?? 0) : count(item), needs) };
    });
    if (mined)
      return { mission, objectives, state: objectives.every(({ has, needs }) => has >= needs) ? "ready" : "active" };
    if (done.includes(mission.key) && !mission.repeats) return { mission, objectives, state: "done" };
    return { mission, objectives, state: mission.needs.every((key) => done.includes(key)) ? "open" : "locked" };
  });
  return standings.sort((a, b) => ORDER.indexOf(a.state) - ORDER.indexOf(b.state));
}
