/** What has happened: backups, the tail of the logs, and the audit log. */

import { type Child, el } from "../../src/ui/dom";
import { download, get, may } from "../api";
import { action, badge, card, choice, field, figure, form, hint, live, moment, table, type Values } from "../widgets";

interface Backup {
  at: string;
  place: string;
  bytes: number;
  verified: boolean;
}

interface Act {
  at: string;
  token: string;
  address: string;
  method: string;
  path: string;
  body: string;
  status: number | null;
}

export function backups(): Child[] {
  const save = () => download("backup", `starshard-${new Date().toISOString().replace(/[-:]/g, "")}.backup`);
  const columns = {
    Time: ({ at }: Backup) => moment(at),
    Where: ({ place }: Backup) => place,
    MB: ({ bytes }: Backup) => bytes / 1e6,
    "": ({ verified }: Backup) => verified && badge("restore tried", "good"),
  };
  return [
    card(
      "Backups",
      hint(
        "A download passes through this tab's memory, so take a large galaxy with starshard backup. Restoring is done with starshard restore.",
      ),
      may("backup") && el("div.row", {}, action("Back up and download", save)),
      live(
        () => get<Backup[]>("backups"),
        (found) => [table(found, columns, "There has been none.")],
      ),
    ),
  ];
}

/** A list that follows a form. */
function filtered<T>(path: string, draw: (found: T[]) => Child, everyMs: number, ...fields: Child[]): Child[] {
  let asked: Values = {};
  const filter = async (values: Values) => {
    asked = values;
  };
  return [
    form("Filter", filter, ...fields),
    live(
      () => get<T[]>(path, asked),
      (found) => [draw(found)],
      everyMs,
    ),
  ];
}

export function logs(): Child[] {
  const moods = { warning: "warn", error: "bad", critical: "bad" } as const;
  const details = ({ timestamp, level, role, event, exception, ...rest }: Values) =>
    el(
      "div",
      {},
      event,
      ...Object.entries(rest).map(([key, value]) =>
        el("span.pairing", {}, el("span.dim", {}, `${key} `), el("bdi", {}, String(value))),
      ),
      exception && el("pre", {}, exception),
    );
  const columns = {
    Time: (line: Values) => moment(line.timestamp),
    Level: (line: Values) => badge(line.level, moods[line.level as keyof typeof moods]),
    From: (line: Values) => line.role,
    Event: details,
  };
  const draw = (lines: Values[]) => table(lines.toReversed(), columns, "No line matches.");
  const fields = [choice("At least", "level", [["info"], ["warning"], ["error"]]), field("Containing", "containing")];
  return [card("Logs, latest first", ...filtered("logs", draw, 2_000, ...fields))];
}

export function audit(): Child[] {
  const columns = {
    Time: ({ at }: Act) => moment(at),
    Token: ({ token }: Act) => token,
    From: ({ address }: Act) => address,
    Act: ({ method, path, body }: Act) => el("div", {}, `${method} ${path} `, el("code.dim", {}, body)),
    End: ({ status }: Act) =>
      status ? badge(figure(status), status < 300 ? "good" : "bad") : badge("unknown", "warn"),
  };
  const draw = (acts: Act[]) => table(acts, columns, "No act matches.");
  return [
    card("Audit log", ...filtered("audit", draw, 5_000, field("By token", "token"), field("About player", "player"))),
  ];
}
