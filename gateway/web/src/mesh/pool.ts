/** A few meshing workers. */

import { clamp } from "../world/ways";
import type { Look } from "./looks";
import type { Meshed } from "./mesher";
import type { Volume } from "./volume";

/** Enough to keep a worker busy through a slow frame. */
const QUEUED_EACH = 12;

export class MeshPool {
  private readonly workers = Array.from({ length: clamp(navigator.hardwareConcurrency - 1, 1, 4) }, () => {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const waiting: Array<(meshed: Meshed) => void> = [];
    worker.onmessage = ({ data }) => waiting.shift()?.(data);
    return { worker, waiting };
  });

  get room(): number {
    return this.workers.reduce((sum, { waiting }) => sum + QUEUED_EACH - waiting.length, 0);
  }

  setLooks(looks: Look[]): void {
    for (const { worker } of this.workers) worker.postMessage(looks);
  }

  mesh(volume: Volume, onDone: (meshed: Meshed) => void): void {
    const { worker, waiting } = this.workers.reduce((a, b) => (b.waiting.length < a.waiting.length ? b : a));
    waiting.push(onDone);
    worker.postMessage(volume, [volume.cells.buffer, volume.roofs.buffer]);
  }
}
