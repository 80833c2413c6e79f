/** Mines and places at the pace that the server allows. Both show at once, and are undone if refused. */

import type { Wish } from "../net/numbered";
import type { Session } from "../net/session";
import { type BlockType, CUBE, DOOR_FACINGS, HAND_HIT_S, type ItemType } from "../protocol/messages.gen";
import { type Catalogue, figureOf, type Grip } from "../world/catalogue";
import { AIR, type Cell } from "../world/chunk";
import { formOf } from "../world/shapes";
import type { Ships } from "../world/ships";
import type { Streaming } from "../world/streaming";
import type { Point } from "../world/torus";
import { along } from "../world/ways";
import { aim, type Target } from "./aim";
import type { Inventory } from "./inventory";
import { boundsOf } from "./physics";
import type { Walker } from "./walker";

const TOOL_LINGER_S = 0.2;
const PLACE_REPEAT_S = 0.22;
/** A little over the server's least pause, for clicks that come faster than a held button repeats. */
const PLACE_PAUSE_S = 0.11;
/** From the eye, where a station core is put down in empty space. */
const ADRIFT_BLOCKS = 4;
/** By the protocol's numbering of up faces. */
const UP_FACES = ["0,1,0", "0,-1,0", "1,0,0", "-1,0,0", "0,0,1", "0,0,-1"];

export interface Buttons {
  mine: boolean;
  place: boolean;
  /** Pressed since the last frame, even if let go again. */
  minePressed: boolean;
  placePressed: boolean;
  /** Held, it has a block placed against one that would otherwise be used. */
  down: boolean;
}

export type Deed = "hit" | "break" | "place";

interface Dig extends Grip {
  key: string;
  elapsedS: number;
  struck: number;
}

/** A right click works it. */
function isUsable({ station, slots, landmark, use, door }: BlockType): boolean {
  return Boolean(station || slots || landmark || use || door === "hinged");
}

export function isActivated(item: ItemType | undefined): boolean {
  return Boolean(item?.use) && item?.use !== "weapon" && item?.use !== "bait";
}

export class Hands {
  target: Target | null = null;
  /** Shapes stand on the face that they are placed against, and not upright. */
  isTilting = false;
  readonly onDeed: Array<(deed: Deed, spot: Point, cell: Cell) => void> = [];
  onRefusal: (reason: string) => void = () => {};
  onUse: (spot: Point, block: BlockType) => void = () => {};
  onScan: (spot: Point, block: BlockType, slot: number) => void = () => {};
  onActivate: (slot: number, aimed: Point | null) => void = () => {};
  isScanned: (block: BlockType) => boolean = () => false;
  private dig: Dig | null = null;
  private toolSlot = 0;
  /** Until the next block may be begun; below 0, it counts the time since. */
  private mineRestS = -Infinity;
  private sincePlacedS = Infinity;

  constructor(
    private readonly session: Session,
    private readonly catalogue: Catalogue,
    private readonly streaming: Streaming,
    private readonly walker: Walker,
    private readonly inventory: Inventory,
    private readonly ships: Ships,
  ) {
    // The new shard knows nothing of a first hit.
    session.dispatch.on("entered", () => {
      this.dig = null;
    });
  }

  /** From 0 to 1, of the block being mined. */
  get progress(): number {
    return this.dig ? this.dig.elapsedS / ((this.dig.hits - 1) * this.dig.hitS) : 0;
  }

  get selectedItem(): ItemType | undefined {
    return this.catalogue.items.get(this.inventory.at(this.inventory.selected)?.item ?? "");
  }

  /** What shows in the hand. Mining takes the best tool, wherever that is. */
  get held(): Cell | ItemType | null {
    const stack = this.inventory.at(this.mineRestS > -TOOL_LINGER_S ? this.toolSlot : this.inventory.selected);
    const item = this.catalogue.items.get(stack?.item ?? "");
    if (!stack || !item || item.block === null) return item ?? null;
    return {
      block: item.block,
      shape: stack.shape || this.catalogue.block(item.block).shape,
      facing: this.catalogue.block(item.block).door ? DOOR_FACINGS[0] : 0,
      tint: stack.tint,
      glow: stack.glow,
    };
  }

