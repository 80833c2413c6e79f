/** The drones that a station or a controller can reach. */

import type { Game } from "../../game";
import { CONTROLLER_ITEM, DRONE_LAUNCH_BLOCKS, DRONE_STATION } from "../../protocol/messages.gen";
import type { Point } from "../../world/torus";
import { button, el, enabledIf, fill, whenChanged } from "../dom";
import { wayTo } from "../markers";
import { Outcome } from "../outcome";
import type { Screen } from "../screens";
import { nameOf, say } from "../words";
import { titleOfRig } from "./rigScreen";

/** station: null for a controller, which flies only small ones. */
export function droneScreen(game: Game, station: Point | null, close: () => void): Screen {
  const [{ rigs, streaming, walker, session }, outcome, list] = [game, new Outcome(game), el("div.drones")];
  const find = () =>
    [...rigs.all.values()].flatMap((rig) => {
      const [dx, dy, dz] = streaming.terrain.torus.offset(station ?? walker.body.position, rig.pose.at);
      const fits = station ? rig.type?.values.uav : rig.type?.values.smalluav;
      if (!fits || !rig.health || Math.max(...[dx, dy, dz].map(Math.abs)) > DRONE_LAUNCH_BLOCKS) return [];
      const [title, note] = [titleOfRig(rig), `${rig.owner} · ${wayTo({ dx, dz })}`];
      return { entity: rig.entity, title, note, isFree: (rig.crew[0] ?? null) === null };
    });
  const update = whenChanged(find, () => {
    const rows = find().map(({ entity, title, note, isFree }) => {
      const fly = () => outcome.ask({ type: "board", seen_in: session.visit, entity, seat: 0, station }, close);
      const words = el("span.label", {}, el("bdi", {}, title), el("small.dim", {}, el("bdi", {}, note)));
      return el("div.row", {}, words, enabledIf(isFree, button(say("ui.rig.do.fly"), fly, ".main")));
    });
    const none = say(station ? "ui.rig.no_drones" : "ui.rig.no_small_drones", { blocks: DRONE_LAUNCH_BLOCKS });
    fill(list, ...rows, !rows.length && el("p.dim", {}, none));
  });
  const title = nameOf("item", station ? DRONE_STATION : CONTROLLER_ITEM);
  return { name: "inventory", title, content: [list, outcome.root], update };
}
