/** What has lately come into the inventory. Most of that is out of sight, in the backpack. */

import type { Dispatch } from "../net/dispatch";
import type { Inventory } from "./inventory";

const LINGER_S = 4;
/** A visit begins with an empty inventory, which is then told slot by slot. */
const SETTLE_S = 1.5;

export interface Gain {
  amount: number;
  total: number;
  leftS: number;
}

export class Gains {
  /** By item, oldest first. */
  readonly recent = new Map<string, Gain>();
  private totals: Map<string, number> | null = null;
  private version = -1;
  private settlingS = SETTLE_S;

  constructor(
    dispatch: Dispatch,
    private readonly inventory: Inventory,
  ) {
    dispatch.on("entered", () => {
      [this.totals, this.version, this.settlingS] = [null, -1, SETTLE_S];
    });
  }

  advance(elapsedS: number): void {
    for (const [item, gain] of this.recent) {
      gain.leftS -= elapsedS;
      if (gain.leftS <= 0) this.recent.delete(item);
    }
    this.settlingS -= elapsedS;
    if (this.settlingS > 0 || this.version === this.inventory.version) return;
    const { totals, version } = this.inventory;
    for (const [item, total] of totals) {
      const more = total - ((this.totals ?? totals).get(item) ?? 0);
      if (more > 0)
        this.recent.set(item, { amount: more + (this.recent.get(item)?.amount ?? 0), total, leftS: LINGER_S });
    }
    [this.totals, this.version] = [totals, version];
  }
}
