/** What the player could make just now, judged as the server will. */

import type { Game } from "../game";
import {
  type BlockType,
  type BlueprintType,
  BOARD_BLOCKS,
  BODY_HEIGHT,
  CUBE,
  MAX_CRAFTS,
  NO_COLOUR,
  type RecipeType,
  STATION_BLOCKS,
  VENDOR_BLOCKS,
} from "../protocol/messages.gen";
import type { Point } from "../world/torus";
import { type Stack, stackOf } from "./inventory";

export type Amounts = Array<[string, number]>;

/** The stations that are a vendor or the ship, and a factory's terminal. */
export const [MARKET, FACTORY] = ["market", "factory"];

export type Surroundings = Pick<
  Game,
  "session" | "catalogue" | "streaming" | "walker" | "inventory" | "belongings" | "ships" | "others" | "survey"
>;

export function plain(item: string, amount = 1): Stack {
  return { item, amount, shape: CUBE, tint: NO_COLOUR, glow: NO_COLOUR };
}

export class Means {
  /** The nearest of each kind that is in range. Aboard, all of the ship's are. */
  readonly stations = new Map<string, Point>();
  /** A mission board in range. */
  readonly board: Point | null;
  private readonly isAboard: boolean;
  /** The themes of the vendors in range. */
  private readonly vendors: string[];
  private readonly counts = new Map<string, number>();

  constructor(private readonly game: Surroundings) {
    const { ships, catalogue, others, streaming } = game;
    const { position } = game.walker.body;
    this.isAboard = ships.isAboard(position);
    const hold = (this.isAboard && ships.own?.hold.map(stackOf)) || [];
    for (const stack of [...game.inventory.all, ...hold]) {
      if (!stack || stack.shape !== CUBE || stack.tint !== NO_COLOUR || stack.glow !== NO_COLOUR) continue;
      for (const name of [stack.item, ...(game.catalogue.items.get(stack.item)?.groups ?? [])])
        this.counts.set(name, this.count(name) + stack.amount);
    }
    for (const { spot, cell } of this.isAboard ? ships.cells : []) {
      const { station } = catalogue.block(cell.block);
      if (station) this.stations.set(station, spot);
    }
    const blocks = this.blocksWithin(Math.max(STATION_BLOCKS, BOARD_BLOCKS));
    for (const { gap, block, spot } of blocks)
      if (block.station && gap <= STATION_BLOCKS) this.stations.set(block.station, spot);
    this.board = blocks.findLast(({ gap, block }) => block.use === "missions" && gap <= BOARD_BLOCKS)?.spot ?? null;
    this.vendors = others
      .ofKind("vendor")
      .filter((vendor) => Math.hypot(...streaming.terrain.torus.offset(position, vendor.position)) <= VENDOR_BLOCKS + 1)
      .map(({ model }) => model);
  }

  /** Equal for equal means. */
  get key(): string {
    const { progress, missions } = this.game.belongings;
    return JSON.stringify([
      [...this.counts],
      [...this.stations],
      this.board,
      this.isAboard,
      this.vendors,
      progress,
      missions,
    ]);
  }

  count(itemOrGroup: string): number {
    return this.counts.get(itemOrGroup) ?? 0;
  }

  knows(blueprint: string | null): boolean {
    return blueprint === null || this.game.belongings.progress.blueprints.includes(blueprint);
  }

  isAtStation({ key, station, vendor }: RecipeType): boolean {
    if (station === MARKET) return vendor ? this.vendors.includes(vendor) : this.isAboard || this.vendors.length > 0;
    const spot = this.stations.get(station ?? "");
    return (
      station === null ||
      (spot !== undefined && (station !== FACTORY || this.game.survey.recipesAt(spot).includes(key)))
    );
  }

  timesFor(recipe: RecipeType): number {
    return this.knows(recipe.blueprint) && this.isAtStation(recipe) ? this.affords(recipe.inputs) : 0;
  }

  mayResearch({ key, needs, knowledge, cost }: BlueprintType): boolean {
    const isReady = needs.every((each) => this.knows(each)) && this.game.belongings.progress.knowledge >= knowledge;
    return !this.knows(key) && (this.game.session.rules.creative || (isReady && this.affords(cost) > 0));
  }

  /** What disassembly would give. */
  returnsOf(item: string, amount: number): Amounts {
    const { recipes, items } = this.game.catalogue;
    const recipe = [...recipes.values()].find((each) => each.item === item && each.reversible);
    return (recipe?.inputs ?? [])
      .map(([name, count]): [string, number] => [name, Math.floor((count * amount) / (2 * (recipe?.amount ?? 1)))])
      .filter(([name, count]) => count && items.has(name));
  }

  private affords(price: Amounts): number {
    return Math.min(MAX_CRAFTS, ...price.map(([name, amount]) => Math.floor(this.count(name) / amount)));
  }

  /** Blocks within a range of the body, furthest first. */
  private blocksWithin(rangeBlocks: number): Array<{ gap: number; block: BlockType; spot: Point }> {
    const [{ terrain }, [x, y, z]] = [this.game.streaming, this.game.walker.body.position];
    const found = [];
    const near = (low: number, high: number) => {
      const first = Math.ceil(low - rangeBlocks - 1);
      const cells = Array.from({ length: Math.floor(high + rangeBlocks) - first + 1 }, (_, n) => first + n);
      return cells.map((cell) => [cell, Math.max(cell - high, low - cell - 1, 0)]);
    };
    for (const [cx, dx] of near(x, x))
      for (const [cz, dz] of near(z, z))
        for (const [cy, dy] of near(y, y + BODY_HEIGHT)) {
          const block = this.game.catalogue.block(terrain.cell(cx, cy, cz)?.block ?? 0);
          if (!block.station && !block.use) continue;
          const [gap, spot] = [Math.hypot(dx, dy, dz), terrain.torus.wrap([cx, cy, cz])];
          // Another's ship serves only its owner.
          if (gap <= rangeBlocks && (!terrain.isOverlaid(spot) || this.game.ships.isOwn(spot)))
            found.push({ gap, block, spot });
        }
    return found.sort((a, b) => b.gap - a.gap);
  }
}
