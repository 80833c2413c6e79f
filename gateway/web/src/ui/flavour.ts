/** A line of colour for a mission board or a settler, which asks the gateway for its own text. */

import type { Session } from "../net/session";
import { type AskFlavour, FLAVOUR_VARIANTS } from "../protocol/messages.gen";
import { hashOf } from "../render/patterns";
import { el } from "./dom";

/** Listeners cannot be removed, so each session has one, which fills the latest element for a topic and variant. */
const asked = new WeakMap<Session, Map<string, HTMLElement>>();

function unfilledOf(session: Session): Map<string, HTMLElement> {
  const known = asked.get(session);
  if (known) return known;
  const unfilled = new Map<string, HTMLElement>();
  session.dispatch.on("flavour", ({ topic, variant, text }) => {
    const element = unfilled.get(`${topic}/${variant}`);
    if (element) Object.assign(element, { textContent: text, hidden: false });
    unfilled.delete(`${topic}/${variant}`);
  });
  asked.set(session, unfilled);
  return unfilled;
}

/** speaker: the same one says the same line. It is not sent. Unset, the line changes by the hour. */
export function flavourLine(session: Session, topic: AskFlavour["topic"], speaker?: string): HTMLElement {
  const variant = (speaker ? hashOf(speaker) : Math.floor(Date.now() / 3_600_000)) % FLAVOUR_VARIANTS;
  const element = el("p.dim.flavour", { hidden: true });
  unfilledOf(session).set(`${topic}/${variant}`, element);
  session.sendToWorld({ type: "ask_flavour", topic, variant, language: document.documentElement.lang });
  return element;
}
