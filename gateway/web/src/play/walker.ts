/** The player's own movement: simulated here at once, reported to the server, and corrected by it. */

import type { Wish } from "../net/numbered";
import type { Session } from "../net/session";
import { BODY_HEIGHT, type Entered, GRAVITY, SPACEWALK_SPEED } from "../protocol/messages.gen";
import type { Catalogue } from "../world/catalogue";
import type { Streaming } from "../world/streaming";
import { modulo, type Point } from "../world/torus";
import { along, wayOf } from "../world/ways";
import { groundOf } from "./ground";
import { Body, EYE_HEIGHT, STEP_S, type Steering } from "./physics";
import type { Suit } from "./suit";
import { type Ball, fendOff, hasWeight, thrustOf } from "./weightless";

const STEPS_PER_MOVE = 8;
/** Of one frame. The server's allowance for lag is longer. */
const LONGEST_S = 0.5;
/** How far the player goes on while the server is away: within what a new shard accepts. */
const UNHEARD_S = 1;
const EASE_S = 0.07;
const EASED_BLOCKS = 12;

/** It moves the body in place of the body's own physics. */
export interface Vessel {
  readonly yaw: number;
  readonly pitch: number;
  step(steering: Steering): void;
}

export class Walker {
  readonly body = new Body();
  /** Degrees; 0 faces +z and 90 faces +x. */
  yaw = 0;
  pitch = 0;
  snaps = 0;
  walkedBlocks = 0;
  /** Set from when a travel is asked for until it has been refused or has arrived. */
  destination: string | null = null;
  vessel: Vessel | null = null;
  /** In a seat or under a parachute, where the server moves them. */
  isCarried = false;
  /** What a spacewalker is kept out of. */
  balls: Ball[] = [];
  private visitSnaps = 0;
  private world = "";
  private owedS = 0;
  private unheardS = 0;
  private steps = 0;
  private reported = "";
  private previous: Point = [0, 0, 0];
  /** From the body to where the eye still is, after a correction or a step up. */
  private lag: Point = [0, 0, 0];

  constructor(
    private readonly session: Session,
    private readonly catalogue: Catalogue,
    private readonly streaming: Streaming,
    readonly suit: Suit,
  ) {
    session.dispatch.on("entered", (entered) => this.enter(entered));
    session.dispatch.on("rules", ({ flight }) => {
      this.body.isFlying &&= flight;
    });
    session.dispatch.on("snap", ({ x, y, z, snaps, reason }) => {
      const isCorrection = reason !== "teleported";
      [this.visitSnaps, this.snaps] = [snaps, this.snaps + Number(isCorrection)];
      this.putAt([x, y, z], isCorrection);
    });
  }

  /** Smoothed, and not always wrapped. */
  get eye(): Point {
    const [{ position }, behind] = [this.body, 1 - this.owedS / STEP_S];
    const back = this.streaming.terrain.torus.offset(position, this.previous);
    return position.map((value, n) => value + back[n] * behind + this.lag[n] + (n === 1 ? EYE_HEIGHT : 0)) as Point;
  }

  get gaze(): Point {
    return wayOf(this.yaw, this.pitch);
  }

  /** Not in transit, and not long cut off. */
  get canAct(): boolean {
    return this.world !== "" && this.destination === null && this.unheardS < UNHEARD_S;
  }

  get hasHands(): boolean {
    return this.canAct && !this.vessel && !this.isCarried;
  }

  look(rightDegrees: number, upDegrees: number): void {
    this.yaw = modulo(this.yaw - rightDegrees, 360);
    this.pitch = Math.max(-90, Math.min(90, this.pitch + upDegrees));
  }

  toggleFlight(): boolean {
    const mayFly = this.session.welcome?.flight ?? false;
    this.body.isFlying = mayFly && !this.body.isFlying;
    return mayFly;
  }

  /** wish: whatever leads to that world. */
  travel(
    world: string,
    onRefusal: (reason: string) => void,
    wish: Wish = { type: "travel", to_world: world, at: null },
  ): void {
    this.report();
    this.destination = world;
    this.session.submit(wish, (refusal) => {
      if (!refusal) return;
      this.destination = null;
      onRefusal(refusal);
    });
  }

