/** The form with which a player sends in a vehicle pack. The sending goes on when its screen is closed. */

import type { Session } from "../net/session";
import { type Child, el, fill } from "./dom";
import { say, textOf } from "./words";

const NAME_CHARACTERS = 120;

export class PackForm {
  private readonly picker = el("input", { type: "file", name: "pack", accept: ".zip" });
  private readonly news = el("div.pack-news", { role: "status" });
  private file: File | null = null;

  constructor(private readonly session: Session) {
    this.picker.onchange = () => this.offer(this.picker.files?.[0]);
    session.dispatch.on("pack_wanted", ({ offset, size }) => this.sendPiece(offset, size));
    session.dispatch.on("pack_refused", ({ cause, detail }) => this.refuse(cause, detail));
    session.dispatch.on("pack_received", ({ id, problem_count, problems }) =>
      this.end(
        el("p", {}, say("ui.packs.received", { id, count: problem_count })),
        ...problems.map((problem) => el("p.dim", {}, problem)),
      ),
    );
    session.dispatch.on("welcome", () => this.file && this.refuse("stalled"));
  }

  /** Empty unless the rules allow it. */
  get content(): Child[] {
    if (!this.session.rules.pack_submissions) return [];
    this.picker.ariaLabel = say("ui.packs.send");
    return [el("h3", {}, say("ui.packs.send")), el("p.dim", {}, say("ui.packs.about")), this.picker, this.news];
  }

  private offer(file?: File): void {
    if (!file) return;
    if (!file.size) this.refuse("empty");
    else if (!this.session.isOnline) this.refuse("stalled");
    else {
      [this.file, this.picker.disabled] = [file, true];
      const name = [...file.name].slice(-NAME_CHARACTERS).join("");
      this.session.send({ type: "offer_pack", name, size: file.size });
    }
  }

  private async sendPiece(offset: number, size: number): Promise<void> {
    const { file } = this;
    // If the file has changed on disk meanwhile, nothing is sent, and the gateway gives up.
    const read = await file
      ?.slice(offset, offset + size)
      .arrayBuffer()
      .catch(() => null);
    if (!file || !read || file !== this.file) return;
    this.session.send({ type: "pack_piece", offset, data: new Uint8Array(read) });
    const percent = Math.floor((100 * (offset + size)) / file.size);
    fill(this.news, el("p", {}, percent < 100 ? say("ui.packs.sending", { percent }) : say("ui.packs.checking")));
  }

  private refuse(cause: string, detail = ""): void {
    this.end(el("p.trouble", {}, textOf(`ui.packs.refused.${cause}`, [detail])));
  }

  private end(...news: Child[]): void {
    [this.file, this.picker.disabled, this.picker.value] = [null, false, ""];
    fill(this.news, ...news);
  }
}
