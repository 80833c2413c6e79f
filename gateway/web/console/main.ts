/** Starts the console: asks for a token, and then shows the page that the address names. */

import { type Child, el, fill } from "../src/ui/dom";
import { get, may, session } from "./api";
import { galaxy } from "./pages/galaxy";
import { history } from "./pages/history";
import { missions } from "./pages/missions";
import { moderation } from "./pages/moderation";
import { overview } from "./pages/overview";
import { packs } from "./pages/packs";
import { players } from "./pages/players";
import { audit, backups, logs } from "./pages/records";
import { server } from "./pages/server";
import { tokens } from "./pages/tokens";
import { action, field, form, hint, toast, type Values } from "./widgets";

/** Each with the scope that it needs. */
const PAGES: Record<string, [string, (subject: string) => Child[]]> = {
  overview: ["read", overview],
  galaxy: ["read", galaxy],
  players: ["read", players],
  moderation: ["moderate", moderation],
  history: ["moderate", history],
  missions: ["read", missions],
  packs: ["read", packs],
  server: ["read", server],
  backups: ["read", backups],
  logs: ["operate", logs],
  audit: ["admin", audit],
  tokens: ["admin", tokens],
};

function showPage(): void {
  if (!session.name) return;
  const open = Object.keys(PAGES).filter((name) => may(PAGES[name][0]));
  const [asked, subject = ""] = location.hash.slice(1).split("/");
  const current = open.includes(asked) ? asked : open[0];
  const links = open.map((name) => el("a", { href: `#${name}`, ariaCurrent: name === current ? "page" : null }, name));
  const who = el(
    "footer",
    {},
    el("span.dim", {}, session.name),
    action("Sign out", async () => signOut()),
  );
  const page = current
    ? PAGES[current][1](new URLSearchParams(`s=${subject}`).get("s") ?? "")
    : [hint("This token has no scope that the console uses.")];
  fill(document.body, el("nav", {}, el("h1", {}, "Starshard"), ...links, who), el("main", {}, ...page), toast);
}

async function signIn({ token }: Values): Promise<void> {
  if (/[^ -~]/.test(token)) throw new Error("A token holds only plain letters, digits and signs.");
  session.token = token;
  Object.assign(session, await get<{ name: string; scopes: string[] }>("me"));
  showPage();
}

function signOut(): void {
  [session.token, session.name] = ["", ""];
  if (document.querySelector(".gate")) return;
  const asking = form("Sign in", signIn, field("Admin token", "token", { type: "password", required: true }));
  const help = el(
    "p.dim",
    {},
    "For a local cluster, ",
    el("code", {}, "starshard admin token show --data DIR"),
    " prints it.",
  );
  const gate = el("main.gate", {}, el("section.card", {}, el("h1", {}, "Starshard console"), asking, help));
  fill(document.body, gate, toast);
  asking.querySelector("input")?.focus();
}

session.onRefused = signOut;
addEventListener("hashchange", showPage);
if (session.token) signIn({ token: session.token }).catch(signOut);
else signOut();
