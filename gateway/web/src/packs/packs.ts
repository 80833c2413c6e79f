/** The packs that the world runs. Their items and recipes join the catalogue. */

import type { Dispatch } from "../net/dispatch";
import type { Catalogue } from "../world/catalogue";
import type { Digest } from "./definitions";
import type { Depot } from "./depot";
import { type Index, NO_PACKS, readIndex } from "./index";

const RETRY_MS = 15_000;

export class Packs {
  /** The last one stays until the next has come. */
  index = NO_PACKS;
  readonly onLoad: Array<(index: Index) => void> = [];
  private wanted: Digest = "";
  private readonly pictures = new Map<Digest, Promise<ImageBitmap | null>>();
  private readonly images = new Map<Digest, ImageBitmap | null>();

  constructor(
    dispatch: Dispatch,
    private readonly catalogue: Catalogue,
    readonly depot: Depot,
  ) {
    dispatch.on("packs", ({ index }) => {
      if (index === this.wanted) return;
      this.wanted = index;
      this.load(index);
    });
  }

  /** For drawing in every frame, by a path such as `textures/gui/NAME.png`. Null until it has come. */
  image(path: string): ImageBitmap | null {
    const hash = this.index.files.get(path);
    if (hash && !this.images.has(hash)) {
      this.images.set(hash, null);
      this.picture(hash).then((picture) => (picture ? this.images.set(hash, picture) : this.images.delete(hash)));
    }
    return this.images.get(hash ?? "") ?? null;
  }

  private picture(hash: Digest): Promise<ImageBitmap | null> {
    const picture =
      this.pictures.get(hash) ??
      this.depot.picture(hash).then((found) => {
        if (!found) setTimeout(() => this.pictures.delete(hash), RETRY_MS);
        return found;
      });
    this.pictures.set(hash, picture);
    return picture;
  }

  private async load(hash: Digest): Promise<void> {
    const index = hash ? await this.depot.get(hash, (data) => readIndex(new TextDecoder().decode(data))) : NO_PACKS;
    if (hash !== this.wanted) return;
    if (index) this.take(index);
    else setTimeout(() => hash === this.wanted && this.load(hash), RETRY_MS);
  }

  private take(index: Index): void {
    const { items, recipes, pictures } = this.catalogue;
    for (const { key } of this.index.items) items.delete(key);
    for (const { key } of this.index.recipes) recipes.delete(key);
    for (const table of [pictures, this.pictures, this.images]) table.clear();
    for (const recipe of index.recipes) recipes.set(recipe.key, recipe);
    for (const item of index.items) {
      const { key, picture } = item;
      items.set(key, item);
      if (picture) pictures.set(key, () => this.picture(picture));
    }
    this.index = index;
    for (const listener of this.onLoad) listener(index);
  }
}
