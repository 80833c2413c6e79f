/** The wreck that the player stands at, and what is left to do before it can be claimed. */

import type { Game } from "../game";
import { type Breaches, type Site, WRECK_BLOCKS } from "../protocol/messages.gen";

export function wreckAt({
  survey,
  streaming,
  walker,
}: Pick<Game, "survey" | "streaming" | "walker">): Site | undefined {
  const blocksTo = ({ at }: Site) => streaming.terrain.torus.distance(walker.body.position, at);
  return survey.sites.find(
    (site) => site.kind === "wreck" && !survey.spent.has(site) && blocksTo(site) <= WRECK_BLOCKS,
  );
}

/** Those of the last `breaches` that are in view and do not hold their block yet. */
export function gapsOf({ voyage, streaming }: Pick<Game, "voyage" | "streaming">): Breaches["cells"] {
  return (voyage.breaches?.cells ?? []).filter(
    ([x, y, z, block]) => (streaming.terrain.cell(x, y, z)?.block ?? block) !== block,
  );
}
