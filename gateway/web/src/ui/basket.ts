/** The inventory to pick stacks from, and the list of those picked. */

import type { Game } from "../game";
import { Staging } from "../play/staging";
import { INVENTORY_SLOTS } from "../protocol/messages.gen";
import type { View } from "../render/view";
import { button, el, fill, setText } from "./dom";
import { Prices } from "./prices";
import { Slots } from "./slots";
import { say } from "./words";

export class Basket {
  onChange: () => void = () => {};
  readonly staging: Staging;
  readonly picked = el("div.picked");
  readonly grid: HTMLElement;
  private readonly slots: Slots;
  private readonly prices: Prices;
  private readonly hint = el("p.dim", {}, say("ui.basket.hint"));

  constructor(
    game: Game,
    view: View,
    private readonly mostStacks: number,
  ) {
    const staging = new Staging(game.inventory, mostStacks);
    [this.staging, this.prices] = [staging, new Prices(game, view)];
    this.slots = new Slots(game, view, INVENTORY_SLOTS, staging);
    for (const [slot, element] of this.slots.buttons.entries()) {
      const add = (amount: number) =>
        staging.at(slot) && this.set(slot, amount + (staging.stacks.get(slot)?.amount ?? 0));
      element.onclick = () => add(Infinity);
      element.oncontextmenu = () => void add(1);
    }
    const slots = el("div.slots", {}, ...this.slots.buttons);
    this.grid = el("section.basket", {}, el("h3", {}, say("ui.action.inventory")), slots, this.hint);
    this.draw();
  }

  update(): void {
    if (this.staging.prune()) {
      this.draw();
      this.onChange();
    }
    this.slots.update(null);
  }

  private set(slot: number, amount: number): void {
    const fits = this.staging.set(slot, amount);
    this.hint.classList.toggle("trouble", !fits);
    setText(this.hint, fits ? say("ui.basket.hint") : say("ui.basket.full", { count: this.mostStacks }));
    this.draw();
    if (fits) this.onChange();
  }

  private draw(): void {
    const rows = [...this.staging.stacks].map(([slot, stack]) => {
      const amount = el("input", { type: "number", min: "1", value: String(stack.amount) });
      amount.ariaLabel = say("ui.inventory.amount");
      // Not by `set`, whose drawing would take away the field and whatever is being clicked.
      amount.onchange = () => {
        this.staging.set(slot, Math.max(amount.valueAsNumber || 1, 1));
        amount.value = String(this.staging.stacks.get(slot)?.amount);
        this.onChange();
      };
      const remove = button("×", () => this.set(slot, 0), ".quiet");
      remove.ariaLabel = say("ui.basket.remove");
      return this.prices.row(stack, el("span.times", {}, amount, remove));
    });
    fill(this.picked, ...rows, !rows.length && el("p.dim", {}, say("ui.basket.nothing")));
  }
}
