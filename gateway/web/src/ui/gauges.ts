/** The suit's readings over the hotbar, its warning, and the red rim of being hurt. */

import type { Game } from "../game";
import { LOW_AIR, LOW_ENERGY, LOW_FOOD, LOW_HEALTH, sideOf, threatTo, warningOf } from "../play/warnings";
import { FULL } from "../protocol/messages.gen";
import type { Settings } from "../store/settings";
import { figureOf } from "../world/catalogue";
import { titleOf } from "./craftNames";
import { el, setText } from "./dom";
import { keyNames } from "./keyNames";
import { nameOf, say } from "./words";

export class Gauge {
  readonly root: HTMLElement;
  private readonly figure = el("b");
  private readonly bar = el("progress");

  constructor(
    name: "health" | "oxygen" | "hunger" | "energy" | "hull" | "fuel" | "shield" | "speed" | "hold" | "throttle",
    private readonly low: number,
  ) {
    this.bar.ariaLabel = say(`ui.gauge.${name}`);
    this.root = el(`div.gauge.${name}`, {}, el("span", {}, say(`ui.gauge.${name}`)), this.figure, this.bar);
  }

  show(value: number, most: number): void {
    [this.bar.max, this.bar.value] = [most || 1, value];
    setText(this.figure, String(Math.ceil(value)));
    this.root.classList.toggle("low", value <= this.low);
  }
}

export class Gauges {
  readonly rim = el("div.rim");
  readonly warning = el("div.warning", { role: "alert" });
  readonly root: HTMLElement;
  private readonly health = new Gauge("health", LOW_HEALTH);
  private readonly oxygen = new Gauge("oxygen", LOW_AIR);
  private readonly hunger = new Gauge("hunger", LOW_FOOD);
  private readonly energy = new Gauge("energy", LOW_ENERGY);
  private readonly hull = new Gauge("hull", 30);
  private readonly fuel = new Gauge("fuel", 15);
  private readonly suitRow = el(
    "div.gauges",
    {},
    this.health.root,
    this.oxygen.root,
    this.hunger.root,
    this.energy.root,
  );
  private readonly riding = el("span.keys");
  private readonly vehicleRow = el("div.gauges", {}, this.hull.root, this.fuel.root, this.riding);

  constructor(
    private readonly game: Game,
    private readonly settings: Settings,
  ) {
    this.root = el("div.readings", {}, this.vehicleRow, this.suitRow);
    const flush = (strength: number, isShielded: boolean) => {
      this.rim.classList.toggle("shielded", isShielded);
      this.rim.animate({ opacity: [strength, 0] }, { duration: 900, easing: "ease-out" });
    };
    game.suit.onHurt.push((lost) => flush(Math.min(0.5 + lost / 20, 1), false));
    game.session.dispatch.on("struck", ({ entity }) => {
      const victim = game.others.all.get(entity);
      if (victim && game.others.isOwnShip(victim)) flush(0.45, game.voyage.flight.shield > 0);
    });
  }

  update(): void {
    const { suit, session, catalogue, isAboard } = this.game;
    const [{ vitals, vehicle }, keys] = [suit, keyNames(this.settings)];
    [this.suitRow.hidden, this.vehicleRow.hidden] = [!session.rules.harm, !suit.isRiding];
    this.health.show(vitals.health, FULL);
    this.oxygen.show(vitals.oxygen, vitals.most_oxygen);
    this.hunger.show(vitals.hunger, FULL);
    this.energy.show(vitals.energy, FULL);
    this.hull.show(vehicle?.hull ?? 0, figureOf(catalogue.items.get(vehicle?.item ?? ""), "hull"));
    this.fuel.show(100 * (vehicle?.fuel ?? 0), 100);
    setText(this.riding, say("ui.vehicle.keys", keys));
    const warning = session.rules.harm ? warningOf(vitals, isAboard) : null;
    const attack = warning !== "no_air" && this.describeAttack();
    setText(this.warning, attack || (warning ? say(`ui.warning.${warning}`, keys) : this.describeThreat()));
  }

  private describeThreat(): string {
    const { game } = this;
    const threat = !game.isAboard && !game.suit.switches.cloak && game.session.rules.harm && threatTo(game);
    return threat ? say("ui.warning.machine", { name: titleOf(game, threat.machine) }) : "";
  }

  private describeAttack(): string {
    const { others, streaming, walker } = this.game;
    const { attacker } = others;
    if (!attacker) return "";
    const [dx, , dz] = streaming.terrain.torus.offset(walker.body.position, attacker.position);
    const [side, name] = [sideOf(dx, dz, walker.yaw), titleOf(this.game, attacker)];
    if (attacker.kind === "hostile" && !walker.vessel)
      return say("ui.flight.attacked", { ...keyNames(this.settings), name });
    return say(`ui.attack.${side}`, { name });
  }

  /** Where the player is and what the suit is doing. */
  get state(): string {
    const { suit, session, catalogue, isAboard } = this.game;
    const air = catalogue.bodies.get(session.world)?.atmosphere;
    const isShort = session.rules.harm && !suit.vitals.breathing;
    const where = isAboard
      ? say(this.game.walker.vessel ? "ui.flight.at_helm" : "ui.aboard")
      : isShort && nameOf("ui.air", air === "toxic" ? air : "none");
    return [where, suit.switches.cloak && say("ui.cloaked")].filter(Boolean).join(" · ");
  }
}
