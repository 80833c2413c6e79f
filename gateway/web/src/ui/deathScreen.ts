/** Tells a player who has died why, and where their things are. */

import type { Game } from "../game";
import type { Died } from "../protocol/messages.gen";
import { button, el } from "./dom";
import { drawSign } from "./markers";
import { nameOfSpecies } from "./meeting";
import type { Screen } from "./screens";
import { nameOf, say } from "./words";

export function deathScreen(game: Game, { cause, by, capsule }: Died, close: () => void): Screen {
  const species = cause === "player" ? undefined : game.survey.species.get(by);
  const killer = species ? nameOfSpecies(species) : by;
  const content = [
    el("p", {}, nameOf("ui.death", cause), killer && " (", killer && el("bdi", {}, killer), killer && ")"),
    capsule
      ? el(
          "p.row",
          {},
          drawSign("capsule"),
          el("span.label", {}, say("ui.death.capsule", { place: capsule.join(" ") })),
        )
      : el("p.dim", {}, say("ui.death.kept")),
    button(say("ui.death.go_on"), close, ".main"),
  ];
  return { name: "death", title: say("ui.death.title"), content };
}
