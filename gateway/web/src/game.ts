/** The game without its picture: one login, the world as it is known, and the player in it. */

import { Dispatch } from "./net/dispatch";
import { Line } from "./net/line";
import { Session } from "./net/session";
import { Belongings } from "./play/belongings";
import { type Buttons, Hands } from "./play/hands";
import { Inventory } from "./play/inventory";
import type { Steering } from "./play/physics";
import { Walker } from "./play/walker";
import type { Hello } from "./protocol/messages.gen";
import type { Blobs } from "./store/blobCache";
import { Catalogue } from "./world/catalogue";
import { Others } from "./world/others";
import { Streaming } from "./world/streaming";

export class Game {
  readonly line: Line;
  readonly session: Session;
  readonly catalogue: Catalogue;
  readonly streaming: Streaming;
  readonly others: Others;
  readonly inventory: Inventory;
  readonly belongings: Belongings;
  readonly walker: Walker;
  readonly hands: Hands;

  constructor(url: string, greeting: () => Omit<Hello, "resume">, cache: Blobs) {
    const dispatch = new Dispatch();
    this.line = new Line(url, greeting, dispatch);
    this.session = new Session(dispatch, this.line);
    this.catalogue = new Catalogue(dispatch);
    this.streaming = new Streaming(this.session, this.catalogue, cache);
    this.others = new Others(this.session, () => this.streaming.terrain.torus);
    this.inventory = new Inventory(this.session);
    this.belongings = new Belongings(dispatch);
    this.walker = new Walker(this.session, this.catalogue, this.streaming);
    this.hands = new Hands(this.session, this.catalogue, this.streaming, this.walker, this.inventory);
  }

  advance(elapsedS: number, input: Steering & Buttons): void {
    this.walker.advance(elapsedS, input);
    this.streaming.reachBelow(this.walker.body.position);
    this.hands.advance(elapsedS, input);
    for (const other of this.others.all.values()) other.glide(elapsedS * 1000);
  }
}