  advance(elapsedS: number, steering: Steering): void {
    this.lag = this.lag.map((value) => value * Math.exp(-elapsedS / EASE_S)) as Point;
    this.unheardS = this.session.inWorld && !this.session.isQuiet ? 0 : this.unheardS + elapsedS;
    if (!this.canAct || this.isCarried || !(this.vessel || this.isOnLoadedGround())) return;
    const step = this.vessel ? () => this.vessel?.step(steering) : this.stepping(steering);
    for (this.owedS += Math.min(elapsedS, LONGEST_S); this.owedS >= STEP_S; this.owedS -= STEP_S) {
      this.previous = [...this.body.position];
      step();
      this.body.position = this.streaming.terrain.torus.wrap(this.body.position);
      if (++this.steps % STEPS_PER_MOVE === 0) this.report();
    }
  }

  /** One step on foot, for this frame. */
  private stepping(steering: Steering): () => void {
    const { body, streaming, catalogue, suit } = this;
    suit.set({ boost: suit.isRiding && steering.down });
    if (body.rideSpeed && !suit.isRiding) body.velocity = [0, body.velocity[1], 0];
    [body.mayJet, body.rideSpeed] = [suit.mayJet, suit.rideSpeed];
    body.isFlying &&= !suit.isRiding;
    const ground = groundOf(streaming.terrain, catalogue);
    const gravity = GRAVITY * (catalogue.bodies.get(this.world)?.gravity ?? 1);
    const isInSpace = catalogue.bodies.get(this.world)?.kind === "space";
    const drift = along([0, 0, 0], thrustOf(steering, this.yaw, this.yaw, this.pitch), SPACEWALK_SPEED);
    body.topSpeed = isInSpace ? SPACEWALK_SPEED : Infinity;
    return () => {
      body.drift =
        isInSpace && !hasWeight(streaming.terrain, catalogue, body.position, suit.vitals.breathing) ? drift : null;
      if (body.drift) body.velocity = fendOff(body.velocity, body.position, this.balls, streaming.terrain);
      const steppedUp = body.step(ground, steering, gravity);
      [this.lag[1], this.previous[1]] = [this.lag[1] - steppedUp, this.previous[1] + steppedUp];
      if (body.isJetting !== suit.switches.jetpack) suit.set({ jetpack: body.isJetting });
      if ((body.onGround || body.isSwimming) && !body.rideSpeed && !body.drift)
        this.walkedBlocks += Math.hypot(body.velocity[0], body.velocity[2]) * STEP_S;
      if (body.onGround && steering.down) body.isFlying = false;
    };
  }

  /** Also before an edit, whose reach is judged from the last move. */
  report(): void {
    const [[x, y, z], { yaw, pitch }] = [this.body.position, this.vessel ?? this];
    const pose = `${x} ${y} ${z} ${Math.round(yaw)} ${Math.round(pitch)}`;
    if (pose === this.reported || this.isCarried) return;
    this.reported = pose;
    const { session } = this;
    session.sendToWorld({ type: "move", visit: session.visit, x, y, z, yaw, pitch, snaps: this.visitSnaps });
  }

  private isOnLoadedGround(): boolean {
    const [x, y, z] = this.body.position;
    const isHeld = (height: number) => this.streaming.terrain.cell(Math.floor(x), Math.floor(height), Math.floor(z));
    return isHeld(y + 0.01) !== null && isHeld(y + BODY_HEIGHT - 0.01) !== null;
  }

  private enter({ world, x, y, z, yaw, pitch, continued }: Entered): void {
    const isSameWorld = world === this.world;
    [this.world, this.visitSnaps, this.reported] = [world, 0, ""];
    // A travel within this world may have ended unseen, and then the server's place is the one that counts.
    if (isSameWorld && continued && this.destination !== world && !this.isCarried) {
      this.report();
      return;
    }
    [this.yaw, this.pitch, this.destination, this.body.isFlying] = [yaw, pitch, null, false];
    this.putAt([x, y, z], false);
  }

  putAt(position: Point, isEased: boolean): void {
    const lag = this.streaming.terrain.torus
      .offset(position, this.body.position)
      .map((value, n) => value + this.lag[n]);
    this.lag = isEased && Math.hypot(...lag) < EASED_BLOCKS ? (lag as Point) : [0, 0, 0];
    [this.body.position, this.body.velocity, this.previous] = [position, [0, 0, 0], [...position]];
  }
}
