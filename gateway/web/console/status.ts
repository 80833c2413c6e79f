/** The cluster's status: its trends, and what in it needs an operator. */

import { get } from "./api";
import { record } from "./trends";

export interface World {
  id: string;
  name: string;
  epoch: number;
  pool: string;
  node: string;
  silent_s: number;
  cores: number;
  players: number;
  tick_ms_p99: number;
  commit_ms: number;
  edits: number;
}

export interface Pool {
  name: string;
  draining: boolean;
  nodes: { id: string; address: string; cpus: number; draining: boolean }[];
}

export interface Status {
  players: number;
  queued: number;
  waiting_worlds: string[];
  redis_answers: boolean;
  backup_age_s: number;
  worlds: World[];
  shards: { pool: string; node: string; world: string | null }[];
  pools: Pool[];
  crashing: { id: string; crashes: number }[];
}

export const TICK_MS = 50;
const RATE_MS = 6_000;
const SILENT_S = 3;
const OLD_BACKUP_S = 26 * 3_600;
let recent: { atMs: number; worlds: World[] }[] = [];

export async function readStatus(): Promise<Status> {
  const [status, atMs] = [await get<Status>("status"), performance.now()];
  const { worlds } = status;
  // Over several heartbeats, or the rate would jump with how they fall between two looks.
  recent = [...recent.filter((look) => atMs - look.atMs < 1.2 * RATE_MS), { atMs, worlds }];
  const before = (world: World) => recent[0].worlds.find(({ id, epoch }) => id === world.id && epoch === world.epoch);
  const edits = worlds.reduce((sum, world) => sum + world.edits - (before(world) ?? world).edits, 0);
  record({
    players: status.players,
    queued: status.queued,
    worlds: worlds.length,
    warm: status.shards.filter((shard) => !shard.world).length,
    tick: Math.max(0, ...worlds.map((world) => world.tick_ms_p99)),
    edits: (1000 * edits) / Math.max(atMs - recent[0].atMs, 1000),
    ...Object.fromEntries(worlds.map((world) => [`players ${world.id}`, world.players])),
    ...Object.fromEntries(worlds.map((world) => [`tick ${world.id}`, world.tick_ms_p99])),
  });
  return status;
}

export function troubles(status: Status): string[] {
  const found = [
    !status.pools.length && "No director is reporting, so no world can open.",
    !status.redis_answers && "Redis is away: chat and counts cover this gateway alone.",
    status.pools.length && status.shards.every((shard) => shard.world) && "No warm shard waits, so a failover is slow.",
    status.backup_age_s > OLD_BACKUP_S && "There has been no backup for over a day.",
    ...status.crashing.map(({ id, crashes }) => `${id} has crashed ${crashes} times in a row.`),
    ...status.waiting_worlds.map((id) => `Players wait for ${id}, which has no shard.`),
    ...status.worlds.map(
      ({ id, silent_s }) => silent_s > SILENT_S && `${id} has not committed for ${Math.round(silent_s)} s.`,
    ),
    ...status.worlds.map(({ id, tick_ms_p99 }) => tick_ms_p99 > TICK_MS && `${id} ticks slowly.`),
  ];
  return found.filter((each) => typeof each === "string");
}
