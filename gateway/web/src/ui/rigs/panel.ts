/** A seat's own readings, whatever its script shows: gauges, the weapon, warnings, the crew and the keys. */

import type { Berth } from "../../crew/berth";
import { cellsOf } from "../../crew/cells";
import { altitudeOf } from "../../crew/script/readings";
import type { Game } from "../../game";
import { TICK_S } from "../../protocol/messages.gen";
import type { Action, Settings } from "../../store/settings";
import { el, fill, setText, whenChanged } from "../dom";
import { Gauge } from "../gauges";
import { keyName, keyNames } from "../keyNames";
import { nameOf, say } from "../words";
import type { Levers } from "./levers";

const LOW_PERCENT = 20;
/** By trouble, the key that helps. */
const REMEDIES: Record<string, Action> = { no_fuel: "inventory", canopy_open: "canopy", folded: "wings" };
const STATES = ["hover", "vtol", "gear", "wings", "canopy", "hatch", "lights"] as const;

export class Panel {
  private readonly hull = new Gauge("hull", LOW_PERCENT);
  private readonly fuel = new Gauge("fuel", LOW_PERCENT / 2);
  private readonly throttle = new Gauge("throttle", -1);
  private readonly pace = el("span.keys");
  private readonly weapon = el("div.weapon");
  private readonly states = el("div.states");
  private readonly gauges = el("div.gauges", {}, this.hull.root, this.fuel.root, this.throttle.root, this.pace);
  readonly root = el("div.instruments", {}, this.states, this.weapon, this.gauges);
  readonly alarm = el("div.alarm", { role: "alert" });
  private readonly seats = el("ol.seats");
  private readonly keys = el("div.levers");
  readonly side = el("div.crew", {}, this.seats, this.keys);
  private readonly redraws: Array<() => void>;

  constructor(
    private readonly game: Game,
    private readonly settings: Settings,
    private readonly levers: Levers,
  ) {
    const row = ([label, ...caps]: string[]) =>
      el("div", {}, el("span", {}, ...caps.map((cap) => el("kbd", {}, cap))), label);
    const seat = ([name, isOwn]: [string, boolean]) => el(isOwn ? "li.own" : "li", {}, el("bdi", {}, name));
    this.redraws = [
      whenChanged(
        () => this.listKeys(),
        () => fill(this.keys, ...this.listKeys().map(row)),
      ),
      whenChanged(
        () => this.listSeats(),
        () => fill(this.seats, ...this.listSeats().map(seat)),
      ),
    ];
  }

  update(): void {
    const { crew, rigs, streaming, catalogue } = this.game;
    const { berth, dials } = crew;
    [this.root.hidden, this.side.hidden] = [!berth, !berth];
    setText(this.alarm, this.describeAlarm());
    if (!berth) return;
    const [{ rig, type }, told] = [berth, dials.instruments.get(rigs.seat?.entity ?? -1)];
    const { maxfuel } = type.values;
    [this.fuel.root.hidden, this.throttle.root.hidden] = [!maxfuel, type.kind === "vehicles"];
    this.hull.show(100 * rig.health, 100);
    this.fuel.show(maxfuel ? (100 * (told?.fuel ?? 0)) / maxfuel : 100, 100);
    this.throttle.show(Math.round(100 * rig.pose.throttle), 100);
    const speed = say("ui.rig.speed", { speed: Math.round(Math.hypot(...rig.velocity) / TICK_S) });
    const blocks = altitudeOf(rig.pose.at, cellsOf(streaming.terrain, catalogue));
    setText(this.pace, berth.isAircraft ? `${speed}\n${say("ui.rig.height", { blocks })}` : speed);
    setText(this.weapon, this.describeWeapon(berth));
    const states = STATES.filter((name) => rig.switches.has(name)).map((name) =>
      say(`ui.rig.state.${name === "hover" && type.kind === "planes" ? "autopilot" : name}`),
    );
    setText(
      this.states,
      [...states, ...(crew.outlook.zoom > 1 ? [`×${+crew.outlook.zoom.toFixed(1)}`] : [])].join(" · "),
    );
    for (const redraw of this.redraws) redraw();
  }

