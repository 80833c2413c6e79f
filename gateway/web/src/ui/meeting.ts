/** What can be done with a creature, a person, a vehicle or a relic, and the words for it. */

import type { Game } from "../game";
import type { Encounter } from "../play/encounters";
import {
  RELIC_BLOCKS,
  SCAN_BLOCKS,
  type Species,
  TAMING_BLOCKS,
  TRADE_BLOCKS,
  VEHICLE_BLOCKS,
  VENDOR_BLOCKS,
} from "../protocol/messages.gen";
import type { Other } from "../world/others";
import { listOf, nameOf, say, textOf } from "./words";

export type Meeting = "scan" | "talk" | "tame" | "companion" | "mount" | "deal" | "examine";

/** Habitats that an animal could not leave to follow anybody. */
const UNTAMEABLE = ["water", "lava"];

export function meetingWith(game: Game, { other }: Pick<Encounter, "other">): Meeting | null {
  const { hands, suit, session, streaming, walker, survey, belongings } = game;
  const blocks = streaming.terrain.torus.distance(walker.body.position, other.position);
  const [{ kind }, isOwn] = [other, other.name === session.welcome?.name];
  const isTameable = !UNTAMEABLE.includes(survey.species.get(other.model)?.habitat ?? "");
  const mayTame =
    isTameable &&
    kind === "animal" &&
    blocks <= TAMING_BLOCKS &&
    suit.gear("translator") > 0 &&
    !hands.selectedItem?.block;
  const mayScan = hands.selectedItem?.scan && survey.species.has(other.model) && blocks <= SCAN_BLOCKS;
  if (mayScan && !(mayTame && belongings.progress.scanned.includes(other.model))) return "scan";
  if (kind === "settler" || kind === "vendor") return blocks <= VENDOR_BLOCKS ? "talk" : null;
  if (kind === "player") return blocks <= TRADE_BLOCKS && hands.selectedItem?.block == null ? "deal" : null;
  if (kind === "relic") return blocks <= RELIC_BLOCKS ? "examine" : null;
  if (kind === "vehicle") return isOwn && blocks <= VEHICLE_BLOCKS ? "mount" : null;
  if (kind === "companion")
    return isOwn && blocks <= TAMING_BLOCKS && hands.selectedItem?.block == null ? "companion" : null;
  return mayTame ? "tame" : null;
}

export function nameOfSpecies({ key, name }: Species): string {
  return name || textOf(key);
}

export function nameOfOther({ survey }: Game, { kind, name, model }: Other): string {
  const species = survey.species.get(model);
  return species ? nameOfSpecies(species) : kind === "vehicle" ? nameOf("item", model) : name;
}

export function temperOf({ temper }: Species): string {
  return nameOf("ui.temper", temper);
}

/** What a scan tells. */
export function factsOf(species: Species): string[] {
  const { habitat, active, temper, health, drops } = species;
  const life = [temperOf(species), nameOf("ui.habitat", habitat), nameOf("ui.active", active)];
  return [
    temper === "machine" ? "" : `${life.join(", ")}.`,
    say("ui.scan.health", { count: Math.round(health) }),
    drops.length ? say("ui.scan.drops", { items: listOf(drops) }) : "",
  ].filter(Boolean);
}
