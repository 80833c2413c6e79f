/** Finds players, online or not. */

import { type Child, el } from "../../src/ui/dom";
import { get, may } from "../api";
import { badge, card, field, hint, live, moment, playerLink, table } from "../widgets";
import { type Account, player, standing } from "./player";

const LISTED = 100;

export function players(name: string): Child[] {
  if (name) return player(name);
  let prefix = "";
  const search = field("Name starts with", "prefix");
  search.oninput = (event) => {
    prefix = (event.target as HTMLInputElement).value.trim();
    dispatchEvent(new Event("acted"));
  };
  const online = live(
    () => get<{ name: string; world: string }[]>("players", { prefix, limit: String(LISTED + 1) }),
    (found) => [
      table(found.slice(0, LISTED), { Player: ({ name }) => playerLink(name), World: ({ world }) => world }, "Nobody."),
      found.length > LISTED && hint("There are more; type a name."),
    ],
    2_000,
  );
  const columns = {
    Player: (account: Account) => el("span", {}, playerLink(account.name), ...standing(account)),
    World: (account: Account) => account.world,
    "Last connected": (account: Account) => (account.connected_at ? moment(account.connected_at) : badge("never")),
  };
  const all = () =>
    live(
      () => get<Account[]>("accounts", { prefix }),
      (found) => [table(found, columns, "Nobody.")],
    );
  return [
    el("div.search", {}, search),
    el("div.pair", {}, card("Online", online), may("moderate") && card("All, latest first", all())),
  ];
}
