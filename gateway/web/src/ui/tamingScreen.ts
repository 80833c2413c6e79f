/** Winning an animal over by answering its moods, and letting it go again. */

import type { Game } from "../game";
import type { Mood, Tame } from "../protocol/messages.gen";
import type { View } from "../render/view";
import type { Other } from "../world/others";
import { button, el, fill } from "./dom";
import { factsOf, nameOfOther } from "./meeting";
import { Outcome } from "./outcome";
import { Prices } from "./prices";
import type { Screen } from "./screens";
import { nameOf, say } from "./words";

const ENDS = ["tamed", "fled", "enraged"];

export function tamingScreen(game: Game, view: View, other: Other, close: () => void): Screen {
  const [outcome, prices, scene] = [new Outcome(game), new Prices(game, view), el("div")];
  const whom = { seen_in: game.session.visit, entity: other.entity };
  const answer = (answer: Tame["answer"], bait: string | null = null) =>
    outcome.ask({ type: "tame", ...whom, answer, bait });
  let shown: Mood | null = null;

  const draw = ({ mood, bait, right, needed, forgives }: Mood) => {
    const words = el("blockquote", {}, nameOf("ui.mood", mood));
    if (ENDS.includes(mood)) return fill(scene, words, button(say("ui.resume"), close, ".main"));
    const feed = button(say("ui.taming.feed"), () => answer("feed", bait));
    feed.disabled = !prices.means.count(bait) && !game.session.rules.creative;
    const others = (["calm", "approach", "back_off"] as const).map((each) =>
      button(say(`ui.taming.${each}`), () => answer(each)),
    );
    fill(
      scene,
      words,
      el("div.answers", {}, feed, ...others),
      el("label.row", {}, say("ui.taming.trust", { right, needed }), el("progress", { max: needed, value: right })),
      el(
        "div.row",
        {},
        prices.icon(bait),
        el("span.label", {}, say("ui.taming.bait", { name: prices.name(bait), count: prices.means.count(bait) })),
      ),
      el("p.dim", {}, say("ui.taming.forgives", { count: forgives })),
    );
  };
  game.belongings.mood = null;
  answer("greet");
  const update = (elapsedS: number) => {
    const [{ mood }, hasChanged] = [game.belongings, prices.update(elapsedS)];
    if (mood?.entity !== other.entity || (mood === shown && !hasChanged)) return;
    shown = mood;
    draw(mood);
  };
  return { name: "taming", title: nameOfOther(game, other), content: [scene, outcome.root], update };
}

export function companionScreen(game: Game, other: Other, close: () => void): Screen {
  const [outcome, species] = [new Outcome(game), game.survey.species.get(other.model)];
  const wish = {
    type: "tame",
    seen_in: game.session.visit,
    entity: other.entity,
    answer: "release",
    bait: null,
  } as const;
  const content = [
    el("p", {}, say("ui.companion.about")),
    species && el("p.dim", {}, factsOf(species).join(" ")),
    button(say("ui.companion.release"), () => outcome.ask(wish, close)),
    outcome.root,
  ];
  return { name: "taming", title: nameOfOther(game, other), content };
}
