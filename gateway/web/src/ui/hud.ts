/** What is always on the screen: crosshair, hotbar, gauges, compass, small map and passing words. */

import type { Game } from "../game";
import { HOTBAR_SLOTS } from "../play/inventory";
import { threatTo } from "../play/warnings";
import { SHAPES } from "../protocol/messages.gen";
import type { View } from "../render/view";
import type { Settings } from "../store/settings";
import { isVoid } from "../world/catalogue";
import { CLOUD, STORM } from "../world/climate";
import { Aimed } from "./aimed";
import type { Atlas } from "./atlas";
import { Compass } from "./compass";
import { Dashboard } from "./dashboard";
import { el, fill, setText } from "./dom";
import { GainList } from "./gainList";
import { Gauges } from "./gauges";
import { stackName } from "./icons";
import { markersOf } from "./markers";
import { drawRadar } from "./radar";
import { Slots } from "./slots";
import { Tracker } from "./tracker";
import { Waymarks } from "./waymarks";
import { say } from "./words";

const MAP_EVERY_S = 0.15;
const MAP_BLOCKS = 128;

export class Hud {
  readonly root: HTMLElement;
  private readonly compass = new Compass();
  private readonly slots: Slots;
  private readonly map = el("canvas.minimap", { width: 256, height: 256 });
  private readonly place = el("div.place");
  private readonly aimed: Aimed;
  readonly gauges: Gauges;
  private readonly dashboard: Dashboard;
  private readonly waymarks: Waymarks;
  private readonly gains: GainList;
  private readonly tracker: Tracker;
  private readonly progress = el("progress", { max: 1 });
  private readonly passing = el("div.passing", { role: "alert" });
  private readonly heldName = el("div.held");
  private readonly prompt = el("div.prompt");
  private readonly veil = el("div.veil");
  private restS = 0;
  private held = "";

  constructor(
    private readonly game: Game,
    private readonly view: View,
    private readonly atlas: Atlas,
    settings: Settings,
  ) {
    [this.aimed, this.gauges, this.tracker] = [
      new Aimed(game, settings),
      new Gauges(game, settings),
      new Tracker(game, settings),
    ];
    [this.dashboard, this.waymarks] = [new Dashboard(game, settings), new Waymarks(game, view)];
    this.gains = new GainList(game, view);
    this.slots = new Slots(game, view, HOTBAR_SLOTS);
    for (const [slot, element] of this.slots.buttons.entries())
      Object.assign(element, { tabIndex: -1, onclick: () => game.inventory.select(slot) });
    const corner = el("div.corner", {}, this.map, this.place, this.gains.root);
    const bottom = el(
      "div.bottom",
      {},
      this.passing,
      this.heldName,
      this.dashboard.offers,
      this.dashboard.root,
      this.gauges.root,
      el("div.slots.hotbar", {}, ...this.slots.buttons),
    );
    this.root = el(
      "div.hud",
      {},
      this.gauges.rim,
      this.waymarks.root,
      el("div.crosshair", {}, this.progress),
      this.compass.root,
      this.compass.pins,
      this.aimed.root,
      this.aimed.hint,
      this.tracker.root,
      this.gauges.warning,
      corner,
      bottom,
      this.prompt,
      this.veil,
    );
  }

  /** For as long as it takes to read. */
  flash(text: string): void {
    this.passing.style.setProperty("--stay", `${2 + text.length / 25}s`);
    fill(this.passing, el("span.fading", {}, text));
  }

  /** prompt: what to say in the middle, if anything. */
  update(elapsedS: number, prompt: string): void {
    const { walker, hands, inventory, encounters, gunnery, approach } = this.game;
    const progress = hands.progress || encounters.cooling || gunnery.cooling || approach.windUp;
    this.slots.update(inventory.selected);
    [this.progress.value, this.progress.hidden] = [progress, !progress];
    this.aimed.update();
    this.waymarks.update();
    setText(this.prompt, prompt);
    const stack = inventory.at(inventory.selected);
    const held = stack ? stackName(stack, SHAPES) : "";
    if (held !== this.held) fill(this.heldName, held && el("span.fading", {}, held));
    this.held = held;
    this.restS -= elapsedS;
    if (this.restS <= 0) this.updateSlowParts();
    this.compass.update(walker.yaw);
  }

  private describeSky(): string {
    const { time, weather, fall, fog, celsius } = this.game.climate.here;
    const minutes = Math.floor(time * 144) * 10;
    const clock = [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, "0")).join(":");
    const sky =
      fall === "rain" && weather === STORM ? "storm" : (fall ?? (fog ? "fog" : weather >= CLOUD ? "cloud" : "clear"));
    return [clock, weather >= 0 && say(`ui.weather.${sky}`), `${Math.round(celsius)} °C`].filter(Boolean).join(" · ");
  }

  private updateSlowParts(): void {
    const { walker, session, catalogue, streaming } = this.game;
    const [x, y, z] = walker.body.position.map(Math.floor);
    this.restS = MAP_EVERY_S;
    this.atlas.survey();
    if (walker.vessel) drawRadar(this.map, this.game);
    else this.atlas.draw(this.map, MAP_BLOCKS);
    this.dashboard.update();
    this.root.classList.toggle("flying", walker.vessel !== null);
    this.compass.pin(markersOf(this.game), threatTo(this.game));
    this.gauges.update();
    this.gains.update();
    this.tracker.update();
    this.root.classList.toggle("cloaked", this.game.suit.switches.cloak);
    const lines = [
      this.game.body?.name,
      `${x}  ${y}  ${z}`,
      !isVoid(this.game.body) && this.describeSky(),
      this.gauges.state,
    ];
    setText(this.place, lines.filter(Boolean).join("\n"));
    const isShown =
      walker.vessel || (streaming.terrain.cell(x, y, z) && (this.game.isInSpace || this.view.terrain.hasShown));
    const isVeiled = walker.destination !== null || !isShown;
    this.veil.classList.toggle("lifted", !isVeiled);
    const goal = catalogue.bodies.get(walker.destination ?? session.waiting?.world ?? session.world);
    const words =
      goal?.kind === "space" ? "ui.flight.leaving" : goal?.kind === "station" ? "ui.flight.boarding" : "ui.landing";
    if (isVeiled) setText(this.veil, say(words, { name: goal?.name ?? "" }));
  }
}
