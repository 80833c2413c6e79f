/** The models and pictures in use. Each is fetched when it is first wanted, and freed when it has not been for a while. */

import { Group, LinearMipmapLinearFilter, NearestFilter, RepeatWrapping, Texture } from "three";
import type { Digest, PartType } from "../../packs/definitions";
import type { Depot } from "../../packs/depot";
import type { Air } from "../air";
import { Batch } from "./batch";
import { Model, readPieces } from "./model";

const [IDLE_S, RETRY_S] = [30, 30];
/** Along a side; a larger picture is scaled down. */
const MOST_PIXELS = 2048;
const NO_PARTS: PartType[] = [];

/** Things by key, each null until it has been made. */
class Lent<T> {
  private readonly entries = new Map<string, { value: T | null; idleS: number; hasFailed?: boolean }>();

  constructor(private readonly free: (value: T) => void) {}

  get values(): T[] {
    return [...this.entries.values()].flatMap(({ value }) => value ?? []);
  }

  get(key: string, make: () => T | Promise<T | null>): T | null {
    let entry = this.entries.get(key);
    if (!entry) {
      const [made, fresh] = [make(), { value: null as T | null, idleS: 0, hasFailed: false }];
      this.entries.set(key, fresh);
      entry = fresh;
      if (!(made instanceof Promise)) fresh.value = made;
      else
        made.then((value) => {
          [fresh.value, fresh.hasFailed] = [value, !value];
          if (value && this.entries.get(key) !== fresh) this.free(value);
        });
    }
    if (!entry.hasFailed) entry.idleS = 0;
    return entry.value;
  }

  age(elapsedS: number): void {
    for (const [key, entry] of this.entries) {
      entry.idleS += elapsedS;
      if (entry.idleS < (entry.hasFailed ? RETRY_S : IDLE_S)) continue;
      this.entries.delete(key);
      if (entry.value) this.free(entry.value);
    }
  }
}

export class Shelf {
  readonly group = new Group();
  private readonly models = new Lent<Model>((model) => model.geometry.dispose());
  private readonly pictures = new Lent<Texture<ImageBitmap>>((picture) => {
    picture.dispose();
    picture.image.close();
  });
  private readonly batches = new Lent<Batch>((batch) => batch.dispose());
  private readonly texts = new WeakMap<object, number>();
  private readonly numbers = new Map<string, number>();

  constructor(
    private readonly depot: Depot,
    private readonly air: Air,
  ) {}

  /** At the start of a frame. */
  clear(elapsedS: number): void {
    // A tab that comes back from hiding still shows what it showed.
    for (const lent of [this.batches, this.models, this.pictures]) lent.age(Math.min(elapsedS, 1));
    for (const batch of this.batches.values) batch.clear();
  }

  /** Of a model that is made in code, from the source alone. */
  made(source: object | string, make: () => Model): Batch | null {
    return this.batchOf(this.models.get(typeof source === "string" ? source : `${this.numberOf(source)}`, make), null);
  }

  /** Null until the model and its picture have come. One without a picture takes each instance's own colour. */
  fetched(hash: Digest, paint: Digest | null, parts = NO_PARTS): Batch | null {
    const read = (data: Uint8Array) => {
      const pieces = readPieces(data);
      return new Model(
        paint ? pieces : pieces.map((each) => ({ ...each, colours: each.positions.map(() => 0) })),
        parts,
      );
    };
    const model = this.models.get(`${hash} ${!paint} ${this.numberOf(parts)}`, () => this.depot.get(hash, read));
    const picture = paint ? this.pictures.get(paint, () => this.fetchPicture(paint)) : null;
    return paint && !picture ? null : this.batchOf(model, picture);
  }

  private batchOf(model: Model | null, picture: Texture | null): Batch | null {
    if (!model) return null;
    return this.batches.get(`${model.geometry.id} ${picture?.id}`, () => {
      const batch = new Batch(model, this.air, picture);
      this.group.add(batch.group);
      return batch;
    });
  }

  /** The same for all that are alike, so that a reload builds again only what it has changed. */
  private numberOf(source: object): number {
    let number = this.texts.get(source);
    if (number === undefined) {
      const text = JSON.stringify(source);
      number = this.numbers.get(text) ?? this.numbers.size;
      this.numbers.set(text, number);
      this.texts.set(source, number);
    }
    return number;
  }

  private async fetchPicture(hash: Digest): Promise<Texture<ImageBitmap> | null> {
    let image = await this.depot.picture(hash);
    if (!image) return null;
    if (Math.max(image.width, image.height) > MOST_PIXELS) {
      const [whole, [resizeWidth, resizeHeight]] = [
        image,
        [image.width, image.height].map((n) => Math.min(n, MOST_PIXELS)),
      ];
      image = await createImageBitmap(whole, { resizeWidth, resizeHeight, premultiplyAlpha: "none" });
      whole.close();
    }
    const texture = new Texture(
      image,
      undefined,
      RepeatWrapping,
      RepeatWrapping,
      NearestFilter,
      LinearMipmapLinearFilter,
    );
    return Object.assign(texture, { flipY: false, needsUpdate: true });
  }
}
