/** The ship's readings over the hotbar: what its keys would do, and at the helm its hull, shield, speed and guns. */

import type { Game } from "../game";
import { manoeuvresOf } from "../play/manoeuvres";
import { gapsOf, wreckAt } from "../play/wrecks";
import type { Settings } from "../store/settings";
import { figureOf } from "../world/catalogue";
import { titleOfPlace } from "./craftNames";
import { el, fill } from "./dom";
import { Gauge } from "./gauges";
import { keyNames } from "./keyNames";
import { listOfBlocks, nameOf, say } from "./words";

const LOW_HULL = 30;

export class Dashboard {
  readonly offers = el("div.offers");
  private readonly hull = new Gauge("hull", LOW_HULL);
  private readonly shield = new Gauge("shield", -1);
  private readonly speed = new Gauge("speed", -1);
  private readonly hold = new Gauge("hold", -1);
  private readonly guns = el("div.guns");
  readonly root = el(
    "div.dashboard",
    {},
    el("div.gauges", {}, this.hull.root, this.shield.root, this.speed.root, this.hold.root),
    this.guns,
  );
  private drawn = "";

  constructor(
    private readonly game: Game,
    private readonly settings: Settings,
  ) {}

  update(): void {
    const { voyage, walker, gunnery, ships } = this.game;
    const [{ flight }, hold, offers] = [voyage, ships.own?.hold ?? [], this.listOffers()];
    this.root.hidden = !flight.helm;
    this.hull.show(flight.hull, flight.most_hull);
    this.shield.show(flight.shield, flight.most_shield);
    this.speed.show(Math.round(Math.hypot(...walker.body.velocity)), flight.speed);
    this.hold.show(hold.filter(Boolean).length, hold.length);
    const drawn = JSON.stringify([offers, voyage.modules, gunnery.gun?.key]);
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    fill(this.offers, ...offers.map(([key, text]) => el("span", {}, key && el("kbd", {}, key), el("bdi", {}, text))));
    const guns = gunnery.guns.map((gun, n) => {
      const range = el("small.dim", {}, say("ui.figure.range", { count: figureOf(gun, "range") }));
      return el(
        gun === gunnery.gun ? "span.marked" : "span",
        {},
        el("kbd", {}, String(n + 1)),
        nameOf("module", gun.key),
        range,
      );
    });
    fill(this.guns, ...guns);
  }

  /** Each is the name of a key, if there is one, and its words. */
  private listOffers(): Array<[string, string]> {
    const [{ course, voyage, catalogue }, keys] = [this.game, keyNames(this.settings)];
    const offers = manoeuvresOf(this.game)
      .filter(({ isOffered }) => isOffered)
      .map(({ key, deed, name }): [string, string] => [keys[key], say(`ui.flight.${deed}`, { name })]);
    const { target } = course;
    if (voyage.flight.helm && !target) offers.push([keys.target, say("ui.action.target")]);
    if (voyage.flight.helm && target && !target.isInReach && course.hasAutopilot)
      offers.push([
        keys.autopilot,
        say(course.isAutomatic ? "ui.flight.by_hand" : "ui.flight.automatic", { name: titleOfPlace(target) }),
      ]);
    const gaps = gapsOf(this.game).map((cell) => catalogue.block(cell[3]).key);
    if (gaps.length && wreckAt(this.game)) offers.push(["", say("ui.flight.gaps", { items: listOfBlocks(gaps) })]);
    return offers;
  }
}
