/** What holds for all players: announcements, maintenance, the rules; and clearing up after load tests. */

import { type Child, el } from "../../src/ui/dom";
import { call, get, may } from "../api";
import { action, card, choice, field, form, hint, live, type Values } from "../widgets";

export interface Policy {
  maintenance: string;
  maintenance_note: string;
  allow_list: boolean;
  greeting: string;
  preset: string;
  rules: Record<string, boolean | number | string>;
  rule_choices: Record<string, string[]>;
}

const MODES = [["off"], ["closed", "closed: nobody new gets in"], ["cleared", "cleared: all but admins are sent out"]];

export function server(): Child[] {
  const announce = (values: Values) => call("POST", "announcements", values).then(() => "Announced.");
  const clear = async () => {
    const { accounts, cells_restored } = await call<Record<string, number>>("DELETE", "load-tests");
    return `Erased ${accounts} accounts, and restored ${cells_restored} cells.`;
  };
  return [
    may("moderate") && card("Announcement", form("Announce", announce, line("To all who are online", "text"))),
    live(
      () => get<Policy>("policy"),
      (policy) => [el("fieldset", { disabled: !may("operate") }, ...settings(policy))],
    ),
    may("operate") &&
      card(
        "Load tests",
        hint("Rolls back the edits of the accounts that were made with the load-test token, and erases them."),
        action("Clear up", clear, "Erase every load-test account, and roll back its edits?"),
      ),
  ];
}

function line(label: string, name: string, value = ""): HTMLElement {
  return field(label, name, { value, maxLength: 500, size: 60 });
}

function settings(policy: Policy): Child[] {
  const save = (changes: object) => call("PATCH", "policy", changes).then(() => "Saved.");
  const rules = Object.keys(policy.rules);
  const tick = (label: string, name: string, checked: boolean) => field(label, name, { type: "checkbox", checked });
  const control = (rule: string) => {
    const [label, value] = [rule.replace("_", " "), policy.rules[rule]];
    if (typeof value === "boolean") return tick(label, rule, value);
    if (typeof value === "number")
      return field(label, rule, { type: "number", value: `${value}`, min: "0", step: "any", required: true });
    if (!(rule in policy.rule_choices)) return field(label, rule, { value, placeholder: "ids, with commas", size: 40 });
    const options = policy.rule_choices[rule].map((each) => [each]);
    return choice(label, rule, options, value);
  };
  const chosen = (values: Values, rule: string) =>
    typeof policy.rules[rule] === "boolean" ? rule in values : values[rule];
  return [
    card(
      "Maintenance",
      form(
        "Save",
        save,
        choice("Mode", "maintenance", MODES, policy.maintenance),
        line("They are told", "maintenance_note", policy.maintenance_note),
      ),
    ),
    card(
      "Entry",
      form(
        "Save",
        (values) => save({ greeting: values.greeting, allow_list: "allow_list" in values }),
        line("Greeting at each login", "greeting", policy.greeting),
        tick("Only those on the allow list", "allow_list", policy.allow_list),
      ),
    ),
    card(
      "Rules",
      hint(`The preset is ${policy.preset}. Open worlds take up a change within 3 s.`),
      form(
        "Save",
        (values) => save({ rules: Object.fromEntries(rules.map((rule) => [rule, chosen(values, rule)])) }),
        ...rules.map(control),
      ),
    ),
  ];
}
