/** The surface of this world as far as the player has seen it, and its drawing as a map with north up. */

import type { Game } from "../game";
import { channelsOf } from "../mesh/looks";
import { hueOf } from "../render/avatars";
import { type Summary, summaryOf } from "../world/summary";
import type { Terrain } from "../world/terrain";
import type { Point } from "../world/torus";

const TILES_KEPT = 12_000;
const RIM_LANDMARKS = 6;
const LABELLED_PIXELS = 200;

export class Atlas {
  private terrain: Terrain | null = null;
  /** By column, as rows of pixels. The longest unchanged goes first. */
  private readonly tiles = new Map<number, Uint32Array>();
  private readonly painted = new WeakSet<Summary>();
  private readonly sheet = document.createElement("canvas");

  private arrival: Point = [0, 0, 0];

  constructor(private readonly game: Game) {
    game.session.dispatch.on("entered", ({ x, y, z, continued }) => {
      if (!continued) this.arrival = [x, y, z];
    });
  }

  survey(): void {
    const { terrain } = this.game.streaming;
    if (terrain !== this.terrain) this.tiles.clear();
    this.terrain = terrain;
    for (const [key, column] of terrain.columns) {
      const summary = column.chunk(column.ground) && summaryOf(column, this.game.catalogue);
      if (!summary || this.painted.has(summary)) continue;
      this.painted.add(summary);
      this.tiles.delete(key);
      this.tiles.set(key, this.paint(summary));
    }
    for (const key of this.tiles.keys()) {
      if (this.tiles.size <= TILES_KEPT) break;
      this.tiles.delete(key);
    }
  }

  /** canvas: square. It shows this many blocks across, about the player. */
  draw(canvas: HTMLCanvasElement, blocks: number): void {
    const [pen, { walker, others, streaming }] = [canvas.getContext("2d"), this.game];
    if (!pen) return;
    const [{ torus }, { position }, scale] = [streaming.terrain, walker.body, canvas.width / blocks];
    const [left, top] = [Math.floor(position[0] - blocks / 2), Math.floor(position[2] - blocks / 2)];
    const side = blocks + 16;
    const image = new ImageData(side, side);
    const pixels = new Uint32Array(image.data.buffer);
    for (let column = 0; column < side / 16; column++) {
      for (let row = 0; row < side / 16; row++) {
        const tile = this.tiles.get(torus.columnKey((left >> 4) + column, (top >> 4) + row));
        for (let n = 0; tile && n < 256; n++) pixels[(row * 16 + (n >> 4)) * side + column * 16 + (n & 15)] = tile[n];
      }
    }
    if (this.sheet.width !== side) this.sheet.width = this.sheet.height = side;
    this.sheet.getContext("2d")?.putImageData(image, 0, 0);
    pen.reset();
    pen.imageSmoothingEnabled = false;
    pen.drawImage(this.sheet, left & 15, top & 15, blocks, blocks, 0, 0, canvas.width, canvas.width);
    pen.translate(canvas.width / 2, canvas.width / 2);
    for (const other of others.all.values()) {
      const [x, , z] = torus.offset(position, other.position);
      pen.fillStyle = `hsl(${hueOf(other.name)} 90% 72%)`;
      pen.fillRect(x * scale - 3, z * scale - 3, 6, 6);
    }
    this.drawLandmarks(pen, canvas.width / 2, scale);
    Object.assign(pen, { fillStyle: "#ffd166", strokeStyle: "#0a0e1a", lineWidth: 3 });
    // Where the player arrived; from afar, the way back to it.
    const [x, , z] = torus.offset(position, this.arrival);
    const shrink = Math.min(scale, (canvas.width / 2 - 12) / Math.hypot(x, z));
    pen.beginPath();
    pen.arc(x * shrink, z * shrink, 6, 0, 2 * Math.PI);
    pen.stroke();
    pen.fill();
    pen.rotate(((180 - walker.yaw) * Math.PI) / 180);
    const arrow = new Path2D("M0-11l8 19-8-4-8 4z");
    pen.fillStyle = "white";
    pen.stroke(arrow);
    pen.fill(arrow);
  }

  /** The nearest that are off the map stand at its rim, as does the player's base. */
  private drawLandmarks(pen: CanvasRenderingContext2D, radius: number, scale: number): void {
    const { belongings, streaming, walker } = this.game;
    const marks = [...belongings.landmarks.values()].map(({ x, y, z, kind, label }) => {
      const [dx, , dz] = streaming.terrain.torus.offset(walker.body.position, [x, y, z]);
      return { dx, dz, kind, label, blocks: Math.hypot(dx, dz) };
    });
    Object.assign(pen, { strokeStyle: "#0a0e1a", lineWidth: 4, lineJoin: "round", font: "600 17px system-ui" });
    for (const [rank, { dx, dz, kind, label, blocks }] of marks.sort((a, b) => a.blocks - b.blocks).entries()) {
      const shrink = Math.min(scale, (radius - 12) / blocks);
      if (shrink < scale && rank >= RIM_LANDMARKS && kind !== "base") continue;
      const [x, z] = [dx * shrink, dz * shrink];
      const sign = new Path2D(kind === "base" ? `M${x} ${z - 9}l9 8v8h-18v-8z` : `M${x} ${z - 9}l7 9-7 9-7-9z`);
      Object.assign(pen, { fillStyle: kind === "base" ? "#58e0a0" : "#ffb84a", textAlign: x > 0 ? "right" : "left" });
      pen.stroke(sign);
      pen.fill(sign);
      if (radius < LABELLED_PIXELS) continue;
      pen.strokeText(label, x > 0 ? x - 14 : x + 14, z + 6, radius - 20);
      pen.fillText(label, x > 0 ? x - 14 : x + 14, z + 6, radius - 20);
    }
  }

  private paint({ tops, heights }: Summary): Uint32Array {
    const bytes = new Uint8ClampedArray(4 * 256);
    for (let shaft = 0; shaft < 256; shaft++) {
      const [cell, x, z] = [tops[shaft], shaft >> 4, shaft & 15];
      const slope = heights[shaft] - heights[Math.max(x - 1, 0) * 16 + Math.max(z - 1, 0)];
      const shade = 0.95 + Math.max(Math.min(slope * 0.08, 0.2), -0.25);
      const [red, green, blue] = channelsOf(cell.tint >= 0 ? cell.tint : this.game.catalogue.block(cell.block).colour);
      bytes.set([red * shade, green * shade, blue * shade, cell.block ? 255 : 0], 4 * (z * 16 + x));
    }
    return new Uint32Array(bytes.buffer);
  }
}
