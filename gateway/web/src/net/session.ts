/** One login as the rest of the client sees it: which visit is under way, and the way to send anything. */

import type { Entered, Intent, Rules, Waiting, Welcome } from "../protocol/messages.gen";
import type { Dispatch } from "./dispatch";
import { Numbered, type OnAnswer, type Wish } from "./numbered";

export interface Wire {
  readonly isOnline: boolean;
  readonly isQuiet: boolean;
  send(intent: Intent): void;
}

export class Session {
  welcome: Welcome | null = null;
  rules: Rules = {
    ...{ type: "rules", flight: false, free_travel: false, creative: false, harm: false, pvp: false, free_chat: true },
    ...{ friendly_fire: false, free_flight: true, ship_weapons: true, asteroid_breaking: true, docking: "request" },
    pack_submissions: false,
  };
  /** The latest, even if that visit has ended. */
  entered: Entered | null = null;
  waiting: Waiting | null = null;
  readonly numbered: Numbered;
  private isVisiting = false;

  constructor(
    readonly dispatch: Dispatch,
    private readonly wire: Wire,
  ) {
    this.numbered = new Numbered(dispatch, (intent) => this.sendToWorld(intent));
    dispatch.on("welcome", (welcome) => {
      [this.welcome, this.isVisiting] = [welcome, false];
    });
    dispatch.on("rules", (rules) => {
      this.rules = rules;
      this.welcome &&= { ...this.welcome, flight: rules.flight, free_travel: rules.free_travel };
    });
    dispatch.on("waiting", (waiting) => {
      [this.waiting, this.isVisiting] = [waiting, false];
    });
    dispatch.on("entered", (entered) => {
      [this.entered, this.waiting, this.isVisiting] = [entered, null, true];
      // After the other listeners: the reach of what is resent is judged from the move that one of them sends.
      queueMicrotask(() => this.numbered.resend());
    });
  }

  get isOnline(): boolean {
    return this.wire.isOnline;
  }

  get inWorld(): boolean {
    return this.isVisiting && this.wire.isOnline;
  }

  get isQuiet(): boolean {
    return this.wire.isQuiet;
  }

  get world(): string {
    return this.entered?.world ?? "";
  }

  get visit(): number {
    return this.entered?.visit ?? 0;
  }

  send(intent: Intent): void {
    this.wire.send(intent);
  }

  sendToWorld(intent: Intent): void {
    if (this.inWorld) this.wire.send(intent);
  }

  submit(wish: Wish, onAnswer: OnAnswer): void {
    if (!this.numbered.submit(wish, this.world, onAnswer)) onAnswer("storage_behind");
  }
}
