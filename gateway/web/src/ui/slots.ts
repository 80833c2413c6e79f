/** A run of inventory slots, redrawn only where they have changed. */

import type { Game } from "../game";
import type { Index } from "../packs/index";
import { HOTBAR_SLOTS, type Inventory } from "../play/inventory";
import { SHAPES } from "../protocol/messages.gen";
import type { View } from "../render/view";
import { el, fill } from "./dom";
import { drawIcon, stackName } from "./icons";
import { say } from "./words";

export class Slots {
  readonly buttons: HTMLButtonElement[];
  private readonly drawn: string[] = [];
  private version = -1;
  private index: Index | null = null;

  constructor(
    private readonly game: Game,
    private readonly view: View,
    count: number,
    private readonly source: Pick<Inventory, "version" | "at"> = game.inventory,
  ) {
    this.buttons = Array.from({ length: count }, () => el("button.slot", { type: "button" }));
  }

  /** Of a whole inventory: the backpack and the hotbar, each under its heading. */
  get grids(): HTMLElement[] {
    return [
      el("h3", {}, say("ui.inventory.backpack")),
      el("div.slots", {}, ...this.buttons.slice(HOTBAR_SLOTS)),
      el("h3", {}, say("ui.inventory.hotbar")),
      el("div.slots", {}, ...this.buttons.slice(0, HOTBAR_SLOTS)),
    ];
  }

  /** Returns whether the inventory has changed. */
  update(marked: number | null): boolean {
    const [inventory, { catalogue, packs }] = [this.source, this.game];
    for (const [slot, element] of this.buttons.entries()) element.classList.toggle("marked", slot === marked);
    if (packs.index !== this.index) this.drawn.length = 0;
    else if (inventory.version === this.version) return false;
    [this.version, this.index] = [inventory.version, packs.index];
    for (const [slot, element] of this.buttons.entries()) {
      const stack = inventory.at(slot);
      if (this.drawn[slot] === JSON.stringify(stack)) continue;
      this.drawn[slot] = JSON.stringify(stack);
      element.title = element.ariaLabel = stack
        ? `${stackName(stack, SHAPES)} × ${stack.amount}`
        : say("ui.inventory.empty");
      const amount = stack && stack.amount > 1 && el("span.amount", {}, String(stack.amount));
      fill(element, stack && drawIcon(stack, catalogue, this.view.wardrobe), amount);
    }
    return true;
  }
}
