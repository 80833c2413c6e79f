/** The game without its picture: one login, the world as it is known, and the player in it. */

import { Approach } from "./crew/approach";
import { Crew, type Keys } from "./crew/crew";
import { Dispatch } from "./net/dispatch";
import { Line } from "./net/line";
import { Session } from "./net/session";
import { Depot } from "./packs/depot";
import { Packs } from "./packs/packs";
import { Belongings } from "./play/belongings";
import { Course } from "./play/course";
import { Encounters } from "./play/encounters";
import { Flier } from "./play/flier";
import { Gains } from "./play/gains";
import { Gunnery } from "./play/gunnery";
import { Hands } from "./play/hands";
import { Inventory } from "./play/inventory";
import type { Steering } from "./play/physics";
import { Suit } from "./play/suit";
import { Voyage } from "./play/voyage";
import { Walker } from "./play/walker";
import type { Body, Hello } from "./protocol/messages.gen";
import { Rigs } from "./rigs/rigs";
import type { Blobs } from "./store/blobCache";
import { Catalogue } from "./world/catalogue";
import { Climate } from "./world/climate";
import { Others } from "./world/others";
import { Ships } from "./world/ships";
import { Streaming } from "./world/streaming";
import { Survey } from "./world/survey";

const RANGEFINDER_ZOOM = 4;

export class Game {
  readonly line: Line;
  readonly session: Session;
  readonly catalogue: Catalogue;
  readonly streaming: Streaming;
  readonly others: Others;
  readonly packs: Packs;
  readonly rigs: Rigs;
  readonly inventory: Inventory;
  readonly gains: Gains;
  readonly belongings: Belongings;
  readonly voyage: Voyage;
  readonly ships: Ships;
  readonly survey: Survey;
  readonly climate: Climate;
  readonly suit: Suit;
  readonly encounters: Encounters;
  readonly walker: Walker;
  readonly hands: Hands;
  readonly course: Course;
  readonly flier: Flier;
  readonly gunnery: Gunnery;
  readonly crew: Crew;
  readonly approach: Approach;

  constructor(url: string, greeting: () => Omit<Hello, "resume">, cache: Blobs, packCache: Blobs) {
    const dispatch = new Dispatch();
    this.line = new Line(url, greeting, dispatch);
    this.session = new Session(dispatch, this.line);
    this.catalogue = new Catalogue(dispatch);
    this.streaming = new Streaming(this.session, this.catalogue, cache);
    this.others = new Others(this.session, () => this.streaming.terrain.torus);
    this.packs = new Packs(dispatch, this.catalogue, new Depot(packCache));
    this.rigs = new Rigs(this.session, this.packs, this.others, this.streaming);
    this.inventory = new Inventory(this.session);
    this.gains = new Gains(dispatch, this.inventory);
    this.belongings = new Belongings(dispatch);
    this.voyage = new Voyage(dispatch);
    this.ships = new Ships(dispatch, this.catalogue, this.streaming);
    this.survey = new Survey(dispatch);
    this.climate = new Climate(dispatch, this.catalogue, this.streaming);
    this.suit = new Suit(this.session, this.catalogue, this.inventory);
    this.walker = new Walker(this.session, this.catalogue, this.streaming, this.suit);
    this.encounters = new Encounters(this);
    this.hands = new Hands(this.session, this.catalogue, this.streaming, this.walker, this.inventory, this.ships);
    this.course = new Course(this);
    this.flier = new Flier(this);
    this.gunnery = new Gunnery(this);
    this.crew = new Crew(this);
    this.approach = new Approach(this);
  }

  get body(): Body | undefined {
    return this.catalogue.bodies.get(this.session.world);
  }

  get isInSpace(): boolean {
    return this.body?.kind === "space";
  }

  get isAboard(): boolean {
    return this.voyage.flight.helm || this.ships.isAboard(this.walker.body.position);
  }

  /** In a station it lies in the hangar, and its hold is at hand. */
  get isAtShip(): boolean {
    return this.isAboard || this.body?.kind === "station";
  }

  /** Of a sight or a rangefinder. */
  get zoom(): number {
    return this.crew.lens ? this.crew.outlook.zoom : this.approach.isRanging ? RANGEFINDER_ZOOM : 1;
  }

  advance(elapsedS: number, input: Steering & Keys): void {
    this.crew.steer(elapsedS, input);
    this.course.update();
    this.flier.prepare(input);
    this.walker.advance(elapsedS, input);
    this.gunnery.advance(elapsedS, input);
    this.streaming.reachBelow(this.walker.body.position);
    this.climate.advance(elapsedS, this.walker.body.position);
    this.hands.advance(elapsedS, this.encounters.advance(elapsedS, this.approach.advance(elapsedS, input)));
    this.gains.advance(elapsedS);
    for (const other of this.others.all.values()) other.glide(elapsedS * 1000);
    this.rigs.advance(elapsedS);
    this.crew.follow(elapsedS);
  }
}
