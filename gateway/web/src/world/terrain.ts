/** The terrain that the client holds, under the player's own edits that await their answer. */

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

  constructor(
    readonly cx: number,
    readonly cz: number,
    public ground: number,
    public top: number,
  ) {}

  /** Null if it is not held. */
  chunk(section: number): Chunk | null {
    const held = this.sections.get(section);
    return held ? held.chunk : section > this.top ? EMPTY : null;
  }
}

const EMPTY = new Chunk();

export interface Guess {
  spot: Point;
  cell: Cell;
}

export class Terrain {
  readonly columns = new Map<number, Column>();
  /** Oldest first. */
  guesses: Guess[] = [];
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
