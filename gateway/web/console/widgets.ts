/** The parts that pages are made of. Whatever they are given is shown as text. */

import { type Child, el, fill } from "../src/ui/dom";

export type Values = Record<string, string>;
/** Returns what to tell the operator, if anything. */
type Work<T extends unknown[]> = (...given: T) => Promise<unknown>;

export const toast = el("div.toast", { role: "status", hidden: true });
let toastTimer: ReturnType<typeof setTimeout> | undefined;

export function tell(text: string, isTrouble = false): void {
  Object.assign(toast, { textContent: text, hidden: false });
  toast.classList.toggle("trouble", isTrouble);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.toggleAttribute("hidden", true), isTrouble ? 12_000 : 5_000);
}

async function attempt(control: HTMLButtonElement, work: Work<[]>): Promise<void> {
  control.disabled = true;
  try {
    const news = await work();
    if (typeof news === "string") tell(news);
    dispatchEvent(new Event("acted"));
  } catch (error) {
    tell((error as Error).message, true);
  }
  control.disabled = false;
}

/** question: asked first, for what cannot be taken back. */
export function action(label: string, work: Work<[]>, question?: string): HTMLButtonElement {
  const button = el(question ? "button.grave" : "button", { type: "button" }, label);
  button.onclick = () => (!question || confirm(question)) && attempt(button, work);
  return button;
}

export function form(label: string, work: Work<[Values]>, ...fields: Child[]): HTMLFormElement {
  const button = el("button", { type: "submit" }, label);
  const root = el("form", {}, ...fields, button);
  root.onsubmit = (event) => {
    event.preventDefault();
    const values = Object.fromEntries([...new FormData(root)].map(([name, value]) => [name, String(value).trim()]));
    attempt(button, () => work(values));
  };
  return root;
}

export function field(label: string, name: string, properties: Partial<HTMLInputElement> = {}): HTMLElement {
  const input = el("input", { type: "text", name, autocomplete: "off", spellcheck: false, ...properties });
  return input.type === "checkbox" ? el("label.tick", {}, input, label) : el("label", {}, label, input);
}

/** options: labels by value, in order. */
export function choice(label: string, name: string, options: string[][], chosen?: string): HTMLElement {
  const entries = options.map(([value, text = value]) => el("option", { value, selected: value === chosen }, text));
  return el("label", {}, label, el("select", { name }, ...entries));
}

export function lasting(chosen: string): HTMLElement {
  const spans = { 600: "10 minutes", 3600: "1 hour", 86400: "1 day", 604800: "1 week", 2592000: "30 days" };
  return choice("For", "duration_s", [...Object.entries(spans), ["", "good"]], chosen);
}

export function card(title: string, ...children: Child[]): HTMLElement {
  return el("section.card", { ariaLabel: title }, el("h2", {}, title), ...children);
}

export function hint(text: string): HTMLElement {
  return el("p.dim", {}, text);
}

export function badge(text: string, mood: "good" | "warn" | "bad" | "plain" = "plain"): HTMLElement {
  return el(`span.badge.${mood}`, {}, text);
}

export function playerLink(name: string | null): Child {
  return name && el("a", { href: `#players/${encodeURIComponent(name)}` }, el("bdi", {}, name));
}

export function table<T>(rows: T[], columns: Record<string, (row: T) => Child | number>, none: string): HTMLElement {
  if (!rows.length) return hint(none);
  const cell = (value: Child | number) =>
    typeof value === "number" ? el("td.number", {}, figure(value)) : el("td", {}, value);
  const heads = Object.entries(columns).map(([title, read]) =>
    el(typeof read(rows[0]) === "number" ? "th.number" : "th", {}, title),
  );
  const lines = rows.map((row) => el("tr", {}, ...Object.values(columns).map((read) => cell(read(row)))));
  const whole = el("table", {}, el("thead", {}, el("tr", {}, ...heads)), el("tbody", {}, ...lines));
  return el("div.scroll", {}, whole);
}

/** A part that is loaded now, after every act, and at the given pace. It is drawn again only if its data has changed. */
export function live<T>(load: () => Promise<T>, draw: (data: T) => Child[], everyMs = 5_000): HTMLElement {
  const root = el("div.live");
  let [drawn, turns] = ["", 0];
  const refresh = async () => {
    const turn = ++turns;
    try {
      const data = await load();
      if (turn !== turns || JSON.stringify(data) === drawn || root.matches(":active")) return;
      drawn = JSON.stringify(data);
      fill(root, ...draw(data));
    } catch (error) {
      drawn = "";
      if (turn === turns) fill(root, el("p.trouble", { role: "alert" }, (error as Error).message));
    }
  };
  const whileShown = () => {
    if (root.isConnected) return document.hidden || refresh();
    clearInterval(timer);
    removeEventListener("acted", whileShown);
  };
  const timer = setInterval(whileShown, everyMs);
  addEventListener("acted", whileShown);
  refresh();
  return root;
}

export function secret(text: string, words: string): Child[] {
  return [hint(words), el("code.secret", {}, text)];
}

export function figure(value: number): string {
  return value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 1 ? 2 : Math.abs(value) < 100 ? 1 : 0 });
}

/** In UTC, as the logs and the command line have it. */
export function moment(iso: string | null, otherwise = ""): HTMLElement | string {
  if (!iso) return otherwise;
  const date = new Date(iso);
  return el("time", { title: date.toLocaleString() }, `${date.toISOString().slice(0, 19).replace("T", " ")}Z`);
}
