/** The content and the bodies that come with `welcome`, and what follows from them. */

import type { Dispatch } from "../net/dispatch";
import {
  type BlockType,
  type BlueprintType,
  type Body,
  type CraftType,
  HAND_HIT_S,
  type ItemType,
  type MissionType,
  type ModuleType,
  type RecipeType,
  type ShipType,
  type StarSystem,
  TOOL_HIT_S,
} from "../protocol/messages.gen";

/** Stands in for a block that the galaxy holds and the server's content has lost. */
const UNKNOWN: BlockType = {
  ...{ type: "block_type", id: -1, key: "bedrock", solid: true, liquid: false, mineable: false, hardness: 0 },
  ...{ tool: null, tier: 0, drops: [], colour: 0xb040b0, emission: 0, tintable: false, shapeable: false },
  ...{ hosts: [], texture: "stripe", station: null, slots: 0, landmark: null, use: null, door: null },
  ...{ shape: 0, climb: false, flammable: false, heat: 0 },
};

/** A way to mine a block: the slot to hold, and the pace that it gives. */
export interface Grip {
  slot: number;
  hits: number;
  hitS: number;
}

/** One of an item's numbers, such as `damage`; 0 if it has none. */
export function figureOf(item: ItemType | ModuleType | null | undefined, name: string): number {
  return item?.figures.find(([each]) => each === name)?.[1] ?? 0;
}

/** It has neither ground nor sky. */
export function isVoid(body: Body | undefined): boolean {
  return body?.kind === "space" || body?.kind === "station";
}

export class Catalogue {
  readonly blocks: BlockType[] = [];
  readonly items = new Map<string, ItemType>();
  /** Of those items of packs that have their own. */
  readonly pictures = new Map<string, () => Promise<ImageBitmap | null>>();
  readonly recipes = new Map<string, RecipeType>();
  readonly blueprints = new Map<string, BlueprintType>();
  readonly missions = new Map<string, MissionType>();
  readonly ships = new Map<string, ShipType>();
  readonly modules = new Map<string, ModuleType>();
  /** By `<kind>.<key>`. */
  readonly crafts = new Map<string, CraftType>();
  readonly systems = new Map<string, StarSystem>();
  readonly bodies = new Map<string, Body>();

  constructor(dispatch: Dispatch) {
    dispatch.on("block_type", (block) => {
      this.blocks[block.id] = block;
    });
    dispatch.on("item_type", (item) => this.items.set(item.key, item));
    dispatch.on("recipe_type", (recipe) => this.recipes.set(recipe.key, recipe));
    dispatch.on("blueprint_type", (blueprint) => this.blueprints.set(blueprint.key, blueprint));
    dispatch.on("mission_type", (mission) => this.missions.set(mission.key, mission));
    dispatch.on("ship_type", (ship) => this.ships.set(ship.key, ship));
    dispatch.on("module_type", (module) => this.modules.set(module.key, module));
    dispatch.on("craft_type", (craft) => this.crafts.set(`${craft.kind}.${craft.key}`, craft));
    dispatch.on("star_system", (system) => this.systems.set(system.id, system));
    dispatch.on("body", (body) => this.bodies.set(body.id, body));
  }

  block(id: number): BlockType {
    return this.blocks[id] ?? UNKNOWN;
  }

  /** Its space, which stands for the star, and all that is in it. */
  bodiesOf(system: string): Body[] {
    return [...this.bodies.values()].filter((body) => body.system === system);
  }

  /** Across, in blocks, of a rock or a hostile; 0 for anything else, which the server takes for a point. */
  sizeOf({ kind, model }: { kind: string; model: string }): number {
    return this.crafts.get(`${kind}.${model}`)?.size ?? 0;
  }

  placedBy(item: string): BlockType | null {
    const id = this.items.get(item)?.block ?? null;
    return id === null ? null : this.block(id);
  }

  /** The quickest way with any of the items, which are given by slot. */
  bestGrip(block: BlockType, items: Array<string | undefined>): Grip | undefined {
    const grips = items.flatMap((key, slot) => {
      const item = this.items.get(key ?? "");
      const tool = item?.tool ? item : null;
      if ((tool?.tier ?? 0) < block.tier || (block.tool && block.tool !== tool?.tool)) return [];
      const hits = Math.max(1, Math.ceil(block.hardness / (tool?.power ?? 1) - 1e-9));
      return [{ slot, hits, hitS: tool ? TOOL_HIT_S : HAND_HIT_S }];
    });
    return grips.sort((a, b) => a.hits * a.hitS - b.hits * b.hitS)[0];
  }
}
