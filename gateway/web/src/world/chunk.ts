/** Sixteen cubed cells, as a palette and an index for each. */

import { unzlibSync } from "fflate";
import { CUBE, NO_COLOUR, SECTION_CELLS } from "../protocol/messages.gen";

export interface Cell {
  readonly block: number;
  readonly shape: number;
  readonly facing: number;
  readonly tint: number;
  readonly glow: number;
}

export function plainCell(block: number): Cell {
  return { block, shape: CUBE, facing: 0, tint: NO_COLOUR, glow: NO_COLOUR };
}

export const AIR = plainCell(0);

function isSameCell(a: Cell, b: Cell): boolean {
  return a.block === b.block && a.shape === b.shape && a.facing === b.facing && a.tint === b.tint && a.glow === b.glow;
}

export function cellIndex(x: number, y: number, z: number): number {
  return ((x & 15) << 8) | ((z & 15) << 4) | (y & 15);
}

const ENTRY_BYTES = 12;

export class Chunk {
  constructor(
    public palette: Cell[] = [AIR],
    readonly indices = new Uint16Array(SECTION_CELLS),
  ) {}

  static fromBlob(blob: Uint8Array): Chunk {
    const raw = unzlibSync(blob);
    const view = new DataView(raw.buffer, raw.byteOffset, raw.length);
    const count = view.getUint16(0, true);
    const palette = Array.from({ length: count }, (_, n): Cell => {
      const at = 2 + n * ENTRY_BYTES;
      const [tint, glow] = [view.getInt32(at + 4, true), view.getInt32(at + 8, true)];
      return { block: view.getUint16(at, true), shape: raw[at + 2], facing: raw[at + 3], tint, glow };
    });
    const [chunk, start] = [new Chunk(palette), 2 + count * ENTRY_BYTES];
    if (count > 256) for (let n = 0; n < SECTION_CELLS; n++) chunk.indices[n] = view.getUint16(start + 2 * n, true);
    else if (count > 1) chunk.indices.set(raw.subarray(start, start + SECTION_CELLS));
    return chunk;
  }

  get isEmpty(): boolean {
    return this.palette.length === 1 && this.palette[0].block === AIR.block;
  }

  /** A copy with other cells in some places. */
  under(cells: Map<number, Cell>): Chunk {
    const copy = new Chunk([...this.palette], this.indices.slice());
    for (const [index, cell] of cells) copy.set(index, cell);
    return copy;
  }

  get(index: number): Cell {
    return this.palette[this.indices[index]];
  }

  set(index: number, cell: Cell): void {
    if (this.palette.length > SECTION_CELLS + 256) this.dropUnused();
    const known = this.palette.findIndex((each) => isSameCell(each, cell));
    this.indices[index] = known >= 0 ? known : this.palette.push(cell) - 1;
  }

  private dropUnused(): void {
    const numbers = new Map([...new Set(this.indices)].map((old, renumbered) => [old, renumbered]));
    this.palette = [...numbers.keys()].map((old) => this.palette[old]);
    this.indices.set(this.indices.map((old) => numbers.get(old) ?? 0));
  }
}
