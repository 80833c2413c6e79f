/** A small flat world and a player in it, with no server: the test plays that part. */

import { Dispatch } from "../src/net/dispatch";
import { Session } from "../src/net/session";
import { Depot } from "../src/packs/depot";
import { Packs } from "../src/packs/packs";
import { Belongings } from "../src/play/belongings";
import { Course } from "../src/play/course";
import { Encounters } from "../src/play/encounters";
import { Flier } from "../src/play/flier";
import { Gunnery } from "../src/play/gunnery";
import { Hands } from "../src/play/hands";
import { Inventory } from "../src/play/inventory";
import { Suit } from "../src/play/suit";
import { Voyage } from "../src/play/voyage";
import { Walker } from "../src/play/walker";
import type { BlockType, Body, Intent, ItemType, State, Vitals } from "../src/protocol/messages.gen";
import { Rigs } from "../src/rigs/rigs";
import type { Blobs } from "../src/store/blobCache";
import { Catalogue } from "../src/world/catalogue";
import { Chunk, plainCell } from "../src/world/chunk";
import { Climate } from "../src/world/climate";
import { Others } from "../src/world/others";
import { Ships } from "../src/world/ships";
import { Streaming } from "../src/world/streaming";
import { Survey } from "../src/world/survey";
import { Column } from "../src/world/terrain";
import type { Point } from "../src/world/torus";

export const [STONE, GLASS, WATER, FERN, DIRT, LADDER, SLIDING, HINGED, WORKSHOP] = [1, 2, 3, 4, 5, 6, 7, 8, 9].map(
  plainCell,
);
export const GROUND = 16;
export const VITALS: Vitals = {
  type: "vitals",
  health: 100,
  oxygen: 100,
  hunger: 100,
  energy: 100,
  most_oxygen: 100,
  breathing: true,
};
const IDLE = {
  x: 0,
  z: 0,
  up: false,
  down: false,
  autoJump: false,
  mine: false,
  place: false,
  minePressed: false,
  placePressed: false,
};

const plain = {
  type: "block_type",
  station: null,
  slots: 0,
  landmark: null,
  use: null,
  door: null,
  shape: 0,
  climb: false,
  flammable: false,
  heat: 0,
  solid: true,
  liquid: false,
  mineable: true,
  hardness: 0.5,
  tool: null,
  tier: 0,
  drops: [],
  colour: 0x808080,
  emission: 0,
  tintable: false,
  shapeable: false,
  hosts: [],
  texture: "soil",
};
export const BLOCKS = [
  { key: "air", solid: false },
  { key: "stone", hardness: 6.1, tool: "drill", tier: 1 },
  { key: "glass", texture: "glass" },
  { key: "water", solid: false, liquid: true, tool: "drill", tier: 3 },
  { key: "fern", solid: false },
  { key: "dirt" },
  { key: "ladder", solid: false, climb: true },
  { key: "sliding_door", door: "sliding", shape: 9 },
  { key: "door", door: "hinged", shape: 9 },
  { key: "workshop", station: "workshop" },
].map((own, id) => ({ ...plain, ...own, id }) as BlockType);

export function itemOf(key: string, own: Partial<ItemType> = {}, figures: Record<string, number> = {}): ItemType {
  return {
    ...{ type: "item_type", key, category: "", stack: 99, block: null, tool: null, tier: 0, power: 0, scan: 0 },
    ...{ groups: [], icon: "", colour: 0, use: null, fuel: null, figures: Object.entries(figures) },
    ...own,
  };
}

