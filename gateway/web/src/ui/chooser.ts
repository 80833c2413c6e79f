/** A list to choose from, beside the details of what is chosen. */

import type { Game } from "../game";
import { type Child, el, fill } from "./dom";
import { Outcome } from "./outcome";

export interface Entry {
  key: string;
  /** Perhaps a player's own words. */
  title: string;
  note: string;
  icon?: Child;
  tone?: "here" | "lacking" | false;
  describe: () => Child[];
}

export class Chooser {
  readonly outcome: Outcome;
  readonly root: HTMLElement;
  private readonly list = el("div.book");
  private readonly details = el("div");
  private chosen: string | undefined;

  constructor(game: Game) {
    this.outcome = new Outcome(game);
    this.root = el("div.columns.chooser", {}, this.list, el("section.details", {}, this.details, this.outcome.root));
  }

  /** empty: what to say if there are none. */
  show(entries: Entry[], empty = ""): void {
    const [chosen, hadFocus] = [
      entries.find(({ key }) => key === this.chosen) ?? entries.at(0),
      this.list.matches(":focus-within"),
    ];
    this.chosen = chosen?.key;
    const choices = entries.map(({ key, title, note, icon, tone }) => {
      const onclick = () => {
        this.chosen = key;
        this.outcome.clear();
        this.show(entries);
      };
      const words = el("span.label", {}, el("bdi", {}, title), el("small.dim", {}, note));
      const properties = { type: "button", ariaPressed: String(key === this.chosen), onclick } as const;
      return el(tone ? `button.choice.${tone}` : "button.choice", properties, icon, words);
    });
    fill(this.list, ...choices, !entries.length && el("p.dim", {}, empty));
    fill(this.details, chosen && el("h3", {}, el("bdi", {}, chosen.title)), ...(chosen?.describe() ?? []));
    if (hadFocus) this.list.querySelector<HTMLElement>("[aria-pressed=true]")?.focus({ preventScroll: true });
  }
}
