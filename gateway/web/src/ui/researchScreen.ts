/** The blueprints, by category, and what each takes and gives. */

import type { Game } from "../game";
import type { BlueprintType } from "../protocol/messages.gen";
import type { View } from "../render/view";
import { button, type Child, el, fill, setText } from "./dom";
import { describeItem } from "./itemFacts";
import { condition, Prices } from "./prices";
import type { Screen } from "./screens";
import { listOf, nameOf, say } from "./words";

export function researchScreen(game: Game, view: View): Screen {
  const [prices, blueprints] = [new Prices(game, view), [...game.catalogue.blueprints.values()]];
  const [knowledge, details, status] = [el("h3"), el("div"), el("p.status.trouble", { role: "status" })];
  const unlockedBy = (key: string) => [
    ...new Set([...game.catalogue.recipes.values()].filter((each) => each.blueprint === key).map(({ item }) => item)),
  ];
  let chosen: BlueprintType | null = null;

  const entries = blueprints.map((blueprint) => {
    const [state, [product]] = [el("small.dim"), unlockedBy(blueprint.key)];
    const words = el("span.label", {}, nameOf("blueprint", blueprint.key), state);
    const element = el("button.choice", { type: "button" }, product && prices.icon(product), words);
    element.onclick = () => {
      chosen = blueprint;
      fill(status);
      draw();
    };
    return { blueprint, element, state };
  });

  function describe(blueprint: BlueprintType): Child[] {
    const [{ key, needs, cost }, { means }] = [blueprint, prices];
    const research = () =>
      game.session.submit({ type: "research", blueprint: key }, (refusal) =>
        fill(status, refusal && nameOf("reason", refusal)),
      );
    const takes = [
      el("h4", {}, say("ui.research.cost")),
      condition(
        game.belongings.progress.knowledge >= blueprint.knowledge,
        say("ui.research.needs", { count: blueprint.knowledge }),
      ),
      ...needs.map((each) =>
        condition(means.knows(each), say("ui.crafting.blueprint", { name: nameOf("blueprint", each) })),
      ),
      ...prices.lines(cost),
      Object.assign(button(say("ui.research.do"), research, ".main"), { disabled: !means.mayResearch(blueprint) }),
    ];
    return [
      el("h3", {}, nameOf("blueprint", key)),
      el("h4", {}, say("ui.research.unlocks")),
      ...unlockedBy(key).map((item) => {
        const facts = el("div.dim", {}, describeItem(game.catalogue.items.get(item)));
        return el("div.row", {}, prices.icon(item), el("div.label", {}, prices.name(item), facts));
      }),
      ...(means.knows(key) ? [el("p.status", {}, say("ui.research.done"))] : takes),
    ];
  }

  function obstacleTo(blueprint: BlueprintType): string {
    const { means } = prices;
    if (means.mayResearch(blueprint)) return say("ui.research.ready");
    const earlier = blueprint.needs.filter((each) => !means.knows(each)).map((each) => nameOf("blueprint", each));
    if (earlier.length) return say("ui.research.after", { names: earlier.join(", ") });
    if (game.belongings.progress.knowledge < blueprint.knowledge)
      return say("ui.research.needs", { count: blueprint.knowledge });
    const lacking = blueprint.cost.filter(([item, amount]) => means.count(item) < amount);
    return say("ui.research.lacks", { items: listOf(lacking, (item) => prices.name(item)) });
  }

  function draw(): void {
    setText(knowledge, say("ui.research.knowledge", { count: game.belongings.progress.knowledge }));
    for (const { blueprint, element, state } of entries) {
      const isKnown = prices.means.knows(blueprint.key);
      element.ariaPressed = String(blueprint === chosen);
      element.classList.toggle("here", isKnown);
      element.classList.toggle("lacking", !isKnown && !prices.means.mayResearch(blueprint));
      setText(state, isKnown ? say("ui.research.done") : obstacleTo(blueprint));
    }
    fill(details, ...(chosen ? describe(chosen) : [el("p.dim", {}, say("ui.research.hint"))]));
  }

  // Sorted once, so that nothing moves from under the pointer.
  const headingOf = (blueprint: BlueprintType) =>
    !game.session.rules.creative && prices.means.mayResearch(blueprint)
      ? say("ui.research.possible")
      : nameOf("blueprint_category", blueprint.category);
  const list = [...new Set([say("ui.research.possible"), ...blueprints.map(headingOf)])].flatMap((heading) => {
    const under = entries.filter(({ blueprint }) => headingOf(blueprint) === heading);
    under.sort((a, b) => a.blueprint.knowledge - b.blueprint.knowledge);
    return under.length ? [el("h4", {}, heading), ...under.map(({ element }) => element)] : [];
  });
  const book = el("section", {}, knowledge, el("div.book", {}, ...list));
  return {
    name: "research",
    title: say("ui.action.research"),
    content: [el("div.columns", {}, book, el("section.details", {}, details, status))],
    update: (elapsedS) => prices.update(elapsedS) && draw(),
  };
}
