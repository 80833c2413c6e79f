/** One rig's state, supplies and cargo, beside the player's inventory. */

import type { Game } from "../../game";
import { stackOf } from "../../play/inventory";
import {
  type Cargo,
  FUEL_ITEM,
  INVENTORY_SLOTS,
  type Instruments,
  PLATE_ITEM,
  type Tend,
} from "../../protocol/messages.gen";
import type { View } from "../../render/view";
import type { Rig } from "../../rigs/rigs";
import { button, type Child, el, enabledIf, fill, whenChanged } from "../dom";
import { Outcome } from "../outcome";
import type { Screen } from "../screens";
import { Slots } from "../slots";
import { listOf, nameOf, say } from "../words";

type Deed = (step: Exclude<Tend["step"], "open">, isPossible?: boolean, weapon?: number) => HTMLElement;

export function titleOfRig({ type, model }: Rig): string {
  return type ? nameOf("item", type.item) : model;
}

export function rigScreen(game: Game, view: View, rig: Rig, close: () => void): Screen {
  const [{ session, rigs, crew, inventory }, outcome, { entity }] = [game, new Outcome(game), rig];
  const [{ dials }, { visit }, whom] = [crew, session, { seen_in: session.visit, entity }];
  const tend = (step: Tend["step"], weapon: number | null = null) =>
    outcome.ask({ type: "tend", ...whom, step, weapon });
  const haul = (way: "stow" | "loot", slot: number | null, amount: number | null = null) =>
    outcome.ask({ type: "haul", ...whom, way, slot, amount });
  const deed: Deed = (step, isPossible = true, weapon) => {
    const made = button(say(`ui.rig.do.${step}`), () => tend(step, weapon));
    return enabledIf(isPossible, Object.assign(made, { name: `${step}${weapon ?? ""}` }));
  };
  const [state, hold] = [el("section.state"), el("div")];
  let shown: Cargo | undefined;
  const held = { version: 0, at: (slot: number) => stackOf(shown?.slots[slot]) };
  const slotsOf = (way: "stow" | "loot", count: number, source: typeof held) => {
    const slots = new Slots(game, view, count, source);
    for (const [slot, element] of slots.buttons.entries()) {
      element.onclick = () => source.at(slot) && haul(way, slot);
      element.oncontextmenu = () => source.at(slot) && haul(way, slot, Math.ceil((source.at(slot)?.amount ?? 0) / 2));
    }
    return slots;
  };
  const carried = slotsOf("stow", INVENTORY_SLOTS, inventory);
  let inside = slotsOf("loot", 0, held);
  const redraw = whenChanged(
    () => [dials.instruments.get(entity), rig.isLocked, rig.crew, rig.carrier, loadsOf(game, rig), inventory.version],
    () => {
      const { name } = (state.querySelector(":focus") ?? {}) as HTMLButtonElement;
      fill(state, ...describe(game, rig, dials.instruments.get(entity), deed));
      if (name) state.querySelector<HTMLElement>(`[name=${name}]`)?.focus();
    },
  );
  const update = () => {
    if (rigs.all.get(entity) !== rig || session.visit !== visit) return close();
    if (dials.cargo.get(entity) !== shown) [shown, held.version] = [dials.cargo.get(entity), held.version + 1];
    if (shown && shown.slots.length !== inside.buttons.length) {
      inside = slotsOf("loot", shown.slots.length, held);
      const all = [
        button(say("ui.container.take_all"), () => haul("loot", null)),
        button(say("ui.container.stow_all"), () => haul("stow", null)),
      ];
      fill(
        hold,
        el("h3", {}, say("ui.rig.cargo")),
        el("div.slots.inside", {}, ...inside.buttons),
        el("div.row", {}, ...all),
      );
    }
    inside.update(null);
    carried.update(null);
    redraw();
  };
  tend("open");
  const pack = el("section", {}, hold, ...carried.grids);
  const content = [el("div.columns.garage", {}, state, pack), outcome.root];
  return { name: "inventory", title: titleOfRig(rig), content, update };
}

