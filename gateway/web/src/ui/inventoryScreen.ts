/** The inventory: moving stacks, and giving blocks a shape, a tint and a glow. */

import type { Game } from "../game";
import type { OnAnswer } from "../net/numbered";
import { HOTBAR_SLOTS, type Stack } from "../play/inventory";
import { INVENTORY_SLOTS, NO_COLOUR, SHAPES } from "../protocol/messages.gen";
import type { View } from "../render/view";
import { button, type Child, cssColour, el, fill } from "./dom";
import { drawIcon, stackName } from "./icons";
import type { Screen } from "./screens";
import { Slots } from "./slots";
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
        ? describe(game, view, slot, stack, onAnswer)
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
  const grids = el(
    "section",
    {},
    el("h3", {}, say("ui.inventory.backpack")),
    el("div.slots", {}, ...slots.buttons.slice(HOTBAR_SLOTS)),
    el("h3", {}, say("ui.inventory.hotbar")),
    el("div.slots", {}, ...slots.buttons.slice(0, HOTBAR_SLOTS)),
    status,
  );
  const update = () => slots.update(picked) && pick(picked);
  return {
    name: "inventory",
    title: say("ui.action.inventory"),
    content: [el("div.columns", {}, grids, details)],
    update,
  };
}

function describe(game: Game, view: View, slot: number, stack: Stack, onAnswer: OnAnswer): Child[] {
  const [block, wish] = [game.catalogue.placedBy(stack.item), { ...stack }];
  const heading = el("h3", {}, stackName(stack, SHAPES));
  if (!block?.shapeable && !block?.tintable) return [heading, el("p.dim", {}, say("ui.inventory.hint"))];
  const shapes = el("div.shapes");
  const drawShapes = () => {
    const choices = SHAPES.slice(0, block.shapeable ? undefined : 1).map((name, shape) => {
      const choice = el(shape === wish.shape ? "button.slot.marked" : "button.slot", {
        type: "button",
        title: nameOf("shape", name),
      });
      choice.append(drawIcon({ ...wish, shape }, game.catalogue, view.wardrobe));
      choice.onclick = () => {
        wish.shape = shape;
        drawShapes();
        shapes.querySelector<HTMLElement>(".marked")?.focus();
      };
      return choice;
    });
    fill(shapes, ...choices);
  };
  const colourRow = (key: "tint" | "glow") => {
    const isOn = el("input", { type: "checkbox", name: key, checked: wish[key] !== NO_COLOUR });
    const colour = el("input", {
      type: "color",
      ariaLabel: say(`ui.inventory.${key}`),
      value: cssColour(isOn.checked ? wish[key] : 0x4fc3f7),
    });
    const take = () => {
      wish[key] = isOn.checked ? Number.parseInt(colour.value.slice(1), 16) : NO_COLOUR;
      drawShapes();
    };
    isOn.onchange = take;
    colour.oninput = () => {
      isOn.checked = true;
      take();
    };
    return el("div.row", {}, el("label", {}, isOn, say(`ui.inventory.${key}`)), colour);
  };
  const amount = el("input", {
    type: "number",
    min: "1",
    max: String(stack.amount),
    value: String(stack.amount),
    required: true,
  });
  const apply = () => {
    const { shape, tint, glow } = wish;
    if (amount.reportValidity())
      game.session.submit({ type: "restyle", slot, amount: amount.valueAsNumber, shape, tint, glow }, onAnswer);
  };
  drawShapes();
  const colours = block.tintable ? [colourRow("tint"), colourRow("glow")] : [];
  return [
    heading,
    shapes,
    ...colours,
    el("label.row", {}, say("ui.inventory.amount"), amount),
    button(say("ui.inventory.apply"), apply, ".main"),
  ];
}
