/** The loop that the links of a crawler track go round. */

import type { Matrix4 } from "three";
import { modulo } from "../world/torus";
import { clamp } from "../world/ways";

const [MOST_LINKS, MOST_POINTS] = [120, 200];
type Corner = [y: number, z: number];

export class Track {
  readonly links: number;
  readonly blocks: number;
  /** Backwards along the top, whichever way round they were given; the first is also the last. */
  private readonly corners: Corner[];
  private readonly starts = [0];

  constructor(points: Corner[], linkBlocks: number) {
    const loop = [...points.slice(0, MOST_POINTS), points[0]];
    const area = loop.slice(1).reduce((sum, [y, z], n) => sum + loop[n][1] * y - z * loop[n][0], 0);
    this.corners = area > 0 ? loop : loop.reverse();
    for (const [n, [y, z]] of this.corners.slice(1).entries())
      this.starts.push(this.starts[n] + Math.hypot(y - this.corners[n][0], z - this.corners[n][1]));
    this.blocks = this.starts[loop.length - 1];
    this.links = this.blocks && clamp(Math.round(this.blocks / Math.abs(linkBlocks)), 1, MOST_LINKS);
  }

  /** A link is modelled about y = z = 0, lying along z with its outside up. */
  place(into: Matrix4, link: number, travelBlocks: number): void {
    const each = this.blocks / this.links;
    const [[y0, z0], [y1, z1]] = [-0.5, 0.5].map((end) => this.pointAt((link + end) * each - travelBlocks));
    into.makeRotationX(Math.atan2(y1 - y0, z0 - z1)).setPosition(0, (y0 + y1) / 2, (z0 + z1) / 2);
  }

  private pointAt(blocks: number): Corner {
    const [{ starts, corners }, along] = [this, modulo(blocks, this.blocks)];
    const n = starts.findLastIndex((start) => start <= along);
    const [[y0, z0], [y1, z1], share] = [corners[n], corners[n + 1], (along - starts[n]) / (starts[n + 1] - starts[n])];
    return [y0 + (y1 - y0) * share, z0 + (z1 - z0) * share];
  }
}
