/** The galaxy map: its systems, their bodies, who is where, and the way there. */

import type { Game } from "../game";
import { type Body, NAME_CHARACTERS, type Whereabouts } from "../protocol/messages.gen";
import { hashOf } from "../render/patterns";
import { isVoid } from "../world/catalogue";
import { button, cssColour, el, fill } from "./dom";
import { claimsOn, type Pilot, waysTo } from "./passages";
import type { Screen } from "./screens";
import { decimal, nameOf, say } from "./words";

const ASK_EVERY_S = 3;
const TYPING_PAUSE_S = 0.5;
const FOUND_SHOWN = 4;

export class GalaxyMap {
  onName: (name: string) => void = () => {};
  private who: Pick<Whereabouts, "worlds" | "players"> = { worlds: {}, players: {} };
  private chosen = "";
  private readonly stars = el("div.stars");
  private readonly bodies = el("div.bodies");
  private readonly details = el("section.details");
  private readonly search = el("input", { type: "text", maxLength: NAME_CHARACTERS, autocomplete: "off" });
  private readonly found = el("span.found");

  constructor(
    private readonly game: Game,
    private readonly pilot: Pilot,
  ) {
    game.session.dispatch.on("claims", () => this.draw());
    game.session.dispatch.on("whereabouts", (who) => {
      const isNews = JSON.stringify(who) !== JSON.stringify(this.who);
      this.who = who;
      if (isNews) this.draw();
      if (isNews || !this.found.hasChildNodes()) this.listFound();
    });
  }

  screen(): Screen {
    const { session } = this.game;
    let restS = 0;
    this.choose(session.world);
    session.send({ type: "ask_claims" });
    this.search.placeholder = this.search.ariaLabel = say("ui.galaxy.find");
    this.search.oninput = () => {
      restS = TYPING_PAUSE_S;
      fill(this.found);
    };
    const update = (elapsedS: number) => {
      restS -= elapsedS;
      if (restS > 0) return;
      restS = ASK_EVERY_S;
      session.send({ type: "who", prefix: this.search.value.trim() });
    };
    const content = [
      el("div.columns", {}, this.stars, this.bodies, this.details),
      el("div.finder", {}, this.search, this.found),
    ];
    return { name: "galaxy", title: say("ui.action.galaxy"), content, update };
  }

  private listFound(): void {
    if (!this.search.value.trim()) return;
    const found = Object.entries(this.who.players).slice(0, FOUND_SHOWN);
    const ways = found.map(([name, world]) => button(el("bdi", {}, name), () => this.choose(world), ".quiet"));
    fill(this.found, ...ways, !ways.length && el("span.dim", {}, say("ui.galaxy.nobody")));
  }

  private choose(world: string): void {
    this.chosen = world;
    this.draw();
  }

  private draw(): void {
    const { catalogue, session, voyage } = this.game;
    const [all, chosen] = [[...catalogue.bodies.values()], catalogue.bodies.get(this.chosen)];
    if (!chosen) return;
    const focused = (document.activeElement as HTMLElement | null)?.dataset.id;
    const isRevealed = (voyage.story?.stage ?? "search") !== "search";
    const known = [...catalogue.systems.values()].filter(
      ({ id, hidden }) => !hidden || isRevealed || id === this.game.body?.system,
    );
    if (!known.some(({ id }) => id === chosen.system)) return;
    const stars = known.map((system) => {
      const members = all.filter((body) => body.system === system.id);
      const star = this.choice(
        system.id,
        system.id === chosen.system,
        members,
        el("span.sun"),
        el("span", {}, system.name),
      );
      star.onclick = () => this.choose(members.find((body) => body.id === session.world)?.id ?? members[0].id);
      star.style.setProperty("--hue", String([20, 45, 55, 200][hashOf(system.name) % 4]));
      Object.assign(star.style, { left: `${12 + system.x * 0.076}%`, top: `${6 + system.y * 0.084}%` });
      return star;
    });
    const homeOrbit = (body: Body) => catalogue.bodies.get(body.parent ?? body.id)?.orbit ?? 0;
    const members = all.filter((body) => body.system === chosen.system);
    members.sort(
      (a, b) =>
        homeOrbit(a) - homeOrbit(b) || Number(Boolean(a.parent)) - Number(Boolean(b.parent)) || a.orbit - b.orbit,
    );
    const rows = members.map((body) => {
      const label = el(
        "span.label",
        {},
        body.name,
        el("small.dim", {}, isVoid(body) ? nameOf("ui.kind", body.kind) : nameOf("planet_type", body.planet_type)),
      );
      const row = this.choice(body.id, body === chosen, [body], globe(body), label);
      row.classList.add(`is-${body.kind}`);
      row.onclick = () => this.choose(body.id);
      return row;
    });
    fill(this.stars, ...stars);
    fill(this.bodies, ...rows);
    this.describe(chosen);
    [...stars, ...rows].find((each) => each.dataset.id === focused)?.focus();
  }

