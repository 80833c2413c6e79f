/** What the keys of a seat do, and which of them this seat has. */

import type { Berth } from "../../crew/berth";
import { cellsOf } from "../../crew/cells";
import { OPEN } from "../../crew/motion/contact";
import { altitudeOf } from "../../crew/script/readings";
import type { Game } from "../../game";
import type { Wish } from "../../net/numbered";
import type { Flip, Tend } from "../../protocol/messages.gen";
import type { Action, Settings } from "../../store/settings";
import { keyNames } from "../keyNames";
import { nameOf, say } from "../words";

const [SAFE_BLOCKS, CONFIRM_MS] = [4, 3_000];
const VISIONS = ["normal", "night", "thermal"] as const;
const PLAIN_SWITCHES = ["vtol", "gear", "wings", "canopy", "hatch", "lights"] as const;

export class Levers {
  private warnedMs = -Infinity;

  constructor(
    private readonly game: Game,
    private readonly settings: Settings,
    private readonly tell: (text: string) => void,
  ) {}

  of(berth: Berth): Partial<Record<Action, () => void>> {
    const { crew } = this.game;
    const [{ outlook, weapon, dials }, { type, switches, isPilot, escape: how }] = [crew, berth];
    const { values } = type;
    const hasModes = weapon && weapon.modenum > 1 && !weapon.fixmode;
    const levers: Partial<Record<Action, unknown>> = {
      brake: switches.includes("hover") && (() => this.hover(berth)),
      camera: () => outlook.nextCamera(berth),
      sight: berth.maySwitchSight && (() => this.flip("gunner", !berth.isSighting)),
      vision: values.enablenightvision && (() => this.nextVision()),
      mode: hasModes && (() => crew.arm("choose", undefined, (dials.weapon.mode + 1) % weapon.modenum)),
      reload: weapon?.round && (() => crew.arm("reload")),
      flares: values.flaretype.length && (() => crew.arm("flares")),
      ...Object.fromEntries(
        PLAIN_SWITCHES.map((name) => [name, switches.includes(name) && (() => this.toggle(berth, name))]),
      ),
      sling: isPilot && (values.addrack.length || type.kind === "helicopters") && (() => this.sling(berth)),
      seat: type.seats.length > 1 && !berth.isRemote && (() => this.nextSeat(berth)),
      bail: how && (() => this.ask({ type: "alight", how })),
      ride: () => this.stepOut(berth),
    };
    return Object.fromEntries(Object.entries(levers).filter(([, lever]) => lever));
  }

  /** Also from a rig whose definition is gone. */
  stepOut(berth: Berth | null): void {
    const { streaming, catalogue } = this.game;
    const blocks =
      berth && !berth.isRemote ? altitudeOf(berth.rig.pose.at, cellsOf(streaming.terrain, catalogue, OPEN)) : 0;
    if (blocks > SAFE_BLOCKS && performance.now() - this.warnedMs > CONFIRM_MS) {
      this.warnedMs = performance.now();
      this.tell(say("ui.rig.too_high", { ...keyNames(this.settings), blocks }));
    } else this.ask({ type: "alight", how: "step" });
  }

  private ask(wish: Wish, onRefusal = (reason: string) => this.game.hands.onRefusal(reason)): void {
    this.game.session.submit(wish, (refusal) => refusal && onRefusal(refusal));
  }

  private flip(name: Flip["switch"], on: boolean): void {
    const { session } = this.game;
    session.sendToWorld({ type: "flip", visit: session.visit, switch: name, on });
  }

  private toggle({ rig }: Berth, name: Flip["switch"]): void {
    this.flip(name, !rig.switches.has(name));
  }

  private hover(berth: Berth): void {
    const { hull } = this.game.crew.prediction;
    if (berth.type.kind === "planes" && hull && !hull.holds_height && (hull.throttle <= 0.6 || hull.is_near_ground))
      this.tell(say("ui.rig.no_autopilot"));
    else this.toggle(berth, "hover");
  }

  private nextVision(): void {
    const { outlook } = this.game.crew;
    outlook.vision = (outlook.vision + 1) % VISIONS.length;
    this.tell(say(`ui.rig.vision.${VISIONS[outlook.vision]}`));
  }

  /** One that a rack's load or an absent player keeps free is passed over. */
  private nextSeat({ rig, type, seat }: Berth): void {
    const seats = type.seats
      .map((_, n) => (seat + n) % type.seats.length)
      .filter((n) => (rig.crew[n] ?? null) === null);
    const tryNext = (reason: string) => {
      const [next, seen_in] = [seats.shift(), this.game.session.visit];
      if (next === undefined) this.tell(nameOf("reason", reason));
      else this.ask({ type: "board", seen_in, entity: rig.entity, seat: next, station: null }, tryNext);
    };
    tryNext("no_free_seat");
  }

  /** Lets go of what it carries, or else takes on what is near. */
  private sling({ rig, type }: Berth): void {
    const { rigs, session } = this.game;
    const loads = [...rigs.all.values()].filter(({ carrier }) => carrier === rig.entity);
    const tend = (step: Tend["step"]): Wish => ({
      type: "tend",
      seen_in: session.visit,
      entity: rig.entity,
      step,
      weapon: null,
    });
    if (loads.length) this.ask(tend(loads.some(({ rack }) => rack === null) ? "unhook" : "release"));
    else if (!type.values.addrack.length) this.ask(tend("hook"));
    else this.ask(tend("load"), type.kind === "helicopters" ? () => this.ask(tend("hook")) : undefined);
  }
}
