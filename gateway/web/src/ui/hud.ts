/** What is always on the screen: crosshair, hotbar, compass, small map and passing words. */

import type { Game } from "../game";
import type { Target } from "../play/aim";
import { HOTBAR_SLOTS } from "../play/inventory";
import { SHAPES } from "../protocol/messages.gen";
import type { View } from "../render/view";
import type { Atlas } from "./atlas";
import { Compass } from "./compass";
import { el, fill, setText } from "./dom";
import { stackName } from "./icons";
import { Slots } from "./slots";
import { nameOf, say } from "./words";

const MAP_EVERY_S = 0.15;
const MAP_BLOCKS = 128;

export class Hud {
  readonly root: HTMLElement;
  private readonly compass = new Compass();
  private readonly slots: Slots;
  private readonly map = el("canvas.minimap", { width: 256, height: 256 });
  private readonly place = el("div.place");
  private readonly aimed = el("div.aimed");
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
  ) {
    this.slots = new Slots(game, view, HOTBAR_SLOTS);
    for (const [slot, element] of this.slots.buttons.entries())
      Object.assign(element, { tabIndex: -1, onclick: () => game.inventory.select(slot) });
    const corner = el("div.corner", {}, this.map, this.place);
    const bottom = el("div.bottom", {}, this.passing, this.heldName, el("div.slots.hotbar", {}, ...this.slots.buttons));
    this.root = el(
      "div.hud",
      {},
      el("div.crosshair", {}, this.progress),
      this.compass.root,
      this.aimed,
      corner,
      bottom,
      this.prompt,
      this.veil,
    );
  }

  /** For a few seconds. */
  flash(text: string): void {
    fill(this.passing, el("span.fading", {}, text));
  }

  /** prompt: what to say in the middle, if anything. */
  update(elapsedS: number, prompt: string): void {
    const { walker, hands, inventory } = this.game;
    this.compass.update(walker.yaw);
    this.slots.update(inventory.selected);
    [this.progress.value, this.progress.hidden] = [hands.progress, !hands.progress];
    setText(this.aimed, hands.target ? this.describe(hands.target) : "");
    setText(this.prompt, prompt);
    const stack = inventory.at(inventory.selected);
    const held = stack ? stackName(stack, SHAPES) : "";
    if (held !== this.held) fill(this.heldName, held && el("span.fading", {}, held));
    this.held = held;
    this.restS -= elapsedS;
    if (this.restS <= 0) this.updateSlowParts();
  }

  private describe({ spot, cell }: Target): string {
    const { catalogue, belongings, streaming } = this.game;
    const mark = belongings.landmarks.get(streaming.terrain.torus.wrap(spot).join());
    return [nameOf("block", catalogue.block(cell.block).key), mark?.label, mark?.owner].filter(Boolean).join(" · ");
  }

  private updateSlowParts(): void {
    const { walker, session, catalogue, streaming } = this.game;
    const nameOfWorld = (world: string) => catalogue.bodies.get(world)?.name ?? "";
    const [x, y, z] = walker.body.position.map(Math.floor);
    this.restS = MAP_EVERY_S;
    this.atlas.survey();
    this.atlas.draw(this.map, MAP_BLOCKS);
    setText(this.place, `${nameOfWorld(session.world)}\n${x}  ${y}  ${z}`);
    const isVeiled = walker.destination !== null || !streaming.terrain.cell(x, y, z) || !this.view.terrain.hasShown;
    this.veil.classList.toggle("lifted", !isVeiled);
    if (isVeiled)
      setText(
        this.veil,
        say("ui.landing", { name: nameOfWorld(walker.destination ?? session.waiting?.world ?? session.world) }),
      );
  }
}
