/** The missions: taking them on, how they stand, and handing them in. */

import type { Game } from "../game";
import { type Standing, standingsOf } from "../play/missions";
import type { Mission } from "../protocol/messages.gen";
import type { View } from "../render/view";
import { button, type Child, el, fill } from "./dom";
import { Outcome } from "./outcome";
import { condition, Prices } from "./prices";
import type { Screen } from "./screens";
import { objectiveText } from "./tracker";
import { listOf, nameOf, say } from "./words";

export function missionsScreen(game: Game, view: View): Screen {
  const [prices, outcome, list, details] = [new Prices(game, view), new Outcome(game), el("div.book"), el("div")];
  let chosen: string | undefined;

  function describe({ mission, objectives, state }: Standing): Child[] {
    const [{ key, rewards, needs, repeats }, { board }] = [mission, prices.means];
    const isAtBoard = game.isAboard || board !== null;
    const act = (step: Mission["step"], isPossible: boolean) => {
      const wish = { type: "mission", mission: key, step, at: game.isAboard ? null : board } as const;
      const onDone = () => step === "finish" && say("ui.missions.paid", { items: listOf(rewards) });
      const element = button(
        say(`ui.missions.${step}`),
        () => outcome.ask(wish, onDone),
        step === "abandon" ? ".quiet" : ".main",
      );
      return Object.assign(element, { disabled: !isPossible });
    };
    const isTaken = state === "active" || state === "ready";
    const aims = objectives.map((each) => {
      const parts = [prices.icon(each.item), el("span.label", {}, objectiveText(each))];
      return isTaken
        ? condition(each.has >= each.needs, ...parts, `${each.has} / ${each.needs}`)
        : el("div.row", {}, ...parts, `× ${each.needs}`);
    });
    return [
      el("h3", {}, nameOf("mission", key)),
      el("p.dim", {}, nameOf("mission_text", key)),
      ...aims,
      el("h4", {}, say(repeats ? "ui.missions.reward_each" : "ui.missions.reward")),
      ...rewards.map(([item, count]) =>
        el("div.row", {}, prices.icon(item), el("span.label", {}, prices.name(item)), `× ${count}`),
      ),
      state === "locked" &&
        condition(false, say("ui.missions.needs", { names: needs.map((each) => nameOf("mission", each)).join(", ") })),
      (state === "open" || state === "ready") && !isAtBoard && condition(false, nameOf("reason", "needs_board")),
      state === "open" && act("accept", isAtBoard),
      isTaken && el("div.row", {}, act("finish", isAtBoard && state === "ready"), act("abandon", true)),
    ];
  }

  function draw(): void {
    const standings = standingsOf(game.catalogue.missions.values(), game.belongings.missions, (item) =>
      prices.means.count(item),
    );
    chosen ??= standings.at(0)?.mission.key;
    const entries = standings.map(({ mission: { key, objectives }, state }) => {
      const words = el("span.label", {}, nameOf("mission", key), el("small.dim", {}, say(`ui.missions.${state}`)));
      const element = el(
        "button.choice",
        { type: "button", ariaPressed: String(key === chosen) },
        prices.icon(objectives[0][1]),
        words,
      );
      element.classList.toggle("here", state === "ready" || state === "active");
      element.classList.toggle("lacking", state === "locked" || state === "done");
      element.onclick = () => {
        chosen = key;
        outcome.clear();
        draw();
        list.querySelector<HTMLElement>("[aria-pressed=true]")?.focus();
      };
      return element;
    });
    const standing = standings.find(({ mission }) => mission.key === chosen);
    fill(list, ...entries);
    fill(details, ...(standing ? describe(standing) : []));
  }

  return {
    name: "missions",
    title: say("ui.action.missions"),
    content: [el("div.columns", {}, list, el("section.details", {}, details, outcome.root))],
    update: (elapsedS) => prices.update(elapsedS) && draw(),
  };
}
