/** What the server has last told a crew, or whoever tends a rig. */

import type { Dispatch } from "../net/dispatch";
import type { Blips, Cargo, Instruments, Spotted, Weapon } from "../protocol/messages.gen";

const UNARMED: Weapon = {
  ...{ type: "weapon", weapon: null, mode: 0, loaded: 0, spare: 0, wait_ticks: 0, is_reloading: false },
  ...{ heat: 0, lock: 0, target: null, flare_ticks: 0, is_hunted: false },
};

export class Dials {
  weapon = UNARMED;
  blips: Blips["blips"] = [];
  marks: Spotted["marks"] = [];
  /** Both by the rig's entity. */
  readonly instruments = new Map<number, Instruments>();
  readonly cargo = new Map<number, Cargo>();

  constructor(dispatch: Dispatch) {
    dispatch.on("weapon", (weapon) => Object.assign(this, { weapon }));
    dispatch.on("blips", ({ blips }) => Object.assign(this, { blips }));
    dispatch.on("spotted", ({ marks }) => Object.assign(this, { marks }));
    dispatch.on("instruments", (instruments) => this.instruments.set(instruments.entity, instruments));
    dispatch.on("cargo", (cargo) => this.cargo.set(cargo.entity, cargo));
    dispatch.on("seat", ({ entity }) => entity === null && Object.assign(this, { weapon: UNARMED, blips: [] }));
    dispatch.on("vanish", ({ entity }) => [this.instruments.delete(entity), this.cargo.delete(entity)]);
    dispatch.on("entered", () => {
      [this.weapon, this.blips, this.marks] = [UNARMED, [], []];
      this.instruments.clear();
      this.cargo.clear();
    });
  }
}
