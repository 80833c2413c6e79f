/** The buttons for what can be asked of another player: a trade, an alliance, a word. */

import type { Game } from "../game";
import type { Dealings } from "../play/dealings";
import { TRADE_BLOCKS } from "../protocol/messages.gen";
import type { Other } from "../world/others";
import { button, enabledIf } from "./dom";
import { Outcome } from "./outcome";
import { say } from "./words";

export class Approaches {
  readonly outcome: Outcome;

  constructor(
    private readonly game: Game,
    private readonly dealings: Dealings,
    private readonly onWhisper: (name: string) => void,
  ) {
    this.outcome = new Outcome(game);
  }

  /** Those who are near enough to trade. */
  get near(): Other[] {
    const { others, streaming, walker, session } = this.game;
    return others
      .ofKind("player")
      .filter(({ name }) => name !== session.welcome?.name)
      .filter(({ position }) => streaming.terrain.torus.distance(walker.body.position, position) <= TRADE_BLOCKS);
  }

  /** Empty if it is not known. */
  placeOf(name: string): string {
    const [{ bodies, systems }, { places, knowsEverybody }] = [this.game.catalogue, this.dealings];
    const body = bodies.get(places.get(name) ?? "");
    if (!body) return knowsEverybody ? say("ui.people.offline") : "";
    return `${body.kind === "space" ? say("ui.people.space") : body.name} · ${systems.get(body.system)?.name ?? ""}`;
  }

  trade(name: string): HTMLElement {
    const find = () => this.near.find((other) => other.name === name);
    const isAsked = this.dealings.askers.has(name);
    const ask = () => {
      const [entity, seen_in] = [find()?.entity, this.game.session.visit];
      if (entity !== undefined)
        this.outcome.ask({ type: "ask_trade", seen_in, entity }, () => say("ui.trade.sent", { name }));
    };
    return enabledIf(
      Boolean(find()),
      isAsked ? button(say("ui.trade.accept"), ask, ".main") : button(say("ui.trade.ask"), ask),
    );
  }

  alliance(name: string): HTMLElement[] {
    const step = (step: "ask" | "end") => () => this.outcome.ask({ type: "ally", name, step });
    const tie = this.dealings.tieWith(name);
    if (tie === "asking")
      return [button(say("ui.ally.accept"), step("ask"), ".main"), button(say("ui.ally.decline"), step("end"))];
    if (tie) return [button(say(tie === "asked" ? "ui.ally.withdraw" : "ui.ally.end"), step("end"))];
    return [button(say("ui.ally.ask"), step("ask"))];
  }

  whisper(name: string): HTMLElement {
    return button(say("ui.people.whisper"), () => this.onWhisper(name));
  }
}
