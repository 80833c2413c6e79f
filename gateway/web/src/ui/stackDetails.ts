/** What can be done with some of a stack: using, restyling, taking apart and destroying. */

import type { Game } from "../game";
import type { OnAnswer } from "../net/numbered";
import { HOTBAR_SLOTS, type Stack } from "../play/inventory";
import { Means } from "../play/means";
import { type BlockType, NO_COLOUR, SHAPES } from "../protocol/messages.gen";
import type { View } from "../render/view";
import { button, type Child, cssColour, el, fill, setText } from "./dom";
import { drawIcon, stackName } from "./icons";
import { describeItem } from "./itemFacts";
import { listOf, nameOf, say } from "./words";

export function stackDetails(game: Game, view: View, slot: number, stack: Stack, onAnswer: OnAnswer): Child[] {
  const [block, wish, means] = [game.catalogue.placedBy(stack.item), { ...stack }, new Means(game)];
  const item = game.catalogue.items.get(stack.item);
  const most = String(stack.amount);
  const count = el("input", { type: "number", min: "1", max: most, value: most, required: true });
  const act = (label: string, work: (amount: number) => void, style: "" | ".main" = "") =>
    button(label, () => count.reportValidity() && work(count.valueAsNumber), style);

  const restyle = (amount: number) =>
    game.session.submit(
      { type: "restyle", slot, amount, shape: wish.shape, tint: wish.tint, glow: wish.glow },
      onAnswer,
    );
  const dismantle = act(say("ui.inventory.dismantle"), (amount) => {
    const at = new Means(game).stations.get("workshop");
    if (at) game.session.submit({ type: "disassemble", slot, amount, at }, onAnswer);
    else onAnswer("needs_station");
  });
  const discard = act(say("ui.inventory.discard"), (amount) => {
    if (discard.textContent === say("ui.inventory.sure"))
      game.session.submit({ type: "discard", slot, amount }, onAnswer);
    discard.disabled = discard.textContent === say("ui.inventory.sure");
    setText(discard, say("ui.inventory.sure"));
  });
  const takeInHand = () => {
    const free = game.inventory.all.slice(0, HOTBAR_SLOTS).indexOf(null);
    if (free >= 0) game.inventory.select(free);
    game.session.submit({ type: "move_stack", slot, to_slot: game.inventory.selected, amount: stack.amount }, onAnswer);
  };
  const returns = el("p.dim");
  const showReturns = () => {
    const items = listOf(means.returnsOf(stack.item, count.valueAsNumber));
    dismantle.hidden = !items;
    setText(returns, items && say("ui.inventory.returns", { items }));
  };
  count.oninput = showReturns;
  showReturns();

  const styles = block && (block.shapeable || block.tintable) ? styleChoices(game, view, block, wish) : [];
  return [
    el("h3", {}, stackName(stack, SHAPES)),
    el("p.dim", {}, describeItem(item)),
    item?.use === "consume" &&
      button(say("ui.hint.use"), () => game.session.submit({ type: "activate", slot, at: null }, onAnswer), ".main"),
    slot >= HOTBAR_SLOTS && Boolean(block || item?.use || item?.scan) && button(say("ui.inventory.hold"), takeInHand),
    ...styles,
    el("label.row", {}, say("ui.inventory.amount"), count),
    styles.length > 0 && act(say("ui.inventory.apply"), restyle, ".main"),
    el("div.row", {}, dismantle, discard),
    returns,
  ];
}

/** They change `wish`. */
function styleChoices(game: Game, view: View, block: BlockType, wish: Stack): Child[] {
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
  drawShapes();
  return [shapes, ...(block.tintable ? [colourRow("tint"), colourRow("glow")] : [])];
}
