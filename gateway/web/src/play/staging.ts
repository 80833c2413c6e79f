/** Parts of the inventory that the player has set aside, to offer or to promise as a reward. They stay where they are. */

import type { Trade } from "../protocol/messages.gen";
import { type Inventory, type Stack, stackOf } from "./inventory";

export type Packed = Trade["gives"];

export function unpacked(stacks: Packed): Stack[] {
  return stacks.flatMap((fields) => stackOf(fields) ?? []);
}

function isAlike(a: Stack, b: Stack): boolean {
  return a.item === b.item && a.shape === b.shape && a.tint === b.tint && a.glow === b.glow;
}

export class Staging {
  /** By slot. */
  readonly stacks = new Map<number, Stack>();
  private changes = 0;

  constructor(
    private readonly inventory: Inventory,
    private readonly mostStacks: number,
  ) {}

  get version(): number {
    return this.changes + this.inventory.version;
  }

  get packed(): Packed {
    return [...this.stacks.values()].map(({ item, amount, shape, tint, glow }) => [item, amount, shape, tint, glow]);
  }

  /** What is left in a slot. */
  at(slot: number): Stack | null {
    const held = this.inventory.at(slot);
    const amount = (held?.amount ?? 0) - (this.stacks.get(slot)?.amount ?? 0);
    return held && amount > 0 ? { ...held, amount } : null;
  }

  /** No more than there is. Returns false if it would be a stack too many. */
  set(slot: number, amount: number): boolean {
    const held = this.inventory.at(slot);
    if (!held || amount < 1) this.stacks.delete(slot);
    else if (!this.stacks.has(slot) && this.stacks.size >= this.mostStacks) return false;
    else this.stacks.set(slot, { ...held, amount: Math.min(Math.floor(amount), held.amount) });
    this.changes++;
    return true;
  }

  /** Lets go of what has left its slot. Returns whether there was any. */
  prune(): boolean {
    const before = this.changes;
    for (const [slot, stack] of this.stacks) {
      const held = this.inventory.at(slot);
      if (!held || !isAlike(held, stack)) this.set(slot, 0);
      else if (held.amount < stack.amount) this.set(slot, held.amount);
    }
    return this.changes > before;
  }
}
