/** The player in a seat or under a parachute: their controls go out once a tick, and their body and view go along. */

import type { Game } from "../game";
import type { WeaponValues } from "../packs/definitions";
import type { Buttons } from "../play/hands";
import { type Arm, type Shot, type Steer, TICK_S } from "../protocol/messages.gen";
import { Glide } from "../rigs/glide";
import { restingAt } from "../rigs/pose";
import { HIP_BLOCKS, type Rig } from "../rigs/rigs";
import { modulo, type Point, shortWay } from "../world/torus";
import { along, clamp } from "../world/ways";
import { Berth } from "./berth";
import { cellsOf } from "./cells";
import { Dials } from "./dials";
import { Guided } from "./guided";
import { chassisOf } from "./motion/chassis";
import { FIRM, OPEN } from "./motion/contact";
import { type Lens, Outlook } from "./outlook";
import { Prediction, type Setting } from "./prediction";

/** So that the mouse turns an aircraft about as far as it turns a head. */
const STICK_PER_DEGREE = 1.5;
const MOST_STICK = 80;
/** The server queues no more steers than these. */
const MOST_TICKS_A_FRAME = 4;

export interface Keys extends Buttons {
  ahead: number;
  right: number;
  brake: boolean;
  freeLook: boolean;
}

type Surroundings = Pick<Game, "session" | "catalogue" | "streaming" | "walker" | "rigs" | "packs">;

export class Crew {
  readonly dials: Dials;
  readonly outlook = new Outlook();
  prediction = new Prediction();
  guided: Guided | null = null;
  /** Null on foot. */
  lens: Lens | null = null;
  isFreeLooking = false;
  /** Where they last stood, as the operator of a drone still does. */
  home: Point | null = null;
  private seat: number | null = null;
  private opened: Rig | null = null;
  private descent: Glide | null = null;
  /** Degrees of the mouse, which wait for this frame's keys to say what they are for. */
  private moved: [number, number] = [0, 0];
  private stick = [0, 0];
  private isTriggered = false;
  private count = 0;
  private owedS = 0;

  constructor(private readonly game: Surroundings) {
    const { session, streaming } = game;
    const { dispatch } = session;
    this.dials = new Dials(dispatch);
    dispatch.on("entered", () => {
      [this.prediction, this.guided, this.descent] = [new Prediction(), null, null];
    });
    dispatch.on("seat", ({ entity, seat }) => this.sit(entity === null ? null : seat));
    dispatch.on("motion", (motion) => {
      const { berth } = this;
      if (berth?.isPilot) this.prediction.correct(motion, this.settingOf(berth), this.owedS / TICK_S);
    });
    dispatch.on("descent", ({ entity, how, at }) => {
      if (entity !== session.entered?.entity) return;
      this.descent = how === null ? null : (this.descent ?? new Glide(restingAt(at)));
      this.descent?.report(streaming.terrain.torus, restingAt(at));
    });
    dispatch.on("shot", (shot) => this.notice(shot));
    dispatch.on("burst", ({ shot }) => {
      if (shot === this.guided?.shot.shot) this.guided = null;
    });
  }

  get berth(): Berth | null {
    const { own, seat } = this.game.rigs;
    return own?.type && seat ? new Berth(own, own.type, seat) : null;
  }

  /** The chosen one. */
  get weapon(): WeaponValues | undefined {
    const battery = this.berth?.type.batteries[this.dials.weapon.weapon ?? -1];
    return battery && this.game.packs.index.weapons.get(battery.weapon);
  }

  /** The mouse moves the stick, and not the view. */
  get hasStick(): boolean {
    const { berth } = this;
    return Boolean(berth?.isPilot && berth.isAircraft && !berth.isSighting && !this.isFreeLooking && !this.guided);
  }

  look(rightDegrees: number, upDegrees: number): void {
    if (!this.berth) this.game.walker.look(rightDegrees, upDegrees);
    else this.moved = [this.moved[0] + rightDegrees, this.moved[1] + upDegrees];
  }

  /** One of the seat's weapons, or a step from the chosen one. */
  select(nth: number, isStep: boolean): void {
    const weapons = this.berth?.weapons ?? [];
    const weapon =
      weapons[isStep ? modulo(weapons.indexOf(this.dials.weapon.weapon ?? -1) + nth, weapons.length) : nth];
    if (weapon !== undefined) this.arm("choose", weapon, 0);
  }

  arm(step: Arm["step"], weapon = this.dials.weapon.weapon ?? 0, mode = this.dials.weapon.mode): void {
    const { session } = this.game;
    if (step === "choose") [this.guided, this.dials.weapon] = [null, { ...this.dials.weapon, weapon, mode }];
    session.sendToWorld({ type: "arm", visit: session.visit, step, weapon, mode });
  }

