/** Shows one screen at a time over the game, which gives up mouse and keys meanwhile. */

import { actionOf, type Settings } from "../store/settings";
import { button, type Child, el, fill, setText } from "./dom";
import { say } from "./words";

export interface Screen {
  /** Its class; and if an action has this name, that action's key closes it again. */
  name: string;
  title: string;
  content: Child[];
  /** Called every frame. */
  update?: (elapsedS: number) => void;
  /** Called as it closes, or gives way to another. */
  onLeave?: () => void;
  /** It stays until one of its own buttons is pressed. */
  isFinal?: boolean;
}

function takesLetters(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches("input[type=text], textarea, select");
}

export class Screens {
  onClose: () => void = () => {};
  private readonly dialog = el("dialog");
  private readonly warning = el("p.warning", { role: "alert" });
  private shown: Screen | null = null;

  constructor(settings: Settings) {
    document.body.append(this.dialog);
    // The right click that opens a screen would go on to open the browser's menu over it.
    this.dialog.addEventListener(
      "contextmenu",
      (event) => event.target instanceof HTMLInputElement || takesLetters(event.target) || event.preventDefault(),
    );
    this.dialog.addEventListener("close", () => {
      if (this.dialog.open) return;
      if (this.shown?.isFinal) return this.dialog.showModal();
      this.shown?.onLeave?.();
      this.shown = null;
      this.onClose();
    });
    // Not on the dialog, which loses the focus whenever a screen redraws the button that had it.
    addEventListener("keydown", (event) => {
      if (!this.isOpen) return;
      const isTyping = takesLetters(event.target);
      if (event.defaultPrevented || event.repeat || isTyping || actionOf(settings, event.code) !== this.shown?.name)
        return;
      event.preventDefault();
      this.close();
    });
  }

  get isOpen(): boolean {
    return this.dialog.open;
  }

  isShowing(screen: Screen | null): boolean {
    return this.isOpen && screen === this.shown;
  }

  open(screen: Screen): void {
    if (this.shown?.isFinal) return;
    this.shown?.onLeave?.();
    this.shown = screen;
    const cross =
      !screen.isFinal &&
      Object.assign(
        button("×", () => this.close(), ".quiet"),
        { ariaLabel: say("ui.close") },
      );
    const heading = el("h2", { tabIndex: -1 }, screen.title);
    Object.assign(this.dialog, { className: `screen ${screen.name}`, ariaLabel: screen.title });
    fill(this.dialog, el("header", {}, heading, cross), this.warning, ...screen.content);
    if (!this.dialog.open) this.dialog.showModal();
    (this.dialog.querySelector<HTMLElement>("[autofocus]") ?? heading).focus();
    document.exitPointerLock();
  }

  close(): void {
    this.dialog.close();
  }

  /** warning: the suit's, which a screen would otherwise hide while the game goes on. */
  update(elapsedS: number, warning: string): void {
    setText(this.warning, this.isOpen ? warning : "");
    this.shown?.update?.(elapsedS);
  }
}
