/** What a player can adjust, kept in this browser. */

import { MAX_RADIUS } from "../protocol/messages.gen";
import { load, save } from "./saved";

/** By `KeyboardEvent.code`, which is a key's place whatever the layout. */
const COMMON_KEYS = {
  forward: "KeyW",
  back: "KeyS",
  left: "KeyA",
  right: "KeyD",
  ride: "KeyV",
  inventory: "KeyE",
  missions: "KeyJ",
  people: "KeyP",
  chat: "KeyT",
  map: "KeyM",
  galaxy: "KeyG",
  help: "KeyH",
  overlay: "F3",
};
const FOOT_KEYS = {
  jump: "Space",
  sink: "ShiftLeft",
  fly: "KeyF",
  turn: "KeyR",
  lamp: "KeyL",
  cloak: "KeyX",
  launch: "KeyY",
  helm: "KeyZ",
  target: "Tab",
  autopilot: "KeyO",
  dock: "KeyU",
  undock: "KeyI",
  crafting: "KeyC",
  research: "KeyB",
  ship: "KeyK",
  journal: "KeyN",
};
/** In the seat of a rig they take the place of those on foot, and so may have the same keys. */
export const SEAT_KEYS = {
  brake: "Space",
  glance: "ShiftLeft",
  camera: "Tab",
  sight: "KeyZ",
  vision: "KeyI",
  mode: "KeyX",
  reload: "KeyR",
  flares: "KeyF",
  vtol: "KeyO",
  gear: "KeyU",
  wings: "KeyB",
  canopy: "KeyC",
  hatch: "KeyK",
  lights: "KeyL",
  sling: "KeyN",
  seat: "KeyQ",
  bail: "KeyY",
};
const KEYS = { ...COMMON_KEYS, ...FOOT_KEYS, ...SEAT_KEYS };
export type Action = keyof typeof KEYS;

export const RANGES = {
  distance: { min: 2, max: MAX_RADIUS, step: 1, usual: 8 },
  fov: { min: 50, max: 110, step: 1, usual: 72 },
  mouse: { min: 10, max: 300, step: 5, usual: 100 },
  volume: { min: 0, max: 100, step: 5, usual: 70 },
  music: { min: 0, max: 100, step: 5, usual: 40 },
};
export const SWITCHES = { invert: false, autojump: true, levers: true };

export type Settings = Record<keyof typeof RANGES, number> & typeof SWITCHES & { keys: Record<Action, string> };

/** Whatever is missing or unusable takes its usual value. */
export function settingsFrom(saved: unknown): Settings {
  const given = Object(saved);
  const alike = <T extends object>(usual: T, from: Record<string, unknown>) =>
    Object.fromEntries(
      Object.entries(usual).map(([k, value]) => [k, typeof from[k] === typeof value ? from[k] : value]),
    ) as T;
  const numbers = Object.entries(RANGES).map(([key, { min, max, usual }]) => [
    key,
    Number.isInteger(given[key]) && given[key] >= min && given[key] <= max ? given[key] : usual,
  ]);
  return { ...Object.fromEntries(numbers), ...alike(SWITCHES, given), keys: alike(KEYS, Object(given.keys)) };
}

export function loadSettings(): Settings {
  return settingsFrom(load("settings"));
}

export function saveSettings(settings: Settings): void {
  save("settings", settings);
}

/** An action that had the key gets this one's old key, so that none is left without. */
export function bindKey(settings: Settings, action: Action, code: string): void {
  const [{ keys }, old] = [settings, settings.keys[action]];
  const isCommon = [action, actionOf(settings, code) ?? ""].some((each) => each in COMMON_KEYS);
  for (const each of Object.keys(isCommon ? KEYS : action in SEAT_KEYS ? SEAT_KEYS : FOOT_KEYS) as Action[])
    keys[each] = keys[each] === code ? old : keys[each] === old ? code : keys[each];
}

export function actionOf(settings: Settings, code: string, isSeated = false): Action | undefined {
  const idle = isSeated ? FOOT_KEYS : SEAT_KEYS;
  return (Object.keys(settings.keys) as Action[]).find((action) => settings.keys[action] === code && !(action in idle));
}
