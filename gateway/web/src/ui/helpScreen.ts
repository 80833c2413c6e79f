/** The controls as they are bound now, and what a newcomer should know. */

import type { Rules } from "../protocol/messages.gen";
import { type Action, SEAT_KEYS, type Settings } from "../store/settings";
import { el } from "./dom";
import { keyName } from "./keyNames";
import type { Screen } from "./screens";
import { say } from "./words";

const SURVIVAL_TIPS = ["ship", "items", "climbing"] as const;
const SHIP_ACTIONS = ["launch", "helm", "target", "autopilot", "dock", "undock"] as const;
const TIPS = ["pad", "tools", "shapes", "crafting", "base", "saved", "chat"] as const;

export function helpScreen({ keys }: Settings, { flight: mayFly, harm }: Rules): Screen {
  const actions: Action[] = [
    "jump",
    "sink",
    ...(mayFly ? ["fly" as const] : []),
    "turn",
    "lamp",
    "cloak",
    "ride",
    "inventory",
    "crafting",
    "research",
    "missions",
    "ship",
    "people",
    "journal",
    "chat",
    "map",
    "galaxy",
    "overlay",
    "help",
  ];
  const row = ([label, ...caps]: string[]) =>
    el("div.row", {}, label, el("span", {}, ...caps.map((cap) => el("kbd", {}, cap))));
  const shipRows = [
    ...SHIP_ACTIONS.map((action) => [say(`ui.action.${action}`), keyName(keys[action])]),
    [say("ui.help.thrust"), ...[keys.forward, keys.left, keys.back, keys.right, keys.jump, keys.sink].map(keyName)],
    [say("ui.help.fire"), say("ui.key.left_click")],
    [say("ui.help.chores"), say("ui.key.right_click")],
    [say("ui.help.guns"), "1–9", say("ui.key.wheel")],
  ].map(row);
  const seatRows = [
    [say("ui.rig.key.throttle"), keyName(keys.forward), keyName(keys.back)],
    [say("ui.rig.key.steer"), keyName(keys.left), keyName(keys.right)],
    [say("ui.rig.key.mouse"), say("ui.key.mouse"), say("ui.key.arrows")],
    [say("ui.help.fire"), say("ui.key.left_click")],
    [say("ui.rig.key.zoom"), say("ui.key.right_click")],
    [say("ui.rig.key.weapon"), "1–9", say("ui.key.wheel")],
    ...(Object.keys(SEAT_KEYS) as Action[]).map((action) => [say(`ui.action.${action}`), keyName(keys[action])]),
    [say("ui.rig.key.screen"), keyName(keys.inventory)],
    [say("ui.rig.key.leave"), keyName(keys.ride)],
  ].map(row);
  const rows = [
    [say("ui.help.walk"), ...[keys.forward, keys.left, keys.back, keys.right].map(keyName)],
    [say("ui.help.look"), say("ui.key.mouse"), say("ui.key.arrows")],
    [say("ui.help.mine"), say("ui.key.left_click")],
    [say("ui.help.place"), say("ui.key.right_click")],
    [say("ui.inventory.hotbar"), "1–9", say("ui.key.wheel")],
    ...actions.map((action) => [say(`ui.action.${action}`), keyName(keys[action])]),
    [say("ui.menu"), "Esc"],
  ].map(row);
  const tips = [...(harm ? SURVIVAL_TIPS : []), ...TIPS].map((tip) => el("p", {}, say(`ui.tip.${tip}`)));
  return {
    name: "help",
    title: say("ui.action.help"),
    content: [
      el(
        "div.columns",
        {},
        el("section", {}, ...rows),
        el("section.tips", {}, el("h3", {}, say("ui.help.space")), ...shipRows, el("hr"), el("div.dim", {}, ...tips)),
        el("section", {}, el("h3", {}, say("ui.rig.help")), ...seatRows, el("p.dim", {}, say("ui.rig.tip"))),
      ),
    ],
  };
}
