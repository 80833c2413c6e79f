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
  OUTPOST_BLOCKS,
  type RecipeType,
  STATION_BLOCKS,
  TRADER_BLOCKS,
  VENDOR_BLOCKS,
} from "../protocol/messages.gen";
import type { Point } from "../world/torus";
import { type Stack, stackOf } from "./inventory";

export type Amounts = Array<[string, number]>;

/** The stations that are a vendor, a kiosk or the ship, and a factory's terminal. */
export const [MARKET, FACTORY] = ["market", "factory"];
/** For a station that is a module of the ship, whose place the server does not look at. */
const ABOARD: Point = [0, 0, 0];

export type Surroundings = Pick<
  Game,
  | "session"
  | "catalogue"
  | "streaming"
  | "walker"
  | "inventory"
  | "belongings"
  | "ships"
  | "others"
  | "survey"
  | "voyage"
>;

export function plain(item: string, amount = 1): Stack {
  return { item, amount, shape: CUBE, tint: NO_COLOUR, glow: NO_COLOUR };
}

export class Means {
  /** The nearest of each kind that is in range. Aboard, those of the ship's modules are. */
  readonly stations = new Map<string, Point>();
  /** A mission board in range. */
  readonly board: Point | null;
  /** Those in range that are no ship's console, and so will still be there when a contract is done. */
  readonly standingBoards: Point[];
  readonly isAboard: boolean;
  readonly isAtShip: boolean;
  /** The themes of the vendors and trader ships in range. */
  private readonly vendors: string[];
  private readonly counts = new Map<string, number>();

  constructor(private readonly game: Surroundings) {
    const { ships, catalogue, others, streaming, voyage, session } = game;
    const { position } = game.walker.body;
    this.isAboard = voyage.flight.helm || ships.isAboard(position);
    this.isAtShip = this.isAboard || catalogue.bodies.get(session.world)?.kind === "station";
    const hold = (this.isAtShip && ships.own?.hold.map(stackOf)) || [];
    for (const stack of [...game.inventory.all, ...hold]) {
      if (!stack || stack.shape !== CUBE || stack.tint !== NO_COLOUR || stack.glow !== NO_COLOUR) continue;
      for (const name of [stack.item, ...(game.catalogue.items.get(stack.item)?.groups ?? [])])
        this.counts.set(name, this.count(name) + stack.amount);
    }
    for (const module of this.isAboard ? voyage.modules : []) {
      const station = catalogue.modules.get(module)?.station;
      if (station) this.stations.set(station, ABOARD);
    }
    const blocks = this.blocksWithin(Math.max(STATION_BLOCKS, BOARD_BLOCKS));
    for (const { gap, block, spot } of blocks)
      if (block.station && gap <= STATION_BLOCKS && (block.station !== MARKET || this.isInOutpost(spot)))
        this.stations.set(block.station, spot);
    const boards = blocks.flatMap(({ gap, block, spot }) =>
      block.use === "missions" && gap <= BOARD_BLOCKS ? [spot] : [],
    );
    this.board = boards.at(-1) ?? null;
    this.standingBoards = boards.filter((spot) => !streaming.terrain.isOverlaid(spot)).reverse();
    const blocksTo = (there: Point) => streaming.terrain.torus.distance(position, there);
    this.vendors = others
      .ofKind("vendor", "trader")
      .filter((other) => blocksTo(other.position) <= (other.kind === "trader" ? TRADER_BLOCKS : VENDOR_BLOCKS) + 1)
      .map(({ model }) => model);
  }

  /** Equal for equal means. */
  get key(): string {
    const { progress, missions, jobs } = this.game.belongings;
    return JSON.stringify([
      [...this.counts],
      [...this.stations],
      this.board,
      this.standingBoards,
      this.isAboard,
      this.isAtShip,
      this.vendors,
      progress,
      missions,
      [...jobs.values()],
    ]);
  }

  count(itemOrGroup: string): number {
    return this.counts.get(itemOrGroup) ?? 0;
  }

  knows(blueprint: string | null): boolean {
    return blueprint === null || this.game.belongings.progress.blueprints.includes(blueprint);
  }

  isAtStation({ key, station, vendor }: RecipeType): boolean {
    const spot = this.stations.get(station ?? "");
    if (station === MARKET && !spot)
      return vendor ? this.vendors.includes(vendor) : this.isAboard || this.vendors.length > 0;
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

  /** A module or a ship. */
  mayBuild({ blueprint, cost }: { blueprint: string | null; cost: Amounts }): boolean {
    return this.isAtShip && (this.game.session.rules.creative || (this.knows(blueprint) && this.affords(cost) > 0));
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

  /** A kiosk works only in a player's station that has opened. */
  private isInOutpost(spot: Point): boolean {
    const { belongings, streaming } = this.game;
    return [...belongings.landmarks.values()].some(
      ({ kind, x, y, z }) =>
        kind === "station" &&
        streaming.terrain.torus.offset(spot, [x, y, z]).every((blocks) => Math.abs(blocks) <= OUTPOST_BLOCKS),
    );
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
          // Another's ship serves only its owner, and whoever is docked with it.
          if (
            gap <= rangeBlocks &&
            (!terrain.isOverlaid(spot) || this.game.ships.isOwn(spot) || this.game.voyage.dockedWith)
          )
            found.push({ gap, block, spot });
        }
    return found.sort((a, b) => b.gap - a.gap);
  }
}
