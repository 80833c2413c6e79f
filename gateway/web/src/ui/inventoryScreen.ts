/** The inventory: moving stacks, and choosing one to work on. */

import type { Game } from "../game";
import type { OnAnswer } from "../net/numbered";
import { INVENTORY_SLOTS } from "../protocol/messages.gen";
import type { View } from "../render/view";
import { el, fill } from "./dom";
import type { Screen } from "./screens";
import { Slots } from "./slots";
import { stackDetails } from "./stackDetails";
import { nameOf, say } from "./words";

export function inventoryScreen(game: Game, view: View): Screen {
  const slots = new Slots(game, view, INVENTORY_SLOTS);
  const [details, status] = [el("section.details"), el("p.status.trouble", { role: "status" })];
  let picked: number | null = null;
  const onAnswer: OnAnswer = (refusal) => fill(status, refusal && nameOf("reason", refusal));
  const pick = (slot: number | null) => {
    const stack = slot === null ? null : game.inventory.at(slot);
    picked = stack && slot;
    fill(
      details,
      ...(stack && slot !== null
        ? stackDetails(game, view, slot, stack, onAnswer)
        : [el("p.dim", {}, say("ui.inventory.hint"))]),
    );
  };
  const move = (slot: number, to_slot: number, share: number) => {
    const amount = Math.ceil((game.inventory.at(slot)?.amount ?? 0) * share);
    const [source, target] = [game.inventory.at(slot), game.inventory.at(to_slot)];
    const isAlike =
      source && target && JSON.stringify({ ...source, amount: 0 }) === JSON.stringify({ ...target, amount: 0 });
    const room = isAlike ? (game.catalogue.items.get(target.item)?.stack ?? 1) - target.amount : amount;
    if (amount && slot !== to_slot)
      game.session.submit({ type: "move_stack", slot, to_slot, amount: Math.min(amount, room || amount) }, onAnswer);
    pick(null);
  };
  for (const [slot, element] of slots.buttons.entries()) {
    element.draggable = true;
    element.onclick = () => (picked === null ? pick(slot) : move(picked, slot, 1));
    element.oncontextmenu = (event) => {
      event.preventDefault();
      if (picked !== null) move(picked, slot, 0.5);
    };
    element.ondragstart = () => pick(slot);
    element.ondragover = (event) => event.preventDefault();
    element.ondrop = () => picked !== null && move(picked, slot, 1);
  }
  pick(null);
  const grids = el("section", {}, ...slots.grids, status);
  const update = () => slots.update(picked) && pick(picked);
  return {
    name: "inventory",
    title: say("ui.action.inventory"),
    content: [el("div.columns", {}, grids, details)],
    update,
  };
}
