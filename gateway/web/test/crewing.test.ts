/** A player who puts down a rig, sits in it and flies it, with the test as the server. */

import { expect, test } from "vitest";
import { Approach } from "../src/crew/approach";
import { cellsOf } from "../src/crew/cells";
import { Crew, type Keys } from "../src/crew/crew";
import { impactOf } from "../src/crew/gunsight";
import { AT_REST, chassisOf, type Hull } from "../src/crew/motion/chassis";
import { drive } from "../src/crew/motion/drive";
import type { RigType, WeaponValues } from "../src/packs/definitions";
import { NO_PACKS } from "../src/packs/index";
import { type Motion, type Shot, type Steer, TICK_S } from "../src/protocol/messages.gen";
import { type Action, actionOf, bindKey, SEAT_KEYS, settingsFrom } from "../src/store/settings";
import { dice, FERN, GROUND, itemOf, Scene, STONE } from "./scene";

const IDLE = { ahead: 0, right: 0, brake: false, freeLook: false, down: false };
const UNPRESSED = { mine: false, place: false, minePressed: false, placePressed: false };
const MOUNT = { at: [0, 0, 0], yaw: 0, pitch: 0, default_yaw: 0, min_yaw: 0, max_yaw: 0, min_pitch: 0, max_pitch: 0 };
const HELICOPTER = {
  ...{ kind: "helicopters", is_limited: false, parts: [], boxes: [{ at: [0, 0.65, 0], width: 2, height: 2 }] },
  seats: [0, -1].map((z) => ({ key: "addseat", figures: { at: [0, 0.5, z] } })),
  batteries: [1, 2].map((seat) => ({ weapon: "gun", mounts: [{ ...MOUNT, seat, pilot_may_use: true }] })),
  values: {
    ...{ width: 2, height: 2, stepheight: 0, speed: 0.6, gravity: -0.04, throttleupdown: 1, canride: true },
    ...{ mobilityyaw: 1, mobilitypitch: 1, mobilityroll: 1, canrotonground: true, cameraposition: [] },
  },
} as unknown as RigType;
const START = { ...AT_REST, x: 8.5, y: GROUND + 0.35, z: 12.5 };

class Airfield extends Scene {
  readonly crew: Crew = new Crew(this);
  readonly approach: Approach = new Approach(this);
  readonly cells = cellsOf(this.streaming.terrain, this.catalogue);

  constructor(weapon = {}) {
    super();
    const weapons = new Map([["gun", weapon as WeaponValues]]);
    this.packs.index = { ...NO_PACKS, vehicles: new Map([["gnat", HELICOPTER]]), weapons };
    this.meet(5, "rig", [START.x, START.y, START.z], "gnat");
  }

  sit(): this {
    this.hear({ type: "seat", entity: 5, seat: 0, is_remote: false, is_gunner: false });
    return this.frame();
  }

  frame(pressed: Partial<Keys> = {}, seconds = TICK_S): this {
    const keys = { ...IDLE, ...UNPRESSED, ...pressed };
    this.crew.steer(seconds, keys);
    this.play(seconds, this.approach.advance(seconds, keys), seconds);
    this.rigs.advance(seconds);
    this.crew.follow(seconds);
    return this;
  }
}

function motionOf(hull: Hull, count: number): Motion {
  const { x, y, z, vx, vy, vz, yaw, pitch, roll, throttle, spool, stick_x, stick_y, travelled, is_grounded } = hull;
  return {
    ...{ type: "motion", count, at: [x, y, z], velocity: [vx, vy, vz], angles: [yaw, pitch, roll], is_grounded },
    figures: [0, throttle, 0, spool, 100, 0, 0, stick_x, stick_y, travelled, 0],
    ...{ holds_height: false, has_control: true, is_held: false },
  };
}

test("a pilot who is six ticks ahead of the server is never corrected, even across the seam, and sends no move", () => {
  const [field, server, roll] = [new Airfield().sit(), { ...START }, dice(4)];
  const apply = ({ ahead, right, stick_x, stick_y }: Steer) => {
    Object.assign(server, { ahead, right, stick_x: server.stick_x + stick_x, stick_y: server.stick_y + stick_y });
    drive(server, chassisOf(HELICOPTER), field.cells, 1, true);
  };
  field.hear(motionOf(server, 0));
  field.sent.splice(0, field.sent.length, ...field.sentOf("steer"));
  let crossings = 0;
  for (let tick = 0; tick < 300; tick++) {
    field.crew.look(tick > 70 ? roll() - 0.5 : 0, tick > 70 && tick < 85 ? -1.5 : 0);
    const [steer, { z }] = [field.frame({ ahead: 1 }).sentOf("steer")[tick - 5], server];
    if (steer) apply(steer);
    if (steer && tick % 2) field.hear(motionOf(server, steer.count));
    crossings += Number(Math.abs(server.z - z) > 32);
    expect(field.crew.prediction.missedBlocks).toBeLessThan(1e-9);
  }
  expect([crossings > 0, field.position[1] > GROUND + 5, field.sentOf("move")]).toEqual([true, true, []]);
});

