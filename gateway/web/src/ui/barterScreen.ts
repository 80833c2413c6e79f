/** The offers of a trader's ship, or of a kiosk. */

import type { Game } from "../game";
import { MARKET } from "../play/means";
import type { View } from "../render/view";
import { recipeBook } from "./craftingScreen";
import type { Screen } from "./screens";

/** theme: null for a kiosk, which stands in for every vendor. */
export function barterScreen(game: Game, view: View, title: string, theme: string | null): Screen {
  const offers = [...game.catalogue.recipes.values()].filter(
    ({ station, vendor }) => station === MARKET && (theme === null || vendor === null || vendor === theme),
  );
  const { root, update } = recipeBook(game, view, offers);
  return { name: "talk", title, content: [root], update };
}
