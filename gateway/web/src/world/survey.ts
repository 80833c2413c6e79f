/** What lives and stands on this body, as the server tells it on arrival. */

import type { Dispatch } from "../net/dispatch";
import { BODY_HEIGHT, type Flora, type Site, type Species } from "../protocol/messages.gen";
import type { Other } from "./others";
import type { Point } from "./torus";

export class Survey {
  readonly species = new Map<string, Species>();
  /** By block. */
  readonly flora = new Map<number, Flora>();
  readonly sites: Site[] = [];
  /** The wrecks that have turned out to be claimed. */
  readonly spent = new WeakSet<Site>();

  constructor(dispatch: Dispatch) {
    dispatch.on("entered", () => {
      this.species.clear();
      this.flora.clear();
      this.sites.length = 0;
    });
    dispatch.on("species", (species) => this.species.set(species.key, species));
    dispatch.on("flora", (flora) => this.flora.set(flora.block, flora));
    dispatch.on("site", (site) => this.sites.push(site));
  }

  /** Of the factory whose terminal is there. */
  recipesAt(spot: Point): string[] {
    return this.sites.find(({ kind, at }) => kind === "factory" && at.join() === spot.join())?.recipes ?? [];
  }

  heightOf({ kind, model }: Other): number {
    return this.species.get(model)?.size ?? (kind === "vehicle" ? 1 : BODY_HEIGHT);
  }
}
