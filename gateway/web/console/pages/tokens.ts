/** Makes and revokes tokens of the admin API. */

import { type Child, el, fill } from "../../src/ui/dom";
import { call, get, session } from "../api";
import { action, badge, card, field, form, lasting, live, moment, secret, table, type Values } from "../widgets";

interface Token {
  name: string;
  scopes: string[];
  created_at: string;
  until: string | null;
}

export function tokens(): Child[] {
  const shown = el("div");
  const make = async (values: Values) => {
    const asked = {
      name: values.name,
      scopes: session.scopes.filter((scope) => scope in values),
      duration_s: values.duration_s || null,
    };
    const { token } = await call<{ token: string }>("POST", "tokens", asked);
    fill(shown, ...secret(token, "Copy it now. It is not shown again."));
  };
  const scopes = session.scopes.map((scope) => field(scope, scope, { type: "checkbox", checked: scope === "read" }));
  const columns = {
    Name: ({ name }: Token) => name,
    Scopes: (token: Token) => el("span", {}, ...token.scopes.map((scope) => badge(scope))),
    Made: ({ created_at }: Token) => moment(created_at),
    Until: ({ until }: Token) => moment(until, "for good"),
    "": ({ name }: Token) =>
      action("Revoke", () => call("DELETE", `tokens/${encodeURIComponent(name)}`), `Revoke ${name}?`),
  };
  return [
    card("New token", form("Make", make, field("Name", "name", { required: true }), lasting(""), ...scopes), shown),
    card(
      "Tokens",
      live(
        () => get<Token[]>("tokens"),
        (found) => [table(found, columns, "There is only root, which is a setting.")],
      ),
    ),
  ];
}
