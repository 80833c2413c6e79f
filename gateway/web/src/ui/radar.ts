/** The radar at the helm, in the small map's place. The bow is up, and a stalk shows how far above or below a blip is. */

import type { Game } from "../game";
import type { Point } from "../world/torus";
import { dot, wayOf } from "../world/ways";
import { signOf } from "./markers";

export const BLIP_COLOURS: Record<string, string> = {
  craft: "#7fe9f5",
  ship: "#7fe9f5",
  rock: "#c9b8a0",
  hostile: "#ff5a48",
  salvage: "#ffd166",
  trader: "#58e0a0",
};
const [RIM_PIXELS, STALK_SHARE, USUAL_BLOCKS] = [8, 0.5, 130];

export function drawRadar(canvas: HTMLCanvasElement, { voyage, walker, streaming, course, others }: Game): void {
  const [pen, radius] = [canvas.getContext("2d"), canvas.width / 2];
  if (!pen) return;
  const scale = (radius - RIM_PIXELS) / (voyage.radar?.range ?? USUAL_BLOCKS);
  const flat = (way: Point) => [dot(way, wayOf(walker.yaw - 90, 0)) * scale, -dot(way, wayOf(walker.yaw, 0)) * scale];
  const disc = (x: number, y: number, size: number) => {
    const path = new Path2D();
    path.arc(x, y, size, 0, 2 * Math.PI);
    return path;
  };
  pen.reset();
  pen.translate(radius, radius);
  Object.assign(pen, { strokeStyle: "rgb(127 233 245 / 25%)", lineWidth: 2 });
  for (const share of [1 / 3, 2 / 3]) pen.stroke(disc(0, 0, share * radius));
  pen.stroke(new Path2D(`M${-radius} 0H${radius}M0 ${-radius}V${radius}`));
  for (const { way, kind, id, radius: size } of course.places) {
    const [x, y] = flat(way);
    pen.fillStyle = `${signOf(kind)[0]}70`;
    pen.fill(disc(x, y, Math.max(size * scale, 6)));
    if (id !== course.targetId) continue;
    const shrink = Math.min((radius - RIM_PIXELS - 2) / Math.hypot(x, y), 1);
    Object.assign(pen, { strokeStyle: "#ffd166", lineWidth: 4 });
    pen.stroke(disc(x * shrink, y * shrink, 7));
  }
  for (const [kind, ...at] of voyage.radar?.blips ?? []) {
    const way = streaming.terrain.torus.offset(walker.body.position, at);
    const [[x, y], rise] = [flat(way), way[1] * scale * STALK_SHARE];
    pen.fillStyle = BLIP_COLOURS[kind] ?? "white";
    pen.fillRect(x - 1, y, 2, -rise);
    pen.fillRect(x - 4, y - rise - 4, 8, 8);
  }
  pen.fillStyle = others.attacker ? BLIP_COLOURS.hostile : "white";
  pen.fill(new Path2D("M0-9l6 15-6-3-6 3z"));
}
