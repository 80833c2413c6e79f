/** At the helm: finds what is in the sights, with a wide margin, and fires at the pace that the server allows. */

import type { Game } from "../game";
import { type ModuleType, TOW_BLOCKS, TRADER_BLOCKS } from "../protocol/messages.gen";
import { figureOf } from "../world/catalogue";
import type { Other } from "../world/others";
import { modulo, type Point } from "../world/torus";
import { along, clamp, degreesBetween, RADIANS } from "../world/ways";
import type { Encounter } from "./encounters";
import type { Buttons } from "./hands";

/** By kind, how many degrees the crosshair may be off its edge. */
const MARGINS: Record<string, number> = { hostile: 28, rock: 14, salvage: 16, trader: 10, craft: 10, ship: 6 };
/** What is out of range gives way to what is this many degrees further off. */
const RANGE_DEGREES = 12;
const PAUSE_S = 0.05;

export type Chore = "tow" | "scan" | "barter";
type Surroundings = Pick<
  Game,
  "session" | "catalogue" | "streaming" | "walker" | "others" | "voyage" | "flier" | "inventory" | "belongings"
>;

export class Gunnery {
  /** Its `blocks` are from the ship's middle to its surface. */
  target: Encounter | null = null;
  readonly onShot: Array<(gun: ModuleType, to: Point) => void> = [];
  onRefusal: (reason: string) => void = () => {};
  /** A right click. */
  onChore: (chore: Chore, other: Other) => void = () => {};
  private chosen = 0;
  private restS = 0;

  constructor(private readonly game: Surroundings) {}

  get guns(): ModuleType[] {
    return this.modules.filter((module) => figureOf(module, "damage"));
  }

  get gun(): ModuleType | undefined {
    return this.guns[this.chosen] ?? this.guns[0];
  }

  /** From 1 just after a shot, to 0 when the next may come. */
  get cooling(): number {
    return clamp(this.restS / (figureOf(this.gun, "cooldown_s") || 1), 0, 1);
  }

  /** What a shot would hit. */
  get prey(): Other | null {
    const { target } = this;
    return target && this.isFairGame(target.other) && target.blocks <= figureOf(this.gun, "range")
      ? target.other
      : null;
  }

  /** -1 with no scanner. */
  get scannerSlot(): number {
    const { inventory, catalogue } = this.game;
    const worths = inventory.all.map((stack) => catalogue.items.get(stack?.item ?? "")?.scan ?? 0);
    return worths.some(Boolean) ? worths.indexOf(Math.max(...worths)) : -1;
  }

  /** What a right click would do. */
  get chore(): Chore | null {
    if (!this.target) return null;
    const [{ kind, model }, { blocks }] = [this.target.other, this.target];
    if (kind === "trader") return blocks <= TRADER_BLOCKS ? "barter" : null;
    if (blocks > TOW_BLOCKS) return null;
    if (kind === "salvage") return this.modules.some((module) => figureOf(module, "tractor")) ? "tow" : null;
    const isNew = kind === "rock" && !this.game.belongings.progress.scanned.includes(`rock.${model}`);
    return isNew && this.scannerSlot >= 0 ? "scan" : null;
  }

  isFairGame({ kind }: Other): boolean {
    return (
      kind === "rock" || kind === "hostile" || ((kind === "craft" || kind === "ship") && this.game.session.rules.pvp)
    );
  }

  /** A number from 0, or a step from the gun that is chosen. */
  select(number: number, isStep: boolean): void {
    const { length } = this.guns;
    if (length && (isStep || number < length)) this.chosen = isStep ? modulo(this.chosen + number, length) : number;
  }

  advance(elapsedS: number, buttons: Buttons): void {
    const { walker } = this.game;
    const isManned = walker.vessel !== null && walker.canAct;
    this.restS -= elapsedS;
    this.target = isManned ? this.sight() : null;
    if (isManned && this.restS <= 0 && (buttons.mine || buttons.minePressed)) this.fire();
    const chore = buttons.placePressed && this.chore;
    if (chore && this.target) this.onChore(chore, this.target.other);
  }

  private get modules(): ModuleType[] {
    return this.game.voyage.modules.flatMap((key) => this.game.catalogue.modules.get(key) ?? []);
  }

  private fire(): void {
    const [{ session, walker, flier }, { gun, prey }] = [this.game, this];
    if (!gun) {
      this.restS = 1;
      this.onRefusal("needs_module");
      return;
    }
    // The server never hears of a miss, so it costs only a moment.
    this.restS = Math.min(figureOf(gun, "cooldown_s"), prey ? Infinity : 0.4) + PAUSE_S;
    const beyond = along(flier.middle, walker.gaze, figureOf(gun, "range"));
    for (const listener of this.onShot) listener(gun, prey ? [...prey.position] : beyond);
    if (!prey) return;
    walker.report();
    session.submit(
      { type: "fire", seen_in: session.visit, entity: prey.entity, module: gun.key },
      (refusal) => refusal && refusal !== "nothing_there" && refusal !== "cooling_down" && this.onRefusal(refusal),
    );
  }

  /** One may aim with the crosshair or with the bow, which lie some way apart. */
  private sight(): Encounter | null {
    const { others, catalogue, streaming, walker, flier } = this.game;
    const [{ torus }, { gaze }, { eye }] = [streaming.terrain, walker, flier];
    const sighted = others.ofKind(...Object.keys(MARGINS)).flatMap((other) => {
      const [way, radius] = [torus.offset(walker.body.position, other.position), catalogue.sizeOf(other) / 2];
      const [blocks, seen] = [Math.max(Math.hypot(...way) - radius, 0), torus.offset(eye, other.position)];
      const edge = Math.atan2(radius, Math.hypot(...seen)) / RADIANS;
      const off = Math.min(degreesBetween(way, gaze), degreesBetween(seen, gaze)) - edge - MARGINS[other.kind];
      const rank = off + (blocks > figureOf(this.gun, "range") ? RANGE_DEGREES : 0);
      return off <= 0 && !others.isOwnShip(other) ? { other, blocks, rank } : [];
    });
    return sighted.sort((a, b) => a.rank - b.rank).at(0) ?? null;
  }
}
