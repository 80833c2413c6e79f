/** What can be done about another player: blocking their chat, and reporting them. */

import type { Session } from "../net/session";
import { CHAT_CHARACTERS } from "../protocol/messages.gen";
import type { Chat } from "./chat";
import { button, el } from "./dom";
import type { Screen } from "./screens";
import { say } from "./words";

export function playerScreen(name: string, session: Session, chat: Chat, close: () => void): Screen {
  const isBlocked = chat.blocked.has(name);
  const note = el("input", { type: "text", maxLength: CHAT_CHARACTERS });
  const block = () => {
    chat.setBlocked(name, !isBlocked);
    close();
  };
  const report = button(say("ui.player.report"), () => {
    session.send({ type: "complain", name, note: note.value.replace(/\s/g, " ").trim() });
    close();
  });
  const content = [
    el("p.dim", {}, say("ui.player.about_block")),
    button(say(isBlocked ? "ui.player.unblock" : "ui.player.block"), block),
    el("hr"),
    el("p.dim", {}, say("ui.player.about_report")),
    el("label.stacked", {}, say("ui.player.note"), note),
    report,
  ];
  const update = () => {
    report.disabled = !session.isOnline;
  };
  return { name: "player", title: name, content, update };
}
