/** Draws a stack as it shows in a slot. */

import { channelsOf } from "../mesh/looks";
import type { Stack } from "../play/inventory";
import { CUBE, NO_COLOUR } from "../protocol/messages.gen";
import { hashOf, PIXELS } from "../render/patterns";
import type { Wardrobe } from "../render/wardrobe";
import type { Catalogue } from "../world/catalogue";
import { formOf, normalOf } from "../world/shapes";
import type { Point } from "../world/torus";
import { cssColour, el } from "./dom";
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
  if (item?.tool) drawDrill(pen, item.tier);
  else if (!look) {
    const source = catalogue.blocks.find((block) => block?.drops.some(([drop]) => drop === stack.item));
    drawNugget(pen, source?.colour ?? hashOf(stack.item) & 0xffffff);
  } else {
    const [top, side] = look.layers.map((layer) => swatch(wardrobe.layers[layer], look.colour, stack.tint));
    if (look.kind !== "plant") drawBlock(pen, stack.shape, top, side);
    else {
      pen.setTransform(5, 0, 0, -5, 8, 88);
      pen.drawImage(side, 0, 0);
    }
  }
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

function drawBlock(pen: Pen, shape: number, top: HTMLCanvasElement, side: HTMLCanvasElement): void {
  const nearness = (face: Point[]) => face.reduce((sum, [x, y, z]) => sum + y - x - z, 0) / face.length;
  for (const face of [...formOf(shape, 0).faces].sort((a, b) => nearness(a) - nearness(b))) {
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

function drawDrill(pen: Pen, tier: number): void {
  pen.setTransform(0.9, -0.35, 0.35, 0.9, 46, 46);
  const parts = [
    ["#4c5564", "M-32 6h17l-3 34h-17z"],
    [["#b9c2cc", "#5aa9e6", "#e8a02a"][tier - 1] ?? "#d0609a", "M-40-16h46v28h-46z"],
    ["#4c5564", "M2-19h9v34h-9z"],
    ["#dfe5ea", "M11-13l36 11-36 11z"],
    ["#7fe9f5", "M-31-8h18v6h-18z"],
  ];
  for (const [colour, outline] of parts) {
    pen.fillStyle = colour;
    pen.fill(new Path2D(outline));
  }
}

function drawNugget(pen: Pen, colour: number): void {
  const facets = [
    [cssColour(colour), "M46 12l28 18 6 34-30 22-32-18 4-38z"],
    ["rgb(255 255 255 / 40%)", "M46 12l28 18-26 14-26-14z"],
    ["rgb(0 0 20 / 30%)", "M74 30l6 34-30 22-2-42z"],
  ];
  for (const [style, outline] of facets) {
    pen.fillStyle = style;
    pen.fill(new Path2D(outline));
  }
}
