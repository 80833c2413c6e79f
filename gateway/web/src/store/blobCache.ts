/** Blobs by hash in IndexedDB, within a bound. Without storage, everything is a miss. */

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Hash } from "../protocol/hashes";

const MAX_CACHE_BYTES = 48 << 20;
export const MAX_PACK_CACHE_BYTES = 128 << 20;
export const MAX_MAP_BYTES = 48 << 20;
const ROW_BYTES = 150;
const RESTAMP_MS = 3_600_000;

interface Row {
  hash: Hash;
  data: Uint8Array;
  usedMs: number;
  bytes: number;
}

interface Schema extends DBSchema {
  blobs: { key: Hash; value: Row; indexes: { use: [number, number] } };
}

export interface Blobs {
  find(hashes: Hash[]): Promise<Array<Uint8Array | undefined>>;
  keep(hash: Hash, data: Uint8Array): void;
}

export class BlobCache implements Blobs {
  private readonly database: Promise<IDBPDatabase<Schema> | null>;
  private unwritten = new Map<Hash, Uint8Array>();
  /** At first, nearly enough for a trim, so that many short visits cannot add up past the bound. */
  private bytesSinceTrim: number;

  constructor(
    private readonly maxBytes = MAX_CACHE_BYTES,
    name = "terrain",
  ) {
    this.bytesSinceTrim = maxBytes / 8;
    this.database = (async () =>
      openDB<Schema>(`starshard-${name}`, 1, {
        upgrade: (database) => {
          database.createObjectStore("blobs", { keyPath: "hash" }).createIndex("use", ["usedMs", "bytes"]);
        },
      }))().catch(() => null);
  }

  async find(hashes: Hash[]): Promise<Array<Uint8Array | undefined>> {
    const fresh = hashes.map((hash) => this.unwritten.get(hash));
    const rows = await this.read(hashes).catch(() => []);
    for (const row of rows) if (row && Date.now() - row.usedMs > RESTAMP_MS) this.keep(row.hash, row.data);
    return fresh.map((data, n) => data ?? rows[n]?.data);
  }

  keep(hash: Hash, data: Uint8Array): void {
    // A full disk costs only the caching.
    if (!this.unwritten.size) setTimeout(() => this.write().catch(() => {}), 100);
    // A copy, or the whole frame that it came in would be stored.
    this.unwritten.set(hash, data.slice());
  }

  private async read(hashes: Hash[]): Promise<Array<Row | undefined>> {
    const store = (await this.database)?.transaction("blobs").store;
    return store ? Promise.all(hashes.map((hash) => store.get(hash))) : [];
  }

  private async write(): Promise<void> {
    const database = await this.database;
    const rows = [...this.unwritten].map(([hash, data]) => ({ hash, data, bytes: data.length + ROW_BYTES }));
    this.unwritten = new Map();
    if (!database) return;
    const { store, done } = database.transaction("blobs", "readwrite", { durability: "relaxed" });
    await Promise.all([...rows.map((row) => store.put({ ...row, usedMs: Date.now() })), done]);
    for (const row of rows) this.bytesSinceTrim += row.bytes;
    if (this.bytesSinceTrim > this.maxBytes / 8) {
      this.bytesSinceTrim = 0;
      await this.trim(database);
    }
  }

  /** Keeps the most recently used. It reads in slices, since a long transaction would hold up every lookup. */
  private async trim(database: IDBPDatabase<Schema>): Promise<void> {
    let room = (this.maxBytes * 7) / 8;
    let from: IDBKeyRange | undefined;
    for (let isDone = false; !isDone; ) {
      const { store, done } = database.transaction("blobs", "readwrite", { durability: "relaxed" });
      let cursor = await store.index("use").openKeyCursor(from, "prev");
      for (let seen = 0, last = -1; cursor && (seen < 300 || cursor.key[0] === last); seen++) {
        [last, room] = [cursor.key[0], room - cursor.key[1]];
        if (room < 0) await store.delete(cursor.primaryKey);
        cursor = await cursor.continue();
      }
      [from, isDone] = [cursor ? IDBKeyRange.upperBound(cursor.key) : undefined, !cursor];
      await done;
    }
  }
}
