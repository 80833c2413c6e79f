/** Tells a player who has died, or lost their ship, why and what is left. */

import type { Game } from "../game";
import type { Died, ShipLost } from "../protocol/messages.gen";
import type { Settings } from "../store/settings";
import { button, el } from "./dom";
import { keyNames } from "./keyNames";
import { drawSign } from "./markers";
import { nameOfSpecies } from "./meeting";
import type { Screen } from "./screens";
import { nameOf, say, textOf } from "./words";

export function shipLostScreen({ by, wrecked }: ShipLost, settings: Settings, close: () => void): Screen {
  const cause = /^(hostile|rock)\./.test(by) ? textOf(by) : by;
  const content = [
    el("p", {}, say("ui.flight.lost_to"), " (", el("bdi", {}, cause), ")"),
    el("p.dim", {}, say(wrecked ? "ui.flight.wrecked" : "ui.flight.restored", keyNames(settings))),
    button(say("ui.death.go_on"), close, ".main"),
  ];
  return { name: "death", title: say("ui.flight.lost"), content };
}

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
