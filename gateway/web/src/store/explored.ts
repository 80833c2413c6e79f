/** The pictures of the columns that one player has seen of one world, stored by region so that they outlast the page. */

import { modulo, type Torus } from "../world/torus";
import type { Blobs } from "./blobCache";

const REGION_COLUMNS = 8;
/** The widest map shows up to 144. */
const REGIONS_IN_MEMORY = 200;
const SAVE_MS = 3_000;
/** A tile's place in its region, and its pixels. */
const RECORD_WORDS = 1 + 256;

interface Region {
  key: string;
  /** By their place, as rows of pixels. */
  tiles: Map<number, Uint32Array>;
  loaded: Promise<void>;
  isUnsaved: boolean;
}

export class Explored {
  private readonly regions = new Map<number, Region>();

  constructor(
    private readonly store: Blobs,
    private readonly whose: string,
    private readonly torus: Torus,
  ) {}

  /** One that is stored is missing until it has been read. */
  tile(cx: number, cz: number): Uint32Array | undefined {
    const [region, place] = this.locate(cx, cz);
    return region.tiles.get(place);
  }

  put(cx: number, cz: number, tile: Uint32Array): void {
    const [region, place] = this.locate(cx, cz);
    region.tiles.set(place, tile);
    if (!region.isUnsaved) setTimeout(() => region.loaded.then(() => this.save(region)), SAVE_MS);
    region.isUnsaved = true;
  }

  private locate(cx: number, cz: number): [Region, number] {
    const [x, z] = [modulo(cx, this.torus.across), modulo(cz, this.torus.deep)];
    const [dx, dz] = [x % REGION_COLUMNS, z % REGION_COLUMNS];
    const corner = (x - dx) * this.torus.deep + z - dz;
    return [this.regions.get(corner) ?? this.open(corner), dx * REGION_COLUMNS + dz];
  }

  private open(corner: number): Region {
    for (const [old, { isUnsaved }] of this.regions) {
      if (this.regions.size < REGIONS_IN_MEMORY) break;
      if (!isUnsaved) this.regions.delete(old);
    }
    const [key, tiles] = [`${this.whose}/${corner}`, new Map<number, Uint32Array>()];
    const loaded = this.store.find([key]).then(([data = new Uint8Array()]) => {
      const words = new Uint32Array(data.slice().buffer, 0, data.length >> 2);
      for (let at = 0; at + RECORD_WORDS <= words.length; at += RECORD_WORDS) {
        if (!tiles.has(words[at])) tiles.set(words[at], words.subarray(at + 1, at + RECORD_WORDS));
      }
    });
    const region = { key, tiles, loaded, isUnsaved: false };
    this.regions.set(corner, region);
    return region;
  }

  private save(region: Region): void {
    const words = new Uint32Array(region.tiles.size * RECORD_WORDS);
    for (const [n, [place, tile]] of [...region.tiles].entries()) {
      words[n * RECORD_WORDS] = place;
      words.set(tile, n * RECORD_WORDS + 1);
    }
    this.store.keep(region.key, new Uint8Array(words.buffer));
    region.isUnsaved = false;
  }
}
