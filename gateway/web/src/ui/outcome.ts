/** The line of a screen that tells how the last thing asked for has ended. */

import type { Game } from "../game";
import type { Wish } from "../net/numbered";
import { el, fill } from "./dom";
import { nameOf } from "./words";

export class Outcome {
  readonly root = el("p.status", { role: "status" });

  constructor(private readonly game: Game) {}

  /** onDone: called if it is accepted. It may return what to say. */
  ask(wish: Wish, onDone: () => unknown = () => {}): void {
    this.game.walker.report();
    this.game.session.submit(wish, (refusal) => {
      const words = refusal ? nameOf("reason", refusal) : this.root.isConnected && onDone();
      this.root.classList.toggle("trouble", refusal !== null);
      fill(this.root, typeof words === "string" && words);
    });
  }

  clear(): void {
    fill(this.root);
  }
}
