/** The terrain that the client holds, under parked ships and the player's own edits that await their answer. */

import type { Hash } from "../protocol/hashes";
import { MAX_Y, MIN_Y } from "../protocol/messages.gen";
import { AIR, type Cell, Chunk, cellIndex } from "./chunk";
import type { Point, Torus } from "./torus";

export interface Section {
  chunk: Chunk | null;
  /** What `chunk` came from; null once it has been edited. */
  hash: Hash | null;
  /** An announced blob that is still to come, and the edits to lay over it. */
  awaited: { hash: Hash; edits: Array<[number, Cell]> } | null;
}

export class Column {
  readonly sections = new Map<number, Section>();
  /** Rises with every change. */
  version = 0;
  /** What lies over it: by section, and then by cell. */
  readonly laid = new Map<number, Map<number, Cell>>();
  private readonly overlaid = new Map<number, { version: number; chunk: Chunk }>();

  constructor(
    readonly cx: number,
    readonly cz: number,
    public ground: number,
    public top: number,
  ) {}

  /** Null if it is not held. */
  chunk(section: number): Chunk | null {
    const held = this.sections.get(section);
    const [own, laid] = [held ? held.chunk : section > this.top ? EMPTY : null, this.laid.get(section)];
    if (!own || !laid) return own;
    const known = this.overlaid.get(section);
    if (known?.version === this.version) return known.chunk;
    const chunk = own.under(laid);
    this.overlaid.set(section, { version: this.version, chunk });
    return chunk;
  }
}

const EMPTY = new Chunk();

export interface Placed {
  spot: Point;
  cell: Cell;
}

export class Terrain {
  readonly columns = new Map<number, Column>();
  /** Oldest first. */
  guesses: Placed[] = [];
  /** Cells that lie over the terrain, at wrapped spots, by whose they are. */
  readonly layers = new Map<string | number, Placed[]>();
  /** Cells from `low` to `high` may look different now. */
  onChange: (low: Point, high: Point) => void = () => {};

  constructor(readonly torus: Torus) {}

  column(cx: number, cz: number): Column | undefined {
    return this.columns.get(this.torus.columnKey(cx, cz));
  }

  /** Null if it is not held. Coordinates are whole, and need not be wrapped. */
  cell(x: number, y: number, z: number): Cell | null {
    if (y >= MAX_Y) return AIR;
    const chunk = y < MIN_Y ? null : this.column(x >> 4, z >> 4)?.chunk(y >> 4);
    if (!chunk) return null;
    if (this.guesses.length) {
      const [wrappedX, , wrappedZ] = this.torus.wrap([x, y, z]);
      const guess = this.guesses.findLast(({ spot }) => spot[0] === wrappedX && spot[1] === y && spot[2] === wrappedZ);
      if (guess) return guess.cell;
    }
    return chunk.get(cellIndex(x, y, z));
  }

  isOverlaid([x, y, z]: Point): boolean {
    return (
      this.column(x >> 4, z >> 4)
        ?.laid.get(y >> 4)
        ?.has(cellIndex(x, y, z)) ?? false
    );
  }

  /** Put cells in the place of an owner's earlier ones. */
  lay(owner: string | number, cells: Placed[]): void {
    const touched = [...(this.layers.get(owner) ?? []), ...cells];
    if (cells.length) this.layers.set(owner, cells);
    else this.layers.delete(owner);
    for (const column of new Set(touched.map(({ spot }) => this.column(spot[0] >> 4, spot[2] >> 4))))
      if (column) this.cover(column);
  }

  /** Give a column its share of the layers. */
  cover(column: Column): void {
    const earlier = [...column.laid.keys()];
    column.laid.clear();
    for (const cells of this.layers.values()) {
      for (const { spot, cell } of cells) {
        if (this.column(spot[0] >> 4, spot[2] >> 4) !== column) continue;
        const section = column.laid.get(spot[1] >> 4) ?? new Map<number, Cell>();
        column.laid.set(spot[1] >> 4, section.set(cellIndex(...spot), cell));
      }
    }
    for (const section of new Set([...earlier, ...column.laid.keys()])) this.noteChanged(column, section);
  }

  /** Show an edit at once. Call the result on its answer, by when the server's own word on the cell has come. */
  guess(spot: Point, cell: Cell): () => void {
    const guess = { spot: this.torus.wrap(spot), cell };
    this.guesses.push(guess);
    this.onChange(spot, spot);
    return () => {
      this.guesses = this.guesses.filter((each) => each !== guess);
      this.onChange(spot, spot);
    };
  }

  edit([x, y, z]: Point, cell: Cell): void {
    const column = this.column(x >> 4, z >> 4);
    if (!column) return;
    if (y >> 4 > column.top && !column.sections.has(y >> 4)) {
      column.sections.set(y >> 4, { chunk: new Chunk(), hash: null, awaited: null });
    }
    const section = column.sections.get(y >> 4);
    if (!section) return;
    section.awaited?.edits.push([cellIndex(x, y, z), cell]);
    section.chunk?.set(cellIndex(x, y, z), cell);
    section.hash = null;
    column.version++;
    this.onChange([x, y, z], [x, y, z]);
  }

  noteChanged(column: Column, section: number): void {
    const low: Point = [column.cx * 16, section * 16, column.cz * 16];
    column.version++;
    this.onChange(low, [low[0] + 15, low[1] + 15, low[2] + 15]);
  }
}
