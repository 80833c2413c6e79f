/** Notices that stay for a while at the edge of the screen, over whatever is open. */

import { type Child, el } from "./dom";

const SHOWN = 3;

export class Tidings {
  readonly root = el("div.tidings", { role: "log", popover: "manual" });

  /** Those that point to a screen, by the class of their pointer. */
  dismiss(pointer: string): void {
    for (const notice of this.root.querySelectorAll(`section:has(.${pointer})`)) notice.remove();
  }

  /** For as long as it takes to read. */
  post(...content: Child[]): void {
    const notice = el("section", {}, ...content);
    this.root.append(notice);
    if (this.root.childElementCount > SHOWN) this.root.firstElementChild?.remove();
    setTimeout(() => notice.remove(), 1000 * (8 + notice.textContent.length / 15));
    // Of what is in the top layer, the last to be shown lies uppermost.
    this.root.togglePopover(false);
    this.root.togglePopover(true);
  }
}
