/** Naming a base, a beacon or a beam pad, and beaming from one. */

import type { Game } from "../game";
import {
  BASE_BLOCKS,
  BEAM_ENERGY,
  type BlockType,
  NAME_CHARACTERS,
  OUTPOST_BLOCKS,
  OUTPOST_LEAST_CELLS,
} from "../protocol/messages.gen";
import type { Point } from "../world/torus";
import { el, fill } from "./dom";
import { wayTo } from "./markers";
import { Outcome } from "./outcome";
import type { Screen } from "./screens";
import { nameOf, say } from "./words";

export function landmarkScreen(game: Game, spot: Point, block: BlockType, close: () => void): Screen {
  const [[x, y, z], status] = [spot, el("p.status.trouble", { role: "status" })];
  const value = game.belongings.landmarks.get(spot.join())?.label ?? "";
  const name = el("input", { type: "text", maxLength: NAME_CHARACTERS, autofocus: block.landmark !== "beam", value });
  const about =
    block.landmark === "base"
      ? say("ui.landmark.base", { blocks: BASE_BLOCKS })
      : block.landmark === "beam"
        ? say("ui.landmark.beam", { count: BEAM_ENERGY })
        : block.landmark === "core"
          ? say("ui.landmark.core", { blocks: OUTPOST_BLOCKS, count: OUTPOST_LEAST_CELLS })
          : say("ui.landmark.beacon");
  const form = el(
    "form",
    {},
    el("p.dim", {}, about),
    el("label.stacked", {}, say("ui.landmark.name"), name),
    el("button.button.main", { type: "submit" }, say("ui.landmark.save")),
    status,
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    game.session.submit({ type: "label", x, y, z, text: name.value.replace(/\s/g, " ") }, (refusal) => {
      if (refusal) fill(status, nameOf("reason", refusal));
      else if (form.isConnected) close();
    });
  };
  return { name: "landmark", title: nameOf("block", block.key), content: [form] };
}

export function beamScreen(game: Game, at: Point, block: BlockType, close: () => void): Screen {
  const [naming, outcome] = [landmarkScreen(game, at, block, close), new Outcome(game)];
  const pads = [...game.belongings.landmarks.values()].flatMap(({ kind, label, x, y, z }) => {
    const to: Point = [x, y, z];
    if (kind !== "beam" || to.join() === at.join()) return [];
    const [dx, , dz] = game.streaming.terrain.torus.offset(at, to);
    const name = el("bdi.label", {}, label || nameOf("block", block.key));
    const onclick = () => outcome.ask({ type: "beam", at, to }, close);
    return el("button.button.choice", { type: "button", onclick }, name, el("small.dim", {}, wayTo({ dx, dz })));
  });
  const goals = pads.length ? el("div.stacked", {}, say("ui.beam.to"), ...pads) : el("p", {}, say("ui.beam.none"));
  return { ...naming, content: [goals, outcome.root, el("hr"), ...naming.content] };
}
