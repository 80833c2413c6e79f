/** What is the player's on this body: the ship, the vehicle and the companions. */

import type { Game } from "../game";
import type { Wish } from "../net/numbered";
import { COMPANIONS_PER_WORLD, RECALL_ENERGY, VEHICLE_BLOCKS } from "../protocol/messages.gen";
import { figureOf } from "../world/catalogue";
import type { Point } from "../world/torus";
import { button, type Child, el, fill } from "./dom";
import { wayTo } from "./markers";
import { nameOfOther } from "./meeting";
import { Outcome } from "./outcome";
import type { Screen } from "./screens";
import { nameOf, say } from "./words";

export function shipScreen(game: Game, close: () => void): Screen {
  const [outcome, body] = [new Outcome(game), el("div")];
  const offsetTo = (at: Point) => game.streaming.terrain.torus.offset(game.walker.body.position, at);
  const whereIs = (at: Point) => wayTo({ dx: offsetTo(at)[0], dz: offsetTo(at)[2] });
  const act = (label: string, isPossible: boolean, wish: Wish, onDone?: () => void) =>
    Object.assign(
      button(label, () => outcome.ask(wish, onDone)),
      { disabled: !isPossible },
    );

  function ship(): Child[] {
    const [{ own }, { isAboard }] = [game.ships, game];
    if (!own) return [];
    const hold = say("ui.ship.hold", {
      count: own.hold.filter(Boolean).length,
      slots: game.catalogue.ships.get(own.model)?.hold ?? 0,
    });
    const where = isAboard ? say("ui.aboard") : own.at ? whereIs(own.at) : say("ui.ship.orbit");
    return [
      el("h3", {}, nameOf("ship", own.model)),
      el("p", {}, `${where} · ${hold}`),
      el("p.dim", {}, say("ui.ship.about")),
      el(
        "div.answers",
        {},
        act(say("ui.ship.call"), !isAboard, { type: "call_ship" }, close),
        act(say("ui.ship.recall", { count: RECALL_ENERGY }), !isAboard && own.at !== null, { type: "recall" }, close),
      ),
    ];
  }

  function vehicle(): Child[] {
    if (!game.suit.vehicle) return [];
    const { item, at, hull, fuel, riding } = game.suit.vehicle;
    const type = game.catalogue.items.get(item ?? "");
    const [isNear, isWhole] = [
      riding || Math.hypot(...offsetTo(at)) <= VEHICLE_BLOCKS,
      fuel >= 1 && hull >= figureOf(type, "hull"),
    ];
    const state = say("ui.vehicle.state", {
      hull: Math.ceil(hull),
      most: figureOf(type, "hull"),
      fuel: Math.ceil(100 * fuel),
    });
    const step = riding ? "dismount" : "mount";
    return [
      el("h3", {}, nameOf("item", item ?? "")),
      el("p", {}, isNear ? state : `${whereIs(at)} · ${state}`),
      el("p.dim", {}, say("ui.vehicle.about", { name: nameOf("item", type?.fuel ?? "") })),
      el(
        "div.answers",
        {},
        act(say(`ui.vehicle.${step}`), isNear, { type: "ride", step }, close),
        act(say("ui.vehicle.service"), isNear && !isWhole, { type: "ride", step: "service" }),
        act(say("ui.vehicle.pack"), isNear && isWhole, { type: "ride", step: "pack" }),
      ),
    ];
  }

  function companions(): Child[] {
    const own = game.others.ofKind("companion").filter(({ name }) => name === game.session.welcome?.name);
    if (!own.length) return [];
    return [
      el("h3", {}, say("ui.companion.title", { count: own.length, most: COMPANIONS_PER_WORLD })),
      el("p", {}, own.map((other) => nameOfOther(game, other)).join(", ")),
      el("p.dim", {}, say("ui.companion.about")),
    ];
  }

  const update = () => {
    const fresh = el("div", {}, ...ship(), ...vehicle(), ...companions());
    if (!fresh.isEqualNode(body)) fill(body, ...fresh.childNodes);
  };
  return { name: "ship", title: say("ui.action.ship"), content: [body, outcome.root], update };
}
