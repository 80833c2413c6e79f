/** Draws a stack as it shows in a slot. */

import { channelsOf, isFlat } from "../mesh/looks";
import type { Stack } from "../play/inventory";
import { CUBE, DOOR_FACINGS, NO_COLOUR } from "../protocol/messages.gen";
import { hashOf, PIXELS } from "../render/patterns";
import type { Wardrobe } from "../render/wardrobe";
import type { Catalogue } from "../world/catalogue";
import { formOf, normalOf } from "../world/shapes";
import type { Point } from "../world/torus";
import { cssColour, el } from "./dom";
import { drawItem } from "./itemShapes";
import { nameOf } from "./words";

const SIZE = 96;
type Pen = CanvasRenderingContext2D;

export function stackName({ item, shape }: Stack, shapes: string[]): string {
  return nameOf("item", item) + (shape === CUBE ? "" : ` (${nameOf("shape", shapes[shape] ?? "")})`);
}

export function drawIcon(stack: Stack, catalogue: Catalogue, wardrobe: Wardrobe): HTMLCanvasElement {
  const canvas = el("canvas.icon", { width: SIZE, height: SIZE });
  const [pen, item] = [canvas.getContext("2d", { willReadFrequently: true }), catalogue.items.get(stack.item)];
  if (!pen) return canvas;
  const look = wardrobe.looks[item?.block ?? -1];
  if (stack.glow !== NO_COLOUR) canvas.style.filter = `drop-shadow(0 0 5px ${cssColour(stack.glow)})`;
  pen.imageSmoothingEnabled = false;
  if (!look) drawItem(pen, item?.icon ?? "", cssColour(item?.colour ?? hashOf(stack.item) & 0xffffff));
  else {
    const [top, side] = look.layers.map((layer) => swatch(wardrobe.layers[layer], look.colour, stack.tint));
    const block = catalogue.block(item?.block ?? 0);
    if (!isFlat(look.kind)) drawBlock(pen, stack.shape || block.shape, block.door ? DOOR_FACINGS[0] : 0, top, side);
    else {
      pen.setTransform(5, 0, 0, -5, 8, 88);
      pen.drawImage(side, 0, 0);
    }
  }
  catalogue.pictures
    .get(stack.item)?.()
    .then((picture) => {
      if (!picture) return;
      pen.clearRect(0, 0, SIZE, SIZE);
      pen.imageSmoothingEnabled = picture.width > SIZE / 2;
      pen.drawImage(picture, 0, 0, SIZE, SIZE);
    });
  return canvas;
}

function swatch(pixels: Uint8ClampedArray, colour: number, tint: number): HTMLCanvasElement {
  const [image, own] = [new ImageData(PIXELS, PIXELS), channelsOf(colour).reduce((a, b) => a + b)];
  image.data.set(pixels);
  for (let at = 0; tint !== NO_COLOUR && at < pixels.length; at += 4) {
    image.data.set(
      channelsOf(tint).map((channel) => (channel * (pixels[at] + pixels[at + 1] + pixels[at + 2])) / own),
      at,
    );
  }
  const canvas = el("canvas", { width: PIXELS, height: PIXELS });
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  return canvas;
}

/** From above the corner of low x and low z, the side from which a ramp rises. */
function project([x, y, z]: Point): [number, number] {
  return [48 + (z - x) * 36, 88 - (x + z) * 19 - y * 42];
}

function drawBlock(pen: Pen, shape: number, facing: number, top: HTMLCanvasElement, side: HTMLCanvasElement): void {
  const nearness = (face: Point[]) => face.reduce((sum, [x, y, z]) => sum + y - x - z, 0) / face.length;
  for (const face of [...formOf(shape, facing).faces].sort((a, b) => nearness(a) - nearness(b))) {
    const [x, y, z] = normalOf(face);
    if (0.9 * y - x - z <= 0) continue;
    const path = new Path2D();
    for (const corner of face) path.lineTo(...project(corner));
    pen.save();
    pen.clip(path);
    if (shape === CUBE) {
      const [origin, across, up] = (
        y
          ? [
              [0, 1, 0],
              [1, 1, 0],
              [0, 1, 1],
            ]
          : [
              [0, 0, 0],
              [-z, 0, -x],
              [0, 1, 0],
            ]
      ).map((corner) => project(corner as Point));
      const step = (to: number[]) => [(to[0] - origin[0]) / PIXELS, (to[1] - origin[1]) / PIXELS] as const;
      pen.setTransform(...step(across), ...step(up), ...origin);
      pen.drawImage(y ? top : side, 0, 0);
      pen.resetTransform();
    } else pen.drawImage(side, 4, 5, 1, 1, 0, 0, SIZE, SIZE);
    pen.globalCompositeOperation = "source-atop";
    pen.fillStyle = `rgb(0 0 10 / ${0.26 - 0.26 * y + 0.1 * (z - x)})`;
    pen.fill(path);
    pen.restore();
  }
}
