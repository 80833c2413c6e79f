/** The posted missions: the galaxy's own, to write, generate, import and export; and players', to remove. */

import { type Child, el, fill } from "../../src/ui/dom";
import { call, download, get, may } from "../api";
import { action, badge, card, choice, field, form, hint, live, playerLink, table, type Values } from "../widgets";

interface Mission {
  id: number;
  title: string;
  text: string;
  objectives: { kind: string; target: string; count: number }[];
  rewards: { item: string; count: number }[];
  draft: boolean;
  poster: string | null;
  takers: number;
}

const MOST_PARTS = 8;
const PLAYERS_SHOWN = 200;
const KINDS = [["deliver"], ["mine"], ["collect"], ["travel"]];

export function missions(): Child[] {
  const own = live(
    () => get<Mission[]>("missions", { own: "true" }),
    (found) => [listed(found, "There are none.")],
  );
  return [
    card("The galaxy's own", hint("Every player may do each once. Its reward comes from nothing."), own),
    may("operate") && card("New mission", writing()),
    may("operate") && card("Generate", ...generating()),
    card("Packs", ...packs()),
    card("Posted by players", ...players()),
  ];
}

function listed(found: Mission[], none: string): HTMLElement {
  const lines = (texts: string[]) => el("div", {}, ...texts.map((text) => el("div", {}, text)));
  const controls = ({ id, title, draft, poster }: Mission) =>
    el(
      "div.row",
      {},
      draft && may("operate") && action("Publish", () => call("POST", `missions/${id}/publish`)),
      may("moderate") &&
        action(
          "Remove",
          () => call("DELETE", `missions/${id}`),
          `Remove “${title}”? Its takers lose the job${poster ? `, and ${poster} gets the reward back` : ""}.`,
        ),
    );
  const columns = {
    Id: ({ id }: Mission) => String(id),
    Mission: ({ title, text }: Mission) => el("div.brief", {}, el("bdi", {}, title), el("bdi.dim", {}, text)),
    Objectives: ({ objectives }: Mission) =>
      lines(
        objectives.map(({ kind, target, count }) => `${kind} ${kind === "travel" ? "to" : `${count} ×`} ${target}`),
      ),
    Rewards: ({ rewards }: Mission) => lines(rewards.map(({ item, count }) => `${count} × ${item}`)),
    [found[0]?.poster ? "By" : "State"]: ({ poster, draft }: Mission) =>
      playerLink(poster) ?? (draft ? badge("draft", "warn") : badge("open", "good")),
    Takers: ({ takers }: Mission) => takers,
    "": controls,
  };
  return table(found, columns, none);
}

/** Rows of fields, and a button for one more. */
function growing(more: string, row: (n: number) => Child[]): HTMLElement {
  const button = el("button", { type: "button" }, more);
  const root = el("div.parts", {}, button);
  const grow = () => {
    button.before(el("div.row", {}, ...row(root.childElementCount - 1)));
    button.disabled = root.childElementCount > MOST_PARTS;
  };
  button.onclick = grow;
  grow();
  return root;
}

function writing(): HTMLElement {
  const count = (name: string) => field("Count", name, { type: "number", min: "1", max: "999", value: "1" });
  const add = async (values: Values) => {
    const filled = (name: string) => [...Array(MOST_PARTS).keys()].filter((n) => values[`${name}${n}`]);
    const { id } = await call<Mission>("POST", "missions", {
      title: values.title,
      text: values.text,
      objectives: filled("target").map((n) => ({
        kind: values[`kind${n}`],
        target: values[`target${n}`],
        count: values[`wanted${n}`],
      })),
      rewards: filled("item").map((n) => ({ item: values[`item${n}`], count: values[`paid${n}`] })),
      draft: "draft" in values,
    });
    return `Added mission ${id}.`;
  };
  return form(
    "Add",
    add,
    field("Title", "title", { required: true, maxLength: 80, size: 30 }),
    field("Text", "text", { maxLength: 500, size: 70 }),
    growing("Another objective", (n) => [
      choice("Objective", `kind${n}`, KINDS),
      field("Item, or world's id", `target${n}`, { required: !n, placeholder: "iron_ore" }),
      count(`wanted${n}`),
    ]),
    growing("Another reward", (n) => [
      field("Reward", `item${n}`, { required: !n, placeholder: "iron_plate" }),
      count(`paid${n}`),
    ]),
    field("As a draft", "draft", { type: "checkbox" }),
  );
}

function generating(): Child[] {
  const generate = async (asked: Values) => {
    const { title, draft, why } = await call<Mission & { why: string | null }>("POST", "missions/generate", asked);
    const source = why ? `It is from a template: ${why}.` : "The language model wrote it.";
    return `“${title}” is ${draft ? "a draft" : "posted"}. ${source}`;
  };
  return [
    hint("By the language model if one is set up for it, and else from a template."),
    form("Generate", generate, field("What it should be about", "wish", { maxLength: 500, size: 70 })),
  ];
}

function packs(): Child[] {
  const [problems, picker] = [el("div.trouble"), field("Pack", "pack", { type: "file", required: true })];
  const send = async (values: Values) => {
    fill(problems);
    const [path, file] = [`missions/pack?replace=${"replace" in values}`, picker.querySelector("input")?.files?.[0]];
    const fates = await call<{ fate: string }[]>("POST", path, file).catch((error: Error) => {
      fill(problems, ...error.message.split("\n").map((line) => el("p", {}, line)));
      throw new Error("The pack was not imported.");
    });
    const counted = (kind: string) => `${fates.filter(({ fate }) => fate === kind).length} ${kind}`;
    return `${["added", "replaced", "published", "unchanged"].map(counted).join(", ")}.`;
  };
  const replace = field("Replace those that differ under the same title", "replace", { type: "checkbox" });
  return [
    may("operate") && form("Import", send, picker, replace),
    problems,
    action("Export the galaxy's own", () => download("missions/pack", "missions.json")),
  ];
}

function players(): Child[] {
  let poster = "";
  const filter = async (values: Values) => {
    poster = values.poster;
  };
  return [
    form("Filter", filter, field("Player", "poster")),
    live(
      () => get<Mission[]>("missions", { own: "false", poster, limit: String(PLAYERS_SHOWN) }),
      (found) => [
        listed(found, "There are none."),
        found.length === PLAYERS_SHOWN && hint(`These are the newest ${PLAYERS_SHOWN}.`),
      ],
    ),
  ];
}
