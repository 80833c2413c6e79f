/** What is printed on the key in a given place. */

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

export function keyName(code: string): string {
  if (code === "Space") return say("ui.key.space");
  if (code.startsWith("Shift")) return say("ui.key.shift");
  const key = printed.get(code) ?? code.replace(/^(Key|Digit)/, "");
  return key.length === 1 && key !== "ß" ? key.toUpperCase() : key;
}