test("a correction leaves the picture where it was, and is then blended away", () => {
  const field = new Airfield().sit();
  field.hear(motionOf(START, 1));
  field.frame().hear(motionOf({ ...START, x: START.x + 3 }, 2));
  expect(field.frame({}, 0.001).rigs.own?.pose.at[0]).toBeCloseTo(START.x, 1);
  for (let n = 0; n < 20; n++) field.frame();
  expect(field.rigs.own?.pose.at[0]).toBeCloseTo(START.x + 3, 1);
});

test("a flight goes on over terrain that has not come", () => {
  const field = new Airfield().sit();
  field.streaming.terrain.columns.clear();
  field.hear(motionOf({ ...START, y: 60, vz: 0.5 }, 0));
  expect(field.frame().frame().frame().rigs.own?.pose.at[2]).toBeGreaterThan(START.z + 0.9);
});

test("a click between two ticks fires once, and free look turns the view in place of the stick", () => {
  const field = new Airfield().sit().frame({ minePressed: true, freeLook: true }, 0.01);
  field.crew.look(30, 0);
  field.frame({ freeLook: true }).frame({ freeLook: true });
  const sent = field.sentOf("steer").map(({ fire, stick_x, yaw }) => [fire, stick_x, Math.round(yaw)]);
  expect([sent[1][0], sent[2]]).toEqual([true, [false, 0, 30]]);
});

test("the view from behind stays on this side of a wall", () => {
  const field = new Airfield().sit();
  field.crew.outlook.isChasing = true;
  expect(field.frame().crew.lens?.eye[2]).toBeLessThan(8);
  for (let y = GROUND; y < GROUND + 8; y++) field.streaming.terrain.edit([8, y, 9], STONE);
  expect(field.frame().crew.lens?.eye[2]).toBeGreaterThan(10.2);
});

test("the pilot has a gunner's weapon only while that seat is empty", () => {
  const field = new Airfield().sit();
  expect(field.crew.berth?.weapons).toEqual([0, 1]);
  field.rigs.own?.crew.push(0, 9);
  expect(field.crew.berth?.weapons).toEqual([0]);
});

test("a level shot is shown to land where gravity brings it down", () => {
  const gun = { type: "machinegun1", acceleration: 1, gravity: -0.002 } as WeaponValues;
  const { crew, cells } = new Airfield(gun).sit();
  const impact = crew.berth && impactOf(crew.berth, 0, gun, { yaw: 0, pitch: 0 }, cells);
  expect(Math.abs((impact?.blocks ?? 0) - Math.sqrt((2 * 0.35) / 0.002))).toBeLessThan(1);
});

test("the view goes with a TV missile until it bursts", () => {
  const field = new Airfield({ type: "tvmissile" }).sit();
  const shot = { type: "shot", shot: 3, at: [8, 30, 20], velocity: [0, 0, 1], by: 5, weapon: 0 } as Shot;
  field.crew.select(0, false);
  field.hear(shot);
  expect([field.frame().crew.lens?.eye[1], field.crew.hasStick]).toEqual([30, false]);
  field.hear({ type: "burst", shot: 3, at: [8, 30, 22], size: 1, effect: "blast" });
  expect(field.frame().crew.lens?.eye[1]).toBeCloseTo(START.y + 1.6);
});

test("a new visit without the seat puts the player where the server says, and they walk again", () => {
  const field = new Airfield().sit();
  field.sent.length = 0;
  field.enter([30.5, GROUND, 3.5], true);
  expect(field.sentOf("move")).toEqual([]);
  field.frame({}, 0.2);
  expect([field.sentOf("move")[0].x, field.walker.hasHands, field.crew.lens]).toEqual([30.5, true, null]);
});

test("a right click boards the rig that is looked at, puts one down elsewhere, and throws when it is let go", () => {
  const field = new Airfield();
  field.carry(0, itemOf("rig:gnat"));
  expect(field.frame().frame({ placePressed: true }).sentOf("board")).toMatchObject([{ entity: 5 }]);
  [field.walker.yaw, field.walker.pitch] = [90, -45];
  field.streaming.terrain.edit([9, GROUND, 8], FERN);
  field.frame().frame({ placePressed: true });
  expect(field.sentOf("deploy")).toMatchObject([{ at: [10, GROUND, 8], yaw: -90 }]);
  field.carry(0, itemOf("throw:pebble"));
  field.frame({ place: true, placePressed: true }).frame({ place: true }, 0.95);
  expect(field.sentOf("throw")).toEqual([]);
  expect(field.frame().sentOf("throw")).toMatchObject([{ held_ticks: 20, yaw: -90, pitch: 45 }]);
  expect(field.refusals).toEqual([]);
});

test("however keys are bound, every action keeps one of its own, on foot and in a seat", () => {
  const [settings, roll] = [settingsFrom(null), dice(2)];
  const [actions, codes] = [Object.keys(settings.keys) as Action[], [...Object.values(settings.keys), "F7", "F8"]];
  for (let n = 0; n < 100; n++) {
    const [action, code] = [actions[Math.floor(roll() * actions.length)], codes[Math.floor(roll() * codes.length)]];
    bindKey(settings, action, code);
    expect(settings.keys[action]).toBe(code);
    expect(actions.map((each) => actionOf(settings, settings.keys[each], each in SEAT_KEYS))).toEqual(actions);
    expect(actionOf(settings, settings.keys.forward, true)).toBe("forward");
  }
});
