/** What each of the ship's keys would do just now. */

import type { Game } from "../game";
import type { Wish } from "../net/numbered";
import { DOCKING_BLOCKS } from "../protocol/messages.gen";
import { figureOf } from "../world/catalogue";
import type { Point } from "../world/torus";
import { wreckAt } from "./wrecks";

export interface Manoeuvre {
  key: "launch" | "helm" | "dock" | "undock";
  deed:
    | "launch"
    | "land"
    | "board"
    | "moor"
    | "moor_by"
    | "claim"
    | "take"
    | "leave"
    | "ask"
    | "accept"
    | "cross"
    | "end";
  /** Of the place or the pilot. */
  name: string;
  wish: Wish;
  /** The world that it leads to. */
  to?: string;
  /** If not, it is still tried when its key is pressed, so that the server says what stands in the way. */
  isOffered: boolean;
}

type Surroundings = Pick<
  Game,
  "session" | "catalogue" | "streaming" | "walker" | "others" | "survey" | "ships" | "voyage" | "course"
>;

/** At most one for each key. */
export function manoeuvresOf(game: Surroundings): Manoeuvre[] {
  const here = game.catalogue.bodies.get(game.session.world);
  if (!here || game.walker.destination !== null) return [];
  const isAboard = game.voyage.flight.helm || game.ships.isAboard(game.walker.body.position);
  if (here.kind === "space") return [...landing(game), helm(game, isAboard), ...docking(game)];
  if (wreckAt(game) && !isAboard)
    return [{ key: "launch", deed: "claim", name: "", wish: { type: "claim_wreck" }, isOffered: true }];
  const isOffered = here.kind === "station" || (isAboard && game.session.rules.free_flight);
  return [{ key: "launch", deed: "launch", name: "", wish: { type: "launch" }, to: here.system, isOffered }];
}

/** The target comes before what is nearer. */
function landing({ course, voyage }: Surroundings): Manoeuvre[] {
  const kinds = voyage.flight.helm ? ["planet", "moon", "asteroid", "station", "outpost"] : ["asteroid"];
  const near = course.places.filter(({ kind, isInReach }) => isInReach && kinds.includes(kind));
  const place = near.find(({ id }) => id === course.targetId) ?? near.at(0);
  if (!place) return [];
  const { id, kind, name, at } = place;
  const offer = { key: "launch", name, isOffered: true } as const;
  if (kind === "outpost")
    return [{ ...offer, deed: name ? "moor" : "moor_by", name: name || place.owner, wish: { type: "moor", at } }];
  return [{ ...offer, deed: kind === "station" ? "board" : "land", wish: { type: "land", to_world: id }, to: id }];
}

function helm({ voyage }: Surroundings, isAboard: boolean): Manoeuvre {
  const step = voyage.flight.helm ? "leave" : "take";
  return { key: "helm", deed: step, name: "", wish: { type: "helm", step }, isOffered: isAboard };
}

function docking(game: Surroundings): Manoeuvre[] {
  const { voyage, others, session, catalogue, streaming, walker } = game;
  const dock = (deed: "ask" | "accept" | "cross" | "end", name: string, isOffered = true): Manoeuvre => {
    const wish = { type: "dock", step: deed === "accept" ? "ask" : deed, name } as const;
    return { key: deed === "end" ? "undock" : "dock", deed, name, wish, isOffered };
  };
  if (voyage.dockedWith !== null) {
    const isInCabin = streaming.terrain.isOverlaid(
      walker.body.position.map((at, n) => Math.floor(at) + (n & 1)) as Point,
    );
    return [dock("cross", voyage.dockedWith, isInCabin), dock("end", voyage.dockedWith)];
  }
  if (voyage.dockAsker !== null) return [dock("accept", voyage.dockAsker)];
  const [nearest] = others
    .ofKind("craft", "ship")
    .filter((other) => !others.isOwnShip(other) && blocksTo(game, other.position) <= DOCKING_BLOCKS)
    .sort((a, b) => blocksTo(game, a.position) - blocksTo(game, b.position));
  const hasPort = voyage.modules.some((key) => figureOf(catalogue.modules.get(key), "dock"));
  return nearest ? [dock("ask", nearest.name, hasPort && session.rules.docking !== "off")] : [];
}

function blocksTo({ streaming, walker }: Surroundings, place: Point): number {
  return streaming.terrain.torus.distance(walker.body.position, place);
}
