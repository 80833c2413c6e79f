/** The places of the system that the player is in, which of them is the target, and the autopilot's way there. */

import type { Game } from "../game";
import { BOARDING_BLOCKS, LANDING_BLOCKS } from "../protocol/messages.gen";
import { figureOf } from "../world/catalogue";
import type { Point } from "../world/torus";
import { along, degreesBetween, dot, withLength } from "../world/ways";
import type { Ball } from "./weightless";

export interface Place extends Ball {
  /** A world's, or the joined coordinates of a player's station. */
  id: string;
  /** A body's kind; `star`; or, of a player's station, `outpost` once it is open and `core` before. */
  kind: string;
  /** Perhaps a player's own words, or empty. */
  name: string;
  /** From the player to its middle. */
  way: Point;
  /** To its surface. */
  blocks: number;
  isInReach: boolean;
}

type Surroundings = Pick<Game, "session" | "catalogue" | "streaming" | "walker" | "belongings" | "voyage">;

const [AIMED_DEGREES, BERTH_BLOCKS, STAR_BERTH_BLOCKS] = [10, 8, 30];
/** By which the autopilot clears what is in its way. */
const LANE_BLOCKS = 10;

export class Course {
  /** Nearest first, and none outside space. */
  places: Place[] = [];
  targetId: string | null = null;
  isAutomatic = false;
  private aimedId: string | null = null;

  constructor(private readonly game: Surroundings) {
    game.session.dispatch.on("entered", ({ continued }) => {
      this.isAutomatic &&= continued;
      this.places = [];
    });
  }

  get target(): Place | undefined {
    return this.places.find(({ id }) => id === this.targetId);
  }

  get hasAutopilot(): boolean {
    return this.game.voyage.modules.some((key) => figureOf(this.game.catalogue.modules.get(key), "autopilot"));
  }

  /** What nothing may fly into. */
  get balls(): Ball[] {
    return this.places
      .filter(({ radius }) => radius)
      .map(({ at, radius, kind }) => ({ at, radius: radius + (kind === "star" ? STAR_BERTH_BLOCKS : BERTH_BLOCKS) }));
  }

  /** Once a frame. */
  update(): void {
    const { session, catalogue, streaming, walker, belongings } = this.game;
    if (catalogue.bodies.get(session.world)?.kind !== "space") return;
    const place = (id: string, kind: string, name: string, at: Point, radius: number, reach: number): Place => {
      const way = streaming.terrain.torus.offset(walker.body.position, at);
      const blocks = Math.hypot(...way);
      return { id, kind, name, at, radius, way, blocks: Math.max(blocks - radius, 0), isInReach: blocks <= reach };
    };
    const bodies = catalogue.bodiesOf(session.world).map(({ id, kind, name, at, radius }) => {
      const reach = kind === "station" ? BOARDING_BLOCKS : radius + LANDING_BLOCKS;
      return place(id, kind === "space" ? "star" : kind, name, at, radius, reach);
    });
    const outposts = [...belongings.landmarks]
      .filter(([, { kind }]) => kind === "station" || kind === "core")
      .map(([id, { kind, label, owner, x, y, z }]) =>
        place(id, kind === "core" ? kind : "outpost", label || owner, [x, y, z], 0, BOARDING_BLOCKS),
      );
    this.places = [...bodies, ...outposts].sort((a, b) => a.blocks - b.blocks);
  }

  /** What is looked at; or, at a second try or if there is nothing, the next further away. */
  choose(gaze: Point): void {
    const places = this.places.filter(({ kind }) => kind !== "star");
    const [aimed] = places
      .filter(({ way }) => degreesBetween(way, gaze) < AIMED_DEGREES)
      .sort((a, b) => degreesBetween(a.way, gaze) - degreesBetween(b.way, gaze));
    const next = places[(places.findIndex(({ id }) => id === this.targetId) + 1) % places.length];
    const isFresh = aimed && aimed.id !== this.targetId && aimed.id !== this.aimedId;
    this.targetId = (isFresh ? aimed : next)?.id ?? null;
    this.aimedId = aimed?.id ?? null;
  }

  /** Where the autopilot heads: at the target, or past the nearest ball that is in the way. Null if it is off. */
  steer(balls: Ball[]): Point | null {
    const { target, game } = this;
    this.isAutomatic &&= target !== undefined && !target.isInReach && this.hasAutopilot;
    if (!target || !this.isAutomatic) return null;
    const line = withLength(target.way, 1);
    const detours = balls.flatMap(({ at, radius }) => {
      const middle = game.streaming.terrain.torus.offset(game.walker.body.position, at);
      const ahead = dot(middle, line);
      const aside = along(along([0, 0, 0], line, ahead), middle, -1);
      if (at === target.at || ahead < 0 || ahead > target.blocks || Math.hypot(...aside) > radius + LANE_BLOCKS / 2)
        return [];
      const out = Math.hypot(...aside) > 1 ? aside : Math.abs(line[1]) < 0.9 ? [0, 1, 0] : [1, 0, 0];
      return { ahead, way: along(middle, withLength(out as Point, 1), 1.3 * radius + LANE_BLOCKS) };
    });
    return detours.sort((a, b) => a.ahead - b.ahead).at(0)?.way ?? target.way;
  }
}
