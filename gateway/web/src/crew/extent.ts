/** How large a rig is, going by its boxes. */

import type { Box } from "../packs/definitions";

type Boxes = Array<Omit<Box, "factor">>;

export interface Extent {
  /** No point of a box is further from the origin. */
  reach: number;
  /** Both from the origin. */
  top: number;
  tail: number;
}

const known = new WeakMap<Boxes, Extent>();

export function extentOf(boxes: Boxes): Extent {
  const most = (read: (box: Boxes[number]) => number) => boxes.reduce((all, box) => Math.max(all, read(box)), 0);
  const extent = known.get(boxes) ?? {
    reach: most(({ at, width, height }) => Math.hypot(...at) + Math.hypot(width, height, width) / 2),
    top: most(({ at, height }) => at[1] + height / 2),
    tail: most(({ at, width }) => width / 2 - at[2]),
  };
  known.set(boxes, extent);
  return extent;
}
