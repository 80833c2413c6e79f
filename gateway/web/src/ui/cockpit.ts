/** Puts a player at the game: wires controls, picture, sound and screens together, and runs the frames. */

import type { WebGLRenderer } from "three";
import { Effects } from "../audio/effects";
import type { Mixer } from "../audio/mixer";
import { Music } from "../audio/music";
import { RigSounds } from "../audio/rigSounds";
import { ShipSounds } from "../audio/shipSounds";
import { Synth } from "../audio/synth";
import type { Game } from "../game";
import { Controls } from "../play/controls";
import type { Suit } from "../play/suit";
import type { Goodbye, Ores, TextKey } from "../protocol/messages.gen";
import { View } from "../render/view";
import { BlobCache, MAX_MAP_BYTES } from "../store/blobCache";
import { type Action, type Settings, saveSettings } from "../store/settings";
import { Atlas } from "./atlas";
import { Bridge } from "./bridge";
import { Chat } from "./chat";
import { deathScreen } from "./deathScreen";
import { Desk } from "./desk";
import { button, el } from "./dom";
import { GalaxyMap } from "./galaxyScreen";
import { helpScreen } from "./helpScreen";
import { Hud } from "./hud";
import { inventoryScreen } from "./inventoryScreen";
import { keyName } from "./keyNames";
import { mapScreen } from "./mapScreen";
import { missionsScreen } from "./missionsScreen";
import { Notices } from "./notices";
import { Overlay } from "./overlay";
import { PackForm } from "./packForm";
import { researchScreen } from "./researchScreen";
import { Garage } from "./rigs/garage";
import { Screens } from "./screens";
import { settingsScreen } from "./settingsScreen";
import { Uses } from "./using";
import { listOfBlocks, nameOf, say, textOf } from "./words";

/** These answer a deed and show over the hotbar. Any other `reply` answers a command, and shows in the chat. */
const PASSING_REPLIES = [
  "ate",
  "treated",
  "bunk",
  "no_bunk",
  "claimed",
  "vehicle_lost",
  "outpost_open",
  "wreck_claimed",
  "hold_full",
].map((key) => `reply.${key}`);

export class Cockpit {
  readonly view: View;
  readonly overlay: Overlay;
  readonly hud: Hud;
  private readonly screens: Screens;
  private readonly uses: Uses;
  private readonly desk: Desk;
  private readonly bridge: Bridge;
  private readonly garage: Garage;
  private readonly controls: Controls;
  private readonly chat: Chat;
  private readonly packForm: PackForm;
  private readonly notices: Notices;
  private readonly atlas: Atlas;
  private readonly galaxy: GalaxyMap;
  private readonly effects: Effects;
  private readonly shipSounds: ShipSounds;
  private readonly rigSounds: RigSounds;
  private readonly music: Music;
  private drawnMs = performance.now();

  constructor(
    readonly game: Game,
    renderer: WebGLRenderer,
    private readonly mixer: Mixer,
    private readonly settings: Settings,
    private readonly token: string,
  ) {
    this.view = new View(renderer, game, settings);
    this.atlas = new Atlas(game, new BlobCache(MAX_MAP_BYTES, "maps"));
    this.hud = new Hud(game, this.view, this.atlas, settings);
    this.overlay = new Overlay(game, this.view);
    this.chat = new Chat(game.session);
    this.packForm = new PackForm(game.session);
    this.notices = new Notices(game);
    this.galaxy = new GalaxyMap(game, {
      depart: (world, wish) => {
        this.bridge.depart(world, wish);
        this.screens.close();
      },
      aimAt: (id) => this.aimAt(id),
    });
    this.screens = new Screens(settings);
    this.desk = new Desk(game, this.view, this.screens, this.chat, settings, (text) => this.hud.flash(text));
    this.uses = new Uses(game, this.view, this.screens, settings, (text) => this.hud.flash(text));
    this.bridge = new Bridge(game, this.view, this.screens, this.uses, settings, (text) => this.hud.flash(text));
    this.garage = new Garage(game, this.view, this.screens, this.hud, settings);
    const synth = new Synth(mixer);
    [this.effects, this.shipSounds, this.music] = [
      new Effects(synth, game),
      new ShipSounds(synth, game),
      new Music(mixer),
    ];
    this.rigSounds = new RigSounds(mixer, synth, game);
    this.controls = new Controls(
      renderer.domElement,
      settings,
      () => this.isFree,
      () => game.rigs.seat !== null,
    );
    document.body.append(renderer.domElement, this.hud.root, this.chat.root, this.overlay.root, this.notices.root);
    this.hud.root.append(this.desk.root);
    this.connect();
    renderer.setAnimationLoop(() => this.frame());
  }

