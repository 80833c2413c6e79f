/** On foot: the rig that the player looks at, and the items that have to do with rigs. */

import type { Game } from "../game";
import type { Wish } from "../net/numbered";
import { aim, meet } from "../play/aim";
import type { Buttons } from "../play/hands";
import {
  CONTROLLER_ITEM,
  DRONE_STATION,
  FUEL_ITEM,
  RANGEFINDER_ITEM,
  RIG_BLOCKS,
  TICK_S,
} from "../protocol/messages.gen";
import type { Rig } from "../rigs/rigs";
import { type Point, shortWay } from "../world/torus";
import { along, clamp, dot } from "../world/ways";
import { extentOf } from "./extent";

const [LEAST_THROW_TICKS, MOST_THROW_TICKS] = [5, 35];
/** Of a rig whose definition is gone. */
const INERT_BOXES = [{ at: [0, 0.6, 0] as Point, width: 2, height: 2 }];

/** What a right click does. */
export type Errand = "board" | "tend" | "refuel" | "deploy" | "throw" | "range" | "drones";

type Surroundings = Pick<
  Game,
  "session" | "catalogue" | "streaming" | "walker" | "rigs" | "hands" | "inventory" | "encounters"
>;

export class Approach {
  rig: Rig | null = null;
  errand: Errand | null = null;
  /** The player looks through a rangefinder. */
  isRanging = false;
  onTend: (rig: Rig) => void = () => {};
  /** station: null for a controller. */
  onDrones: (station: Point | null) => void = () => {};
  onDone: (errand: Errand) => void = () => {};
  private heldTicks: number | null = null;

  constructor(private readonly game: Surroundings) {}

  /** From 0 to 1, of a throw. */
  get windUp(): number {
    return Math.min((this.heldTicks ?? 0) / MOST_THROW_TICKS, 1);
  }

  /** Returns the buttons that are left for creatures and blocks. */
  advance<T extends Buttons>(elapsedS: number, buttons: T): T {
    const { walker, session, inventory } = this.game;
    const [yaw, pitch] = [shortWay(-walker.yaw, 360), -walker.pitch];
    this.rig = walker.hasHands ? this.look() : null;
    this.errand = walker.hasHands ? this.choose(buttons.down) : null;
    this.isRanging = this.errand === "range" && buttons.place;
    if (this.isRanging && buttons.minePressed) {
      walker.report();
      session.sendToWorld({ type: "spot", visit: session.visit, yaw, pitch });
    }
    if (this.errand !== "throw") this.heldTicks = null;
    else if (buttons.placePressed) this.heldTicks = 0;
    else if (this.heldTicks !== null) this.heldTicks += elapsedS / TICK_S;
    if (this.heldTicks !== null && !buttons.place) {
      const held_ticks = clamp(Math.round(this.heldTicks), LEAST_THROW_TICKS, MOST_THROW_TICKS);
      this.ask("throw", { type: "throw", slot: inventory.selected, yaw, pitch, held_ticks });
      this.heldTicks = null;
    }
    if (buttons.placePressed && this.errand) this.run(this.errand);
    return {
      ...buttons,
      ...(this.errand && { place: false, placePressed: false }),
      ...((this.rig || this.isRanging) && { mine: false, minePressed: false }),
    };
  }

  run(errand: Errand): void {
    const { session, hands, inventory, streaming, walker } = this.game;
    const [{ rig }, { target }, { torus }] = [this, hands, streaming.terrain];
    const whom = { seen_in: session.visit, entity: rig?.entity ?? 0 };
    if (errand === "board") this.ask(errand, { type: "board", ...whom, seat: null, station: null });
    else if (errand === "refuel") this.ask(errand, { type: "tend", ...whom, step: "refuel", weapon: null });
    else if (errand === "tend" && rig) this.onTend(rig);
    else if (errand === "drones") this.onDrones(target && this.isAtStation ? torus.wrap(target.spot) : null);
    else if (errand === "deploy") {
      const { site: at } = this;
      if (at) this.ask(errand, { type: "deploy", slot: inventory.selected, at, yaw: shortWay(-walker.yaw, 360) });
      else hands.onRefusal("out_of_reach");
    }
  }

  /** Where a rig would be put down. Tall grass is looked through. */
  get site(): Point | null {
    const { streaming, catalogue, walker } = this.game;
    const target = aim(streaming.terrain, catalogue, walker.eye, walker.gaze, ({ solid, liquid }) => solid || liquid);
    return target && streaming.terrain.torus.wrap(along(target.spot, target.normal, 1));
  }

  private get isAtStation(): boolean {
    const { hands, catalogue } = this.game;
    return hands.target !== null && catalogue.block(hands.target.cell.block).key === DRONE_STATION;
  }

  private choose(isSneaking: boolean): Errand | null {
    const [{ rig }, item] = [this, this.game.hands.selectedItem?.key ?? ""];
    if (this.heldTicks !== null && item.startsWith("throw:")) return "throw";
    if (item === CONTROLLER_ITEM && !(rig && isSneaking)) return "drones";
    if (rig) {
      const values = rig.type?.values;
      if (!isSneaking && item === FUEL_ITEM) return "refuel";
      return isSneaking || !values?.canride || values.uav || !rig.health ? "tend" : "board";
    }
    if (this.isAtStation && !isSneaking) return "drones";
    const { hands, catalogue } = this.game;
    if (!isSneaking && hands.target && hands.mayUse(catalogue.block(hands.target.cell.block))) return null;
    if (item === RANGEFINDER_ITEM) return "range";
    return item.startsWith("rig:") ? "deploy" : item.startsWith("throw:") ? "throw" : null;
  }

  private ask(errand: Errand, wish: Wish): void {
    const { walker, session, hands } = this.game;
    walker.report();
    session.submit(wish, (refusal) => (refusal ? hands.onRefusal(refusal) : this.onDone(errand)));
  }

  /** A creature comes first if it is nearer, or if the player stands within the rig. */
  private look(): Rig | null {
    const { hands, catalogue, encounters } = this.game;
    const blocked = hands.target && catalogue.block(hands.target.cell.block).solid ? hands.target.blocks : Infinity;
    const { rig, blocks } = this.nearest(Math.min(blocked, RIG_BLOCKS));
    return encounters.target && (!blocks || encounters.target.blocks < blocks) ? null : rig;
  }

  /** Along the gaze. */
  nearest(mostBlocks: number): { rig: Rig | null; blocks: number } {
    const { rigs, walker, streaming } = this.game;
    const [{ eye, gaze }, { torus }] = [walker, streaming.terrain];
    let found = { rig: null as Rig | null, blocks: mostBlocks };
    for (const rig of rigs.all.values()) {
      const way = torus.offset(eye, rig.pose.at);
      const beside = along(way, gaze, -clamp(dot(way, gaze), 0, mostBlocks));
      const boxes = rig.type?.boxes ?? INERT_BOXES;
      if (Math.hypot(...beside) > extentOf(boxes).reach) continue;
      for (const { at, width, height } of boxes) {
        const [from, high] = [torus.offset(rig.point(at), eye), [width / 2, height / 2, width / 2] as Point];
        const isInside = from.every((value, n) => Math.abs(value) < high[n]);
        const blocks = isInside ? 0 : meet([along([0, 0, 0], high, -1), high], from, gaze)[0]?.distance;
        if (blocks < found.blocks) found = { rig, blocks };
      }
    }
    return found;
  }
}