/** Seeded. */
export function dice(seed: number): () => number {
  let state = seed + 1;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

export class Scene {
  readonly sent: Intent[] = [];
  readonly refusals: string[] = [];
  readonly cached = new Map<string, Uint8Array>();
  readonly wire = { isOnline: true, isQuiet: false, send: (intent: Intent) => this.sent.push(intent) };
  readonly session = new Session(new Dispatch(), this.wire);
  readonly catalogue = new Catalogue(this.session.dispatch);
  private readonly cache: Blobs = {
    find: async (hashes) => hashes.map((hash) => this.cached.get(hash)),
    keep: (hash, data) => this.cached.set(hash, data),
  };
  readonly streaming = new Streaming(this.session, this.catalogue, this.cache);
  readonly inventory = new Inventory(this.session);
  readonly belongings = new Belongings(this.session.dispatch);
  readonly others = new Others(this.session, () => this.streaming.terrain.torus);
  readonly packs = new Packs(this.session.dispatch, this.catalogue, new Depot(this.cache));
  readonly rigs = new Rigs(this.session, this.packs, this.others, this.streaming);
  readonly ships = new Ships(this.session.dispatch, this.catalogue, this.streaming);
  readonly survey = new Survey(this.session.dispatch);
  readonly climate = new Climate(this.session.dispatch, this.catalogue, this.streaming);
  readonly suit = new Suit(this.session, this.catalogue, this.inventory);
  readonly walker = new Walker(this.session, this.catalogue, this.streaming, this.suit);
  readonly encounters: Encounters = new Encounters(this);
  readonly hands = new Hands(this.session, this.catalogue, this.streaming, this.walker, this.inventory, this.ships);
  readonly voyage = new Voyage(this.session.dispatch);
  readonly course: Course = new Course(this);
  readonly flier: Flier = new Flier(this);
  readonly gunnery: Gunnery = new Gunnery(this);

  constructor(at: Point = [8.5, GROUND, 8.5], gravity = 1) {
    this.hear(...BLOCKS, { type: "body", id: "flat", width: 64, depth: 64, gravity } as Body);
    this.hear(itemOf("dirt", { block: DIRT.block }), itemOf("drill", { tool: "drill", tier: 1, power: 2 }));
    this.enter(at, false);
    this.hands.onRefusal = (reason) => this.refusals.push(reason);
    const { terrain } = this.streaming;
    for (let n = 0; n < 16; n++) {
      const column = new Column(n >> 2, (n & 3) - 2, 0, 0);
      column.sections.set(0, { chunk: new Chunk([STONE]), hash: null, awaited: null });
      terrain.columns.set(terrain.torus.columnKey(column.cx, column.cz), column);
    }
  }

  get position(): Point {
    return this.walker.body.position;
  }

  hear(...messages: State[]): void {
    for (const message of messages) this.session.dispatch.emit(message);
  }

  enter([x, y, z]: Point, continued: boolean, world = "flat"): void {
    this.hear({
      type: "entered",
      world,
      visit: this.session.visit + 1,
      epoch: 1,
      entity: 0,
      x,
      y,
      z,
      yaw: 0,
      pitch: 0,
      continued,
    });
  }

  give(slot: number, item: string, amount: number): void {
    this.hear({ type: "slot", slot, item, amount, shape: 0, tint: -1, glow: -1 });
  }

  carry(slot: number, item: ItemType): void {
    this.hear(item);
    this.give(slot, item.key, 1);
  }

  meet(entity: number, kind: string, [x, y, z]: Point, model = "", name = ""): void {
    this.hear({ type: "appear", entity, kind, name, x, y, z, yaw: 0, model });
  }

  survive(vitals: Partial<Vitals> = {}): void {
    this.hear({ ...this.session.rules, harm: true }, { ...VITALS, ...vitals });
  }

  play(seconds: number, input: Partial<typeof IDLE> = {}, frameS = 1 / 50): void {
    for (let n = 0; n < Math.round(seconds / frameS); n++) {
      this.course.update();
      this.flier.prepare({ ...IDLE, ...input });
      this.walker.advance(frameS, { ...IDLE, ...input });
      this.gunnery.advance(frameS, { ...IDLE, ...input });
      this.climate.advance(frameS, this.position);
      this.hands.advance(frameS, this.encounters.advance(frameS, { ...IDLE, ...input }));
    }
  }

  sentOf<T extends Intent["type"]>(type: T): Array<Extract<Intent, { type: T }>> {
    return this.sent.filter((intent) => intent.type === type) as never;
  }
}
