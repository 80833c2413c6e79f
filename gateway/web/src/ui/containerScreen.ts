/** A container beside the player's inventory. It shows only what the server has stored. */

import type { Game } from "../game";
import { stackOf } from "../play/inventory";
import { type BlockType, type Contents, INVENTORY_SLOTS } from "../protocol/messages.gen";
import type { View } from "../render/view";
import type { Point } from "../world/torus";
import { button, el, fill, setText } from "./dom";
import type { Screen } from "./screens";
import { Slots } from "./slots";
import { nameOf, say } from "./words";

export function containerScreen(game: Game, view: View, spot: Point, block: BlockType, close: () => void): Screen {
  const [[x, y, z], status] = [spot, el("p.status.trouble", { role: "status" })];
  let [shown, visit]: [Contents | null, number] = [null, game.belongings.contents ? game.session.visit : -1];
  const held = {
    version: 0,
    at: (slot: number) => stackOf(shown?.slots[slot]),
  };
  const pointed = el("p.pointed");
  const onAnswer = (refusal: string | null) => fill(status, refusal && nameOf("reason", refusal));
  const move = (type: "stow" | "loot", slot: number | null, amount: number | null = null) =>
    game.session.submit({ type, x, y, z, slot, amount }, onAnswer);
  const size = block.slots || (game.ships.own?.hold.length ?? 0);
  const [inside, carried] = [new Slots(game, view, size, held), new Slots(game, view, INVENTORY_SLOTS)];
  for (const [type, slots, source] of [
    ["loot", inside, held],
    ["stow", carried, game.inventory],
  ] as const) {
    for (const [slot, element] of slots.buttons.entries()) {
      element.onpointerenter = element.onfocus = () => setText(pointed, source.at(slot) ? element.title : "");
      element.onpointerleave = () => setText(pointed, "");
      element.onclick = () => source.at(slot) && move(type, slot);
      element.oncontextmenu = (event) => {
        const stack = source.at(slot);
        event.preventDefault();
        if (stack) move(type, slot, Math.ceil(stack.amount / 2));
      };
    }
  }
  const update = () => {
    const { contents } = game.belongings;
    if (visit !== game.session.visit) game.session.submit({ type: "open", x, y, z }, onAnswer);
    visit = game.session.visit;
    if (contents && contents !== shown && [contents.x, contents.y, contents.z].join() === spot.join()) {
      shown = contents;
      held.version++;
      if (!contents.slots.length) close();
    }
    if ([inside.update(null), carried.update(null)].includes(true)) setText(pointed, "");
  };
  const content = [
    el(
      "div.columns",
      {},
      el(
        "section",
        {},
        el("div.slots.inside", {}, ...inside.buttons),
        el(
          "div.row",
          {},
          button(say("ui.container.take_all"), () => move("loot", null)),
          button(say("ui.container.stow_all"), () => move("stow", null)),
        ),
        pointed,
      ),
      el(
        "section",
        {},
        ...carried.grids,
        el("p.dim", {}, say("ui.container.hint"), block.use === "hold" && ` ${say("ui.container.hold")}`),
        status,
      ),
    ),
  ];
  return { name: "inventory", title: nameOf("block", block.key), content, update };
}