  private choice(id: string, isChosen: boolean, bodies: Body[], ...parts: HTMLElement[]): HTMLButtonElement {
    const players = bodies.reduce((sum, body) => sum + (this.who.worlds[body.id] ?? 0), 0);
    const count =
      players > 0 && el("span.count", { title: say("ui.galaxy.players", { count: players }) }, String(players));
    const choice = el(
      "button.choice",
      { type: "button", ariaPressed: String(isChosen) },
      ...parts,
      this.badges(bodies),
      count,
    );
    choice.classList.toggle("unvisited", !bodies.some(({ id }) => this.game.voyage.visited.includes(id)));
    choice.classList.toggle(
      "here",
      bodies.some((body) => body.id === this.game.session.world),
    );
    choice.dataset.id = id;
    return choice;
  }

  /** Each is a sign, and what it means. */
  private notesOn(bodies: Body[]): Array<[string, string]> {
    const [{ voyage, course }, ids] = [this.game, new Set<string | null>(bodies.map(({ id }) => id))];
    const notes: Array<[unknown, string, string]> = [
      [voyage.visited.some((id) => ids.has(id)), "✓", say("ui.galaxy.visited")],
      [voyage.claims?.places.some(([, world]) => ids.has(world)), "⌂", say("ui.galaxy.claimed")],
      [voyage.story?.fragments.some((id) => ids.has(id)), "◆", say("ui.galaxy.fragment")],
      [ids.has(course.targetId), "◎", say("ui.galaxy.target")],
    ];
    return notes.filter(([isSo]) => isSo).map(([, sign, words]) => [sign, words]);
  }

  private badges(bodies: Body[]): HTMLElement {
    return el("span.badges", {}, ...this.notesOn(bodies).map(([sign, title]) => el("span", { title }, `${sign} `)));
  }

  private describe(body: Body): void {
    const { game, pilot } = this;
    const names = Object.keys(this.who.players).filter((name) => this.who.players[name] === body.id);
    const count = Math.max(this.who.worlds[body.id] ?? 0, names.length);
    const facts = isVoid(body)
      ? [nameOf("ui.kind", body.kind)]
      : [
          `${nameOf("ui.kind", body.kind)} · ${nameOf("planet_type", body.planet_type)}`,
          nameOf("ui.air", body.atmosphere),
          say("ui.galaxy.gravity", { factor: decimal(body.gravity, 2) }),
          say("ui.galaxy.size", { blocks: decimal(body.width, 0) }),
        ];
    facts.push(...this.notesOn([body]).map((note) => note.join(" ")));
    fill(
      this.details,
      globe(body),
      el("h3", {}, body.name),
      el("p.dim", {}, ...facts.flatMap((fact) => [fact, el("br")])),
      ...waysTo(game, body, pilot),
      ...claimsOn(game, body, pilot),
      el("h4", {}, say("ui.galaxy.players", { count })),
      el("div.names", {}, ...names.map((name) => button(el("bdi", {}, name), () => this.onName(name), ".quiet"))),
    );
  }
}

function globe(body: Body): HTMLElement {
  const [element, [land, sea]] = [el(`span.globe.${body.kind}`), body.colours.map(cssColour)];
  element.style.setProperty("--land", land);
  element.style.setProperty("--sea", sea);
  return element;
}