/** The rack of each, or null for the chain. */
function loadsOf({ rigs }: Game, rig: Rig): Array<number | null> {
  return [...rigs.all.values()].filter(({ carrier }) => carrier === rig.entity).map(({ rack }) => rack);
}

function line(label: string, note: string, value: number, most: number, action: Child): HTMLElement {
  const words = el("span.label", {}, el("bdi", {}, label), el("small.dim", {}, note));
  const figure = el("span.figure", {}, `${value} / ${most}`, el("progress", { max: most || 1, value }));
  return el("div.row", {}, words, figure, action);
}

function describe(game: Game, rig: Rig, told: Instruments | undefined, deed: Deed): Child[] {
  const [{ type }, { packs, inventory, rigs, session }] = [rig, game];
  const owner = el("p.dim", {}, say("ui.rig.owner"), " ", el("bdi", {}, rig.owner));
  if (!type || !told) return [owner, rig.isInert && el("p", {}, nameOf("reason", "rig_inert")), deed("pack")];
  const [{ values }, loads, { totals }] = [type, loadsOf(game, rig), inventory];
  const note = (text: string) => (session.rules.creative ? "" : text);
  const stock = (item: string) =>
    note(say("ui.rig.stock", { item: nameOf("item", item), count: totals.get(item) ?? 0 }));
  const nameOfPart = (key: string) => nameOf(game.catalogue.items.has(key) ? "item" : "item_group", key);
  const arms = type.batteries.flatMap(({ weapon: id }, n) => {
    const [weapon, rounds] = [packs.index.weapons.get(id), told.rounds[n] ?? 0];
    if (!weapon?.maxammo) return [];
    const price = note(say("ui.rig.price", { count: weapon.suppliednum, items: listOf(weapon.price, nameOfPart) }));
    const rearm = deed("rearm", rounds < weapon.maxammo, n);
    return line(weapon.displayname, weapon.price.length ? price : "", rounds, weapon.maxammo, rearm);
  });
  const isShort = type.batteries.some(
    ({ weapon }, n) => told.rounds[n] < (packs.index.weapons.get(weapon)?.maxammo ?? 0),
  );
  const fuelNote = told.cans ? say("ui.rig.flowing", { count: told.cans }) : stock(FUEL_ITEM);
  const hasTroops = values.enableparachuting || values.addrepellinghook.length > 0;
  return [
    owner,
    told.trouble !== "no_fuel" && told.trouble && el("p.trouble", {}, nameOf("reason", told.trouble)),
    line(
      say("ui.gauge.hull"),
      stock(PLATE_ITEM),
      told.health,
      values.maxhp,
      deed("repair", told.health < values.maxhp),
    ),
    values.maxfuel > 0 &&
      line(
        say("ui.gauge.fuel"),
        fuelNote,
        told.fuel,
        values.maxfuel,
        deed("refuel", told.fuel + told.cans < values.maxfuel),
      ),
    el("div.magazines", {}, ...arms),
    (values.enableejectionseat || values.enableparachuting) &&
      el("p.dim", {}, say("ui.rig.parachutes", { count: told.parachutes })),
    el(
      "div.deeds",
      {},
      arms.length > 1 && Object.assign(deed("rearm", isShort), { textContent: say("ui.rig.do.rearm_all") }),
      type.paints.length > 1 && deed("paint"),
      deed(rig.isLocked ? "unlock" : "lock"),
      values.addrack.length > 0 && deed("load"),
      (rig.rack !== null || loads.some((rack) => rack !== null)) && deed("release"),
      deed(loads.includes(null) ? "unhook" : "hook"),
      hasTroops && rig === rigs.own && deed("drop"),
      deed("pack", rig !== rigs.own),
    ),
  ];
}
