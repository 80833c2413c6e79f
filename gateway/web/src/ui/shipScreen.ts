/** What is the player's: the ship with its modules, the fleet, the vehicle and the companions. */

import type { Game } from "../game";
import type { Wish } from "../net/numbered";
import type { Amounts } from "../play/means";
import {
  COMPANIONS_PER_WORLD,
  PATCH_ITEM,
  PLATE_HULL,
  PLATE_ITEM,
  RECALL_ENERGY,
  VEHICLE_BLOCKS,
} from "../protocol/messages.gen";
import type { View } from "../render/view";
import { figureOf } from "../world/catalogue";
import type { Point } from "../world/torus";
import { button, type Child, el, enabledIf, fill, whenChanged } from "./dom";
import { wayTo } from "./markers";
import { nameOfOther } from "./meeting";
import { Outcome } from "./outcome";
import { condition, Prices } from "./prices";
import type { Screen } from "./screens";
import { fleetPane, modulesPane } from "./shipyard";
import { type Pane, Tabs } from "./tabs";
import { listOf, nameOf, say } from "./words";

export function shipScreen(game: Game, view: View, close: () => void): Screen {
  const prices = new Prices(game, view);
  const panes = {
    ship: () => overview(game, prices, close),
    modules: () => modulesPane(game, prices),
    fleet: () => fleetPane(game, prices),
  };
  const tabs = new Tabs(panes, (name) => say(`ui.tab.${name}`), "ship");
  const update = (elapsedS: number) => {
    prices.update(elapsedS);
    tabs.update(elapsedS);
  };
  return { name: "ship", title: say("ui.action.ship"), content: [tabs.root], update };
}

function overview(game: Game, prices: Prices, close: () => void): Pane {
  const [outcome, body] = [new Outcome(game), el("section.berth")];
  const offsetTo = (at: Point) => game.streaming.terrain.torus.offset(game.walker.body.position, at);
  const whereIs = (at: Point) => wayTo({ dx: offsetTo(at)[0], dz: offsetTo(at)[2] });
  const act = (label: string, isPossible: boolean, wish: Wish, onDone?: () => void) =>
    enabledIf(
      isPossible,
      button(label, () => outcome.ask(wish, onDone)),
    );

  function takeOff(): void {
    const { walker, body, hands } = game;
    if (body && walker.destination === null) walker.travel(body.system, hands.onRefusal, { type: "launch" });
    close();
  }

  function ship(): Child[] {
    const [{ own }, { isAboard, isAtShip }, { helm }] = [game.ships, game, game.voyage.flight];
    if (!own) return [];
    const kind = game.body?.kind;
    const hold = say("ui.ship.hold", { count: own.hold.filter(Boolean).length, slots: own.hold.length });
    const away = kind === "station" ? say("ui.ship.hangar") : own.at ? whereIs(own.at) : say("ui.ship.orbit");
    const where = helm ? say("ui.ship.at_helm") : isAboard ? say("ui.aboard") : away;
    const recall = act(
      say("ui.ship.recall", { count: RECALL_ENERGY }),
      !isAboard && own.at !== null,
      { type: "recall" },
      close,
    );
    const step = helm ? "leave" : "take";
    const obstacle = !(game.session.rules.free_flight || kind === "station")
      ? "ruled_out"
      : game.voyage.fleet.ships[0]?.[2] && kind !== "station"
        ? "ship_wrecked"
        : !isAtShip && "not_aboard";
    const launch = enabledIf(!obstacle, button(say("ui.ship.launch"), takeOff));
    const steer = act(say(`ui.ship.helm_${step}`), isAboard, { type: "helm", step }, close);
    const [first, isOnGround] = [kind === "space" ? steer : launch, kind !== "space" && kind !== "station"];
    first.classList.add("main");
    return [
      el("h3", {}, nameOf("ship", own.model)),
      el("p", {}, `${where} · ${hold}`),
      el(
        "div.answers",
        {},
        first,
        isOnGround && act(say("ui.ship.call"), !isAboard, { type: "call_ship" }, close),
        kind !== "station" && recall,
      ),
      kind !== "space" && obstacle && el("p.dim", {}, say("ui.ship.no_launch", { reason: nameOf("reason", obstacle) })),
      isOnGround && !isAboard && el("p.dim", {}, say("ui.ship.about")),
    ];
  }

  /** Each is an item, and how many the whole repair takes. */
  function wants(): Amounts {
    const { hull, most_hull } = game.voyage.flight;
    const all: Amounts = [
      [PLATE_ITEM, Math.ceil((most_hull - hull) / PLATE_HULL)],
      [PATCH_ITEM, game.belongings.gaps],
    ];
    return all.filter(([, amount]) => amount > 0);
  }

  function repairs(): Child[] {
    const [price, { means }, { gaps }, { creative }] = [wants(), prices, game.belongings, game.session.rules];
    if (!price.length) return [el("p.dim", {}, say("ui.repair.whole"))];
    const isPossible = means.isAtShip && (creative || price.some(([item]) => means.count(item) > 0));
    return [
      gaps > 0 && el("p.trouble", {}, say("ui.repair.gaps", { count: gaps })),
      ...(creative ? [] : [...prices.lines(price), el("p.dim", {}, say("ui.repair.about", { count: PLATE_HULL }))]),
      !means.isAtShip && condition(false, say("ui.ship.needs_ship")),
      act(say("ui.repair.do"), isPossible, { type: "repair" }),
    ];
  }

  function cargo(): Child[] {
    const totals = new Map<string, number>();
    for (const [item, amount] of game.ships.own?.hold.filter((stack) => stack !== null) ?? [])
      totals.set(item, amount + (totals.get(item) ?? 0));
    return totals.size ? [el("h3", {}, say("ui.ship.cargo")), el("p.dim", {}, listOf([...totals]))] : [];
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

  const [mending, gauges] = [el("div"), el("div")];
  const drawGauges = () => {
    const { hull, most_hull, shield, most_shield } = game.voyage.flight;
    fill(gauges, gauge(say("ui.gauge.hull"), hull, most_hull), gauge(say("ui.ship.shield"), shield, most_shield));
  };
  const redraws = [
    whenChanged(() => game.voyage.flight, drawGauges),
    whenChanged(
      () => [wants(), prices.means.key, game.session.rules],
      () => fill(mending, ...repairs()),
    ),
  ];
  const update = () => {
    const fresh = el("section.berth", {}, ...ship(), ...cargo(), ...vehicle(), ...companions());
    if (!fresh.isEqualNode(body)) fill(body, ...fresh.childNodes);
    for (const redraw of redraws) redraw();
  };
  const state = el("section.details", {}, el("h3", {}, say("ui.repair.title")), gauges, mending);
  return { content: [el("div.columns", {}, body, state), outcome.root], update };
}

function gauge(label: string, value: number, max: number): HTMLElement {
  return el("label.gauge", {}, label, el("span", {}, `${value} / ${max}`), el("progress", { max: max || 1, value }));
}
