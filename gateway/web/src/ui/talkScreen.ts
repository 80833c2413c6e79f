/** A word with a settler, and a vendor's offers. */

import type { Game } from "../game";
import { MARKET } from "../play/means";
import { hashOf } from "../render/patterns";
import type { View } from "../render/view";
import type { Other } from "../world/others";
import { recipeBook } from "./craftingScreen";
import { el, setText } from "./dom";
import { flavourLine } from "./flavour";
import { Outcome } from "./outcome";
import type { Screen } from "./screens";
import { nameOf, say } from "./words";

const LORE = ["wreck", "vault", "factory", "machines", "fruit", "taming"] as const;

export function talkScreen(game: Game, view: View, other: Other): Screen {
  const [outcome, words, standing] = [new Outcome(game), el("blockquote.passage", {}, "…"), el("p.dim")];
  const offers = [...game.catalogue.recipes.values()].filter(
    ({ station, vendor }) => station === MARKET && (vendor === null || vendor === other.model),
  );
  const book = other.kind === "vendor" ? recipeBook(game, view, offers) : null;
  game.belongings.greeting = null;
  outcome.ask({ type: "talk", seen_in: game.session.visit, entity: other.entity });
  const update = (elapsedS: number) => {
    const { greeting } = game.belongings;
    book?.update(elapsedS);
    if (greeting?.entity !== other.entity) return;
    const rank = greeting.rank === "known" || greeting.rank === "trusted" ? greeting.rank : "stranger";
    const hello = say(`ui.greeting.${rank}`, { place: greeting.settlement, name: game.session.welcome?.name ?? "" });
    setText(
      words,
      `${hello} ${say(book ? "ui.greeting.vendor" : `ui.lore.${LORE[hashOf(other.name) % LORE.length]}`)}`,
    );
    setText(
      standing,
      say("ui.standing", { place: greeting.settlement, rank: say(`ui.rank.${rank}`), count: greeting.standing }),
    );
  };
  const title = `${other.name} · ${book ? say("ui.barter.vendor", { name: nameOf("vendor", other.model) }) : say("ui.settler")}`;
  const aside = flavourLine(game.session, "settler", other.name);
  return { name: "talk", title, content: [words, aside, standing, book?.root, outcome.root], update };
}
