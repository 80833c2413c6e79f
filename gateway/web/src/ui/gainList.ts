/** Lists what has just been mined, looted or received. */

import type { Game } from "../game";
import { plain } from "../play/means";
import type { View } from "../render/view";
import { el, fill } from "./dom";
import { drawIcon } from "./icons";
import { nameOf } from "./words";

const SHOWN = 4;

export class GainList {
  readonly root = el("div.gains");
  private drawn = "";

  constructor(
    private readonly game: Game,
    private readonly view: View,
  ) {}

  update(): void {
    const gains = [...this.game.gains.recent].slice(-SHOWN);
    const drawn = gains.map(([item, { amount, total }]) => [item, amount, total]).join();
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    const lines = gains.map(([item, { amount, total }]) =>
      el(
        "div",
        {},
        el("span.badge", {}, drawIcon(plain(item), this.game.catalogue, this.view.wardrobe)),
        `+${amount} ${nameOf("item", item)}`,
        total > amount && el("span.dim", {}, `(${total})`),
      ),
    );
    fill(this.root, ...lines);
  }
}
