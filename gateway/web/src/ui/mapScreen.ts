/** The map of a surface, or of a system, at full size, and the way to the nearest places. */

import type { Game } from "../game";
import { clamp } from "../world/ways";
import type { Atlas } from "./atlas";
import { button, el, setText } from "./dom";
import { drawSign, markersOf, wayTo } from "./markers";
import type { Screen } from "./screens";
import { say } from "./words";

const WIDTHS_BLOCKS = [160, 320, 640, 1280];
const SPACE_WIDTHS_BLOCKS = [320, 1280, 2560, 4096];
const LISTED = 24;

export function mapScreen(game: Game, atlas: Atlas, aimAt: (id: string) => void): Screen {
  const [canvas, caption] = [el("canvas.chart", { width: 640, height: 640 }), el("span.dim")];
  const widths = game.isInSpace ? SPACE_WIDTHS_BLOCKS : WIDTHS_BLOCKS;
  let [zoom, restS] = [1, 0];
  const zoomBy = (step: number) => {
    [zoom, restS] = [clamp(zoom + step, 0, widths.length - 1), 0];
  };
  canvas.addEventListener("wheel", (event) => zoomBy(Math.sign(event.deltaY)), { passive: true });
  const update = (elapsedS: number) => {
    restS -= elapsedS;
    if (restS > 0) return;
    restS = 0.4;
    atlas.draw(canvas, widths[zoom]);
    setText(caption, say("ui.map.scale", { blocks: widths[zoom] }));
  };
  const zooms = el(
    "span",
    {},
    button("−", () => zoomBy(1)),
    " ",
    button("+", () => zoomBy(-1)),
  );
  const title = game.catalogue.bodies.get(game.session.world)?.name ?? "";
  const places = markersOf(game)
    .filter(({ kind }) => kind !== "pad")
    .sort((a, b) => Number(b.isOwn) - Number(a.isOwn))
    .slice(0, LISTED)
    .map(({ id, kind, label, ...way }) => {
      const parts = [drawSign(kind), el("bdi.label", {}, label), el("small.dim", {}, wayTo(way))];
      const choice = { type: "button", title: say("ui.galaxy.aim"), onclick: () => aimAt(id ?? "") } as const;
      return id ? el("button.choice", choice, ...parts) : el("div.row", {}, ...parts);
    });
  const chart = el("section", {}, canvas, el("div.row", {}, caption, zooms));
  const content = [el("div.columns", {}, chart, places.length > 0 && el("section.places", {}, ...places))];
  return { name: "map", title, content, update };
}
