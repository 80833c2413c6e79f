/** What a player can adjust, kept in this browser. */

import { MAX_RADIUS } from "../protocol/messages.gen";
import { load, save } from "./saved";

/** By `KeyboardEvent.code`, which is a key's place whatever the layout. */
const KEYS = {
  forward: "KeyW",
  back: "KeyS",
  left: "KeyA",
  right: "KeyD",
  jump: "Space",
  sink: "ShiftLeft",
  fly: "KeyF",
  turn: "KeyR",
  lamp: "KeyL",
  cloak: "KeyX",
  ride: "KeyV",
  launch: "KeyY",
  helm: "KeyZ",
  target: "Tab",
  autopilot: "KeyO",
  dock: "KeyU",
  undock: "KeyI",
  inventory: "KeyE",
  crafting: "KeyC",
  research: "KeyB",
  missions: "KeyJ",
  ship: "KeyK",
  people: "KeyP",
  journal: "KeyN",
  chat: "KeyT",
  map: "KeyM",
  galaxy: "KeyG",
  help: "KeyH",
  overlay: "F3",
};
export type Action = keyof typeof KEYS;

export const RANGES = {
  distance: { min: 2, max: MAX_RADIUS, step: 1, usual: 8 },
  fov: { min: 50, max: 110, step: 1, usual: 72 },
  mouse: { min: 10, max: 300, step: 5, usual: 100 },
  volume: { min: 0, max: 100, step: 5, usual: 70 },
  music: { min: 0, max: 100, step: 5, usual: 40 },
};
export const SWITCHES = { invert: false, autojump: true };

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
  const rival = actionOf(settings, code);
  if (rival) settings.keys[rival] = settings.keys[action];
  settings.keys[action] = code;
}

export function actionOf(settings: Settings, code: string): Action | undefined {
  return (Object.keys(settings.keys) as Action[]).find((action) => settings.keys[action] === code);
}
