/** Vehicle packs: adding and removing them, and approving those that players have sent in. */

import { type Child, el, fill } from "../../src/ui/dom";
import { call, download, get, may } from "../api";
import { action, badge, card, field, figure, form, hint, live, moment, playerLink, table } from "../widgets";

interface Pack {
  id: string;
  name: string;
  author: string;
  version: string;
  description: string;
  hash: string;
  size_bytes: number;
  files: Record<string, number>;
  problem_count: number;
  problems: string[];
  unknown_keys: Record<string, string[]>;
}
type Listed = Pack & { state: "active" | "waiting"; at: string; player: string | null };
type Added = Pack & { replaced: string | null };
type Listing = { generation: number; packs: Listed[]; most_bytes: number };

const MIB = 2 ** 20;

export function packs(): Child[] {
  const shown = el("div");
  const show = (pack: Pack) => {
    fill(shown, findings(pack));
    shown.scrollIntoView({ block: "nearest" });
  };
  const tell = (pack: Added) => {
    show(pack);
    return `${pack.replaced ? "Replaced" : "Added"} ${pack.id}. Open worlds take it up within seconds.`;
  };
  return [
    may("operate") && card("Add a pack", ...adding(tell)),
    live(
      () => get<Listing>("packs"),
      (listing) => lists(listing, show, tell),
    ),
    shown,
  ];
}

function adding(tell: (pack: Added) => string): Child[] {
  const [state, picker] = [el("div"), field("Zip", "zip", { type: "file", accept: ".zip", required: true })];
  const send = async () => {
    const file = picker.querySelector("input")?.files?.[0] as File;
    fill(state, hint("Loading. A large pack takes a minute or so."));
    const added = await call<Added>("POST", `packs?${new URLSearchParams({ name: file.name })}`, file).catch(
      (error: Error) => {
        fill(state, el("p.trouble", {}, error.message));
        throw new Error("The pack was not added.");
      },
    );
    fill(state);
    return tell(added);
  };
  return [hint("In MCHeli's format. It replaces a pack that has its id."), form("Add", send, picker), state];
}

function lists(listing: Listing, show: (pack: Pack) => void, tell: (pack: Added) => string): Child[] {
  const [active, waiting] = ["active", "waiting"].map((state) => listing.packs.filter((pack) => pack.state === state));
  const replaces = (pack: Listed) => pack.state === "waiting" && active.some(({ id }) => id === pack.id);
  const columns = {
    Id: (pack: Listed) => el("span", { title: pack.hash }, pack.id, " ", replaces(pack) && badge("replaces", "warn")),
    Name: ({ name }: Listed) => el("bdi", {}, name),
    Version: ({ version }: Listed) => el("bdi", {}, version),
    "Sent by": ({ player }: Listed) => playerLink(player),
    At: ({ at }: Listed) => moment(at),
    MiB: ({ size_bytes }: Listed) => size_bytes / MIB,
    Problems: ({ problem_count }: Listed) => problem_count,
  };
  const buttons = (pack: Listed, ...more: Child[]) =>
    el(
      "span.buttons",
      {},
      action("Details", async () => show(pack)),
      ...more,
    );
  const forActive = (pack: Listed) =>
    buttons(
      pack,
      may("operate") &&
        action(
          "Remove",
          () => call("DELETE", `packs/${pack.id}`).then(() => `Removed ${pack.id}.`),
          `Remove ${pack.id}? Its vehicles stay where they are, inert.`,
        ),
    );
  const forWaiting = (pack: Listed) => {
    const path = `packs/waiting/${pack.hash}`;
    const question = replaces(pack) ? `Replace the active pack ${pack.id} with this one?` : undefined;
    return buttons(
      pack,
      may("operate") && action("Download", () => download(path, `${pack.id}.zip`)),
      may("operate") && action("Approve", () => call<Added>("POST", `${path}/approve`).then(tell), question),
      may("moderate") && action("Reject", () => call("DELETE", path), `Throw ${pack.id} away?`),
    );
  };
  const used = `${figure(active.reduce((sum, pack) => sum + pack.size_bytes, 0) / MIB)} of ${listing.most_bytes / MIB}`;
  return [
    card(
      "Active packs",
      hint(`Generation ${listing.generation}, with ${used} MiB. Each overrides those above it, and the built-in one.`),
      table(active, { ...columns, "": forActive }, "There is only the built-in pack."),
    ),
    card(
      "Waiting packs",
      table(waiting, { ...columns, "": forWaiting }, "None. Players can send some in under the rule pack submissions."),
    ),
  ];
}

function findings(pack: Pack): HTMLElement {
  const files = Object.entries(pack.files).map(([folder, count]) => `${count} ${folder}`);
  const more = pack.problem_count - pack.problems.length;
  return card(
    `Details of ${pack.id}`,
    el("p", {}, el("bdi", {}, [pack.name, pack.author, pack.description].filter(Boolean).join(" · "))),
    hint(`${files.join(", ") || "No definitions"}. Its hash is ${pack.hash}.`),
    ...pack.problems.map((problem) => el("p.trouble", {}, problem)),
    more > 0 && hint(`There are ${more} more problems.`),
    pack.problem_count === 0 && hint("It has no problems."),
    ...Object.entries(pack.unknown_keys).map(([folder, keys]) =>
      hint(`Keys that ${folder} do not have: ${keys.join(", ")}`),
    ),
  );
}
