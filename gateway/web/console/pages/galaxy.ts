/** The galaxy as a map, with who is where. */

import { type Child, el } from "../../src/ui/dom";
import { get } from "../api";
import { readStatus, type Status } from "../status";
import { shape } from "../trends";
import { badge, card, live, table } from "../widgets";

interface System {
  id: string;
  name: string;
  x: number;
  y: number;
}

interface Body {
  id: string;
  name: string;
  kind: string;
  planet_type: string;
  system: string;
}

let layout: [System[], Body[]] | undefined;

export function galaxy(chosen: string): Child[] {
  const load = async () => {
    layout ??= await Promise.all([get<System[]>("systems"), get<Body[]>("bodies")]);
    return playersByWorld(await readStatus());
  };
  return [live(load, (players) => (layout ? [draw(...layout, players, chosen || layout[0][0].id)] : []), 2_000)];
}

function playersByWorld(status: Status): Record<string, number> {
  return Object.fromEntries(status.worlds.map((world) => [world.id, world.players]));
}

function draw(systems: System[], bodies: Body[], players: Record<string, number>, chosen: string): HTMLElement {
  const within = (system: string) => bodies.filter((body) => body.system === system);
  const stars = systems.map(({ id, name, x, y }) => {
    const count = within(id).reduce((sum, body) => sum + (players[body.id] ?? 0), 0);
    const planets = within(id).filter((body) => body.kind === "planet");
    const orbits = planets.flatMap((planet, n) => {
      const [r, angle] = [20 + 6 * n, 2.4 * n + x];
      const isOpen = Object.keys(players).some((world) => world.match(`^${planet.id}(m|$)`));
      const dot = {
        cx: r * Math.cos(angle),
        cy: r * Math.sin(angle),
        r: isOpen ? 5 : 2.5,
        class: isOpen ? "open" : "closed",
      };
      return [shape("circle", { r, class: "orbit" }), shape("circle", dot)];
    });
    const label = shape("text", { y: 42 + 6 * planets.length }, count ? `${name} · ${count}` : name);
    const star = shape(
      "a",
      { href: `#galaxy/${id}`, class: id === chosen ? "chosen" : "" },
      ...orbits,
      shape("circle", { r: 10, class: "sun" }),
      label,
    );
    return shape("g", { transform: `translate(${x} ${y})` }, star);
  });
  const rows = table(
    within(chosen),
    {
      Body: (body) => el(body.kind === "moon" ? "span.inner" : "span", {}, body.name, " ", el("span.dim", {}, body.id)),
      Kind: (body) => `${body.planet_type} ${body.kind}`.replace(/^void |^asteroid (?=asteroid)/, ""),
      State: (body) => (body.id in players ? badge("open", "good") : badge("closed")),
      Players: (body) => players[body.id] ?? 0,
    },
    "There is no such system.",
  );
  const map = shape("svg", { class: "map", viewBox: "-70 -70 1140 1170" }, ...stars);
  return el("div.pair", {}, card("Galaxy", map), card(systems.find(({ id }) => id === chosen)?.name ?? "System", rows));
}