  onLost(goodbye: Goodbye | null, willRetry: boolean): void {
    this.notices.noteLoss(goodbye);
    if (willRetry || !goodbye) return;
    const content = [el("p", {}, farewell(goodbye)), button(say("ui.again"), () => location.reload(), ".main")];
    this.screens.open({ name: "ended", title: say("ui.ended"), content, isFinal: true });
  }

  private get isFree(): boolean {
    return !this.screens.isOpen && !this.chat.isOpen;
  }

  private connect(): void {
    const { game, controls, chat, screens, galaxy } = this;
    controls.onAction = (action) => this.act(action);
    controls.onLook = (right, up) => game.crew.look(right / game.zoom, up / game.zoom);
    controls.onSelect = (slot, isStep) =>
      game.walker.vessel
        ? game.gunnery.select(slot, isStep)
        : game.rigs.seat
          ? game.crew.select(slot, isStep)
          : game.inventory.select(slot + (isStep ? game.inventory.selected : 0));
    controls.onDoubleJump = () => game.walker.toggleFlight();
    game.hands.onRefusal = game.encounters.onRefusal = (reason) => this.refuse(reason);
    this.view.air.onLightning = () => this.effects.thunder();
    const { dispatch } = game.session;
    dispatch.on("died", (died) => {
      game.walker.pitch = 0;
      screens.open(deathScreen(game, died, () => screens.close()));
    });
    dispatch.on("ores", ({ cells }) => this.hud.flash(describeOres(game, cells)));
    dispatch.on("reply", ({ key, values }) => {
      const text = textOf(key, key === "reply.given" ? [values[0], nameOf("item", values[1])] : values);
      if (PASSING_REPLIES.includes(key)) this.hud.flash(text);
      else chat.note(text);
    });
    screens.onClose = chat.onClose = () => controls.lock();
    chat.onHeard = () => this.effects.chat();
    chat.onName = galaxy.onName = (name) => this.desk.openPlayer(name);
    this.bridge.onDeparture = () => this.effects.travel();
    this.uses.onAirlock = () => this.act("launch");
    this.uses.onDealing = (entity) => this.desk.meet(entity);
    // While a page holds the mouse, Escape reaches it only as the end of that hold.
    document.addEventListener("pointerlockchange", () => !controls.isLocked && this.isFree && this.openMenu());
    addEventListener("keydown", (event) => {
      if (event.code !== "Escape" || event.defaultPrevented || !this.isFree) return;
      event.preventDefault();
      this.openMenu();
    });
    addEventListener(
      "beforeunload",
      (event) => game.session.numbered.size && game.session.isOnline && event.preventDefault(),
    );
  }

  private aimAt(id: string): void {
    this.game.course.targetId = id;
    this.hud.flash(say("ui.flight.aimed"));
    this.screens.close();
  }

  private refuse(reason: string): void {
    this.hud.flash(nameOf("reason", reason));
    this.effects.refusal();
  }

