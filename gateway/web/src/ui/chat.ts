/** The chat log and its input. Lines of those whom the player has blocked never show. */

import type { Session } from "../net/session";
import { readWhisper, whisperTo } from "../play/whispers";
import {
  CHAT_CHARACTERS,
  CHAT_INTERVAL_S,
  GATEWAY_COMMANDS,
  type Chat as Line,
  NAME_CHARACTERS,
} from "../protocol/messages.gen";
import { hueOf } from "../render/avatars";
import { loadList, save } from "../store/saved";
import { el } from "./dom";
import { nameOf, say } from "./words";

const LINES_KEPT = 150;
const LONGEST_LINE = CHAT_CHARACTERS + NAME_CHARACTERS + '/whisper "" '.length;

/** A line that is too long goes to the gateway, which says so. */
function isForWorld(line: string): boolean {
  return line.length <= CHAT_CHARACTERS && !GATEWAY_COMMANDS.includes(line.slice(1).split(" ")[0].toLowerCase());
}

export class Chat {
  readonly root: HTMLElement;
  readonly blocked = new Set(loadList("blocked").map(String));
  onName: (name: string) => void = () => {};
  onHeard: () => void = () => {};
  onClose: () => void = () => {};
  private readonly log = el("ol.log", { role: "log" });
  private readonly input = el("input", { type: "text", maxLength: LONGEST_LINE, autocomplete: "off" });
  private saidMs = -Infinity;
  /** To be put back in the input if it is refused. */
  private said = "";
  private whisperer = "";

  constructor(private readonly session: Session) {
    this.input.ariaLabel = say("ui.action.chat");
    this.root = el("section.chat", {}, this.log, this.input);
    session.dispatch.on("chat", (line) => this.hear(line));
    session.dispatch.on("announcement", ({ text }) => {
      this.add(el("li.note", {}, el("strong", {}, say("ui.chat.server")), " ", el("bdi", {}, text)));
      this.onHeard();
    });
    session.dispatch.on("complaint_filed", ({ name }) => this.note(say("ui.player.reported", { name })));
    session.dispatch.on("notice", ({ intent, reason }) => {
      if (intent === "browse") return;
      this.note(nameOf("reason", reason));
      if (intent === "say" || intent === "whisper") this.input.value ||= this.said;
    });
    this.input.oninput = () => {
      if (this.whisperer && /^\/r $/i.test(this.input.value)) this.input.value = whisperTo(this.whisperer);
    };
    // A click on a name must not take the focus, which would close the chat under it.
    this.log.onmousedown = (event) => event.preventDefault();
    this.input.onblur = () => {
      this.root.classList.remove("open");
      this.log.scrollTop = this.log.scrollHeight;
    };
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
    this.input.select();
    this.log.scrollTop = this.log.scrollHeight;
    document.exitPointerLock();
  }

  beginWhisper(name: string): void {
    this.open();
    this.input.value = whisperTo(name);
    this.input.setSelectionRange(this.input.value.length, this.input.value.length);
  }

  /** reach: as in a line; undefined with no radio. */
  showReach(reach: string | undefined): void {
    this.input.placeholder = say("ui.chat.prompt", { reach: nameOf("ui.reach", reach ?? "none") });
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
    const whisper = readWhisper(text);
    if (whisper && !whisper.text) {
      this.note(say("ui.chat.whispering"));
      return false;
    }
    const isCommand = !whisper && text.startsWith("/");
    [this.input.value, this.said, this.saidMs] = ["", isCommand ? "" : text, performance.now()];
    if (isCommand) this.add(el("li.dim", {}, text));
    if (/^\/help$/i.test(text)) this.note(say("ui.chat.whispering"));
    if (whisper) this.session.send({ type: "whisper", ...whisper });
    else if (isCommand && isForWorld(text))
      this.session.submit({ type: "command", text }, (refusal) => {
        // A plugin's refusal has come in its own words, and an unknown command has been answered with the known ones.
        if (refusal && refusal !== "plugin_refused" && refusal !== "unsupported") this.note(nameOf("reason", refusal));
      });
    else this.session.send({ type: "say", text });
    return true;
  }

  private hear({ name, text, reach, to }: Line): void {
    if (this.blocked.has(name)) return;
    const tag = to === null ? reach !== "galaxy" && nameOf("ui.reach", reach) : say("ui.chat.whisper");
    const parts = [
      tag && el("small.reach", {}, tag),
      this.speaker(name),
      ...(to === null ? [] : [" → ", this.speaker(to)]),
    ];
    this.add(el(to === null ? "li" : "li.whisper", {}, ...parts, " ", el("bdi", {}, text))).dataset.name = name;
    if (name === this.session.welcome?.name) return;
    if (to !== null) this.whisperer = name;
    this.onHeard();
  }

  private speaker(name: string): HTMLElement {
    const speaker = el("button.speaker", { type: "button", onclick: () => this.onName(name) }, el("bdi", {}, name));
    speaker.style.color = `hsl(${hueOf(name)} 85% 78%)`;
    return speaker;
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
