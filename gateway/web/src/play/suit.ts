/** The player's vitals, and what the gear that they carry is doing. */

import type { Session } from "../net/session";
import { FULL, type Vehicle, type Vitals, WALK_SPEED } from "../protocol/messages.gen";
import { type Catalogue, figureOf } from "../world/catalogue";
import type { Inventory } from "./inventory";

/** What a jetpack burns before the next `vitals` can tell of it. Below this, the server may have cut it already. */
const JET_RESERVE = 6;
const OFF = { jetpack: false, cloak: false, boost: false };

export class Suit {
  vitals: Vitals = {
    ...{ type: "vitals", health: FULL, oxygen: FULL, hunger: FULL, energy: FULL },
    ...{ most_oxygen: FULL, breathing: true },
  };
  vehicle: Vehicle | null = null;
  isLampOn = true;
  /** As the server was last told. */
  switches = OFF;
  readonly onHurt: Array<(lost: number) => void> = [];

  constructor(
    private readonly session: Session,
    private readonly catalogue: Catalogue,
    private readonly inventory: Inventory,
  ) {
    let isFirst = true;
    session.dispatch.on("entered", () => {
      [this.switches, this.vehicle, isFirst] = [OFF, null, true];
    });
    session.dispatch.on("vitals", (vitals) => {
      const lost = isFirst ? 0 : this.vitals.health - vitals.health;
      [this.vitals, isFirst] = [vitals, false];
      if (lost > 0) for (const listener of this.onHurt) listener(lost);
    });
    session.dispatch.on("died", () => this.set(OFF));
    session.dispatch.on("vehicle", (vehicle) => {
      this.vehicle = vehicle.item === null ? null : vehicle;
    });
  }

  get isRiding(): boolean {
    return this.vehicle?.riding ?? false;
  }

  get mayJet(): boolean {
    return !this.isRiding && this.gear("jetpack") > 0 && this.hasEnergy(JET_RESERVE);
  }

  get mayCloak(): boolean {
    return this.gear("cloak") > 0 && this.hasEnergy(1);
  }

  /** In blocks a second; 0 on foot. */
  get rideSpeed(): number {
    if (!this.vehicle?.riding) return 0;
    const item = this.catalogue.items.get(this.vehicle.item ?? "");
    return (this.vehicle.fuel > 0 && figureOf(item, this.switches.boost ? "boost" : "speed")) || WALK_SPEED;
  }

  get lampBlocks(): number {
    return this.isLampOn ? this.gear("light") : 0;
  }

  /** The best that is carried; 0 for none. */
  gear(figure: "jetpack" | "cloak" | "light" | "translator"): number {
    return Math.max(
      ...this.inventory.all.map((stack) => figureOf(this.catalogue.items.get(stack?.item ?? ""), figure)),
    );
  }

  hasEnergy(amount: number): boolean {
    return !this.session.rules.harm || this.vitals.energy >= amount;
  }

  /** Tells the server, if anything changes. */
  set(wished: Partial<typeof OFF>): void {
    const { jetpack, cloak, boost } = { ...this.switches, ...wished };
    const [was, now] = [this.switches, { jetpack, cloak: cloak && this.mayCloak, boost }];
    if (was.jetpack === now.jetpack && was.cloak === now.cloak && was.boost === now.boost) return;
    this.switches = now;
    this.session.sendToWorld({ type: "switch", visit: this.session.visit, ...now });
  }
}
