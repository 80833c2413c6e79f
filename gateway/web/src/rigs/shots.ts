/** What is in flight near the player, each on the path that gravity gives since the server's last word on it. */

import type { Dispatch } from "../net/dispatch";
import { type Shot, TICK_S } from "../protocol/messages.gen";
import type { Streaming } from "../world/streaming";
import type { Point } from "../world/torus";
import { along } from "../world/ways";

export const MOST_SHOTS = 600;
/** In case its end was told while the window was elsewhere. */
const SILENCE_TICKS = 1_200;

export class Flight {
  /** Not wrapped. */
  at: Point;
  velocity: Point;
  ageTicks = 0;
  silentTicks = 0;

  constructor(public shot: Shot) {
    [this.at, this.velocity] = [shot.at, shot.velocity];
  }

  advance(ticks: number): void {
    const [{ at, velocity, gravity }, t] = [this.shot, this.silentTicks + ticks];
    [this.ageTicks, this.silentTicks] = [this.ageTicks + ticks, t];
    this.at = along(along(at, velocity, t), [0, gravity, 0], (t * (t + 1)) / 2);
    this.velocity = along(velocity, [0, gravity, 0], t);
  }
}

export class Shots {
  readonly all = new Map<number, Flight>();
  readonly onLaunch: Array<(flight: Flight) => void> = [];
  readonly onEnd: Array<(flight: Flight, at: Point) => void> = [];

  constructor(
    dispatch: Dispatch,
    private readonly streaming: Pick<Streaming, "isBeyondWindow">,
  ) {
    dispatch.on("entered", () => this.all.clear());
    dispatch.on("shot", (shot) => {
      const known = this.all.get(shot.shot);
      const flight = new Flight(shot);
      flight.ageTicks = known?.ageTicks ?? 0;
      this.all.set(shot.shot, known ? Object.assign(known, flight) : flight);
      if (this.all.size > MOST_SHOTS) this.all.delete(this.all.keys().next().value ?? -1);
      if (!known) for (const listener of this.onLaunch) listener(flight);
    });
    dispatch.on("burst", ({ shot, at }) => {
      const flight = this.all.get(shot ?? -1);
      this.all.delete(shot ?? -1);
      if (flight) for (const listener of this.onEnd) listener(flight, at);
    });
  }

  advance(elapsedS: number): void {
    for (const [id, flight] of this.all) {
      flight.advance(elapsedS / TICK_S);
      // Nothing is told of one beyond the window, so it would fly on through its target and round the world.
      const hasLeft = this.streaming.isBeyondWindow(Math.floor(flight.at[0]) >> 4, Math.floor(flight.at[2]) >> 4);
      if (hasLeft || flight.silentTicks > SILENCE_TICKS) this.all.delete(id);
    }
  }
}
