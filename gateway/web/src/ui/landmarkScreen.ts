/** Naming a base or a beacon. */

import type { Game } from "../game";
import { BASE_BLOCKS, type BlockType, NAME_CHARACTERS } from "../protocol/messages.gen";
import type { Point } from "../world/torus";
import { el, fill } from "./dom";
import type { Screen } from "./screens";
import { nameOf, say } from "./words";

export function landmarkScreen(game: Game, spot: Point, block: BlockType, close: () => void): Screen {
  const [[x, y, z], status] = [spot, el("p.status.trouble", { role: "status" })];
  const value = game.belongings.landmarks.get(spot.join())?.label ?? "";
  const name = el("input", { type: "text", maxLength: NAME_CHARACTERS, autofocus: true, value });
  const about =
    block.landmark === "base" ? say("ui.landmark.base", { blocks: BASE_BLOCKS }) : say("ui.landmark.beacon");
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
