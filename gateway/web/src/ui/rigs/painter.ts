/** Draws the commands of HUD scripts on a canvas, in GUI pixels from its middle. */

import { clamp, RADIANS } from "../../world/ways";
import { el } from "../dom";

/** The screen that scripts are laid out for. The real one is at least as large, in GUI pixels. */
const [GUI_WIDTH, GUI_HEIGHT] = [480, 300];
const [LINE, LETTER_ADVANCE] = [0.6, 5.2];
const RADAR_BLOCKS = 64;
const BEARINGS = ["S", "W", "N", "E"];

export interface Props {
  /** Null until it has come, and for good if the pack has none. */
  picture(name: string): CanvasImageSource | null;
  blips: Array<[dx: number, dz: number, isHostile: boolean]>;
  /** The view, from the hull. */
  camera: { yaw: number; pitch: number };
}

function cssOf(argb: number): string {
  return `#${(((argb << 8) | (argb >>> 24)) >>> 0).toString(16).padStart(8, "0")}`;
}

export class Painter {
  readonly canvas = el("canvas.panel", { ariaHidden: "true" });
  readonly pen = this.canvas.getContext("2d") as CanvasRenderingContext2D;
  /** In GUI pixels. */
  size: [number, number] = [GUI_WIDTH, GUI_HEIGHT];

