/** The ship screen's pages for modules and for the fleet. */

import type { Game } from "../game";
import type { Wish } from "../net/numbered";
import {
  type Fleet,
  MAX_HOLD_SLOTS,
  type ModuleType,
  SHIP_SPEED,
  SHIPS_PER_PLAYER,
  type ShipType,
} from "../protocol/messages.gen";
import { figureOf } from "../world/catalogue";
import { Chooser, type Entry } from "./chooser";
import { button, type Child, el, enabledIf, whenChanged } from "./dom";
import { condition, type Prices } from "./prices";
import type { Pane } from "./tabs";
import { decimal, listOf, nameOf, say } from "./words";

const GUN = ["damage", "range", "cooldown_s"] as const;
const GAINS = ["hold", "hull", "shield", "regain", "radar"] as const;
const ABILITIES = ["rocks_only", "tractor", "dock", "jump", "autopilot"] as const;

function factsOf({ catalogue }: Game, module: ModuleType): string {
  const has = (name: string) => figureOf(module, name) > 0;
  const count = (name: string, factor = 1) => ({ count: decimal(factor * figureOf(module, name), 2) });
  const block = module.station && catalogue.blocks.find((each) => each?.station === module.station);
  return [
    ...GUN.filter(has).map((name) => say(`ui.figure.${name}`, count(name))),
    ...GAINS.filter(has).map((name) => say(`ui.module.${name}`, count(name))),
    ...ABILITIES.filter(has).map((name) => say(`ui.module.${name}`)),
    has("evasion") && say("ui.module.evasion", count("evasion", 100)),
    block && say("ui.module.station", { name: nameOf("block", block.key) }),
  ]
    .filter(Boolean)
    .join(" · ");
}

function lacksShip({ means }: Prices): Child {
  return !means.isAtShip && condition(false, say("ui.ship.needs_ship"));
}

function paneOf(game: Game, prices: Prices, chooser: Chooser, entries: () => Entry[]): Pane {
  const read = () => [prices.means.key, game.voyage.fleet, game.session.rules, game.session.world, game.ships.own?.at];
  return { content: [chooser.root], update: whenChanged(read, () => chooser.show(entries())) };
}

export function modulesPane(game: Game, prices: Prices): Pane {
  const chooser = new Chooser(game);

  function entry(module: ModuleType): Entry & { rank: number } {
    const [{ key, mandatory }, { means }] = [module, prices];
    const [isFitted, isPossible, title] = [
      game.voyage.modules.includes(key),
      means.mayBuild(module),
      nameOf("module", key),
    ];
    const ask = (step: "fit" | "remove") => () =>
      chooser.outcome.ask({ type: "refit", module: key, step }, () => say(`ui.module.${step}_done`, { name: title }));
    const fitting = () => [
      ...prices.design(module),
      lacksShip(prices),
      enabledIf(isPossible, button(say("ui.module.fit"), ask("fit"), ".main")),
    ];
    const removing = () =>
      mandatory
        ? [el("p.dim", {}, nameOf("reason", "fixed_part"))]
        : [
            el("p.dim", {}, say("ui.module.about_remove")),
            lacksShip(prices),
            enabledIf(means.isAtShip, button(say("ui.module.remove"), ask("remove"))),
          ];
    const describe = () => [el("p", {}, factsOf(game, module)), ...(isFitted ? removing() : fitting())];
    const state = isFitted ? (mandatory ? "built_in" : "fitted") : isPossible ? "possible" : "not_fitted";
    const rank = ["possible", "fitted", "not_fitted", "built_in"].indexOf(state);
    return {
      key,
      title,
      note: say(`ui.module.${state}`),
      tone: isFitted ? "here" : !isPossible && "lacking",
      describe,
      rank,
    };
  }

  return paneOf(game, prices, chooser, () =>
    [...game.catalogue.modules.values()].map(entry).sort((a, b) => a.rank - b.rank),
  );
}

export function fleetPane(game: Game, prices: Prices): Pane {
  const [chooser, { catalogue, voyage }] = [new Chooser(game), game];
  const act = (label: string, isPossible: boolean, wish: Wish, done: string) =>
    enabledIf(
      isPossible,
      button(label, () => chooser.outcome.ask(wish, () => done), ".main"),
    );

  function figures(type: ShipType | undefined, modules: string[]): Child[] {
    if (!type) return [];
    const total = (name: "hull" | "shield" | "hold") =>
      modules.reduce((sum, key) => sum + figureOf(catalogue.modules.get(key), name), type[name]);
    const [hull, shield, hold] = [total("hull"), total("shield"), Math.min(total("hold"), MAX_HOLD_SLOTS)];
    const extras = modules.filter((key) => !catalogue.modules.get(key)?.mandatory).map((key) => nameOf("module", key));
    return [
      el("p", {}, say("ui.fleet.figures", { hull, shield, hold, speed: decimal(SHIP_SPEED * type.speed, 1) })),
      el("p.dim", {}, extras.join(", ")),
    ];
  }

  function owned([model, modules, isWrecked]: Fleet["ships"][0], number: number): Entry {
    const [title, { stored }] = [nameOf("ship", model), voyage.fleet];
    const obstacle = game.isInSpace
      ? say("ui.fleet.not_in_space")
      : game.ships.own?.at && !game.isAboard && nameOf("reason", "not_aboard");
    const switching = () => [
      el("p.dim", {}, stored.length ? say("ui.fleet.stored", { items: listOf(stored) }) : say("ui.fleet.about_holds")),
      obstacle && condition(false, obstacle),
      act(
        say("ui.fleet.switch"),
        !obstacle,
        { type: "switch_ship", number },
        say("ui.fleet.switched", { name: title }),
      ),
    ];
    const describe = () => [...figures(catalogue.ships.get(model), modules), ...(number ? switching() : [])];
    const note = [say(number ? "ui.fleet.in_hangar" : "ui.fleet.in_use"), isWrecked && say("ui.fleet.wrecked")];
    return { key: String(number), title, note: note.filter(Boolean).join(" · "), tone: !number && "here", describe };
  }

  function design(type: ShipType): Entry {
    const [title, hasRoom] = [nameOf("ship", type.key), voyage.fleet.ships.length < SHIPS_PER_PLAYER];
    const isPossible = hasRoom && prices.means.mayBuild(type);
    const describe = () => [
      ...figures(type, type.modules),
      ...prices.design(type),
      hasRoom ? lacksShip(prices) : condition(false, nameOf("reason", "too_many_ships")),
      act(
        say("ui.fleet.build"),
        isPossible,
        { type: "build_ship", model: type.key },
        say("ui.fleet.built", { name: title }),
      ),
    ];
    return { key: `new.${type.key}`, title, note: say("ui.fleet.design"), tone: !isPossible && "lacking", describe };
  }

  const designs = () => [...catalogue.ships.values()].filter(({ cost }) => cost.length).map(design);
  return paneOf(game, prices, chooser, () => [...voyage.fleet.ships.map(owned), ...designs()]);
}
