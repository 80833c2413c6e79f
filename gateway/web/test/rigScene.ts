/** A scene with packs, and with rigs that the test moves as a server would. */

import type { Mount, PartFigures, PartType, RigType, RigValues } from "../src/packs/definitions";
import { NO_PACKS } from "../src/packs/index";
import type { Rig as Report } from "../src/protocol/messages.gen";
import { type Pose, restingAt } from "../src/rigs/pose";
import type { Rig } from "../src/rigs/rigs";
import { Scene } from "./scene";

export const RIG = 7;

export function packed(entity: number, own: Partial<Pose> = {}): Uint8Array {
  const { at, yaw, pitch, roll, turret, throttle, nozzle, sweep, side } = { ...restingAt([0, 0, 0]), ...own };
  const view = new DataView(new ArrayBuffer(26));
  view.setUint16(0, entity, true);
  for (const [n, value] of at.entries()) view.setFloat32(2 + 4 * n, value, true);
  for (const [n, angle] of [yaw, pitch, roll, turret].entries()) view.setInt16(14 + 2 * n, angle * 100, true);
  for (const [n, byte] of [throttle * 255, nozzle, sweep, side].entries()) view.setUint8(22 + n, byte);
  return new Uint8Array(view.buffer);
}

export function partOf(key: string, figures: Partial<PartFigures>, name = key, parent: string | null = null): PartType {
  return { name, key, parent, figures };
}

export function mountOf(own: Partial<Mount> = {}): Mount {
  return {
    ...{ at: [0, 0, 0], yaw: 0, pitch: 0, default_yaw: 0, min_yaw: -360, max_yaw: 360, min_pitch: -90, max_pitch: 90 },
    ...{ on_turret: false, pilot_may_use: true, seat: 1, ...own },
  };
}

export function typeOf(own: Partial<RigType> = {}, values: Partial<RigValues> = {}): RigType {
  const usual = {
    turretposition: [0, 0, 0],
    rotorspeed: 80,
    partwheelrot: 30,
    trackrollerrot: 30,
    width: 2,
    height: 1,
  };
  return {
    ...{ kind: "helicopters", item: "", batteries: [], parts: [], is_limited: false, model: null, paints: [null] },
    seats: [0, 2].map((z) => ({ key: "addseat", figures: { at: [0, 1, z], on_turret: false } })),
    boxes: [{ at: [0, 0, 0], width: 2, height: 1, factor: 1 }],
    values: { ...usual, minrotationpitch: -90, maxrotationpitch: 90, ...values } as RigValues,
    ...own,
  };
}

export class RigScene extends Scene {
  readonly rig: Rig;

  constructor(type = typeOf(), pose: Partial<Pose> = {}, report: Partial<Report> = {}) {
    super();
    this.packs.index = { ...NO_PACKS, vehicles: new Map([["test", type]]), weapons: new Map() };
    this.meet(RIG, "rig", [0, 0, 0], "test");
    this.report(report, pose);
    this.rig = this.rigs.all.get(RIG) as Rig;
    this.rigs.advance(0);
  }

  report(own: Partial<Report>, pose: Partial<Pose> = {}, entity = RIG): void {
    const usual = { paint: 0, health: 1, crew: [], switches: [], is_locked: false, is_inert: false };
    this.hear({ type: "rig", entity, ...usual, carrier: null, rack: null, pose: packed(entity, pose), ...own });
  }

  move(pose: Partial<Pose>): void {
    this.hear({ type: "poses", data: packed(RIG, pose) });
  }

  fire(weapon = 0, shot = 1): void {
    this.hear({
      type: "shot",
      shot,
      kind: "round",
      key: "gun",
      at: [0, 0, 0],
      velocity: [0, 0, 1],
      gravity: 0,
      by: RIG,
      weapon,
    });
  }

  tick(ticks = 1): void {
    for (let n = 0; n < ticks; n++) this.rigs.advance(0.05);
  }
}
