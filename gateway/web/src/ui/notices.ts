/** Says in one small line why the game is waiting, if it is. */

import type { Game } from "../game";
import type { Goodbye } from "../protocol/messages.gen";
import { el, setText } from "./dom";
import { nameOf, say } from "./words";

const SLOW_MS = 1_200;
const RESUMED_MS = 2_500;

export class Notices {
  readonly root = el("div.notice", { role: "status", hidden: true });
  private goodbye: Goodbye | null = null;
  private resumedMs = -Infinity;

  constructor(private readonly game: Game) {
    const { session } = game;
    let world = "";
    session.dispatch.on("queued", () => {
      this.goodbye = { type: "goodbye", reason: "server_full", detail: "", retry_after_s: 0 };
    });
    session.dispatch.on("entered", (entered) => {
      if (entered.continued && entered.world === world) this.resumedMs = performance.now();
      [world, this.goodbye] = [entered.world, null];
    });
  }

  noteLoss(goodbye: Goodbye | null): void {
    this.goodbye = goodbye ?? this.goodbye;
  }

  update(): void {
    const text = this.compose();
    setText(this.root, text);
    this.root.hidden = !text;
  }

  private compose(): string {
    const { session } = this.game;
    if (!session.isOnline && this.goodbye?.reason === "shutting_down") return say("ui.notice.sent_on");
    if (!session.isOnline || session.isQuiet)
      return `${this.goodbye ? nameOf("reason", this.goodbye.reason) : ""} ${this.goodbye?.reason === "maintenance" ? this.goodbye.detail : ""} ${say("ui.notice.reconnecting")}`;
    if (session.waiting?.reason === "world_crashing") return say("ui.notice.crashing");
    if (session.waiting) return nameOf("reason", session.waiting.reason);
    if (session.numbered.longestWaitMs > SLOW_MS) return say("ui.notice.saving", { count: session.numbered.size });
    return performance.now() - this.resumedMs < RESUMED_MS ? say("ui.notice.resumed") : "";
  }
}
