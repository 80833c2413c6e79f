/** Writing a mission for others: its words, its objectives, and the rewards that go into escrow. */

import type { Game } from "../game";
import { BRIEF_CHARACTERS, MISSION_AMOUNT, MISSION_PARTS, type Post, TITLE_CHARACTERS } from "../protocol/messages.gen";
import type { View } from "../render/view";
import { Basket } from "./basket";
import { button, el, fill, setText } from "./dom";
import { Prices } from "./prices";
import type { Pane } from "./tabs";
import { nameOf, say } from "./words";

type Goal = Post["objectives"][0];
const KINDS: Array<Goal[0]> = ["deliver", "collect", "mine", "travel"];

/** A draft outlasts its screen. */
const drafts = new WeakMap<Game, Draft>();

export function postingForm(game: Game, view: View, onPosted: () => void): Pane {
  const draft = drafts.get(game) ?? new Draft(game, view);
  drafts.set(game, draft);
  draft.onPosted = onPosted;
  return { content: [draft.form], update: (elapsedS) => draft.update(elapsedS) };
}

class Draft {
  onPosted: () => void = () => {};
  readonly form: HTMLFormElement;
  private readonly title = el("input", { type: "text", maxLength: TITLE_CHARACTERS, required: true });
  private readonly text = el("textarea", { maxLength: BRIEF_CHARACTERS, rows: 3 });
  private readonly rows = el("div");
  private readonly goals = new Set<() => Goal>();
  private readonly more = button(say("ui.post.more"), () => this.addGoal());
  private readonly submit = el("button.button.main", { type: "submit" }, say("ui.post.do"));
  private readonly status = el("p.status.trouble", { role: "status" });
  private readonly basket: Basket;
  private readonly prices: Prices;
  private isSent = false;
  private refusal = "";

  constructor(
    private readonly game: Game,
    view: View,
  ) {
    [this.basket, this.prices] = [new Basket(game, view, MISSION_PARTS), new Prices(game, view)];
    const words = el(
      "section.wording",
      {},
      el("label.stacked", {}, say("ui.post.title"), this.title),
      el("label.stacked", {}, say("ui.post.text"), this.text),
      el("h3", {}, say("ui.post.objectives")),
      this.rows,
      this.more,
      el("p.dim", {}, say("ui.post.about")),
    );
    const rewards = el("section", {}, this.basket.grid, el("h3", {}, say("ui.missions.reward")), this.basket.picked);
    this.form = el("form", {}, el("div.columns", {}, words, rewards), el("div.row", {}, this.status, this.submit));
    this.form.onsubmit = (event) => {
      event.preventDefault();
      this.post();
    };
    this.form.oninput = this.basket.onChange = () => {
      this.refusal = "";
    };
    // Enter in a field would post what is half written.
    this.form.onkeydown = ({ key, target }) => !(key === "Enter" && target instanceof HTMLInputElement);
    this.addGoal();
  }

  update(elapsedS: number): void {
    this.prices.update(elapsedS);
    this.basket.update();
    const isAtBoard = this.prices.means.isAboard || this.prices.means.board !== null;
    this.more.disabled = this.goals.size >= MISSION_PARTS;
    this.submit.disabled = this.isSent || !isAtBoard;
    setText(this.status, isAtBoard ? this.refusal : nameOf("reason", "needs_board"));
  }

  private post(): void {
    const [objectives, rewards] = [[...this.goals].map((read) => read()), this.basket.staging.packed];
    const [title, text, { isAboard, board }] = [this.title.value, this.text.value, this.prices.means];
    this.isSent = objectives.length > 0 && rewards.length > 0;
    this.refusal = this.isSent ? "" : say("ui.post.incomplete");
    if (!this.isSent) return;
    this.game.walker.report();
    this.game.session.submit(
      { type: "post", title, text, objectives, rewards, at: isAboard ? null : board },
      (refusal) => {
        [this.isSent, this.refusal] = [false, refusal ? nameOf("reason", refusal) : ""];
        if (refusal) return;
        drafts.delete(this.game);
        if (this.form.isConnected) this.onPosted();
      },
    );
  }

  private addGoal(): void {
    const kinds = KINDS.map((each) => new Option(nameOf("ui.objective", each), each));
    const kind = el("select", { ariaLabel: say("ui.post.kind") }, ...kinds);
    const target = el("select.label", { ariaLabel: say("ui.post.target"), required: true });
    const amount = el("input", { type: "number", min: "1", max: String(MISSION_AMOUNT), value: "1", required: true });
    amount.ariaLabel = say("ui.inventory.amount");
    const offerTargets = () => {
      const [earlier, isTravel] = [target.value, kind.value === "travel"];
      fill(target, new Option("…", ""), ...(isTravel ? this.bodies() : this.items(kind.value === "mine")));
      [target.value, amount.disabled, amount.value] = [earlier, isTravel, isTravel ? "1" : amount.value];
    };
    kind.onchange = offerTargets;
    offerTargets();
    const read = (): Goal => [KINDS[kind.selectedIndex], target.value, amount.valueAsNumber];
    const remove = button("×", () => this.goals.delete(read) && row.remove(), ".quiet");
    remove.ariaLabel = say("ui.basket.remove");
    const row = el("div.row.goal", {}, kind, target, amount, remove);
    this.goals.add(read);
    this.rows.append(row);
  }

  private items(isMined: boolean): HTMLElement[] {
    const { catalogue, survey } = this.game;
    const mined = new Set([
      ...catalogue.blocks.flatMap(({ drops }) => drops.map(([item]) => item)),
      ...[...survey.flora.values()].map(({ fruit }) => fruit),
    ]);
    return [...catalogue.items.keys()]
      .filter((key) => !isMined || mined.has(key))
      .map((key) => new Option(nameOf("item", key), key))
      .sort((a, b) => a.text.localeCompare(b.text));
  }

  private bodies(): HTMLElement[] {
    const { systems, bodies } = this.game.catalogue;
    return [...systems.values()]
      .filter(({ hidden }) => !hidden)
      .map((system) => {
        const members = [...bodies.values()].filter((body) => body.system === system.id && body.kind !== "space");
        return el("optgroup", { label: system.name }, ...members.map(({ name, id }) => new Option(name, id)));
      });
  }
}
