/** The chat log and its input. Lines of those whom the player has blocked never show. */

import type { Session } from "../net/session";
import { CHAT_CHARACTERS, CHAT_INTERVAL_S, type Chat as Line, WORLD_COMMANDS } from "../protocol/messages.gen";
import { hueOf } from "../render/avatars";
import { loadList, save } from "../store/saved";
import { el } from "./dom";
import { nameOf, say } from "./words";

const LINES_KEPT = 150;

export class Chat {
  readonly root: HTMLElement;
  readonly blocked = new Set(loadList("blocked").map(String));
  onName: (name: string) => void = () => {};
  onHeard: () => void = () => {};
  onClose: () => void = () => {};
  private readonly log = el("ol.log", { role: "log" });
  private readonly input = el("input", { type: "text", maxLength: CHAT_CHARACTERS, autocomplete: "off" });
  private saidMs = -Infinity;

  constructor(private readonly session: Session) {
    this.input.placeholder = this.input.ariaLabel = say("ui.chat.prompt");
    this.root = el("section.chat", {}, this.log, this.input);
    session.dispatch.on("chat", (line) => this.hear(line));
    session.dispatch.on("announcement", ({ text }) => {
      this.add(el("li.note", {}, el("strong", {}, say("ui.chat.server")), " ", el("bdi", {}, text)));
      this.onHeard();
    });
    session.dispatch.on("complaint_filed", ({ name }) => this.note(say("ui.player.reported", { name })));
    session.dispatch.on("notice", ({ reason }) => this.note(nameOf("reason", reason)));
    // A click on a name must not take the focus, which would close the chat under it.
    this.log.onmousedown = (event) => event.preventDefault();
    this.input.onblur = () => this.root.classList.remove("open");
    this.input.onkeydown = (event) => {
      if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
      event.preventDefault();
      if (event.key === "Enter" && !this.send()) return;
      this.input.blur();
      this.onClose();
    };
  }

  get isOpen(): boolean {
    return this.root.classList.contains("open");
  }

  open(): void {
    this.root.classList.add("open");
    this.input.focus();
    this.log.scrollTop = this.log.scrollHeight;
    document.exitPointerLock();
  }

  note(text: string): void {
    this.add(el("li.note", {}, text));
  }

  setBlocked(name: string, isBlocked: boolean): void {
    this.blocked[isBlocked ? "add" : "delete"](name);
    save("blocked", [...this.blocked]);
    for (const line of this.log.querySelectorAll("li")) if (isBlocked && line.dataset.name === name) line.remove();
  }

  /** False if it cannot go yet, and then it stays in the input. */
  private send(): boolean {
    const text = this.input.value.replace(/\s/g, " ").trim();
    if (!text) return true;
    if (!this.session.isOnline || performance.now() - this.saidMs < CHAT_INTERVAL_S * 1000) {
      this.note(this.session.isOnline ? nameOf("reason", "too_fast") : say("ui.notice.reconnecting"));
      return false;
    }
    [this.input.value, this.saidMs] = ["", performance.now()];
    if (text.startsWith("/")) this.add(el("li.dim", {}, text));
    if (WORLD_COMMANDS.includes(/^\/(\S*)/.exec(text)?.[1].toLowerCase() ?? ""))
      this.session.submit({ type: "command", text }, (refusal) => refusal && this.note(nameOf("reason", refusal)));
    else this.session.send({ type: "say", text });
    return true;
  }

  private hear({ name, text }: Line): void {
    if (this.blocked.has(name)) return;
    const speaker = el("button.speaker", { type: "button", onclick: () => this.onName(name) }, el("bdi", {}, name));
    speaker.style.color = `hsl(${hueOf(name)} 85% 78%)`;
    this.add(el("li", {}, speaker, " ", el("bdi", {}, text))).dataset.name = name;
    if (name !== this.session.welcome?.name) this.onHeard();
  }

  private add(line: HTMLElement): HTMLElement {
    const { log } = this;
    const isAtEnd = !this.isOpen || log.scrollHeight - log.scrollTop - log.clientHeight < 30;
    log.append(line);
    if (log.childElementCount > LINES_KEPT) log.firstElementChild?.remove();
    if (isAtEnd) log.scrollTop = log.scrollHeight;
    return line;
  }
}
