/** What is printed on the key in a given place. */

import type { Action, Settings } from "../store/settings";
import { say } from "./words";

const printed = new Map<string, string>();

/** Some browsers tell the whole layout. In the others it is learnt from the keys that are pressed. */
export async function learnLayout(): Promise<void> {
  addEventListener("keydown", ({ code, key, shiftKey, altKey }) => {
    if (code && key?.length === 1 && !shiftKey && !altKey) printed.set(code, key);
  });
  const { keyboard } = navigator as { keyboard?: { getLayoutMap(): Promise<Map<string, string>> } };
  for (const [code, key] of (await keyboard?.getLayoutMap().catch(() => null)) ?? []) printed.set(code, key);
}

/** By action, to fill the blanks of a text. */
export function keyNames({ keys }: Settings): Record<Action, string> {
  return Object.fromEntries(Object.entries(keys).map(([action, code]) => [action, keyName(code)])) as Record<
    Action,
    string
  >;
}

export function keyName(code: string): string {
  if (code === "Space") return say("ui.key.space");
  if (code.startsWith("Shift")) return say("ui.key.shift");
  const key = printed.get(code) ?? code.replace(/^(Key|Digit)/, "");
  return key.length === 1 && key !== "ß" ? key.toUpperCase() : key;
}