  advance(elapsedS: number, buttons: Buttons): void {
    const { walker } = this;
    const isMining = buttons.mine || buttons.minePressed;
    // A sea cannot be built in, so one builds on its surface, or drills it away.
    const wants = (block: BlockType) => !block.liquid || !isMining || Boolean(this.gripOn(block));
    this.target = walker.hasHands ? aim(this.streaming.terrain, this.catalogue, walker.eye, walker.gaze, wants) : null;
    if (walker.hasHands && !isMining) this.target ??= this.adrift();
    this.mineRestS -= elapsedS;
    this.sincePlacedS += elapsedS;
    if (this.target && isMining) this.mine(this.target, elapsedS, buttons.minePressed);
    else this.dig = null;
    if (!walker.hasHands || buttons.mine || (this.target && this.use(this.target, buttons)) || this.activate(buttons))
      return;
    const pauseS = buttons.placePressed ? PLACE_PAUSE_S : buttons.place ? PLACE_REPEAT_S : Infinity;
    if (this.target && this.sincePlacedS > pauseS) this.place(this.target, buttons.placePressed);
  }

  private get isInSpace(): boolean {
    return this.catalogue.bodies.get(this.session.world)?.kind === "space";
  }

  private adrift(): Target | null {
    if (!this.isInSpace || this.catalogue.placedBy(this.selectedItem?.key ?? "")?.landmark !== "core") return null;
    const spot = along(this.walker.eye, this.walker.gaze, ADRIFT_BLOCKS).map(Math.floor) as Point;
    return { spot, cell: AIR, normal: [0, 0, 0], blocks: ADRIFT_BLOCKS };
  }

  /** A station's first blocks have nothing but its core to go against. */
  mayUse(block: BlockType): boolean {
    return isUsable(block) && !(block.landmark === "core" && this.selectedItem?.block);
  }

  /** Why a cell of a ship may not be mined, if it may not. */
  private guardOn(spot: Point): string | null {
    if (!this.streaming.terrain.isOverlaid(spot)) return null;
    if (!this.ships.isOwn(spot)) return "protected";
    return this.isInSpace || this.ships.isAdded(spot) ? null : "needs_spacewalk";
  }

  /** Returns whether a right click there is no placing. */
  private use({ spot, cell }: Target, { placePressed, down }: Buttons): boolean {
    const [block, slot] = [this.catalogue.block(cell.block), this.inventory.selected];
    const mayUse = !down && this.mayUse(block);
    const isScan = Boolean(this.selectedItem?.scan) && !(mayUse && this.isScanned(block));
    if (!isScan && !mayUse) return false;
    if (placePressed) {
      this.walker.report();
      const wrapped = this.streaming.terrain.torus.wrap(spot);
      if (isScan) this.onScan(wrapped, block, slot);
      else this.onUse(wrapped, block);
    }
    return true;
  }

  /** Returns whether what is held is for setting off or eating. */
  private activate({ placePressed }: Buttons): boolean {
    if (!isActivated(this.selectedItem)) return false;
    if (placePressed)
      this.onActivate(this.inventory.selected, this.target && this.streaming.terrain.torus.wrap(this.target.spot));
    return true;
  }

  private gripOn(block: BlockType): Grip | undefined {
    if (this.session.rules.creative && block.mineable && !block.liquid)
      return { slot: this.inventory.selected, hits: 1, hitS: HAND_HIT_S };
    const isCharged = (item?: string) =>
      this.walker.suit.hasEnergy(figureOf(this.catalogue.items.get(item ?? ""), "energy"));
    const items = this.inventory.all.map((stack) => (isCharged(stack?.item) ? stack?.item : undefined));
    return block.mineable ? this.catalogue.bestGrip(block, items) : undefined;
  }

  private whyNot(block: BlockType): string {
    const items = this.inventory.all.map((stack) => stack?.item);
    return !block.mineable ? "unbreakable" : this.catalogue.bestGrip(block, items) ? "no_energy" : "wrong_tool";
  }

