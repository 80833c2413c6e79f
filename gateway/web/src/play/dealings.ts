/** What the server has told of the player's trade, allies and mail, and of who is where. */

import type { Session } from "../net/session";
import type { Mail, Ties, Trade, Whereabouts } from "../protocol/messages.gen";

const NO_TIES: Ties = { type: "ties", allies: [], asked: [], asking: [] };
/** As long as the server keeps a request to trade. */
const ASKED_S = 30;
const LOOK_EVERY_S = 3;
const TYPING_PAUSE_S = 0.5;
const LETTERS_KEPT = 50;

export class Dealings {
  ties = NO_TIES;
  trade: Trade | null = null;
  /** Those who want to trade, with the seconds that they still wait. */
  readonly askers = new Map<string, number>();
  /** The newest first. */
  mail: Mail[] = [];
  /** By name, the worlds of those who were found. */
  places = new Map<string, string>();
  online = 0;
  private sought = "";
  private restS = 0;

  constructor(private readonly session: Session) {
    const { dispatch } = session;
    dispatch.on("entered", () => {
      [this.ties, this.trade] = [NO_TIES, null];
      this.askers.clear();
    });
    dispatch.on("ties", (ties) => {
      this.ties = ties;
    });
    dispatch.on("trade_asked", ({ name }) => this.askers.set(name, ASKED_S));
    dispatch.on("trade", (trade) => {
      this.trade = trade;
      this.askers.delete(trade.partner);
    });
    dispatch.on("trade_ended", () => {
      this.trade = null;
    });
    dispatch.on("mail", (mail) => {
      this.mail = [mail, ...this.mail].slice(0, LETTERS_KEPT);
    });
    dispatch.on("whereabouts", (who) => this.take(who));
  }

  /** Whether one who is not in `places` is surely offline. */
  get knowsEverybody(): boolean {
    return this.online > 0 && this.places.size >= this.online;
  }

  tieWith(name: string): "allies" | "asked" | "asking" | undefined {
    return (["allies", "asked", "asking"] as const).find((tie) => this.ties[tie].includes(name));
  }

  /** Keeps `places` current for as long as it is called. */
  lookFor(prefix: string): void {
    if (prefix !== this.sought) [this.sought, this.restS] = [prefix, Math.min(this.restS, TYPING_PAUSE_S)];
    if (this.restS > 0) return;
    this.restS = LOOK_EVERY_S;
    this.session.send({ type: "who", prefix });
  }

  advance(elapsedS: number): void {
    this.restS -= elapsedS;
    for (const [name, leftS] of this.askers)
      if (leftS > elapsedS) this.askers.set(name, leftS - elapsedS);
      else this.askers.delete(name);
  }

  private take({ worlds, players }: Whereabouts): void {
    this.places = new Map(Object.entries(players));
    this.online = Object.values(worlds).reduce((sum, count) => sum + count, 0);
  }
}
