/** What the player carries: the server's word, less what unanswered placings will use. */

import type { Session } from "../net/session";
import { INVENTORY_SLOTS } from "../protocol/messages.gen";
import { modulo } from "../world/torus";

export const HOTBAR_SLOTS = 9;

export interface Stack {
  item: string;
  amount: number;
  shape: number;
  tint: number;
  glow: number;
}

/** From a slot of a container or a hold. */
export function stackOf(fields: [string, number, number, number, number] | null | undefined): Stack | null {
  return fields ? { item: fields[0], amount: fields[1], shape: fields[2], tint: fields[3], glow: fields[4] } : null;
}

export class Inventory {
  /** Rises with every change. */
  version = 0;
  private selection = 0;
  private readonly stacks = new Array<Stack | null>(INVENTORY_SLOTS).fill(null);
  private readonly promised = new Array<number>(INVENTORY_SLOTS).fill(0);

  constructor(session: Session) {
    session.dispatch.on("entered", () => {
      this.stacks.fill(null);
      this.version++;
    });
    session.dispatch.on("slot", ({ slot, item, amount, shape, tint, glow }) => {
      this.stacks[slot] = item === null ? null : { item, amount, shape, tint, glow };
      this.version++;
    });
  }

  get selected(): number {
    return this.selection;
  }

  get all(): Array<Stack | null> {
    return this.stacks.map((_, slot) => this.at(slot));
  }

  /** By item, on the server's word alone. */
  get totals(): Map<string, number> {
    const totals = new Map<string, number>();
    for (const stack of this.stacks) if (stack) totals.set(stack.item, stack.amount + (totals.get(stack.item) ?? 0));
    return totals;
  }

  select(slot: number): void {
    this.selection = modulo(slot, HOTBAR_SLOTS);
    this.version++;
  }

  at(slot: number): Stack | null {
    const [stack, promised] = [this.stacks[slot], this.promised[slot]];
    return stack && stack.amount > promised ? { ...stack, amount: stack.amount - promised } : null;
  }

  /** Show one item as used. Call the result on the answer. */
  promise(slot: number): () => void {
    const add = (amount: number) => {
      this.promised[slot] += amount;
      this.version++;
    };
    add(1);
    return () => add(-1);
  }
}