  private describeAlarm(): string {
    const { crew, rigs, walker, session } = this.game;
    const keys = keyNames(this.settings);
    if (!walker.isCarried) return "";
    if (rigs.descents.get(session.entered?.entity ?? -1)?.how === "parachute") return say("ui.rig.parachute", keys);
    if (rigs.own?.isInert) return `${nameOf("reason", "rig_inert")} [${keys.ride}]`;
    if (crew.dials.weapon.is_hunted) return say("ui.rig.hunted");
    const trouble = crew.dials.instruments.get(rigs.seat?.entity ?? -1)?.trouble;
    if (!trouble || !crew.berth?.isPilot) return "";
    return nameOf("reason", trouble) + (trouble in REMEDIES ? ` [${keys[REMEDIES[trouble]]}]` : "");
  }

  private describeWeapon({ weapons }: Berth): string {
    const { weapon, dials } = this.game.crew;
    const { weapon: place, mode, loaded, spare, is_reloading, heat, lock } = dials.weapon;
    if (!weapon) return "";
    const parts = [
      `${weapons.indexOf(place ?? -1) + 1}/${weapons.length}  ${weapon.displayname.slice(0, 40)}`,
      weapon.modenum > 1 && say("ui.rig.mode", { mode: mode + 1 }),
      loaded >= 0 && (loaded + spare ? `${loaded} + ${spare}` : say("ui.rig.no_rounds", keyNames(this.settings))),
      is_reloading && say("ui.rig.reloading"),
      heat > 0.05 && say("ui.rig.heat", { percent: Math.round(100 * heat) }),
      lock > 0 && (lock < 1 ? say("ui.rig.locking", { percent: Math.round(100 * lock) }) : say("ui.rig.locked_on")),
    ];
    return parts.filter(Boolean).join(" · ");
  }

  /** Those that are taken. */
  private listSeats(): Array<[string, boolean]> {
    const { crew, others, session } = this.game;
    const { berth } = crew;
    if (!berth || berth.type.seats.length < 2) return [];
    return berth.rig.crew.flatMap((entity, n): Array<[string, boolean]> => {
      const name = n === berth.seat ? session.welcome?.name : others.all.get(entity ?? -1)?.name;
      return name ? [[`${n + 1}/${berth.type.seats.length}  ${name}`, n === berth.seat]] : [];
    });
  }

  private listKeys(): string[][] {
    const [{ berth }, { keys }] = [this.game.crew, this.settings];
    if (!berth || !this.settings.levers) return [];
    const { isPilot, isAircraft, type, weapons } = berth;
    const drives = isPilot && (type.kind !== "vehicles" || type.values.canmove);
    const brake = type.kind === "planes" ? "autopilot" : type.kind === "tanks" ? "brake" : "hover";
    const label = (action: Action) =>
      say(action === "brake" ? `ui.rig.key.${brake}` : action === "ride" ? "ui.rig.key.leave" : `ui.action.${action}`);
    const actions = Object.keys(this.levers.of(berth)) as Action[];
    return [
      drives && [say("ui.rig.key.throttle"), keyName(keys.forward), keyName(keys.back)],
      drives && [say(isAircraft ? "ui.rig.key.bank" : "ui.rig.key.steer"), keyName(keys.left), keyName(keys.right)],
      isPilot && isAircraft && [say("ui.rig.key.stick"), say("ui.key.mouse")],
      isPilot && isAircraft && [label("glance"), keyName(keys.glance)],
      isPilot && type.kind === "tanks" && [label("brake"), keyName(keys.brake)],
      weapons.length > 0 && [say("ui.rig.key.fire"), say("ui.rig.left_click")],
      type.values.camerazoom > 1 && [say("ui.rig.key.zoom"), say("ui.rig.right_click")],
      weapons.length > 1 && [say("ui.rig.key.weapon"), "1–9"],
      ...actions.map((action) => [label(action), keyName(keys[action])]),
      [say("ui.rig.key.screen"), keyName(keys.inventory)],
    ].filter((row): row is string[] => Boolean(row));
  }
}
