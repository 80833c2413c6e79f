/** The variables of HUD scripts, and what their strings may show. */

import type { Game } from "../../game";
import { DRONE_LINK_BLOCKS, TICK_S, VERSION } from "../../protocol/messages.gen";
import { modulo, type Point } from "../../world/torus";
import type { Berth } from "../berth";
import type { Impact } from "../gunsight";
import { STICK } from "../motion/attitude";
import { ORIGIN_HEIGHT } from "../motion/chassis";
import { type Cells, OPEN } from "../motion/contact";
import type { Readings } from "./run";

const [HIGHEST_BLOCKS, LOW_FUEL, RADAR_DEGREES_PER_S] = [256, 0.1, 200];
const SIGHTS = [null, "movesight", "missilesight"];

export interface Circumstances {
  /** In GUI pixels. */
  size: [number, number];
  /** The one that opens the vehicle's screen. */
  key: string;
  impact: Impact | null;
  cells: Cells;
}

/** Of a rig's floor, over the ground or the water. */
export function altitudeOf([x, y, z]: Point, cells: Cells): number {
  const floor = Math.floor(y - ORIGIN_HEIGHT + 0.01);
  let blocks = 0;
  while (blocks < HIGHEST_BLOCKS && cells.probe(Math.floor(x), floor - blocks - 1, Math.floor(z)) === OPEN) blocks++;
  return blocks;
}

function byAxis(name: string, [x, y, z]: Point): Record<string, number> {
  return { [`${name}_x`]: x, [`${name}_y`]: y, [`${name}_z`]: z };
}

export function readingsOf(
  { crew, climate, streaming }: Pick<Game, "crew" | "climate" | "streaming">,
  berth: Berth,
  { size: [width, height], key, impact, cells }: Circumstances,
): Readings {
  const [{ dials, outlook, prediction, weapon, guided, home }, { torus }] = [crew, streaming.terrain];
  const [{ rig, type, isRemote }, { view }, { hull }, arms] = [berth, outlook, prediction, dials.weapon];
  const [{ pose, entity }, { values, kind }, nowS] = [rig, type, performance.now() / 1000];
  const told = dials.instruments.get(entity);
  const [hp, fuel] = [
    told?.health ?? rig.health * values.maxhp,
    values.maxfuel ? (told?.fuel ?? 0) / values.maxfuel : 1,
  ];
  const waitTicks = (arms.is_reloading ? weapon?.reloadtime : weapon?.delay) ?? 0;
  const waiting = Math.min(arms.wait_ticks / Math.max(waitTicks, 1), 1);
  const [dx, , dz] = isRemote && home ? torus.offset(home, pose.at) : [0, 0, 0];
  const holdsHeight = hull?.holds_height ?? rig.switches.has("hover");
  const [seconds, missile] = [climate.here.time * 86_400, guided?.eye ?? pose.at];
  const both = {
    ...{ ...byAxis("pos", torus.wrap(pose.at)), ...byAxis("motion", rig.velocity), roll: pose.roll },
    ...{ altitude: altitudeOf(pose.at, cells), hp, max_hp: values.maxhp, cam_zoom: outlook.zoom },
    inventory: dials.cargo.get(entity)?.slots.filter(Boolean).length ?? 0,
  };
  const figures = {
    ...{ ...both, width, height, center_x: width / 2, center_y: height / 2, test_mode: 0 },
    // Minecraft's day has 24,000 ticks, and begins at six.
    time: modulo(climate.here.time - 0.25, 1) * 24_000,
    ...{ yaw: pose.yaw, pitch: pose.pitch, plyr_yaw: view.yaw, plyr_pitch: view.pitch, sea_alt: pose.at[1] },
    ...{ speed: Math.hypot(...rig.velocity), throttle: pose.throttle, hp_rto: hp / values.maxhp, fuel },
    ...{ stick_x: (hull?.stick_x ?? 0) / STICK, stick_y: -(hull?.stick_y ?? 0) / STICK },
    ...{ low_fuel: fuel < LOW_FUEL && nowS % 1 < 0.7, have_radar: values.enableentityradar },
    ...{ radar_rot: (nowS * RADAR_DEGREES_PER_S) % 360, reloading: arms.is_reloading, reload_time: waiting },
    ...{ wpn_heat: arms.heat, is_heat_wpn: Boolean(weapon?.maxheatcount), lock: arms.lock },
    ...{ sight_type: SIGHTS.indexOf(weapon?.sight ?? null), dsp_mt_dist: weapon?.displaymortardistance ?? false },
    ...{ mt_dist: impact?.blocks ?? -1, vtol_stat: pose.nozzle > 89.5 ? 2 : pose.nozzle > 0.5 ? 1 : 0 },
    ...{ free_look: berth.isPilot && crew.isFreeLooking, gunner_mode: berth.isSighting, cam_mode: outlook.vision },
    ...{ auto_pilot: holdsHeight && kind === "planes", hovering: holdsHeight && kind === "helicopters" },
    ...{ have_flare: values.flaretype.length > 0, can_flare: arms.flare_ticks === 0, is_uav: isRemote },
    uav_fs: isRemote ? Math.max(1 - Math.hypot(dx, dz) / DRONE_LINK_BLOCKS, 0) : 0,
  };
  const rounds = (count: number) => (!weapon ? "" : arms.loaded < 0 ? "----" : String(count).padStart(4));
  const shown = {
    ...{ ...both, name: values.displayname, key_gui: key, date: new Date() },
    ...{ wpn_name: weapon?.displayname ?? "", wpn_ammo: rounds(arms.loaded), wpn_rm_ammo: rounds(arms.spare) },
    ...{ mc_ver: String(VERSION), mod_ver: String(VERSION), mod_name: "Starshard" },
    ...{
      mc_thor: Math.floor(seconds / 3_600),
      mc_tmin: Math.floor(seconds / 60) % 60,
      mc_tsec: Math.floor(seconds) % 60,
    },
    ...{ hp_per: 100 * figures.hp_rto, throttle: 100 * pose.throttle, reload_per: 100 * (1 - waiting) },
    ...{ reload_sec: arms.wait_ticks * TICK_S, mortar_dist: figures.mt_dist, uav_dist: Math.hypot(dx, dz) },
    ...{ ...byAxis("tvm_pos", torus.wrap(missile)), tvm_diff: torus.distance(pose.at, missile) },
    ...{ yaw: modulo(pose.yaw + 180, 360), plyr_yaw: modulo(view.yaw + 180, 360) },
    ...{ pitch: -pose.pitch, plyr_pitch: -view.pitch },
  };
  return {
    variables: Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, Number(value)])),
    shown,
  };
}
