/** Players' reports, the bans and the allow list. */

import { type Child, el } from "../../src/ui/dom";
import { call, get } from "../api";
import { action, card, choice, field, form, lasting, live, moment, playerLink, table, type Values } from "../widgets";

interface Complaint {
  id: number;
  at: string;
  reporter: string;
  accused: string;
  note: string;
  lines: string[];
}

interface Ban {
  id: number;
  name: string | null;
  network: string | null;
  note: string;
  until: string | null;
}

export function moderation(): Child[] {
  return [card("Reports", reports()), card("Bans", ...bans()), card("Allow list", ...allowList())];
}

function reports(): HTMLElement {
  const draw = (found: Complaint[]) =>
    table(
      found,
      {
        Time: ({ at }) => moment(at),
        About: ({ accused }) => playerLink(accused),
        By: ({ reporter }) => playerLink(reporter),
        Why: ({ note }) => el("bdi", {}, note),
        "Their last lines": ({ lines }) => el("div", {}, ...lines.map((line) => el("q", {}, el("bdi", {}, line)))),
        "": ({ id }) => action("Dismiss", () => call("DELETE", `complaints/${id}`)),
      },
      "Nobody has been reported.",
    );
  return live(
    () => get<Complaint[]>("complaints"),
    (found) => [draw(found)],
  );
}

function bans(): Child[] {
  const ban = ({ kind, who, note, duration_s }: Values) =>
    call("POST", "bans", { [kind]: who, note, duration_s: duration_s || null }).then(() => `Banned ${who}.`);
  const kinds = [["name"], ["network", "address or network"]];
  const draw = (found: Ban[]) =>
    table(
      found,
      {
        Who: ({ name, network }) => playerLink(name) ?? network,
        "They are told": ({ note }) => note,
        Until: ({ until }) => moment(until, "for good"),
        "": ({ id }) => action("Lift", () => call("DELETE", `bans/${id}`)),
      },
      "Nobody is banned.",
    );
  return [
    form(
      "Ban",
      ban,
      choice("By", "kind", kinds),
      field("Who", "who", { required: true }),
      field("They are told", "note"),
      lasting("86400"),
    ),
    live(
      () => get<Ban[]>("bans"),
      (found) => [draw(found)],
    ),
  ];
}

function allowList(): Child[] {
  const change = (method: string, name: string) => call(method, `allowed/${encodeURIComponent(name)}`);
  const columns = { Name: playerLink, "": (name: string) => action("Remove", () => change("DELETE", name)) };
  return [
    form("Add", ({ name }) => change("PUT", name), field("Name", "name", { required: true })),
    live(
      () => get<string[]>("allowed"),
      (names) => [table(names, columns, "It is empty. It counts once it is turned on under Server.")],
    ),
  ];
}
