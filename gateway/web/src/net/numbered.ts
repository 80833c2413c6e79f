/** Carries numbered intents to their answers, through any number of visits and sockets of one login. */

import { MAX_UNANSWERED, type NumberedIntent } from "../protocol/messages.gen";
import type { Dispatch } from "./dispatch";

type Without<T, K extends PropertyKey> = T extends unknown ? Omit<T, K> : never;
export type Wish = Without<NumberedIntent, "seq" | "world">;
export type OnAnswer = (refusal: string | null) => void;

export class Numbered {
  private readonly unanswered = new Map<number, { intent: NumberedIntent; onAnswer: OnAnswer; sinceMs: number }>();
  private lastSeq = 0;
  private resendTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    dispatch: Dispatch,
    private readonly send: (intent: NumberedIntent) => void,
  ) {
    dispatch.on("answer", ({ seq, refusal }) => {
      const waiting = this.unanswered.get(seq);
      this.unanswered.delete(seq);
      waiting?.onAnswer(refusal);
    });
    dispatch.on("resend", ({ after_s }) => {
      clearTimeout(this.resendTimer);
      this.resendTimer = setTimeout(() => this.resend(), after_s * 1000);
    });
  }

  get size(): number {
    return this.unanswered.size;
  }

  get longestWaitMs(): number {
    const [oldest] = this.unanswered.values();
    return oldest ? performance.now() - oldest.sinceMs : 0;
  }

  /** False if too many are unanswered. Otherwise `onAnswer` is called once, however often it has to be sent. */
  submit(wish: Wish, world: string, onAnswer: OnAnswer): boolean {
    const [oldestSeq = this.lastSeq + 1] = this.unanswered.keys();
    if (this.lastSeq + 1 - oldestSeq >= MAX_UNANSWERED) return false;
    const intent = { ...wish, seq: ++this.lastSeq, world };
    this.unanswered.set(intent.seq, { intent, onAnswer, sinceMs: performance.now() });
    if (this.resendTimer === undefined) this.send(intent);
    return true;
  }

  resend(): void {
    clearTimeout(this.resendTimer);
    this.resendTimer = undefined;
    for (const { intent } of this.unanswered.values()) this.send(intent);
  }
}
