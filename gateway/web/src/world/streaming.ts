/** The client's half of terrain streaming: the sliding window, pulls, the blob cache and reports. */

import type { Session } from "../net/session";
import { type Hash, joinHashes, splitHashes } from "../protocol/hashes";
import type * as told from "../protocol/messages.gen";
import { MAX_PULL_RANGES, MAX_UNREPORTED, MIN_SECTION, PULL_DEPTH } from "../protocol/messages.gen";
import type { Blobs } from "../store/blobCache";
import type { Catalogue } from "./catalogue";
import { Chunk } from "./chunk";
import { Column, Terrain } from "./terrain";
import { type Point, shortWay, Torus } from "./torus";

const SECTIONS_BELOW = 3;
const SIDES = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];

/** What is forgotten when a visit ends. */
class Visit {
  /** By column that has been published: the lowest section pulled. */
  readonly pulled = new Map<Column, number>();
  readonly awaited = new Map<Hash, Array<[Column, number]>>();
  ranges: told.Pull["ranges"] = [];
  unsought: Hash[] = [];
  hits: Hash[] = [];
  misses: Hash[] = [];
}

export class Streaming {
  /** A new one for each world. A new visit to the same keeps it on show while it is announced again. */
  terrain = new Terrain(new Torus(32, 32));
  window: told.Window | null = null;
  fetchedBytes = 0;
  private world = "";
  private visit = new Visit();
  private isDue = false;

  constructor(
    private readonly session: Session,
    catalogue: Catalogue,
    private readonly cache: Blobs,
  ) {
    const { dispatch } = session;
    dispatch.on("entered", ({ world }) => {
      const body = catalogue.bodies.get(world);
      if (body && world !== this.world) this.terrain = new Terrain(new Torus(body.width, body.depth));
      [this.world, this.visit, this.window] = [world, new Visit(), null];
    });
    dispatch.on("window", (window) => this.slide(window));
    dispatch.on("column", (column) => this.publish(column));
    dispatch.on("sections", (sections) => this.announce(sections));
    dispatch.on("edit", ({ x, y, z, block, shape, facing, tint, glow }) => {
      this.terrain.edit([x, y, z], { block, shape, facing, tint, glow });
    });
    dispatch.on("blob", ({ hash, data }) => {
      const [key] = splitHashes(hash);
      this.fetchedBytes += data.length;
      this.cache.keep(key, data);
      this.install(key, data);
    });
  }

  /** Of the window's columns, the share whose surface is held. `loadtest/browser.py` waits on it. */
  get shareFilled(): number {
    if (!this.window) return 0;
    const { radius } = this.window;
    let columns = 0;
    for (let dx = -radius; dx <= radius; dx++) columns += 2 * Math.floor(Math.sqrt(radius ** 2 - dx ** 2)) + 1;
    return (
      [...this.visit.pulled.keys()].filter((each) => each.chunk(each.ground) && each.chunk(each.top)).length / columns
    );
  }

  get isIdle(): boolean {
    return !this.isDue && !this.visit.awaited.size;
  }

  isBeyondWindow(cx: number, cz: number): boolean {
    const [{ window }, { across, deep }] = [this, this.terrain.torus];
    if (!window) return false;
    return Math.hypot(shortWay(cx - window.cx, across), shortWay(cz - window.cz, deep)) > window.radius + 1e-9;
  }

  /** What lies under a player is fetched before they can fall into it or look down it. */
  reachBelow([x, y, z]: Point): void {
    for (let dx = -1; dx <= 1; dx++) {
      for (let dz = -1; dz <= 1; dz++) {
        const column = this.terrain.column((Math.floor(x) >> 4) + dx, (Math.floor(z) >> 4) + dz);
        if (column) this.pullDownTo(column, (Math.floor(y) >> 4) - SECTIONS_BELOW);
      }
    }
  }

  private slide(window: told.Window): void {
    const { columns } = this.terrain;
    this.window = window;
    for (const [key, column] of columns) {
      if (this.isBeyondWindow(column.cx, column.cz)) {
        columns.delete(key);
        this.visit.pulled.delete(column);
      }
    }
  }

