/** The settings, which take effect as they are changed. */

import { recoveryCode } from "../store/identity";
import { type Action, bindKey, RANGES, SEAT_KEYS, type Settings, SWITCHES, settingsFrom } from "../store/settings";
import type { Chat } from "./chat";
import { button, el, fill } from "./dom";
import { keyName } from "./keyNames";
import type { PackForm } from "./packForm";
import type { Screen } from "./screens";
import { say } from "./words";

/** Escape and the keys of shortcuts belong to the browser, and digits to the hotbar. */
const RESERVED = /^(Escape|Digit[1-9]|(Meta|Control|Alt).*|)$/;

export function settingsScreen(
  settings: Settings,
  token: string,
  chat: Chat,
  packForm: PackForm,
  onChange: () => void,
): Screen {
  const [general, keys] = [el("section"), el("section.keys")];
  const drawKeys = (focused?: Action) => {
    const rows = (Object.keys(settings.keys) as Action[]).map((action) => {
      const key = button(keyName(settings.keys[action]), () => {
        key.textContent = say("ui.settings.press");
        key.onblur = () => drawKeys();
        key.onkeydown = (event) => {
          event.preventDefault();
          if (!RESERVED.test(event.code)) bindKey(settings, action, event.code);
          key.onblur = null;
          onChange();
          drawKeys(action);
        };
      });
      key.name = action;
      return el("div.row", {}, say(`ui.action.${action}`), key);
    });
    const seated = rows.splice(-Object.keys(SEAT_KEYS).length);
    fill(keys, el("h3", {}, say("ui.settings.keys")), ...rows, el("h3", {}, say("ui.rig.help")), ...seated);
    keys.querySelector<HTMLElement>(`[name=${focused}]`)?.focus();
  };
  const draw = () => {
    const reset = () => {
      Object.assign(settings, settingsFrom(null));
      onChange();
      draw();
    };
    const code = el(
      "div",
      {},
      button(say("ui.settings.show_code"), () => fill(code, el("code", {}, recoveryCode(token)))),
    );
    const unblock = (name: string) => {
      chat.setBlocked(name, false);
      draw();
    };
    const blocked = [...chat.blocked].map((name) =>
      el(
        "div.row",
        {},
        el("bdi", {}, name),
        button(say("ui.player.unblock"), () => unblock(name)),
      ),
    );
    fill(
      general,
      ...(Object.keys(RANGES) as Array<keyof typeof RANGES>).map((name) => slider(settings, name, onChange)),
      ...(Object.keys(SWITCHES) as Array<keyof typeof SWITCHES>).map((name) => toggle(settings, name, onChange)),
      button(say("ui.settings.reset"), reset),
      el("h3", {}, say("ui.recovery")),
      el("p.dim", {}, say("ui.settings.about_code")),
      code,
      ...packForm.content,
      blocked.length > 0 && el("h3", {}, say("ui.settings.blocked")),
      ...blocked,
    );
    drawKeys();
  };
  draw();
  return { name: "settings", title: say("ui.settings"), content: [el("div.columns", {}, general, keys)] };
}

function slider(settings: Settings, name: keyof typeof RANGES, onChange: () => void): HTMLElement {
  const { min, max, step } = RANGES[name];
  const input = el("input", {
    type: "range",
    name,
    min: `${min}`,
    max: `${max}`,
    step: `${step}`,
    value: `${settings[name]}`,
  });
  const shown = el("output", {}, input.value);
  input.oninput = () => fill(shown, input.value);
  input.onchange = () => {
    settings[name] = input.valueAsNumber;
    onChange();
  };
  return el("label.row", {}, el("span.label", {}, say(`ui.settings.${name}`)), input, shown);
}

function toggle(settings: Settings, name: keyof typeof SWITCHES, onChange: () => void): HTMLElement {
  const input = el("input", { type: "checkbox", name, checked: settings[name] });
  input.onchange = () => {
    settings[name] = input.checked;
    onChange();
  };
  return el("label.row", {}, say(`ui.settings.${name}`), input);
}
