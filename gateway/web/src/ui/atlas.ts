/** The surface of this world as far as the player has seen it, and its drawing as a map with north up. */

import type { Game } from "../game";
import { channelsOf } from "../mesh/looks";
import { hueOf } from "../render/avatars";
import type { Blobs } from "../store/blobCache";
import { Explored } from "../store/explored";
import { type Summary, summaryOf } from "../world/summary";
import type { Terrain } from "../world/terrain";
import type { Point } from "../world/torus";
import { clamp } from "../world/ways";
import { markersOf, signOf } from "./markers";

/** A map that is wider shows no surface. Only that of space is. */
const WIDEST_BLOCKS = 1280;
const RIM_MARKERS = 6;
const DOTS: Record<string, string> = {
  machine: "#ff3a28",
  animal: "#d8f0b0",
  companion: "#58e0a0",
  vendor: "#ffd166",
  settler: "#fff2c4",
};
const LABELLED_PIXELS = 200;

export class Atlas {
  private terrain: Terrain | null = null;
  private explored: Explored | null = null;
  private readonly painted = new WeakSet<Summary>();
  private readonly sheet = document.createElement("canvas");

  private arrival: Point = [0, 0, 0];

  constructor(
    private readonly game: Game,
    private readonly store: Blobs,
  ) {
    game.session.dispatch.on("entered", ({ x, y, z, continued }) => {
      if (!continued) this.arrival = [x, y, z];
    });
  }

  survey(): void {
    const [{ terrain }, { welcome }, { body }] = [this.game.streaming, this.game.session, this.game];
    if (terrain !== this.terrain) {
      // Another galaxy may be served at this address later, with the same ids.
      const whose = [welcome?.name, welcome?.preset, body?.id, body?.name, body?.at].join();
      [this.terrain, this.explored] = [terrain, new Explored(this.store, whose, terrain.torus)];
    }
    for (const column of terrain.columns.values()) {
      const summary = column.chunk(column.ground) && summaryOf(column, this.game.catalogue);
      if (!summary || this.painted.has(summary)) continue;
      this.painted.add(summary);
      this.explored?.put(column.cx, column.cz, this.paint(summary));
    }
  }

  /** canvas: square. It shows this many blocks across, about the player. */
  draw(canvas: HTMLCanvasElement, blocks: number): void {
    const [pen, { walker, others, streaming }] = [canvas.getContext("2d"), this.game];
    if (!pen) return;
    const [{ torus }, { position }, scale] = [streaming.terrain, walker.body, canvas.width / blocks];
    pen.reset();
    if (blocks <= WIDEST_BLOCKS) this.drawSurface(pen, blocks);
    pen.translate(canvas.width / 2, canvas.width / 2);
    for (const other of others.ofKind("player", ...Object.keys(DOTS))) {
      const [x, , z] = torus.offset(position, other.position);
      pen.fillStyle = DOTS[other.kind] ?? `hsl(${hueOf(other.name)} 90% 72%)`;
      pen.fillRect(x * scale - 3, z * scale - 3, 6, 6);
    }
    this.drawMarkers(pen, canvas.width / 2, scale);
    Object.assign(pen, { fillStyle: "#ffd166", strokeStyle: "#0a0e1a", lineWidth: 3 });
    // Without a ship to return to, the way back to where the player arrived.
    const [x, , z] = torus.offset(position, this.arrival);
    const shrink = Math.min(scale, (canvas.width / 2 - 12) / Math.hypot(x, z));
    pen.beginPath();
    if (!this.game.ships.own?.at && !this.game.isInSpace) pen.arc(x * shrink, z * shrink, 6, 0, 2 * Math.PI);
    pen.stroke();
    pen.fill();
    pen.rotate(((180 - walker.yaw) * Math.PI) / 180);
    const arrow = new Path2D("M0-11l8 19-8-4-8 4z");
    pen.fillStyle = "white";
    pen.stroke(arrow);
    pen.fill(arrow);
  }

