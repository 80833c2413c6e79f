/** Reads the index of one generation of packs, which `shared/packs/bundle.py` describes. */

import type { ItemType, RecipeType } from "../protocol/messages.gen";
import type { Digest, HudCommand, RigType, ThrowableValues, WeaponValues } from "./definitions";

export interface PackItem extends ItemType {
  /** By language. */
  names: Record<string, string>;
  picture: Digest | null;
}

/** Every `values` is whole, with its defaults. */
export interface Index {
  vehicles: Map<string, RigType>;
  weapons: Map<string, WeaponValues>;
  throwables: Map<string, { item: string; values: ThrowableValues }>;
  huds: Map<string, HudCommand[]>;
  /** By path under the pack's assets. */
  files: Map<string, Digest | null>;
  items: PackItem[];
  recipes: RecipeType[];
}

export const NO_PACKS: Index = readIndex("{}");

export function readIndex(json: string): Index {
  const { defaults, vehicles, weapons, throwables, huds, files, items = [], recipes = [] } = JSON.parse(json);
  // Maps, since an id may be `constructor`.
  const table = <Given, Read>(given: Record<string, Given> = {}, read: (each: Given) => Read) =>
    new Map(Object.entries(given).map(([id, each]) => [id, read(each)]));
  const whole = <T extends { values: object }>(each: T, kind: string): T => ({
    ...each,
    values: { ...defaults[kind], ...each.values },
  });
  return {
    vehicles: table(vehicles, (each: RigType) => whole(each, each.kind)),
    weapons: table(weapons, (each: { values: WeaponValues }) => whole(each, "weapons").values),
    throwables: table(throwables, (each: { item: string; values: ThrowableValues }) => whole(each, "throwables")),
    huds: new Map(Object.entries(huds ?? {})),
    files: new Map(Object.entries(files ?? {})),
    items: items.map((item: PackItem) => ({ ...item, type: "item_type" })),
    recipes: recipes.map((recipe: RecipeType) => ({ ...recipe, type: "recipe_type" })),
  };
}
