/** The recipe book. */

import type { Game } from "../game";
import { MARKET } from "../play/means";
import { MAX_CRAFTS, type RecipeType } from "../protocol/messages.gen";
import type { View } from "../render/view";
import { button, el, fill, setText } from "./dom";
import { describeItem } from "./itemFacts";
import { condition, Prices } from "./prices";
import type { Screen } from "./screens";
import { folded, listOf, nameOf, say } from "./words";

/** A list of no more than these needs no search. */
const FEW = 12;

export function craftingScreen(game: Game, view: View): Screen {
  const { root, update } = recipeBook(game, view, [...game.catalogue.recipes.values()]);
  return { name: "crafting", title: say("ui.action.crafting"), content: [root], update };
}

export function recipeBook(
  game: Game,
  view: View,
  recipes: RecipeType[],
): { root: HTMLElement; update: (elapsedS: number) => void } {
  const prices = new Prices(game, view);
  const search = el("input", { type: "text", placeholder: say("ui.crafting.search"), oninput: () => drawList() });
  search.ariaLabel = search.placeholder;
  const onlyPossible = el("input", { type: "checkbox", onchange: () => drawList() });
  const times = el("input", { type: "number", min: "1", max: String(MAX_CRAFTS), value: "1", required: true });
  const [list, needs, status] = [el("div.book"), el("div"), el("p.status", { role: "status" })];
  const stationName = ({ station, vendor }: RecipeType) => {
    if (station === MARKET)
      return vendor ? say("ui.barter.vendor", { name: nameOf("vendor", vendor) }) : say("ui.barter.any");
    const block = game.catalogue.blocks.find((each) => each && station && each.station === station);
    return block ? nameOf("block", block.key) : say("ui.crafting.by_hand");
  };
  const isShort = recipes.length <= FEW;
  let chosen = (isShort && (recipes.find((each) => prices.means.timesFor(each)) ?? recipes.at(0))) || null;
  list.classList.toggle("short", isShort);

  const entries = recipes.map((recipe) => {
    const inputs = listOf(recipe.inputs, (name) => prices.name(name));
    const hasRival = recipes.some((each) => each !== recipe && each.item === recipe.item);
    const words = el(
      "span.label",
      {},
      prices.name(recipe.item),
      el("small.dim", {}, isShort ? inputs : hasRival ? `${stationName(recipe)} · ${inputs}` : stationName(recipe)),
    );
    const element = el(
      "button.choice",
      { type: "button", ariaPressed: String(recipe === chosen) },
      prices.icon(recipe.item),
      words,
    );
    element.onclick = () => {
      [chosen, times.value] = [recipe, "1"];
      fill(status);
      for (const each of entries) each.element.ariaPressed = String(each.recipe === recipe);
      drawDetails();
    };
    const names = [recipe.item, ...recipe.inputs.map(([name]) => name)].map((name) => folded(prices.name(name)));
    return { recipe, element, names };
  });

  function drawList(): void {
    const [sought, focused] = [folded(search.value), document.activeElement];
    const shown = entries.flatMap(({ recipe, element, names }) => {
      const [isPossible, match] = [prices.means.timesFor(recipe) > 0, names.findIndex((name) => name.includes(sought))];
      element.classList.toggle("lacking", !isPossible);
      const rank = 4 * Math.sign(match) + 2 * Number(!isPossible) + Number(!prices.means.knows(recipe.blueprint));
      return match < 0 || (onlyPossible.checked && !isPossible) ? [] : [{ element, rank }];
    });
    const sorted = shown.sort((a, b) => a.rank - b.rank).map(({ element }) => element);
    fill(list, ...sorted, !shown.length && el("p.dim", {}, say("ui.crafting.none")));
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  }

  function craft(): void {
    if (!chosen || !times.reportValidity()) return;
    const [{ key, item, amount, station }, count] = [chosen, times.valueAsNumber];
    const at = prices.means.stations.get(station ?? "") ?? null;
    game.walker.report();
    game.session.submit({ type: "craft", recipe: key, times: count, at }, (refusal) => {
      const made = say(station === MARKET ? "ui.barter.made" : "ui.crafting.made", {
        count: count * amount,
        name: prices.name(item),
      });
      status.classList.toggle("trouble", refusal !== null);
      fill(status, refusal ? nameOf("reason", refusal) : made);
    });
  }

  const make = button(say("ui.crafting.make"), craft, ".main");
  const most = button(say("ui.crafting.most"), () => {
    times.valueAsNumber = (chosen && prices.means.timesFor(chosen)) || 1;
    drawDetails();
  });
  const controls = el("div", {}, el("div.row", {}, el("label.times", {}, say("ui.crafting.times"), times), most), make);
  times.oninput = drawDetails;

  function drawDetails(): void {
    controls.hidden = !chosen;
    if (!chosen) {
      fill(needs, el("p.dim", {}, say("ui.crafting.hint")));
      return;
    }
    const [{ item, amount, inputs, station, blueprint }, { means }] = [chosen, prices];
    const count = times.validity.valid ? times.valueAsNumber : 1;
    setText(make, say(station === MARKET ? "ui.barter.do" : "ui.crafting.make"));
    make.disabled = means.timesFor(chosen) < count;
    fill(
      needs,
      el("h3.row", {}, prices.icon(item), el("span.label", {}, `${amount * count} × ${prices.name(item)}`)),
      el("p.dim", {}, describeItem(game.catalogue.items.get(item))),
      ...prices.lines(inputs, count),
      station && condition(means.isAtStation(chosen), say("ui.crafting.station", { name: stationName(chosen) })),
      blueprint &&
        condition(means.knows(blueprint), say("ui.crafting.blueprint", { name: nameOf("blueprint", blueprint) })),
    );
  }

  const update = (elapsedS: number) => {
    if (!prices.update(elapsedS)) return;
    drawList();
    drawDetails();
  };
  const book = el(
    "section.stacked",
    {},
    ...(isShort ? [] : [search, el("label", {}, onlyPossible, say("ui.crafting.possible"))]),
    list,
  );
  const pooled = game.isAtShip && el("p.dim", {}, say("ui.container.hold"));
  return { root: el("div.columns", {}, book, el("section.details", {}, pooled, needs, controls, status)), update };
}
