/** A factory's terminal: its recipes, and claiming it. */

import type { Game } from "../game";
import { Means } from "../play/means";
import { ACCESS_ITEM } from "../protocol/messages.gen";
import type { View } from "../render/view";
import type { Point } from "../world/torus";
import { recipeBook } from "./craftingScreen";
import { button, el, setText } from "./dom";
import { Outcome } from "./outcome";
import type { Screen } from "./screens";
import { nameOf, say } from "./words";

export function factoryScreen(game: Game, view: View, spot: Point): Screen {
  const [[x, y, z], outcome, owner] = [spot, new Outcome(game), el("span.label.dim")];
  const recipes = game.survey.recipesAt(spot).flatMap((key) => game.catalogue.recipes.get(key) ?? []);
  const book = recipeBook(game, view, recipes);
  const claim = button(say("ui.factory.claim"), () => outcome.ask({ type: "use", x, y, z }));
  claim.disabled = !new Means(game).count(ACCESS_ITEM);
  const update = (elapsedS: number) => {
    const name = game.belongings.landmarks.get(spot.join())?.owner;
    claim.hidden = Boolean(name);
    setText(
      owner,
      name ? say("ui.factory.owner", { name }) : say("ui.factory.unclaimed", { name: nameOf("item", ACCESS_ITEM) }),
    );
    book.update(elapsedS);
  };
  const content = [book.root, el("hr"), el("div.row.passage", {}, owner, claim), outcome.root];
  return { name: "factory", title: nameOf("ui.marker", "factory"), content, update };
}
