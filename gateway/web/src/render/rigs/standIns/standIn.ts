/** A model for a rig that has none, made to fit its boxes, seats and pivots. Its main colour is the instance's own. */

import type { RigType } from "../../../packs/definitions";
import { hashOf } from "../../patterns";
import { Model } from "../model";
import { block, body, piecesOf } from "../shapes";
import { helicopter, plane } from "./aircraft";
import { DARK, Draft, FLOOR } from "./draft";
import { boat, landcraft, mount } from "./surface";

const [WOOD, TARPAULIN] = [0x8a6a42, 0x66705a];
const COATS = {
  helicopters: [0x5d6b48, 0x4f5d63, 0x7a7458],
  planes: [0x98a3ad, 0x7c8b99, 0xb4b8b4],
  tanks: [0x66704a, 0xa8966a, 0x556052],
  vehicles: [0x8b949b, 0x66704a, 0x9a9478],
};

export function coatOf(id: string, kind: RigType["kind"], paint: number): number {
  return COATS[kind][(hashOf(id) + paint) % COATS[kind].length];
}

/** For an inert rig: a load under a tarpaulin. */
export function crateModel(): Model {
  const straps = [-0.5, 0.5].map((z) => block([0, 0.3, z], [1.84, 1.1, 0.1], DARK));
  const load = body(
    [
      [-0.95, 0.3, 0.9, 0.53],
      [0.95, 0.3, 0.9, 0.53],
    ],
    TARPAULIN,
    0.12,
  );
  return new Model(piecesOf("body", block([0, FLOOR + 0.08, 0], [2, 0.16, 2], WOOD), load, ...straps));
}

export function standInFor(type: RigType): Model {
  const [draft, { kind, values }] = [new Draft(type), type];
  const isBoat = values.float && (kind !== "planes" || values.gravity < -0.07) && kind !== "tanks";
  if (kind === "helicopters") helicopter(draft);
  else if (isBoat) boat(draft);
  else if (kind === "planes" && values.speed > 0) plane(draft);
  else if (kind === "vehicles") mount(draft);
  else landcraft(draft);
  return new Model(draft.pieces, draft.parts);
}