  private act(action: Action): void {
    const { game, screens, hud } = this;
    const { suit } = game;
    const actions: Partial<Record<Action, () => void>> = {
      inventory: () => screens.open(inventoryScreen(game, this.view)),
      crafting: () => screens.open(this.uses.recipeBook),
      research: () => screens.open(researchScreen(game, this.view)),
      missions: () => screens.open(missionsScreen(game, this.view)),
      lamp: () => hud.flash(say(toggleLamp(suit))),
      cloak: () => hud.flash(say(toggleCloak(suit))),
      ride: () =>
        suit.vehicle
          ? this.uses.ask({ type: "ride", step: suit.isRiding ? "dismount" : "mount" })
          : hud.flash(say("ui.vehicle.none")),
      map: () => screens.open(mapScreen(game, this.atlas, (id) => this.aimAt(id))),
      galaxy: () => screens.open(this.galaxy.screen()),
      help: () => screens.open(helpScreen(this.settings, game.session.rules)),
      chat: () => this.chat.open(),
      overlay: () => this.overlay.root.toggleAttribute("hidden"),
      fly: () =>
        game.walker.toggleFlight()
          ? hud.flash(say(game.walker.body.isFlying ? "ui.flying" : "ui.walking"))
          : this.refuse("cannot_fly"),
      turn: () => {
        game.hands.isTilting = !game.hands.isTilting;
        hud.flash(say(game.hands.isTilting ? "ui.tilted" : "ui.upright"));
      },
      ...this.bridge.actions,
      ...this.desk.actions,
      ...this.garage.actions,
    };
    actions[action]?.();
  }

  private openMenu(): void {
    const { game, screens, settings } = this;
    const onChange = () => {
      saveSettings(settings);
      this.mixer.applyVolumes();
      if (game.session.isOnline && game.streaming.window?.radius !== settings.distance) game.line.dial();
    };
    const flee = () => {
      game.session.send({ type: "escape" });
      screens.close();
    };
    const content = [
      button(say("ui.resume"), () => screens.close(), ".main"),
      game.session.waiting?.reason === "world_crashing" && button(say("ui.escape"), flee),
      ...(
        ["inventory", "crafting", "research", "missions", "ship", "people", "journal", "galaxy", "map", "help"] as const
      ).map((action) => button(say(`ui.action.${action}`), () => this.act(action))),
      button(say("ui.settings"), () =>
        screens.open(settingsScreen(settings, this.token, this.chat, this.packForm, onChange)),
      ),
      button(say("ui.leave"), () => location.assign(location.pathname + location.search), ".quiet"),
    ];
    screens.open({ name: "menu", title: say("ui.menu"), content });
  }

  private frame(): void {
    const [{ game, controls }, startedMs] = [this, performance.now()];
    const elapsedS = (startedMs - this.drawnMs) / 1000;
    this.drawnMs = startedMs;
    game.advance(
      elapsedS,
      controls.read(() => game.walker.yaw, Math.min(elapsedS, 0.2)),
    );
    if (game.session.entered) this.view.draw(elapsedS);
    const isIdle = this.isFree && !controls.isLocked;
    this.hud.update(elapsedS, isIdle ? say("ui.prompt", { key: keyName(this.settings.keys.help) }) : "");
    this.garage.update(elapsedS);
    this.notices.update();
    this.desk.update(elapsedS);
    this.screens.update(elapsedS, this.hud.gauges.warning.textContent ?? "");
    this.effects.update(elapsedS);
    this.shipSounds.update(elapsedS);
    this.rigSounds.update(elapsedS);
    this.music.update(elapsedS, game.catalogue.bodies.get(game.session.world));
    this.overlay.count(elapsedS, performance.now() - startedMs);
  }
}

function describeOres({ catalogue }: Game, cells: Ores["cells"]): string {
  const items = listOfBlocks(cells.map((cell) => catalogue.block(cell[3]).key));
  return cells.length ? say("ui.ores", { items }) : say("ui.ores.none");
}

function toggleLamp(suit: Suit): TextKey {
  if (!suit.gear("light")) return "ui.lamp.none";
  suit.isLampOn = !suit.isLampOn;
  return suit.isLampOn ? "ui.lamp.on" : "ui.lamp.off";
}

function toggleCloak(suit: Suit): TextKey {
  if (!suit.gear("cloak")) return "ui.cloak.none";
  suit.set({ cloak: !suit.switches.cloak });
  return suit.switches.cloak ? "ui.cloak.on" : suit.mayCloak ? "ui.cloak.off" : "ui.cloak.flat";
}

/** With an operator's own words, where there are any. */
export function farewell({ reason, detail }: Goodbye): string {
  const advice = {
    wrong_version: say("ui.advice.reload"),
    wrong_token: say("ui.advice.recover"),
    banned: detail,
    kicked: detail,
    maintenance: detail,
  };
  return `${nameOf("reason", reason)} ${advice[reason as keyof typeof advice] ?? ""}`.trim();
}