  private mine({ spot, cell }: Target, elapsedS: number, isFresh: boolean): void {
    const [x, y, z] = this.streaming.terrain.torus.wrap(spot);
    const key = `${x} ${y} ${z} ${cell.block}`;
    if (this.dig?.key === key) {
      this.dig.elapsedS += elapsedS;
    } else {
      this.dig = null;
      const block = this.catalogue.block(cell.block);
      const guard = this.guardOn(spot);
      const grip = guard ? undefined : this.gripOn(block);
      if (!grip && isFresh) this.onRefusal(guard ?? this.whyNot(block));
      if (!grip || this.mineRestS > 0) return;
      this.dig = { ...grip, key, elapsedS: 0, struck: 0 };
      if (grip.hits > 1) this.session.sendToWorld({ type: "start_mining", visit: this.session.visit, x, y, z });
    }
    const { dig } = this;
    [this.toolSlot, this.mineRestS] = [dig.slot, 0];
    const struck = 1 + Math.floor(dig.elapsedS / dig.hitS);
    if (struck >= dig.hits) {
      [this.dig, this.mineRestS] = [null, dig.hitS];
      this.tell("break", spot, cell);
      this.edit({ type: "mine", x, y, z, slot: dig.slot }, spot, AIR);
    } else if (struck > dig.struck) {
      dig.struck = struck;
      this.tell("hit", spot, cell);
    }
  }

  private place(target: Target, isFresh: boolean): void {
    const [slot, { terrain }] = [this.inventory.selected, this.streaming];
    const stack = this.inventory.at(slot);
    const block = stack && this.catalogue.placedBy(stack.item);
    const beside = target.spot.map((value, n) => value + target.normal[n]) as Point;
    const spot = this.isFree(target.cell) ? target.spot : beside;
    const there = terrain.cell(...spot);
    if (!stack || !there) return;
    if (!block || !this.isFree(there)) {
      if (isFresh) this.onRefusal(block ? "occupied" : "not_placeable");
      return;
    }
    const up = this.isTilting ? UP_FACES.indexOf(target.normal.join()) : 0;
    const turn = Math.round(this.walker.yaw / 90) % 4;
    const [{ tint, glow }, shape] = [stack, stack.shape || block.shape];
    const facing = block.door ? DOOR_FACINGS[turn] : shape === CUBE ? 0 : 4 * up + turn;
    const cell = { block: block.id, shape, facing, tint, glow };
    if (block.solid && this.isInBody(spot, cell)) return;
    const [x, y, z] = terrain.torus.wrap(spot);
    this.sincePlacedS = 0;
    this.tell("place", spot, cell);
    const onAnswer = this.session.rules.creative ? undefined : this.inventory.promise(slot);
    this.edit({ type: "place", x, y, z, slot, turn, up }, spot, cell, onAnswer);
  }

  /** Air, fire or flowing liquid. */
  private isFree(cell: Cell): boolean {
    const { liquid, heat } = this.catalogue.block(cell.block);
    return cell.block === AIR.block || (liquid ? cell.facing > 0 : heat > 0);
  }

  private tell(deed: Deed, spot: Point, cell: Cell): void {
    for (const listener of this.onDeed) listener(deed, spot, cell);
  }

  private isInBody(spot: Point, cell: Cell): boolean {
    const [low, high] = boundsOf(this.streaming.terrain.torus.offset(spot, this.walker.body.position));
    const { boxes } = formOf(cell.shape, cell.facing);
    return boxes.some(([near, far]) => [0, 1, 2].every((n) => near[n] < high[n] - 1e-4 && far[n] > low[n] + 1e-4));
  }

  private edit(wish: Wish, spot: Point, cell: Cell, onAnswer = () => {}): void {
    const forget = this.streaming.terrain.guess(spot, cell);
    this.walker.report();
    this.session.submit(wish, (refusal) => {
      forget();
      onAnswer();
      if (refusal) this.onRefusal(refusal);
    });
  }
}
