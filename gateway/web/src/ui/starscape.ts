/** The picture behind the first page: stars, and a planet made of blocks. */

import { roll } from "../render/patterns";
import { clamp } from "../world/ways";
import { cssColour, el } from "./dom";

const [WIDTH, HEIGHT, BLOCK] = [1600, 1000, 16];
const GROUNDS = [0x24589c, 0x2f6fc0, 0x2f6fc0, 0xe2cb8a, 0x62a844, 0x357a2c, 0x357a2c, 0xf2f6fa];

export function paintStarscape(): HTMLCanvasElement {
  const canvas = el("canvas", { width: WIDTH, height: HEIGHT, ariaHidden: "true" });
  const pen = canvas.getContext("2d");
  if (!pen) return canvas;
  for (let n = 0; n < 420; n++) {
    pen.fillStyle = `hsl(${200 + 60 * roll(1, n)} 80% 88% / ${roll(2, n)})`;
    pen.fillRect(roll(3, n) * WIDTH, roll(4, n) * HEIGHT, n % 9 ? 1.5 : 3, n % 9 ? 1.5 : 3);
  }
  const [centreX, centreY, radius] = [86, 60, 33];
  const halo = pen.createRadialGradient(
    centreX * BLOCK,
    centreY * BLOCK,
    radius * BLOCK,
    centreX * BLOCK,
    centreY * BLOCK,
    (radius + 7) * BLOCK,
  );
  halo.addColorStop(0, "rgb(90 170 255 / 35%)");
  halo.addColorStop(1, "rgb(90 170 255 / 0%)");
  pen.fillStyle = halo;
  pen.fillRect(0, 0, WIDTH, HEIGHT);
  for (let x = -radius; x <= radius; x++) {
    for (let y = -radius; y <= radius; y++) {
      if (Math.hypot(x, y) > radius) continue;
      const height =
        Math.sin(x * 0.19 + 2 * Math.sin(y * 0.13)) +
        Math.sin(y * 0.23 + 1.6 * Math.sin(x * 0.21)) +
        0.5 * roll(5, x, y);
      const light = (-x * 0.5 - y * 0.6 + 0.5 * Math.sqrt(radius ** 2 - x * x - y * y)) / radius;
      for (const style of [
        cssColour(GROUNDS[clamp(Math.floor(height * 1.9 + 3), 0, 7)]),
        `rgb(6 9 24 / ${0.9 - light * 0.9 + 0.06 * roll(6, x, y)})`,
      ]) {
        pen.fillStyle = style;
        pen.fillRect((centreX + x) * BLOCK, (centreY + y) * BLOCK, BLOCK, BLOCK);
      }
    }
  }
  return canvas;
}
