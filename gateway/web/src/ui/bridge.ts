/** Carries out the ship's keys and right clicks at the helm, and tells what comes of them. */

import type { Game } from "../game";
import type { Wish } from "../net/numbered";
import type { Chore } from "../play/gunnery";
import { type Manoeuvre, manoeuvresOf } from "../play/manoeuvres";
import { wreckAt } from "../play/wrecks";
import type { View } from "../render/view";
import type { Action, Settings } from "../store/settings";
import type { Other } from "../world/others";
import { barterScreen } from "./barterScreen";
import { titleOf, titleOfPlace } from "./craftNames";
import { shipLostScreen } from "./deathScreen";
import { keyNames } from "./keyNames";
import type { Screens } from "./screens";
import type { Uses } from "./using";
import { listOf, nameOf, say } from "./words";

export class Bridge {
  onDeparture: () => void = () => {};
  readonly actions: Partial<Record<Action, () => void>> = {
    launch: () => this.perform("launch"),
    helm: () => this.perform("helm"),
    dock: () => this.perform("dock"),
    undock: () => this.perform("undock"),
    target: () => this.game.isInSpace && this.game.course.choose(this.game.walker.gaze),
    autopilot: () => this.toggleAutopilot(),
  };

  constructor(
    private readonly game: Game,
    private readonly view: View,
    private readonly screens: Screens,
    private readonly uses: Uses,
    settings: Settings,
    private readonly tell: (text: string) => void,
  ) {
    const { session, gunnery, flier, course } = game;
    gunnery.onChore = (chore, other) => this.doChore(chore, other);
    gunnery.onRefusal = (reason) => this.refuse(reason);
    flier.onArrival = () => course.target && tell(say("ui.flight.arrived", { name: titleOfPlace(course.target) }));
    session.dispatch.on("dock_asked", ({ name }) => tell(say("ui.flight.dock_asked", { ...keyNames(settings), name })));
    session.dispatch.on("docked", ({ partner }) =>
      tell(partner === null ? say("ui.flight.undocked") : say("ui.flight.docked", { name: partner })),
    );
    session.dispatch.on("ship_lost", (lost) => screens.open(shipLostScreen(lost, settings, () => screens.close())));
  }

  /** wish: whatever leads to that world. */
  depart(world: string, wish: Wish): void {
    if (this.game.walker.destination !== null) return;
    this.game.walker.travel(world, (reason) => this.refuse(reason), wish);
    this.onDeparture();
  }

  private refuse(reason: string): void {
    this.game.hands.onRefusal(reason);
  }

  private perform(key: Manoeuvre["key"]): void {
    const { game } = this;
    const found = manoeuvresOf(game).find((each) => each.key === key);
    if (game.walker.destination !== null) return;
    if (!found && !game.isInSpace) this.refuse("not_in_space");
    else if (!found)
      this.tell(
        key === "undock" ? nameOf("reason", "not_docked") : say(`ui.flight.no_${key === "dock" ? "pilot" : "port"}`),
      );
    else if (found.deed === "claim") this.claim();
    else if (found.to) this.depart(found.to, found.wish);
    else
      this.uses.ask(found.wish, () => {
        if (found.deed === "ask" && game.voyage.dockedWith === null)
          this.tell(say("ui.flight.asked", { name: found.name }));
      });
    // An answer is given once, whatever comes of it.
    if (found?.deed === "accept") game.voyage.forgetAsker();
  }

  private claim(): void {
    const { walker, session, voyage, survey } = this.game;
    const wreck = wreckAt(this.game);
    walker.report();
    session.submit({ type: "claim_wreck" }, (refusal) => {
      if (refusal === "hull_breached") this.tell(say("ui.flight.breached"));
      else if (refusal) this.refuse(refusal);
      if (refusal !== null && refusal !== "nothing_there") return;
      voyage.breaches = null;
      if (wreck) survey.spent.add(wreck);
    });
  }

  private toggleAutopilot(): void {
    const { course, walker } = this.game;
    if (!walker.vessel) this.refuse("not_at_helm");
    else if (!course.hasAutopilot) this.refuse("needs_module");
    else if (!course.target) this.tell(say("ui.flight.no_target"));
    else course.isAutomatic = !course.isAutomatic;
  }

  private doChore(chore: Chore, other: Other): void {
    const { game, uses } = this;
    const whom = { seen_in: game.session.visit, entity: other.entity };
    const drops = game.catalogue.crafts.get(`rock.${other.model}`)?.drops ?? [];
    if (chore === "tow") uses.ask({ type: "tow", ...whom });
    else if (chore === "barter") this.screens.open(barterScreen(game, this.view, titleOf(game, other), other.model));
    else
      uses.scan({ type: "scan_creature", ...whom, slot: game.gunnery.scannerSlot }, titleOf(game, other), [
        say("ui.scan.drops", { items: listOf(drops) }),
      ]);
  }
}
