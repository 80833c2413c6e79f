/** Every item, for the taking, in creative play. */

import type { Game } from "../game";
import { plain } from "../play/means";
import type { View } from "../render/view";
import { el } from "./dom";
import { drawIcon } from "./icons";
import { Outcome } from "./outcome";
import type { Screen } from "./screens";
import { folded, nameOf, say } from "./words";

export function creativeScreen(game: Game, view: View): Screen {
  const [outcome, items] = [new Outcome(game), [...game.catalogue.items.values()]];
  const entries = items.map(({ key, stack, category }) => {
    const name = nameOf("item", key);
    const element = el(
      "button.slot",
      { type: "button", title: name, ariaLabel: name },
      drawIcon(plain(key), game.catalogue, view.wardrobe),
    );
    // Where a recipe has the item's key, the server follows it, and it may make several at a time.
    const each = game.catalogue.recipes.get(key)?.amount ?? 1;
    const take = (most: number) => {
      const times = Math.max(Math.floor(most / each), 1);
      outcome.ask({ type: "craft", recipe: key, times, at: null }, () =>
        say("ui.creative.taken", { count: times * each, name }),
      );
    };
    element.onclick = () => take(stack);
    element.oncontextmenu = () => take(1);
    return { element, category, name: folded(name) };
  });
  const groups = [...new Set(items.map(({ category }) => category))].map((category) => {
    const members = entries.filter((entry) => entry.category === category);
    const slots = el("div.slots", {}, ...members.map(({ element }) => element));
    return { members, element: el("section", {}, el("h4", {}, nameOf("ui.category", category)), slots) };
  });
  const search = el("input", {
    type: "text",
    placeholder: say("ui.creative.search"),
    ariaLabel: say("ui.creative.search"),
  });
  search.oninput = () => {
    for (const { element, name } of entries) element.hidden = !name.includes(folded(search.value));
    for (const { element, members } of groups) element.hidden = members.every((member) => member.element.hidden);
  };
  const content = [
    el("div.stacked", {}, search),
    el("div.catalogue", {}, ...groups.map(({ element }) => element)),
    el("p.dim", {}, say("ui.creative.hint")),
    outcome.root,
  ];
  return { name: "crafting", title: say("ui.creative.title"), content };
}
