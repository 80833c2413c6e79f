/** The ships that stand in view, laid over the terrain, and which of them is the player's. */

import type { Dispatch } from "../net/dispatch";
import { NO_COLOUR, type Ship } from "../protocol/messages.gen";
import type { Catalogue } from "./catalogue";
import { AIR } from "./chunk";
import type { Streaming } from "./streaming";
import type { Placed } from "./terrain";
import type { Point } from "./torus";

const OWN = "own";

export class Ships {
  own: Ship | null = null;
  /** Of the player's ship where it stands, by the joined coordinates. */
  private ownCells = new Map<string, Placed>();

  constructor(
    dispatch: Dispatch,
    private readonly catalogue: Catalogue,
    private readonly streaming: Streaming,
  ) {
    let world = "";
    dispatch.on("entered", (entered) => {
      // A new visit to the same world keeps the deck under the player's feet until `ship` follows.
      for (const owner of streaming.terrain.layers.keys()) if (owner !== OWN) streaming.terrain.lay(owner, []);
      if (entered.world !== world) [this.own, this.ownCells] = [null, new Map()];
      world = entered.world;
    });
    dispatch.on("ship", (ship) => {
      const hasMoved = `${ship.model} ${ship.at}` !== `${this.own?.model} ${this.own?.at}`;
      this.own = ship;
      if (!hasMoved) return;
      const cells = ship.at ? this.cellsOf(ship.model, ship.at) : [];
      this.ownCells = new Map(cells.map((placed) => [placed.spot.join(), placed]));
      streaming.terrain.lay(OWN, cells);
    });
    dispatch.on("appear", ({ entity, kind, model, x, y, z }) => {
      if (kind === "ship") streaming.terrain.lay(entity, this.cellsOf(model, [x, y, z].map(Math.floor) as Point));
    });
    dispatch.on("vanish", ({ entity }) => streaming.terrain.lay(entity, []));
  }

  /** The cells of the player's ship. */
  get cells(): Iterable<Placed> {
    return this.ownCells.values();
  }

  isOwn(spot: Point): boolean {
    return this.ownCells.has(this.streaming.terrain.torus.wrap(spot).join());
  }

  /** With the waist in the cabin of the player's own ship. */
  isAboard([x, y, z]: Point): boolean {
    const waist = this.streaming.terrain.torus.wrap([x, y + 1, z].map(Math.floor) as Point);
    return this.ownCells.get(waist.join())?.cell.block === AIR.block;
  }

  private cellsOf(model: string, at: Point): Placed[] {
    const { torus } = this.streaming.terrain;
    return (this.catalogue.ships.get(model)?.cells ?? []).map(([x, y, z, block, shape, facing, tint]) => ({
      spot: torus.wrap([at[0] + x, at[1] + y, at[2] + z]),
      cell: { block, shape, facing, tint, glow: NO_COLOUR },
    }));
  }
}
