/** Whether all is well, with the open worlds and the nodes that run them. */

import { type Child, el } from "../../src/ui/dom";
import { call, get, may } from "../api";
import { readStatus, type Status, TICK_MS, troubles } from "../status";
import { latest, sparkline } from "../trends";
import { action, badge, card, figure, live, table } from "../widgets";
import type { Policy } from "./server";

const TILES = {
  players: "Players",
  queued: "In the queue",
  edits: "Edits a second",
  tick: "Tick p99 ms",
  worlds: "Open worlds",
  warm: "Warm shards",
};

export function overview(): Child[] {
  const draw = ([status, policy]: [Status, Policy]) => [
    verdict(status, policy),
    tiles(),
    worlds(status),
    nodes(status),
  ];
  return [live(() => Promise.all([readStatus(), get<Policy>("policy")]), draw, 2_000)];
}

function verdict(status: Status, policy: Policy): HTMLElement {
  const lines = [...troubles(status), ...(policy.maintenance === "off" ? [] : ["Maintenance mode is on."])];
  const said = lines.length ? lines : ["All is well."];
  return el(lines.length ? "ul.verdict.warn" : "ul.verdict.good", {}, ...said.map((line) => el("li", {}, line)));
}

function tiles(): HTMLElement {
  const tile = ([key, title]: string[]) =>
    el(
      "div.tile",
      {},
      el("span.dim", {}, title),
      el("strong", {}, figure(latest(key))),
      sparkline(key, key === "tick" ? TICK_MS : 1),
    );
  return el("div.tiles", {}, ...Object.entries(TILES).map(tile));
}

function worlds(status: Status): HTMLElement {
  const addresses = new Map(status.pools.flatMap((pool) => pool.nodes.map((node) => [node.id, node.address])));
  const move = (world: string) => call("POST", "moves", { world }).then(() => `${world} is moving to another shard.`);
  const trend = (key: string, least: number) => el("span.trend", {}, sparkline(key, least), figure(latest(key)));
  const rows = table(
    status.worlds.toSorted((a, b) => b.players - a.players),
    {
      World: (world) => el("span", {}, world.name, " ", el("span.dim", {}, world.id)),
      Players: (world) => trend(`players ${world.id}`, 1),
      "Tick p99 ms": (world) => trend(`tick ${world.id}`, TICK_MS),
      "Commit ms": (world) => world.commit_ms,
      Cores: (world) => world.cores,
      Epoch: (world) => world.epoch,
      "Runs on": (world) => `${world.pool} · ${addresses.get(world.node) ?? "lost node"}`,
      "": (world) => may("operate") && action("Move", () => move(world.id)),
    },
    "No world is open. One opens when a player enters it.",
  );
  return card("Worlds", rows);
}

function nodes(status: Status): HTMLElement {
  const places = status.pools.flatMap((pool) => [
    { id: pool.name, label: el("strong", {}, `Pool ${pool.name}`), draining: pool.draining },
    ...pool.nodes.map((node) => ({
      ...node,
      label: el("span.inner", {}, node.address, " ", el("span.dim", {}, node.id.slice(0, 8))),
    })),
  ]);
  const shardsOf = (id: string) => status.shards.filter((shard) => shard.pool === id || shard.node === id);
  const worldsOf = (id: string) => shardsOf(id).filter((shard) => shard.world).length;
  const rows = table(
    places,
    {
      Place: ({ label }) => label,
      State: ({ id, draining }) =>
        draining ? badge(worldsOf(id) ? "draining" : "drained", "warn") : badge("open", "good"),
      Worlds: ({ id }) => worldsOf(id),
      "Warm shards": ({ id }) => shardsOf(id).length - worldsOf(id),
      "": ({ id, draining }) =>
        may("operate") &&
        (draining
          ? action("Reopen", () => call("DELETE", `drains/${id}`))
          : action("Drain", () => call("POST", "drains", { target: id }).then(() => "Its worlds are moving away."))),
    },
    "No director is reporting.",
  );
  return card("Pools and nodes", rows);
}
