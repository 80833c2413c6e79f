/** The lines that say what something takes, and whether the player has it. */

import type { Game } from "../game";
import type { Stack } from "../play/inventory";
import { type Amounts, Means, plain } from "../play/means";
import { SHAPES } from "../protocol/messages.gen";
import type { View } from "../render/view";
import { type Child, el } from "./dom";
import { drawIcon, stackName } from "./icons";
import { nameOf, say } from "./words";

const LOOK_EVERY_S = 0.2;

export class Prices {
  means: Means;
  private key = "";
  private restS = 0;

  constructor(
    private readonly game: Game,
    private readonly view: View,
  ) {
    this.means = new Means(game);
  }

  /** Returns whether the player's means have changed. */
  update(elapsedS: number): boolean {
    this.restS -= elapsedS;
    if (this.restS > 0) return false;
    [this.restS, this.means] = [LOOK_EVERY_S, new Means(this.game)];
    const [earlier, key] = [this.key, this.means.key];
    this.key = key;
    return key !== earlier;
  }

  name(itemOrGroup: string): string {
    return nameOf(this.game.catalogue.items.has(itemOrGroup) ? "item" : "item_group", itemOrGroup);
  }

  icon(itemOrGroup: string): HTMLElement {
    const { catalogue } = this.game;
    const member = [...catalogue.items.values()].find(({ groups }) => groups.includes(itemOrGroup));
    return this.badge(plain(member?.key ?? itemOrGroup));
  }

  badge(stack: Stack): HTMLElement {
    return el("span.badge", {}, drawIcon(stack, this.game.catalogue, this.view.wardrobe));
  }

  row(stack: Stack, amount: Child = `× ${stack.amount}`): HTMLElement {
    return el("div.row", {}, this.badge(stack), el("span.label", {}, stackName(stack, SHAPES)), amount);
  }

  /** What a module or a ship takes. */
  design({ blueprint, cost }: { blueprint: string | null; cost: Amounts }): Child[] {
    if (this.game.session.rules.creative) return [];
    return [
      el("h4", {}, say("ui.research.cost")),
      ...this.lines(cost),
      blueprint &&
        condition(this.means.knows(blueprint), say("ui.crafting.blueprint", { name: nameOf("blueprint", blueprint) })),
    ];
  }

  lines(price: Amounts, times = 1): HTMLElement[] {
    return price.map(([name, amount]) => {
      const held = this.means.count(name);
      const count = el("span", {}, `${held} / ${amount * times}`);
      return condition(held >= amount * times, this.icon(name), el("span.label", {}, this.name(name)), count);
    });
  }
}

export function condition(isMet: boolean, ...content: Child[]): HTMLElement {
  return el(isMet ? "div.row.condition" : "div.row.condition.lacking", {}, ...content);
}
