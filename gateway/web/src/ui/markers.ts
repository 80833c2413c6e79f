/** The places that maps and the compass show. */

import type { Game } from "../game";
import type { Point } from "../world/torus";
import { titleOfPlace } from "./craftNames";
import { el } from "./dom";
import { nameOf, say } from "./words";

export interface Marker {
  kind: string;
  /** Perhaps a player's own words. */
  label: string;
  dx: number;
  dz: number;
  blocks: number;
  /** It is the player's own or their goal, and shows from any distance. */
  isOwn: boolean;
  /** Of a place in space. */
  id?: string;
}

const OWN = ["ship", "vehicle", "rig", "capsule", "base", "relic"];
/** A colour, and an outline about the origin. */
// biome-ignore format: a table
const SIGNS: Record<string, [string, string]> = {
  ship: ["#7fe9f5", "M0-11l4 8 6 6v6l-10-3-10 3v-6l6-6z"],
  vehicle: ["#e8a02a", "M-10-3h12l8 5-3 4h-17z"],
  rig: ["#b4d455", "M-10 1h5v-6h8v2h8v2h-8v2h7l-3 6h-14z"],
  capsule: ["#ff6f61", "M-8-5l3-3 5 5 5-5 3 3-5 5 5 5-3 3-5-5-5 5-3-3 5-5z"],
  base: ["#58e0a0", "M0-9l9 8v8h-18v-8z"],
  beacon: ["#ffb84a", "M0-9l7 9-7 9-7-9z"],
  beam: ["#b9a0ff", "M-8 4h16v4h-16zM-3-9h6v11h-6z"],
  settlement: ["#fff2c4", "M-10 8v-9l5-5 5 5v-8h9v17z"],
  ruined_settlement: ["#b5aa98", "M-10 8v-9l4 3 3-5 4 5 3-11 5 5v12z"],
  wreck: ["#ff9f7a", "M-10 7l5-13 5 6 9-8-2 15z"],
  vault: ["#d6a0ff", "M-8 8v-9a8 8 0 0 1 16 0v9h-5v-8h-6v8z"],
  ruin: ["#b5aa98", "M-8 8v-15h5v11h5v-6h6v10z"],
  factory: ["#e0c040", "M-9 8v-17h4v9l7-4v4l7-4v12z"],
  machine: ["#ff3a28", "M0-10l10 18h-20z"],
  core: ["#7fb2ff", "M-6-6h12v12h-12z"],
  outpost: ["#7fb2ff", "M-4-4h8v8h-8zM-11-7h4v14h-4zM7-7h4v14h-4z"],
  station: ["#dbe0e6", "M-3-9h6v6h6v6h-6v6h-6v-6h-6v-6h6z"],
  trader: ["#58e0a0", "M-9-3h5v-4h8v4h5v9h-18z"],
  relic: ["#c79bff", "M0-11l3 8 7 3-7 3-3 8-3-8-7-3 7-3z"],
  star: ["#ffe9a8", circle(10)],
  planet: ["#9fd0ff", circle(8)],
  moon: ["#c4cede", circle(5)],
  asteroid: ["#c9b8a0", "M-6-2l4-4 6 1 2 6-4 5-6-1z"],
  pad: ["#a3b3c9", "M-3-7h6l4 4v6l-4 4h-6l-4-4v-6z"],
};

function circle(radius: number): string {
  return `M${-radius} 0a${radius} ${radius} 0 0 0 ${2 * radius} 0a${radius} ${radius} 0 0 0 ${-2 * radius} 0z`;
}

export function signOf(kind: string): [string, string] {
  return SIGNS[kind] ?? SIGNS.beacon;
}

/** Nearest first. */
export function markersOf(game: Game): Marker[] {
  const { belongings, survey, ships, suit, streaming, walker, course, session, rigs, packs } = game;
  const places = new Map<string, { kind: string; label: string; at: Point }>();
  // A claimed factory is a site and a landmark, and the later entry stands.
  const add = (kind: string, label: string, at: Point) =>
    places.set(`${kind} ${at}`, { kind, at, label: label || nameOf("ui.marker", kind) });
  for (const { kind, name, at } of survey.sites) add(game.body?.kind === "station" ? "station" : kind, name, at);
  for (const { kind, label, x, y, z } of belongings.landmarks.values())
    if (kind !== "core" && kind !== "station") add(kind, label, [x, y, z]);
  if (ships.own?.at) add("ship", "", ships.own.at);
  if (suit.vehicle && !suit.isRiding) add("vehicle", "", suit.vehicle.at);
  for (const { model, at } of rigs.parked)
    add("rig", nameOf("item", packs.index.vehicles.get(model)?.item ?? model), at);
  const near = [...places.values()].map(({ kind, label, at }) => {
    const [dx, , dz] = streaming.terrain.torus.offset(walker.body.position, [at[0] + 0.5, 0, at[2] + 0.5]);
    return { kind, label, dx, dz, blocks: Math.hypot(dx, dz), isOwn: OWN.includes(kind) };
  });
  const far = course.places.map((place) => {
    const {
      id,
      kind,
      way: [dx, , dz],
    } = place;
    const isOwn = id === course.targetId || place.owner === session.welcome?.name;
    return { id, kind, label: titleOfPlace(place), dx, dz, blocks: Math.hypot(dx, dz), isOwn };
  });
  return [...near, ...far].sort((a, b) => a.blocks - b.blocks);
}

/** As in "120 blocks NE". */
export function wayTo({ dx, dz }: Pick<Marker, "dx" | "dz">): string {
  const point =
    say("ui.compass")
      .split(" ")
      .at(Math.round(Math.atan2(dx, -dz) / (Math.PI / 4))) ?? "";
  return say("ui.way", { blocks: Math.round(Math.hypot(dx, dz)), point });
}

export function drawSign(kind: string): HTMLCanvasElement {
  const canvas = el("canvas.sign", { width: 48, height: 48 });
  const [pen, [colour, outline]] = [canvas.getContext("2d", { willReadFrequently: true }), signOf(kind)];
  if (!pen) return canvas;
  pen.setTransform(2, 0, 0, 2, 24, 24);
  Object.assign(pen, { fillStyle: colour, strokeStyle: "#0a0e1a", lineWidth: 2.5, lineJoin: "round" });
  pen.stroke(new Path2D(outline));
  pen.fill(new Path2D(outline));
  return canvas;
}
