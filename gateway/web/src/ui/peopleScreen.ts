/** Requests, allies, who is near and who is online; and the mail that has come. */

import type { Dealings } from "../play/dealings";
import { unpacked } from "../play/staging";
import { type Mail, NAME_CHARACTERS } from "../protocol/messages.gen";
import type { Approaches } from "./approaches";
import { type Child, el, fill, whenChanged } from "./dom";
import type { Prices } from "./prices";
import type { Screen } from "./screens";
import { type Pane, Tabs } from "./tabs";
import { folded, say, textOf } from "./words";

const NEAR_SHOWN = 12;

export function letter({ subject, about, stacks }: Mail, prices: Prices): Child[] {
  return [el("div", {}, textOf(`mail.${subject}`, [about])), ...unpacked(stacks).map((stack) => prices.row(stack))];
}

/** own: the player's name. */
export function peopleScreen(
  own: string,
  dealings: Dealings,
  approaches: Approaches,
  prices: Prices,
  onName: (name: string) => void,
): Screen {
  function row(name: string, note: string, ...buttons: Child[]): HTMLElement {
    const words = el("span.label", {}, el("bdi", {}, name), el("small.dim", {}, note));
    return el("div.row", {}, el("button.choice", { type: "button", onclick: () => onName(name) }, words), ...buttons);
  }

  function people(): Pane {
    const [tied, online, heading] = [el("section.ties"), el("div.book"), el("h3")];
    const search = el("input", { type: "text", maxLength: NAME_CHARACTERS, autocomplete: "off" });
    search.placeholder = search.ariaLabel = say("ui.galaxy.find");
    const near = () =>
      approaches.near
        .map(({ name }) => name)
        .filter((name) => !dealings.askers.has(name))
        .slice(0, NEAR_SHOWN);
    const group = (title: string, rows: HTMLElement[]) => (rows.length ? [el("h3", {}, title), ...rows] : []);

    function drawTies(): void {
      const { allies, asked, asking } = dealings.ties;
      fill(
        tied,
        ...group(say("ui.people.requests"), [
          ...[...dealings.askers.keys()].map((name) => row(name, say("ui.people.wants_trade"), approaches.trade(name))),
          ...asking.map((name) => row(name, say("ui.people.wants_alliance"), ...approaches.alliance(name))),
          ...asked.map((name) => row(name, say("ui.people.asked"), ...approaches.alliance(name))),
        ]),
        ...group(
          say("ui.people.near"),
          near().map((name) => row(name, "", approaches.trade(name))),
        ),
        el("h3", {}, say("ui.people.allies", { count: allies.length })),
        ...allies.map((name) =>
          row(name, approaches.placeOf(name), approaches.whisper(name), ...approaches.alliance(name)),
        ),
        !allies.length && el("p.dim", {}, say("ui.people.no_allies")),
      );
    }

    function drawOnline(): void {
      const sought = folded(search.value);
      const names = [...dealings.places.keys()].filter((name) => name !== own && folded(name).startsWith(sought));
      names.sort((a, b) => a.localeCompare(b));
      fill(heading, say("ui.people.online", { count: dealings.online || "…" }));
      fill(
        online,
        ...names.map((name) => row(name, approaches.placeOf(name), approaches.whisper(name))),
        !names.length && dealings.online > 0 && el("p.dim", {}, say(sought ? "ui.galaxy.nobody" : "ui.people.alone")),
        !sought && dealings.online > 0 && !dealings.knowsEverybody && el("p.dim", {}, say("ui.people.more")),
      );
    }

    const places = () => dealings.ties.allies.map((name) => approaches.placeOf(name));
    const redraws = [
      whenChanged(
        () => [dealings.ties, [...dealings.askers.keys()], approaches.near.map(({ name }) => name), places()],
        drawTies,
      ),
      whenChanged(() => [[...dealings.places], dealings.online, search.value], drawOnline),
    ];
    const update = () => {
      dealings.lookFor(dealings.knowsEverybody ? "" : search.value.trim());
      for (const redraw of redraws) redraw();
    };
    const columns = el("div.columns", {}, tied, el("section.stacked", {}, heading, search, online));
    return { content: [columns, approaches.outcome.root], update };
  }

  function mail(): Pane {
    const list = el("div.reading");
    const draw = () =>
      fill(
        list,
        el("p.dim", {}, say("ui.people.about_mail")),
        ...dealings.mail.map((each) => el("blockquote", {}, ...letter(each, prices))),
      );
    return { content: [list], update: whenChanged(() => dealings.mail, draw) };
  }

  const tabs = new Tabs({ people, mail }, (name) => say(`ui.tab.${name}`), "people");
  return {
    name: "people",
    title: say("ui.action.people"),
    content: [tabs.root],
    update: (elapsedS) => tabs.update(elapsedS),
  };
}
