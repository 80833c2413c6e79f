/** What can be done with another player, or about them: trade, alliance, a whisper, blocking and reporting. */

import type { Session } from "../net/session";
import type { Dealings } from "../play/dealings";
import { CHAT_CHARACTERS, TRADE_BLOCKS } from "../protocol/messages.gen";
import type { Approaches } from "./approaches";
import type { Chat } from "./chat";
import { button, el, fill, setText, whenChanged } from "./dom";
import type { Screen } from "./screens";
import { say } from "./words";

export function playerScreen(
  name: string,
  session: Session,
  chat: Chat,
  dealings: Dealings,
  approaches: Approaches,
  close: () => void,
): Screen {
  const [isBlocked, place, offers] = [chat.blocked.has(name), el("p.status"), el("div")];
  const note = el("input", { type: "text", maxLength: CHAT_CHARACTERS });
  const block = () => {
    chat.setBlocked(name, !isBlocked);
    close();
  };
  const report = button(say("ui.player.report"), () => {
    session.send({ type: "complain", name, note: note.value.replace(/\s/g, " ").trim() });
    close();
  });
  const isNear = () => approaches.near.some((other) => other.name === name);
  const drawOffers = whenChanged(
    () => [isNear(), dealings.tieWith(name), dealings.askers.has(name)],
    () =>
      fill(
        offers,
        el("div.answers", {}, approaches.trade(name), approaches.whisper(name)),
        !isNear() && el("p.dim", {}, say("ui.trade.too_far", { blocks: TRADE_BLOCKS })),
        el("p.dim", {}, say(`ui.ally.about_${dealings.tieWith(name) ?? "none"}`, { name })),
        el("div.answers", {}, ...approaches.alliance(name)),
      ),
  );
  const content = [
    place,
    offers,
    approaches.outcome.root,
    el("hr"),
    el("p.dim", {}, say("ui.player.about_block")),
    button(say(isBlocked ? "ui.player.unblock" : "ui.player.block"), block),
    el("hr"),
    el("p.dim", {}, say("ui.player.about_report")),
    el("label.stacked", {}, say("ui.player.note"), note),
    report,
  ];
  const update = () => {
    report.disabled = !session.isOnline;
    dealings.lookFor(name);
    setText(place, approaches.placeOf(name));
    drawOffers();
  };
  return { name: "player", title: name, content, update };
}