  private publish({ cx, cz, ground, top }: told.Column): void {
    const { terrain } = this;
    const column = terrain.column(cx, cz) ?? new Column(cx, cz, ground, top);
    terrain.columns.set(terrain.torus.columnKey(cx, cz), column);
    column.top = top;
    terrain.cover(column);
    // What an earlier visit left may be out of date, so it is pulled again, and dropped where it cannot be.
    const deepest = Math.min(ground, (this.session.entered?.y ?? 0) >> 4) - PULL_DEPTH + 4;
    for (const section of column.sections.keys()) {
      if (section <= top && section >= deepest) continue;
      column.sections.delete(section);
      terrain.noteChanged(column, section);
    }
    this.visit.pulled.set(column, top + 1);
    this.pullDownTo(column, Math.min(ground - 1, ...column.sections.keys()));
    // A cliff shows the side of a column far below its own ground.
    for (const [dx, dz] of SIDES) {
      const beside = terrain.column(cx + dx, cz + dz);
      if (!beside) continue;
      this.pullDownTo(column, beside.ground);
      this.pullDownTo(beside, ground);
    }
  }

  private pullDownTo(column: Column, section: number): void {
    const [pulled, lowest] = [this.visit.pulled.get(column), Math.max(section, MIN_SECTION)];
    if (pulled === undefined || lowest >= pulled) return;
    this.visit.pulled.set(column, lowest);
    this.visit.ranges.push([column.cx, column.cz, lowest, pulled - 1]);
    this.schedule();
  }

  private announce({ cx, cz, first, hashes }: told.Sections): void {
    const [column, visit] = [this.terrain.column(cx, cz), this.visit];
    for (const [n, hash] of splitHashes(hashes).entries()) {
      const section = column?.sections.get(first + n) ?? { chunk: null, hash: null, awaited: null };
      column?.sections.set(first + n, section);
      section.awaited = section.hash === hash ? null : { hash, edits: [] };
      if (!column || !section.awaited) {
        visit.hits.push(hash);
        continue;
      }
      const waiting = visit.awaited.get(hash);
      (waiting ? visit.hits : visit.unsought).push(hash);
      visit.awaited.set(hash, [...(waiting ?? []), [column, first + n]]);
    }
    this.schedule();
  }

  private install(hash: Hash, blob: Uint8Array): void {
    for (const [column, level] of this.visit.awaited.get(hash) ?? []) {
      const section = column.sections.get(level);
      if (section?.awaited?.hash !== hash) continue;
      const [chunk, { edits }] = [Chunk.fromBlob(blob), section.awaited];
      for (const [index, cell] of edits) chunk.set(index, cell);
      column.sections.set(level, { chunk, hash: edits.length ? null : hash, awaited: null });
      this.terrain.noteChanged(column, level);
    }
    this.visit.awaited.delete(hash);
  }

  /** Batched, to stay well within the gateway's limit on messages. */
  private schedule(): void {
    if (this.isDue) return;
    this.isDue = true;
    setTimeout(() => this.flush(), 20);
  }

  private async flush(): Promise<void> {
    const [visit, number] = [this.visit, this.session.visit];
    this.isDue = false;
    while (visit.ranges.length) {
      this.session.sendToWorld({ type: "pull", visit: number, ranges: visit.ranges.splice(0, MAX_PULL_RANGES) });
    }
    const sought = visit.unsought.splice(0);
    const found = sought.length ? await this.cache.find(sought) : [];
    if (visit !== this.visit) return;
    for (const [n, hash] of sought.entries())
      (this.installCached(hash, found[n]) ? visit.hits : visit.misses).push(hash);
    while (visit.hits.length || visit.misses.length) {
      const misses = visit.misses.splice(0, MAX_UNREPORTED);
      const hits = joinHashes(visit.hits.splice(0, MAX_UNREPORTED - misses.length));
      this.session.sendToWorld({ type: "report", visit: number, hits, misses: joinHashes(misses) });
    }
  }

  private installCached(hash: Hash, blob: Uint8Array | undefined): boolean {
    try {
      if (blob) this.install(hash, blob);
      return blob !== undefined;
    } catch {
      return false; // damaged on disk
    }
  }
}
