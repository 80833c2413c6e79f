/** The ships that stand in view, laid over the terrain; which of them is the player's; and how each is rebuilt. */

import type { Dispatch } from "../net/dispatch";
import { type Hull, NO_COLOUR, type Ship } from "../protocol/messages.gen";
import type { Catalogue } from "./catalogue";
import { AIR } from "./chunk";
import type { Streaming } from "./streaming";
import type { Placed } from "./terrain";
import type { Point } from "./torus";

export type Edits = Hull["cells"];

const OWN = "own";
export const AS_BUILT: Edits = [];

export class Ships {
  own: Ship | null = null;
  /** Of the player's ship where it stands, by the joined coordinates. */
  private ownCells = new Map<string, Placed>();
  /** By entity, and null for the player's own. */
  private readonly edits = new Map<number | null, Edits>();
  private readonly parked = new Map<number, { model: string; at: Point }>();

  constructor(
    dispatch: Dispatch,
    private readonly catalogue: Catalogue,
    private readonly streaming: Streaming,
  ) {
    let [world, isStale] = ["", false];
    dispatch.on("entered", (entered) => {
      // A new visit to the same world keeps the deck under the player's feet until `ship` follows.
      for (const owner of streaming.terrain.layers.keys()) if (owner !== OWN) streaming.terrain.lay(owner, []);
      if (entered.world !== world) [this.own, this.ownCells] = [null, new Map()];
      [world, isStale] = [entered.world, this.edits.has(null)];
      this.edits.clear();
      this.parked.clear();
    });
    dispatch.on("ship", (ship) => {
      const hasChanged = isStale || `${ship.model} ${ship.at}` !== `${this.own?.model} ${this.own?.at}`;
      [this.own, isStale] = [ship, false];
      if (hasChanged) this.layOwn();
    });
    dispatch.on("hull", ({ entity, cells }) => {
      this.edits.set(entity, cells);
      if (entity === null) this.layOwn();
      else this.lay(entity);
    });
    dispatch.on("appear", ({ entity, kind, model, x, y, z }) => {
      this.edits.delete(entity);
      if (kind !== "ship") return;
      this.parked.set(entity, { model, at: [x, y, z].map(Math.floor) as Point });
      this.lay(entity);
    });
    dispatch.on("vanish", ({ entity }) => this.parked.delete(entity) && streaming.terrain.lay(entity, []));
  }

  /** The cells of the player's ship. */
  get cells(): Iterable<Placed> {
    return this.ownCells.values();
  }

  /** The same object for as long as they stay the same. entity: null for the player's own ship. */
  editsOf(entity: number | null): Edits {
    const edits = this.edits.get(entity);
    return edits?.length ? edits : AS_BUILT;
  }

  /** With spots from the ship's place. */
  layoutOf(model: string, edits: Edits): Placed[] {
    const cells = [...(this.catalogue.ships.get(model)?.cells ?? []), ...edits].map(
      ([x, y, z, block, shape, facing, tint, glow = NO_COLOUR]): [string, Placed] => [
        `${x} ${y} ${z}`,
        { spot: [x, y, z], cell: { block, shape, facing, tint, glow } },
      ],
    );
    return [...new Map(cells).values()];
  }

  isOwn(spot: Point): boolean {
    return this.ownCells.has(this.streaming.terrain.torus.wrap(spot).join());
  }

  /** Whether the player has put that cell of their ship there. */
  isAdded(spot: Point): boolean {
    const offset = this.own?.at && this.streaming.terrain.torus.offset(this.own.at, spot).join();
    return this.editsOf(null).some((edit) => edit.slice(0, 3).join() === offset);
  }

  /** With the waist in the cabin of the player's own ship. */
  isAboard([x, y, z]: Point): boolean {
    const waist = this.streaming.terrain.torus.wrap([x, y + 1, z].map(Math.floor) as Point);
    return this.ownCells.get(waist.join())?.cell.block === AIR.block;
  }

  private layOwn(): void {
    const cells = this.own?.at ? this.cellsOf(this.own.model, this.own.at, null) : [];
    this.ownCells = new Map(cells.map((placed) => [placed.spot.join(), placed]));
    this.streaming.terrain.lay(OWN, cells);
  }

  private lay(entity: number): void {
    const ship = this.parked.get(entity);
    if (ship) this.streaming.terrain.lay(entity, this.cellsOf(ship.model, ship.at, entity));
  }

  private cellsOf(model: string, at: Point, entity: number | null): Placed[] {
    const { torus } = this.streaming.terrain;
    return this.layoutOf(model, this.editsOf(entity)).map(({ spot: [x, y, z], cell }) => ({
      spot: torus.wrap([at[0] + x, at[1] + y, at[2] + z]),
      cell,
    }));
  }
}
