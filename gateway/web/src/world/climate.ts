/** The time of day, weather and temperature at a place, worked out from the latest `sky`. */

import type { Dispatch } from "../net/dispatch";
import type { Sky } from "../protocol/messages.gen";
import type { Catalogue } from "./catalogue";
import type { Streaming } from "./streaming";
import { summaryOf } from "./summary";
import { modulo, type Point } from "./torus";
import { clamp } from "./ways";

export type Fall = "rain" | "snow" | "hail" | "ash" | "sand";

export interface Conditions {
  /** As a share of a day from midnight. */
  time: number;
  /** 0 clear, 1 cloud, 2 rain, 3 storm; -1 where there is no air. */
  weather: number;
  fall: Fall | null;
  fog: boolean;
  celsius: number;
}

export const [CLOUD, RAIN, STORM] = [1, 2, 3];
const [HAIL_CELSIUS, SNOW_CELSIUS, ASH_CELSIUS] = [-15, 2, 55];
/** Until the first `sky`. */
const MORNING: Conditions = { time: 0.35, weather: 0, fall: null, fog: false, celsius: 15 };

export class Climate {
  here = MORNING;
  private sky: Sky | null = null;
  private sinceS = 0;
  /** Of the biome. A roof or a pit says nothing of it, so the last natural surface counts. */
  private shift = 0;

  constructor(
    dispatch: Dispatch,
    private readonly catalogue: Catalogue,
    private readonly streaming: Streaming,
  ) {
    dispatch.on("entered", ({ continued }) => {
      if (!continued) this.shift = 0;
    });
    dispatch.on("sky", (sky) => {
      [this.sky, this.sinceS] = [sky, 0];
    });
  }

  advance(elapsedS: number, [x, , z]: Point): void {
    const [{ sky }, { terrain }] = [this, this.streaming];
    if (!sky) return;
    this.sinceS += elapsedS;
    const column = terrain.column(Math.floor(x) >> 4, Math.floor(z) >> 4);
    const top = column && summaryOf(column, this.catalogue).tops[(Math.floor(x) & 15) * 16 + (Math.floor(z) & 15)];
    this.shift = sky.shifts.find(([block]) => block === top?.block)?.[1] ?? this.shift;
    const time = modulo(sky.time + this.sinceS / sky.day_s + x / terrain.torus.width, 1);
    const weather = sky.weather < 0 ? -1 : clamp(sky.weather + this.shift, 0, STORM);
    const celsius = sky.temperature - sky.swing * Math.cos(2 * Math.PI * time);
    const fall = weather < RAIN ? null : sky.dusty ? "sand" : fallAt(celsius);
    this.here = { time, weather, fall, fog: sky.fog && !fall, celsius };
  }
}

function fallAt(celsius: number): Fall {
  if (celsius <= SNOW_CELSIUS) return celsius <= HAIL_CELSIUS ? "hail" : "snow";
  return celsius >= ASH_CELSIUS ? "ash" : "rain";
}
