/** Names and distances laid over what is seen in space, a frame round what is in the sights, and the way to the target. */

import type { Game } from "../game";
import type { Place } from "../play/course";
import type { View } from "../render/view";
import type { Point } from "../world/torus";
import { degreesBetween, RADIANS } from "../world/ways";
import { titleOf, titleOfPlace } from "./craftNames";
import { el, setText } from "./dom";
import { signOf } from "./markers";
import { BLIP_COLOURS } from "./radar";
import { nameOf } from "./words";

const MOST = 24;
/** What must not be lost from sight keeps within this share of the screen. */
const [RIM_ACROSS, RIM_UP] = [0.8, 0.58];
/** Of labels, one gives way to an earlier one that is this near. */
const [APART_ACROSS_PIXELS, APART_UP_PIXELS] = [110, 32];
const [DIAMOND_PIXELS, LEAST_PIXELS, MOST_PIXELS, SHIP_BLOCKS] = [8, 16, 190, 10];

interface Mark {
  at: Point;
  label: string;
  blocks: number;
  colour: string;
  /** Across, in blocks. */
  size: number;
  isFramed: boolean;
  /** It needs no sign once it is large enough to see. */
  isBall: boolean;
  /** It shows at the rim when it is out of sight. */
  isKept: boolean;
}

export class Waymarks {
  readonly root = el("div.waymarks", { ariaHidden: "true" });
  private readonly tags = Array.from({ length: MOST }, () => {
    const [sign, label] = [el("i"), el("bdi")];
    return { sign, label, root: this.root.appendChild(el("div.waymark", { hidden: true }, sign, label)) };
  });

  constructor(
    private readonly game: Game,
    private readonly view: View,
  ) {}

  update(): void {
    const { game, view } = this;
    this.root.hidden = !game.isInSpace || (game.isAboard && !game.walker.vessel);
    if (this.root.hidden) return;
    const labelled: Array<[number, number]> = [];
    let count = 0;
    for (const { at, label, blocks, colour, size, isKept, isFramed, isBall } of this.listMarks()) {
      const { x, y, isAhead, scale } = view.project(at);
      const out = Math.hypot(x / RIM_ACROSS, y / RIM_UP) || 1;
      const isOff = !isAhead || Math.abs(x) > 0.95 || Math.abs(y) > 0.85;
      if ((isOff && !isKept) || count === MOST) continue;
      const [left, top] = [
        ((1 + (isOff ? x / out : x)) * innerWidth) / 2,
        ((1 - (isOff ? y / out : y)) * innerHeight) / 2,
      ];
      const across = isOff ? 0 : Math.min((size * scale * innerHeight) / 2, MOST_PIXELS);
      const style = isOff ? "off" : isFramed ? "framed" : across > LEAST_PIXELS && isBall ? "plain" : "";
      const side = style === "framed" || style === "plain" ? Math.max(across, LEAST_PIXELS) : DIAMOND_PIXELS;
      const isCrowded = labelled.some(
        ([a, b]) => Math.abs(a - left) < APART_ACROSS_PIXELS && Math.abs(b - top - side / 2) < APART_UP_PIXELS,
      );
      if (!isCrowded) labelled.push([left, top + side / 2]);
      const tag = this.tags[count++];
      Object.assign(tag.root, { hidden: false, className: `waymark ${style}` });
      Object.assign(tag.root.style, { color: colour, translate: `${left.toFixed(1)}px ${top.toFixed(1)}px` });
      tag.root.style.setProperty("--side", `${side.toFixed(0)}px`);
      tag.sign.style.rotate = isOff ? `${Math.atan2(x, y).toFixed(2)}rad` : "";
      setText(tag.label, isCrowded ? "" : `${label}\n${Math.round(blocks)}`);
    }
    for (const { root } of this.tags.slice(count)) root.hidden = true;
  }

  /** What matters most comes first. On foot, bodies are left unnamed, since a name would show through walls. */
  private listMarks(): Mark[] {
    const { game } = this;
    const { course, gunnery, others, catalogue, streaming, walker } = game;
    const isEclipsed = (place: Place) =>
      course.places.some(
        ({ way, radius, blocks }) =>
          blocks < place.blocks && degreesBetween(way, place.way) < Math.asin(radius / (radius + blocks)) / RADIANS,
      );
    const places = course.places
      .filter((place) => place.id === course.targetId || (walker.vessel && !isEclipsed(place)))
      .map((place) => {
        const [isKept, label, size] = [
          place.id === course.targetId,
          titleOfPlace(place),
          2.2 * place.radius || SHIP_BLOCKS,
        ];
        const colour = isKept ? "#ffd166" : signOf(place.kind)[0];
        return { ...place, label, colour, size, isKept, isFramed: isKept, isBall: place.radius > 0 };
      });
    const crafts = others
      .ofKind(...Object.keys(BLIP_COLOURS))
      .filter((other) => other.kind !== "rock" || other === gunnery.target?.other)
      .filter((other) => other.kind !== "craft" || !others.isOwnShip(other))
      .map((other) => {
        const [size, isSighted] = [catalogue.sizeOf(other), other === gunnery.target?.other];
        return {
          at: other.position,
          label: others.isOwnShip(other) ? nameOf("ui.marker", "ship") : titleOf(game, other),
          blocks: Math.max(streaming.terrain.torus.distance(walker.body.position, other.position) - size / 2, 0),
          colour: other === gunnery.prey ? "#ff3a28" : BLIP_COLOURS[other.kind],
          size: 1.3 * (size || (other.kind === "salvage" ? 3 : SHIP_BLOCKS)),
          isFramed: isSighted,
          isBall: false,
          isKept: other.kind === "hostile" || others.isOwnShip(other),
        };
      });
    const rank = ({ isFramed, isKept }: Mark) => -2 * Number(isFramed) - Number(isKept);
    return [...crafts, ...places].sort((a, b) => rank(a) - rank(b) || a.blocks - b.blocks);
  }
}