  clear(): void {
    const [{ canvas, pen }, ratio] = [this, Math.min(devicePixelRatio, 2)];
    const [width, height] = [Math.ceil(innerWidth * ratio), Math.ceil(innerHeight * ratio)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const scale = Math.min(width / GUI_WIDTH, height / GUI_HEIGHT);
    this.size = [width / scale, height / scale];
    pen.reset();
    pen.setTransform(scale, 0, 0, scale, width / 2, height / 2);
    Object.assign(pen, { font: "600 8px ui-monospace, monospace", lineWidth: Math.max(LINE, 1 / scale) });
  }

  paint(name: string, numbers: number[], text: string, colour: number, props: Props): void {
    const [{ pen }, [a, b, c, d]] = [this, numbers];
    pen.save();
    // Text whose colour has no alpha is opaque.
    pen.fillStyle = pen.strokeStyle = cssOf(name.endsWith("string") && colour < 2 ** 26 ? colour | 0xff000000 : colour);
    if (name.endsWith("string")) this.write(text, a, b, name === "drawstring" ? "left" : "center");
    else if (name === "drawrect") pen.fillRect(a, b, c, d);
    else if (name === "drawline") this.line(...numbers);
    else if (name === "drawlinestipple") this.stipple(a, b, numbers.slice(2));
    else if (name === "drawtexture") this.texture(props.picture(text), numbers);
    else if (name.endsWith("radar")) this.radar(props.blips, name === "drawenemyradar", numbers);
    else if (name === "drawcamerarot") this.camera(props.camera, a, b);
    else {
      pen.translate(c, d);
      pen.rotate(b * RADIANS);
      if (name === "drawgraduationyaw") this.bearings(a);
      else if (name === "drawgraduationpitch1") this.pitchScales(a);
      else this.ladder(a, name === "drawgraduationpitch3");
    }
    pen.restore();
  }

  /** y: of its top. Scripts leave room for narrow letters, so wider ones are squeezed. */
  write(text: string, x: number, y: number, align: CanvasTextAlign = "center"): void {
    const [{ pen }, { fillStyle }] = [this, this.pen];
    const widest = LETTER_ADVANCE * text.replace(/[\u2e80-\uffff]/g, "__").length;
    Object.assign(pen, { textAlign: align, fillStyle: "#0008" });
    pen.fillText(text, x + 0.5, y + 7.5, widest);
    pen.fillStyle = fillStyle;
    pen.fillText(text, x, y + 7, widest);
  }

  /** Points far outside are drawn in, since a dashed line costs by its length. */
  line(...points: number[]): void {
    const [{ pen }, near] = [this, (value: number) => clamp(value, -2_000, 2_000)];
    pen.beginPath();
    for (let n = 0; n < points.length; n += 2) pen.lineTo(near(points[n]), near(points[n + 1]));
    pen.stroke();
  }

  private stipple(pattern: number, repeat: number, points: number[]): void {
    const bits = [...(pattern & 0xffff).toString(2).padStart(16, "0")].reverse().join("");
    const runs = (bits.match(/0+|1+/g) ?? []).map(({ length }) => length * clamp(repeat, 1, 256));
    if (bits[0] === "0") runs.unshift(0);
    this.pen.setLineDash(runs.length % 2 ? [...runs, 0] : runs);
    this.line(...points);
  }

  private texture(picture: CanvasImageSource | null, [x, y, w, h, u, v, uw, vh, turn = 0]: number[]): void {
    if (!picture) return;
    this.pen.translate(x + w / 2, y + h / 2);
    this.pen.rotate(turn * RADIANS);
    this.pen.drawImage(picture, u, v, uw, vh, -w / 2, -h / 2, w, h);
  }

  private radar(blips: Props["blips"], wantsHostile: boolean, [turn, x, y, w, h]: number[]): void {
    const [sin, cos] = [Math.sin(turn * RADIANS), Math.cos(turn * RADIANS)];
    for (const [dx, dz, isHostile] of blips) {
      const [across, down] = [(dx * cos - dz * sin) / RADAR_BLOCKS, (dx * sin + dz * cos) / RADAR_BLOCKS];
      if (isHostile === wantsHostile && Math.hypot(across, down) <= 1)
        this.pen.fillRect(x + (w * (1 + across)) / 2 - 1, y + (h * (1 + down)) / 2 - 1, 2, 2);
    }
  }

  /** A small frame within a large one, which shows where the view points. */
  private camera({ yaw, pitch }: Props["camera"], x: number, y: number): void {
    const [across, down] = [clamp(yaw / 120, -1, 1), clamp((pitch - 20) / 50, -1, 1)];
    this.pen.strokeRect(x - 21, y - 11, 42, 22);
    for (const side of [-1, 1]) {
      this.line(x + 21 * side, y, x + 18 * side, y);
      this.line(x, y + 11 * side, x, y + 8 * side);
    }
    this.pen.strokeRect(x + 18 * across - 3, y + 9 * down - 2, 6, 4);
  }

  /** A tape, numbered as `PLYR_YAW` is. */
  private bearings(yaw: number): void {
    const middle = yaw % 360;
    for (let mark = Math.ceil((middle - 45) / 5) * 5; mark <= middle + 45; mark += 5) {
      const [x, degrees] = [(mark - middle) * 2, (mark + 720) % 360];
      this.line(x, 10, x, degrees % 15 ? 7 : 3);
      if (degrees % 15 === 0) this.write(BEARINGS[degrees / 90] ?? String((degrees + 180) % 360), x, -7);
    }
  }

  /** A tape on either side. */
  private pitchScales(pitch: number): void {
    for (let mark = -90; mark <= 90; mark += 2) {
      const y = (mark - pitch) * 2;
      if (Math.abs(y) > 44) continue;
      for (const side of [-1, 1]) {
        this.line(side * 115, y, side * (mark % 10 ? 112 : 107), y);
        if (mark % 10 === 0) this.write(String(-mark), side * 97, y - 4);
      }
    }
  }

  /** Rungs about the horizon, dashed below it. */
  private ladder(pitch: number, isNarrow: boolean): void {
    const [inner, outer] = isNarrow ? [15, 35] : [30, 60];
    for (let mark = -90; mark <= 90; mark += 10) {
      const y = (mark - pitch) * 3.6;
      if (Math.abs(y) > 56) continue;
      this.pen.setLineDash(mark > 0 ? [3, 2] : []);
      for (const side of [-1, 1]) {
        this.line(side * inner, y, side * (mark ? outer : outer + 30), y);
        if (mark) this.line(side * outer, y, side * outer, y - 3 * Math.sign(mark));
        if (mark) this.write(String(-mark), side * (outer + 11), y - 4);
      }
    }
  }
}
