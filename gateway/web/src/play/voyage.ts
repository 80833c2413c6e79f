/** What the server has last told of the player's ships, of space, and of the story. */

import type { Dispatch } from "../net/dispatch";
import type { Breaches, Claims, Fleet, Flight, Journal, Lesson, Radar, Story } from "../protocol/messages.gen";

/** For which the server keeps a wish to dock. */
const ASKED_MS = 30_000;

export class Voyage {
  fleet: Fleet = { type: "fleet", ships: [], stored: [] };
  flight: Flight = { type: "flight", helm: false, hull: 0, most_hull: 0, shield: 0, most_shield: 0, speed: 0 };
  radar: Radar | null = null;
  story: Story | null = null;
  journal: Journal = { type: "journal", memories: 0, hacked: 0, round: 0 };
  lesson: Lesson | null = null;
  visited: string[] = [];
  dockedWith: string | null = null;
  breaches: Breaches | null = null;
  claims: Claims | null = null;
  private asked: { name: string; untilMs: number } | null = null;

  constructor(dispatch: Dispatch) {
    for (const type of ["fleet", "flight", "radar", "story", "journal", "lesson", "breaches", "claims"] as const)
      dispatch.on(type, (message) => Object.assign(this, { [type]: message }));
    dispatch.on("entered", () => Object.assign(this, { radar: null, dockedWith: null, breaches: null, asked: null }));
    dispatch.on("dock_asked", ({ name }) => {
      this.asked = { name, untilMs: performance.now() + ASKED_MS };
    });
    dispatch.on("visited", ({ worlds }) => Object.assign(this, { visited: worlds }));
    dispatch.on("docked", ({ partner }) => Object.assign(this, { dockedWith: partner, asked: null }));
  }

  /** Who waits for an answer. */
  get dockAsker(): string | null {
    return this.asked && performance.now() < this.asked.untilMs ? this.asked.name : null;
  }

  forgetAsker(): void {
    this.asked = null;
  }

  /** Those of the ship in use. */
  get modules(): string[] {
    return this.fleet.ships[0]?.[1] ?? [];
  }
}
