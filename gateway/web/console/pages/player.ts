/** One player, and all that can be done about them. */

import { recoveryCode } from "../../src/store/identity";
import { type Child, el, fill } from "../../src/ui/dom";
import { call, download, get, may } from "../api";
import {
  action,
  badge,
  card,
  choice,
  field,
  form,
  hint,
  lasting,
  live,
  moment,
  secret,
  table,
  type Values,
} from "../widgets";

export interface Account {
  name: string;
  role: string;
  world: string;
  load_test: boolean;
  muted_until: string | null;
  connected_at: string | null;
}

interface Dossier extends Account {
  created_at: string;
  subject: string | null;
  x: number | null;
  y: number | null;
  z: number | null;
  inventory: { slot: number; item: string; amount: number; shape: string }[];
  logins: { at: string; address: string }[];
}

export function standing(account: Account): Child[] {
  return [
    account.role !== "player" && badge(account.role, "good"),
    account.muted_until && badge("muted", "warn"),
    account.load_test && badge("load test"),
  ];
}

export function player(name: string): Child[] {
  const path = `players/${encodeURIComponent(name)}`;
  const load = async () => {
    const dossier = await get<Dossier>(path);
    const online = may("read") ? await get<{ name: string }[]>("players", { prefix: dossier.name }) : null;
    return { dossier, isOnline: online?.some((each) => each.name === dossier.name) };
  };
  const facts = live(load, ({ dossier, isOnline }) => describe(dossier, isOnline), 3_000);
  const acts = el("div", {}, may("moderate") && discipline(name, path), may("accounts") && account(name, path));
  return [el("div.pair", {}, facts, acts)];
}

function describe(dossier: Dossier, isOnline: boolean | undefined): Child[] {
  const place =
    dossier.y === null ? "arriving" : [dossier.x, dossier.y, dossier.z].map((n) => Math.floor(n ?? 0)).join(", ");
  const facts = {
    Place: `${dossier.world} at ${place}`,
    "First login": moment(dossier.created_at),
    "Muted until": moment(dossier.muted_until),
    "Signs in as": dossier.subject,
  };
  const items = dossier.inventory.map(({ item, amount, shape }) =>
    badge(`${amount} × ${item}${shape === "cube" ? "" : ` ${shape}`}`),
  );
  return [
    card(
      dossier.name,
      el(
        "p",
        {},
        isOnline !== undefined && (isOnline ? badge("online", "good") : badge("offline")),
        ...standing(dossier),
      ),
      el(
        "dl",
        {},
        ...Object.entries(facts).flatMap(([term, fact]) => (fact ? [el("dt", {}, term), el("dd", {}, fact)] : [])),
      ),
      el("a", { href: `#history/${encodeURIComponent(dossier.name)}` }, "Their edits"),
    ),
    card("Inventory", items.length ? el("div.chips", {}, ...items) : hint("Empty.")),
    card(
      "Logins",
      table(dossier.logins, { Time: ({ at }) => moment(at), Address: ({ address }) => address }, "None lately."),
    ),
  ];
}

function discipline(name: string, path: string): HTMLElement {
  const span = ({ duration_s }: Values) => ({ duration_s: duration_s || null });
  const ban = (values: Values) => call("POST", "bans", { name, note: values.note, ...span(values) });
  const rescue = ({ world, x, z }: Values) =>
    call("PUT", `${path}/place`, { world: world || null, at: x || z ? [x, z] : null });
  return card(
    "Moderate",
    form(
      "Kick",
      ({ note }) => call("POST", "kicks", { name, note }).then(() => `Kicked ${name}.`),
      field("They are told", "note"),
    ),
    form(
      "Ban",
      (values) => ban(values).then(() => `Banned ${name}.`),
      field("They are told", "note"),
      lasting("86400"),
    ),
    el(
      "div.row",
      {},
      form("Mute", (values) => call("PUT", `${path}/mute`, span(values)).then(() => `Muted ${name}.`), lasting("3600")),
      action("Unmute", () => call("DELETE", `${path}/mute`).then(() => `${name} may chat.`)),
    ),
    form(
      "Move there",
      (values) => rescue(values).then(() => `Moved ${name}.`),
      field("World", "world", { placeholder: "the same" }),
      field("x", "x", { type: "number", placeholder: "pad" }),
      field("z", "z", { type: "number", placeholder: "pad" }),
    ),
  );
}

function account(name: string, path: string): HTMLElement {
  const shown = el("div");
  const reset = async () => {
    const { token } = await call<{ token: string }>("POST", `${path}/token`);
    fill(shown, ...secret(recoveryCode(token), "Give them this recovery code. It is not shown again."));
  };
  const erase = async () => {
    await call("DELETE", path);
    location.hash = "players";
    return `Erased ${name}.`;
  };
  const roles = [
    ["player"],
    ["priority", "priority: skips the queue"],
    ["admin", "admin: always gets in, builds on pads"],
  ];
  return card(
    "Account",
    form(
      "Give role",
      (values) => call("PUT", `${path}/role`, values).then(() => `${name} has that role.`),
      choice("Role", "role", roles),
    ),
    el(
      "div.row",
      {},
      action("Export data", () => download(`${path}/export`, `${name}.json`)),
      action("Reset token", reset, `Lock ${name} out of every device, and make a new recovery code?`),
      action("Erase", erase, `Erase ${name} for good? What they built stays.`),
    ),
    shown,
  );
}