  /** Before the walker and the rigs move. */
  steer(elapsedS: number, keys: Keys): void {
    const [{ walker, rigs, streaming }, { berth, prediction }] = [this.game, this];
    walker.isCarried = rigs.seat !== null || this.descent !== null;
    if (!walker.isCarried) {
      [this.seat, this.opened, this.home] = [null, null, walker.body.position];
      return;
    }
    this.isFreeLooking = keys.freeLook !== Boolean(berth?.type.values.defaultfreelook);
    if (this.hasStick) this.stick = this.stick.map((part, n) => part + STICK_PER_DEGREE * this.moved[n]);
    else this.outlook.turn(...this.moved);
    this.moved = [0, 0];
    this.isTriggered ||= keys.minePressed;
    if (berth && keys.placePressed) {
      if (this.guided) this.guided = null;
      else this.outlook.nextZoom(berth, this.weapon);
    }
    if (walker.canAct) this.owedS = Math.min(this.owedS + elapsedS, MOST_TICKS_A_FRAME * TICK_S + 1e-9);
    for (; this.owedS >= TICK_S; this.owedS -= TICK_S) this.tick(keys, berth);
    prediction.ease(elapsedS);
    const isPredicted = berth?.isPilot && !prediction.isHeld;
    rigs.predicted = isPredicted ? prediction.poseAt(this.owedS / TICK_S, streaming.terrain.torus) : null;
  }

  /** After the rigs have moved. */
  follow(elapsedS: number): void {
    const [{ walker, rigs, streaming, catalogue }, { berth, outlook }] = [this.game, this];
    const { terrain } = streaming;
    this.guided?.advance(elapsedS);
    // Word of its end does not come from beyond the window.
    if (this.guided && !terrain.cell(...(this.guided.eye.map(Math.floor) as Point))) this.guided = null;
    this.descent?.advance(elapsedS);
    const feet = rigs.own && rigs.seat && along(rigs.own.seatPoint(rigs.seat.seat), [0, -1, 0], HIP_BLOCKS);
    const carriedAt = feet ?? this.descent?.pose.at;
    if (carriedAt) walker.putAt(terrain.torus.wrap(carriedAt), false);
    this.lens = null;
    if (!berth) return;
    this.open(berth);
    const isPassenger = !berth.isPilot && !berth.weapons.length;
    const turnsWithHull = !berth.isSighting && !this.guided && (isPassenger || (berth.isPilot && berth.isAircraft));
    outlook.follow(elapsedS, berth, !turnsWithHull, this.hasStick);
    this.lens = outlook.lens(elapsedS, berth, cellsOf(terrain, catalogue, OPEN));
    if (this.guided) this.lens.eye = this.guided.eye;
    [walker.yaw, walker.pitch] = [modulo(-outlook.view.yaw, 360), -outlook.view.pitch];
    [rigs.aim, rigs.isFirstPerson] = [outlook.view, !outlook.isBehind(berth) && !this.guided];
  }

  private tick({ ahead, right, brake, mine }: Keys, berth: Berth | null): void {
    const { session, walker } = this.game;
    const [stick_x, stick_y] = this.stick.map((part) => clamp(part, -MOST_STICK, MOST_STICK));
    const [yaw, pitch] = [shortWay(-walker.yaw, 360), clamp(-walker.pitch, -90, 90)];
    const steer: Steer = {
      ...{ type: "steer", visit: session.visit, count: ++this.count, ahead, right, stick_x, stick_y, yaw, pitch },
      ...{ brake, fire: mine || this.isTriggered },
    };
    [this.stick, this.isTriggered] = [[0, 0], false];
    session.sendToWorld(steer);
    if (berth?.isPilot) this.prediction.steer(steer, this.settingOf(berth));
  }

  private settingOf({ rig, type }: Berth): Setting {
    const { streaming, catalogue, session } = this.game;
    // A plane can outrun its terrain, and must not stop at the edge of that.
    const cells = cellsOf(streaming.terrain, catalogue, this.prediction.hull?.is_grounded ? FIRM : OPEN);
    return {
      ...{ chassis: chassisOf(type), cells, torus: streaming.terrain.torus },
      ...{ gravity: catalogue.bodies.get(session.world)?.gravity ?? 1, switches: rig.switches, isWreck: !rig.health },
    };
  }

  private sit(seat: number | null): void {
    const { rigs, walker } = this.game;
    // A new visit tells of the seat again, and so does gunner mode.
    if (seat === this.seat) return;
    [this.seat, this.prediction, this.guided, this.stick] = [seat, new Prediction(), null, [0, 0]];
    const facing = { yaw: rigs.own ? rigs.own.pose.yaw + rigs.own.pose.turret : -walker.yaw, pitch: 0 };
    this.outlook.reset(facing);
    [walker.yaw, walker.pitch, rigs.isFirstPerson] = [modulo(-facing.yaw, 360), 0, true];
  }

  /** Scripts show how much cargo there is. */
  private open({ rig, type }: Berth): void {
    const { session } = this.game;
    if (rig !== this.opened && type.values.inventorysize)
      session.submit(
        { type: "tend", seen_in: session.visit, entity: rig.entity, step: "open", weapon: null },
        () => {},
      );
    this.opened = rig;
  }

  private notice(shot: Shot): void {
    const { rigs, streaming } = this.game;
    const { weapon, mode } = this.dials.weapon;
    const isOwn = shot.by !== null && shot.by === rigs.seat?.entity && shot.weapon === weapon;
    if (shot.shot === this.guided?.shot.shot) this.guided.report(shot, streaming.terrain.torus);
    else if (isOwn && this.weapon?.type === "tvmissile" && mode === 0) this.guided = new Guided(shot);
  }
}
