/** Finds the creature, person or vehicle that the player looks at, and attacks at the pace that the server allows. */

import type { Game } from "../game";
import { FIST_BLOCKS, FIST_COOLDOWN_S, type ItemType, SCAN_BLOCKS } from "../protocol/messages.gen";
import { figureOf } from "../world/catalogue";
import type { Other } from "../world/others";
import type { Box } from "../world/shapes";
import type { Point } from "../world/torus";
import { aim, meet } from "./aim";
import type { Buttons } from "./hands";

/** On top of a cooldown, for blows that the network brings closer together. */
const PAUSE_S = 0.05;
/** Round a body, so that a small or a quick one can be hit. */
const LEEWAY_BLOCKS = 0.2;

const MET = ["animal", "machine", "companion", "settler", "vendor", "vehicle", "relic"];

export interface Encounter {
  other: Other;
  /** From the eye. */
  blocks: number;
}

export interface Weapon {
  slot: number;
  /** Null for a fist. */
  item: ItemType | null;
  range: number;
  cooldownS: number;
}

type Surroundings = Pick<
  Game,
  "session" | "catalogue" | "streaming" | "others" | "survey" | "walker" | "inventory" | "suit"
>;

export class Encounters {
  target: Encounter | null = null;
  /** What was last struck with, for as long as it cools down. */
  wielded: Weapon | null = null;
  /** blocks: how far the blow went. */
  readonly onBlow: Array<(weapon: Weapon, blocks: number) => void> = [];
  onRefusal: (reason: string) => void = () => {};
  /** A right click. Returns whether it has done anything. */
  onMeet: (encounter: Encounter) => boolean = () => false;
  private restS = 0;

  constructor(private readonly game: Surroundings) {}

  /** From 1 just after a blow, to 0 when the next may come. */
  get cooling(): number {
    return this.wielded ? Math.min(this.restS / this.wielded.cooldownS, 1) : 0;
  }

  isPrey({ kind }: Other): boolean {
    return kind === "animal" || kind === "machine" || (kind === "player" && this.game.session.rules.pvp);
  }

  /** Returns the buttons that are left for blocks. */
  advance<T extends Buttons>(elapsedS: number, buttons: T): T {
    const { walker, inventory } = this.game;
    this.restS -= elapsedS;
    if (this.restS <= 0) this.wielded = null;
    const held = this.weaponIn(inventory.selected);
    this.target = walker.hasHands ? this.look(Math.max(held?.range ?? 0, SCAN_BLOCKS)) : null;
    const prey = this.target && this.isPrey(this.target.other) ? this.target : null;
    // An animal that strays in front of a running drill is not meant.
    const isMeant = prey && (buttons.minePressed || this.wielded || prey.other.kind === "machine");
    const weapon = held ?? (isMeant ? this.bestWeapon(prey.blocks) : null);
    if (weapon && walker.hasHands && (buttons.mine || buttons.minePressed)) this.strike(weapon, prey);
    const hasMet = buttons.placePressed && this.target !== null && this.onMeet(this.target);
    return {
      ...buttons,
      ...(weapon && { mine: false, minePressed: false }),
      ...(hasMet && { place: false, placePressed: false }),
    };
  }

  private weaponIn(slot: number): Weapon | null {
    const item = this.game.catalogue.items.get(this.game.inventory.at(slot)?.item ?? "");
    if (item?.use !== "weapon") return null;
    return { slot, item, range: figureOf(item, "range"), cooldownS: figureOf(item, "cooldown_s") };
  }

  /** The most harmful that is carried and reaches, as mining takes the best tool. */
  private bestWeapon(blocks: number): Weapon | null {
    const { inventory, suit } = this.game;
    const harm = ({ item, cooldownS }: Weapon) => figureOf(item, "damage") / cooldownS;
    const [best] = inventory.all
      .flatMap((_, slot) => this.weaponIn(slot) ?? [])
      .filter(({ range, item }) => range >= blocks && suit.hasEnergy(figureOf(item, "energy")))
      .sort((a, b) => harm(b) - harm(a));
    const fist = { slot: inventory.selected, item: null, range: FIST_BLOCKS, cooldownS: FIST_COOLDOWN_S };
    return best ?? (blocks <= FIST_BLOCKS ? fist : null);
  }

  private strike(weapon: Weapon, prey: Encounter | null): void {
    if (this.restS > 0) return;
    const { session, walker, suit } = this.game;
    const hit = prey && prey.blocks <= weapon.range ? prey : null;
    // The server never hears of a miss, so it costs only a moment.
    this.wielded = hit ? weapon : { ...weapon, cooldownS: Math.min(weapon.cooldownS, 0.3) };
    this.restS = this.wielded.cooldownS + PAUSE_S;
    for (const listener of this.onBlow) listener(weapon, hit?.blocks ?? weapon.range);
    if (!hit) return;
    suit.set({ cloak: false }); // as the server does
    walker.report();
    const blow = { type: "attack", seen_in: session.visit, entity: hit.other.entity, slot: weapon.slot } as const;
    session.submit(blow, (refusal) => refusal && refusal !== "nothing_there" && this.onRefusal(refusal));
  }

  private look(rangeBlocks: number): Encounter | null {
    const { others, survey, streaming, catalogue, walker, suit, session } = this.game;
    const [{ eye, gaze }, { terrain }] = [walker, streaming];
    let nearest: Encounter | null = null;
    for (const other of [...others.walkers, ...others.ofKind(...MET)]) {
      const from = terrain.torus.offset(other.position, eye);
      const isRidden = other.kind === "vehicle" && suit.isRiding && other.name === session.welcome?.name;
      if (isRidden || Math.hypot(...from) > rangeBlocks + 3) continue;
      const box = boxOf(other, survey.heightOf(other));
      const isInside = from.every((value, n) => value > box[0][n] && value < box[1][n]);
      const blocks = isInside && other.kind !== "player" ? 0 : meet(box, from, gaze)[0]?.distance;
      if (blocks <= (nearest?.blocks ?? rangeBlocks)) nearest = { other, blocks };
    }
    const isHidden = nearest && aim(terrain, catalogue, eye, gaze, (block) => block.solid, nearest.blocks);
    return isHidden ? null : nearest;
  }
}

function boxOf({ kind }: Other, height: number): Box {
  const isUpright = kind === "player" || kind === "settler" || kind === "vendor";
  const half = (isUpright ? 0.3 : kind === "vehicle" ? 0.7 : height * 0.5) + LEEWAY_BLOCKS;
  return [[-half, -LEEWAY_BLOCKS, -half] as Point, [half, height + LEEWAY_BLOCKS, half] as Point];
}
