/** What the player could make just now, judged as the server will. */

import type { Game } from "../game";
import {
  type BlueprintType,
  BODY_HEIGHT,
  CUBE,
  MAX_CRAFTS,
  NO_COLOUR,
  type RecipeType,
  STATION_BLOCKS,
} from "../protocol/messages.gen";
import type { Point } from "../world/torus";
import type { Stack } from "./inventory";

export type Amounts = Array<[string, number]>;

export function plain(item: string, amount = 1): Stack {
  return { item, amount, shape: CUBE, tint: NO_COLOUR, glow: NO_COLOUR };
}

export class Means {
  /** The nearest of each kind that is in range. */
  readonly stations = new Map<string, Point>();
  private readonly counts = new Map<string, number>();

  constructor(private readonly game: Game) {
    for (const stack of game.inventory.all) {
      if (!stack || stack.shape !== CUBE || stack.tint !== NO_COLOUR || stack.glow !== NO_COLOUR) continue;
      for (const name of [stack.item, ...(game.catalogue.items.get(stack.item)?.groups ?? [])])
        this.counts.set(name, this.count(name) + stack.amount);
    }
    this.findStations();
  }

  /** Equal for equal means. */
  get key(): string {
    return JSON.stringify([[...this.counts], [...this.stations], this.game.belongings.progress]);
  }

  count(itemOrGroup: string): number {
    return this.counts.get(itemOrGroup) ?? 0;
  }

  knows(blueprint: string | null): boolean {
    return blueprint === null || this.game.belongings.progress.blueprints.includes(blueprint);
  }

  timesFor({ inputs, station, blueprint }: RecipeType): number {
    return this.knows(blueprint) && (station === null || this.stations.has(station)) ? this.affords(inputs) : 0;
  }

  mayResearch({ key, needs, knowledge, cost }: BlueprintType): boolean {
    const isReady = needs.every((each) => this.knows(each)) && this.game.belongings.progress.knowledge >= knowledge;
    return isReady && !this.knows(key) && this.affords(cost) > 0;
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

  private findStations(): void {
    const [{ terrain }, [x, y, z]] = [this.game.streaming, this.game.walker.body.position];
    const found: Array<[number, string, Point]> = [];
    const near = (low: number, high: number) => {
      const first = Math.ceil(low - STATION_BLOCKS - 1);
      const cells = Array.from({ length: Math.floor(high + STATION_BLOCKS) - first + 1 }, (_, n) => first + n);
      return cells.map((cell) => [cell, Math.max(cell - high, low - cell - 1, 0)]);
    };
    for (const [cx, dx] of near(x, x))
      for (const [cz, dz] of near(z, z))
        for (const [cy, dy] of near(y, y + BODY_HEIGHT)) {
          const { station } = this.game.catalogue.block(terrain.cell(cx, cy, cz)?.block ?? 0);
          const gap = Math.hypot(dx, dy, dz);
          if (station && gap <= STATION_BLOCKS) found.push([gap, station, terrain.torus.wrap([cx, cy, cz])]);
        }
    for (const [, station, spot] of found.sort((a, b) => b[0] - a[0])) this.stations.set(station, spot);
  }
}
