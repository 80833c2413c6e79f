/** Measures frames, and shows the figures when asked. */

import type { Game } from "../game";
import type { View } from "../render/view";
import { el, setText } from "./dom";
import { decimal, say } from "./words";

export class Overlay {
  readonly root = el("pre.overlay", { hidden: true });
  /** Means over the last second. */
  figures = { framesPerS: 0, scriptMs: 0, drawCalls: 0, triangles: 0 };
  private sums = { frames: 0, seconds: 0, scriptMs: 0 };

  constructor(
    private readonly game: Game,
    private readonly view: View,
  ) {}

  count(elapsedS: number, scriptMs: number): void {
    const { sums } = this;
    [sums.frames, sums.seconds, sums.scriptMs] = [sums.frames + 1, sums.seconds + elapsedS, sums.scriptMs + scriptMs];
    if (sums.seconds < 1) return;
    const { calls, triangles } = this.view.renderer.info.render;
    this.figures = {
      framesPerS: sums.frames / sums.seconds,
      scriptMs: sums.scriptMs / sums.frames,
      drawCalls: calls,
      triangles,
    };
    this.sums = { frames: 0, seconds: 0, scriptMs: 0 };
    this.write();
  }

  private write(): void {
    const [{ session, line, others, streaming, walker }, { figures }] = [this.game, this];
    const lines = [
      say("ui.overlay.frames", { rate: decimal(figures.framesPerS, 0), script: decimal(figures.scriptMs, 1) }),
      say("ui.overlay.drawn", { calls: figures.drawCalls, triangles: decimal(figures.triangles, 0) }),
      say("ui.overlay.ping", { ping: line.pingMs ?? "–", snaps: walker.snaps }),
      say("ui.overlay.world", { world: session.world, epoch: session.entered?.epoch ?? "–" }),
      say("ui.overlay.seen", {
        players: others.ofKind("player").length,
        kilobytes: decimal(streaming.fetchedBytes / 1000, 0),
      }),
    ];
    setText(this.root, lines.join("\n"));
  }
}