  private drawSurface(pen: CanvasRenderingContext2D, blocks: number): void {
    const [{ canvas }, { position }] = [pen, this.game.walker.body];
    const [left, top] = [Math.floor(position[0] - blocks / 2), Math.floor(position[2] - blocks / 2)];
    const side = blocks + 16;
    const image = new ImageData(side, side);
    const pixels = new Uint32Array(image.data.buffer);
    for (let column = 0; column < side / 16; column++) {
      for (let row = 0; row < side / 16; row++) {
        const tile = this.explored?.tile((left >> 4) + column, (top >> 4) + row);
        for (let n = 0; tile && n < 256; n++) pixels[(row * 16 + (n >> 4)) * side + column * 16 + (n & 15)] = tile[n];
      }
    }
    if (this.sheet.width !== side) this.sheet.width = this.sheet.height = side;
    this.sheet.getContext("2d")?.putImageData(image, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.drawImage(this.sheet, left & 15, top & 15, blocks, blocks, 0, 0, canvas.width, canvas.width);
  }

  /** The nearest that are off the map stand at its rim, as do the player's own. A label gives way to a nearer one. */
  private drawMarkers(pen: CanvasRenderingContext2D, radius: number, scale: number): void {
    const labelled: Array<[number, number]> = [];
    const shown = markersOf(this.game)
      .filter(({ kind, blocks }) => kind !== "pad" || blocks * scale < radius - 12)
      .filter(({ isOwn, blocks }, rank) => isOwn || rank < RIM_MARKERS || blocks * scale < radius - 12)
      .sort((a, b) => Number(a.isOwn) - Number(b.isOwn) || b.blocks - a.blocks)
      .map((marker) => ({ ...marker, shrink: Math.min(scale, (radius - 12) / marker.blocks) }));
    Object.assign(pen, { strokeStyle: "#0a0e1a", lineWidth: 4, lineJoin: "round", font: "600 17px system-ui" });
    for (const { dx, dz, kind, shrink } of shown) {
      const [[colour, outline], sign] = [signOf(kind), new Path2D()];
      sign.addPath(new Path2D(outline), new DOMMatrix().translate(dx * shrink, dz * shrink));
      pen.fillStyle = colour;
      pen.stroke(sign);
      pen.fill(sign);
    }
    for (const { dx, dz, kind, label, shrink } of radius < LABELLED_PIXELS ? [] : shown.reverse()) {
      const [x, z] = [dx * shrink, dz * shrink];
      if (kind === "pad" || labelled.some((other) => Math.abs(other[0] - x) < 130 && Math.abs(other[1] - z) < 18))
        continue;
      labelled.push([x, z]);
      Object.assign(pen, { fillStyle: signOf(kind)[0], textAlign: x > 0 ? "right" : "left" });
      pen.strokeText(label, x > 0 ? x - 14 : x + 14, z + 6, radius - 20);
      pen.fillText(label, x > 0 ? x - 14 : x + 14, z + 6, radius - 20);
    }
  }

  private paint({ tops, heights }: Summary): Uint32Array {
    const bytes = new Uint8ClampedArray(4 * 256);
    for (let shaft = 0; shaft < 256; shaft++) {
      const [cell, x, z] = [tops[shaft], shaft >> 4, shaft & 15];
      const slope = heights[shaft] - heights[Math.max(x - 1, 0) * 16 + Math.max(z - 1, 0)];
      const shade = 0.95 + clamp(slope * 0.08, -0.25, 0.2);
      const [red, green, blue] = channelsOf(cell.tint >= 0 ? cell.tint : this.game.catalogue.block(cell.block).colour);
      bytes.set([red * shade, green * shade, blue * shade, cell.block ? 255 : 0], 4 * (z * 16 + x));
    }
    return new Uint32Array(bytes.buffer);
  }
}
