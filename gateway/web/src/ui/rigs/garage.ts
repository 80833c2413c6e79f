/** Joins rigs to the page: their keys, their screens, and what is shown from a seat. */

import "./rigs.css";
import type { Game } from "../../game";
import type { View } from "../../render/view";
import type { Rig } from "../../rigs/rigs";
import type { Action, Settings } from "../../store/settings";
import type { Hud } from "../hud";
import { keyNames } from "../keyNames";
import type { Screens } from "../screens";
import { say } from "../words";
import { droneScreen } from "./droneScreen";
import { Levers } from "./levers";
import { Panel } from "./panel";
import { rigScreen } from "./rigScreen";
import { Visor } from "./visor";

const PANEL_EVERY_S = 0.1;

export class Garage {
  private readonly levers: Levers;
  private readonly panel: Panel;
  private readonly visor: Visor;
  private restS = 0;

  constructor(
    private readonly game: Game,
    private readonly view: View,
    private readonly screens: Screens,
    private readonly hud: Hud,
    settings: Settings,
  ) {
    this.levers = new Levers(game, settings, (text) => hud.flash(text));
    [this.panel, this.visor] = [new Panel(game, settings, this.levers), new Visor(game, view, settings)];
    hud.root.prepend(this.visor.root, this.panel.side, this.panel.alarm);
    hud.gauges.root.before(this.panel.root);
    game.approach.onTend = (rig) => this.open(rig);
    game.approach.onDrones = (station) => screens.open(droneScreen(game, station, () => screens.close()));
    game.approach.onDone = (errand) => {
      if (errand === "refuel" || (errand === "deploy" && !game.session.rules.creative))
        hud.flash(say(`ui.rig.done.${errand}`, keyNames(settings)));
    };
  }

  /** They take the place of those on foot. */
  get actions(): Partial<Record<Action, () => void>> {
    const { crew, rigs, approach } = this.game;
    const [{ own }, { berth }] = [rigs, crew];
    if (!own) return approach.rig ? { ride: () => approach.run("board") } : {};
    return {
      ride: () => this.levers.stepOut(berth),
      inventory: () => this.open(own),
      ...(berth && this.levers.of(berth)),
    };
  }

  update(elapsedS: number): void {
    const { classList } = this.hud.root;
    classList.toggle("seated", this.game.rigs.seat !== null);
    this.visor.update();
    this.restS -= elapsedS;
    if (this.restS > 0) return;
    this.restS = PANEL_EVERY_S;
    this.panel.update();
  }

  private open(rig: Rig): void {
    this.screens.open(rigScreen(this.game, this.view, rig, () => this.screens.close()));
  }
}
