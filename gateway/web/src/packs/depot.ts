/** The blobs of packs by hash: from the browser's cache, or else from the gateway. */

import type { Blobs } from "../store/blobCache";
import type { Digest } from "./definitions";

const PAUSES_MS = [500, 1_500, 4_000, 10_000];
const TIMEOUT_MS = 120_000;

export class Depot {
  constructor(private readonly cache: Blobs) {}

  /** Null if it cannot be had, or `read` throws. Only what could be read is cached. */
  async get<T>(hash: Digest, read: (data: Uint8Array<ArrayBuffer>) => T | Promise<T>): Promise<T | null> {
    const [cached] = await this.cache.find([hash]);
    const data = (cached as Uint8Array<ArrayBuffer> | undefined) ?? (await download(hash));
    if (!data) return null;
    try {
      const value = await read(data);
      if (!cached) this.cache.keep(hash, data);
      return value;
    } catch (error) {
      console.warn(`packs/${hash} cannot be read: ${error}`);
      return null;
    }
  }

  picture(hash: Digest): Promise<ImageBitmap | null> {
    return this.get(hash, (data) =>
      createImageBitmap(new Blob([data]), { premultiplyAlpha: "none", colorSpaceConversion: "none" }),
    );
  }
}

/** Even a 404 is tried again: a world can hear of a reload before its gateway does. */
async function download(hash: Digest): Promise<Uint8Array<ArrayBuffer> | null> {
  for (const pauseMs of [0, ...PAUSES_MS]) {
    if (pauseMs) await new Promise((resolve) => setTimeout(resolve, pauseMs));
    try {
      const response = await fetch(`packs/${hash}`, { signal: AbortSignal.timeout(TIMEOUT_MS) });
      if (response.ok) return new Uint8Array(await response.arrayBuffer());
    } catch {}
  }
  return null;
}
