/** The player's active missions at the edge of the screen, and what to do next. */

import type { Game } from "../game";
import { adviceFor } from "../play/advice";
import { Means } from "../play/means";
import { type Objective, standingsOf } from "../play/missions";
import type { Settings } from "../store/settings";
import { el, fill } from "./dom";
import { keyNames } from "./keyNames";
import { nameOf, say } from "./words";

const SHOWN = 3;

export function objectiveText({ kind, item }: Objective): string {
  return `${nameOf("ui.objective", kind)}: ${nameOf("item", item)}`;
}

export class Tracker {
  readonly root = el("div.tracker");
  private drawn = "";

  constructor(
    private readonly game: Game,
    private readonly settings: Settings,
  ) {}

  update(): void {
    const [{ catalogue, belongings }, keys, means] = [this.game, keyNames(this.settings), new Means(this.game)];
    const standings = standingsOf(catalogue.missions.values(), belongings.missions, (item) => means.count(item));
    const active = standings.filter(({ state }) => state === "active" || state === "ready").slice(0, SHOWN);
    const next = adviceFor(this.game, means, standings);
    const advice = next && say(`ui.tracker.${next}`, keys);
    const drawn = JSON.stringify([active, advice, keys.missions]);
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    const cards = active.map(({ mission, objectives, state }) =>
      el(
        "section",
        {},
        el("strong", {}, nameOf("mission", mission.key)),
        ...objectives.map((each) =>
          el("div.row", {}, objectiveText(each), el("span", {}, `${each.has} / ${each.needs}`)),
        ),
        state === "ready" && el("div.ready", {}, say("ui.tracker.ready", keys)),
      ),
    );
    fill(this.root, ...cards, advice && el("section.advice", {}, advice));
  }
}
