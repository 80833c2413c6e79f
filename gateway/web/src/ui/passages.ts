/** The ways from the galaxy map to a world, judged as the server will, and to the stations that players have there. */

import type { Game } from "../game";
import type { Wish } from "../net/numbered";
import type { Body } from "../protocol/messages.gen";
import { figureOf } from "../world/catalogue";
import { button, type Child, el } from "./dom";
import { drawSign } from "./markers";
import { nameOf, say } from "./words";

export interface Pilot {
  depart(world: string, wish: Wish): void;
  aimAt(id: string): void;
}

/** The reason, or null if the map can take the player there. */
function barTo(game: Game, body: Body): string | null {
  const { session, voyage } = game;
  if (session.rules.free_travel) return null;
  if (!voyage.visited.includes(body.id)) return "travel_forbidden";
  if (!game.isAtShip) return "not_aboard";
  if (body.kind === "space" && !session.rules.free_flight) return "ruled_out";
  const here = game.body?.system ?? "";
  return body.system === here || game.catalogue.systems.get(here)?.hidden || hasJumpDrive(game) ? null : "needs_module";
}

export function waysTo(game: Game, body: Body, pilot: Pilot): Child[] {
  const { session, voyage, course } = game;
  const [bar, isHere, isNear] = [barTo(game, body), body.id === session.world, body.system === game.body?.system];
  const hasGround = body.kind !== "space" && body.kind !== "station";
  const travel = () => pilot.depart(body.id, { type: "travel", to_world: body.id, at: null });
  const jump = () => pilot.depart(body.system, { type: "jump", to_world: body.system });
  const mayJump = !isNear && voyage.flight.helm && hasJumpDrive(game);
  const hindrance =
    isNear || mayJump
      ? nameOf("reason", bar ?? "")
      : say(hasJumpDrive(game) && bar !== "not_aboard" ? "ui.galaxy.jump_first" : "ui.galaxy.needs_drive");
  return [
    !bar &&
      (!isHere || (session.rules.free_travel && hasGround)) &&
      button(say(isHere ? "ui.galaxy.to_pad" : "ui.galaxy.travel"), travel, ".main"),
    mayJump && button(say("ui.galaxy.jump"), jump, bar ? ".main" : ""),
    isNear &&
      !isHere &&
      body.kind !== "space" &&
      course.targetId !== body.id &&
      button(say("ui.galaxy.aim"), () => pilot.aimAt(body.id)),
    bar && !isHere && !mayJump && el("p", {}, bar === "not_aboard" ? nameOf("reason", bar) : hindrance),
  ];
}

/** The bases and stations that the player and their allies have there. */
export function claimsOn(game: Game, body: Body, pilot: Pilot): Child[] {
  const places = game.voyage.claims?.places.filter(([, world]) => world === body.id) ?? [];
  return places.map(([kind, world, owner, label, [x, y, z]]) => {
    const [isStation, go] = [
      kind === "station",
      () => pilot.depart(world, { type: "travel", to_world: world, at: [x, z] }),
    ];
    return el(
      "div.claim",
      {},
      el(
        "div.row",
        {},
        drawSign(isStation ? "outpost" : kind),
        el("bdi.label", {}, [label, owner].filter(Boolean).join(" · ")),
      ),
      isStation && !barTo(game, body) && button(say("ui.galaxy.to_station"), go),
      isStation &&
        body.system === game.body?.system &&
        button(say("ui.galaxy.aim"), () => pilot.aimAt([x, y, z].join())),
    );
  });
}

function hasJumpDrive({ voyage, catalogue }: Game): boolean {
  return voyage.modules.some((key) => figureOf(catalogue.modules.get(key), "jump"));
}
