/** What a hosted server asks beside a name: its password, or a token from its identity provider. */

import { newToken } from "../store/identity";

export interface Demands {
  password: boolean;
  jwt: "unused" | "optional" | "required";
  sign_in_url: string | null;
}

/** They last as long as the tab. A browser that forbids storage asks again after a reload. */
const kept = new Map<string, string>();

export function recall(key: "password" | "jwt" | "state"): string {
  try {
    return kept.get(key) ?? sessionStorage.getItem(`starshard.${key}`) ?? "";
  } catch {
    return "";
  }
}

export function keep(key: "password" | "jwt" | "state", value: string): void {
  kept.set(key, value);
  try {
    sessionStorage.setItem(`starshard.${key}`, value);
  } catch {}
}

export function signIn(url: string): void {
  const address = new URL(url);
  keep("state", newToken());
  address.searchParams.set("state", recall("state"));
  address.searchParams.set("nonce", recall("state"));
  location.assign(address);
}

/** Only the answer to our own request counts: a stranger's link must not tie this browser's name to their identity. */
export function takeSignIn(): void {
  const answer = new URLSearchParams(location.hash.slice(1));
  if (!answer.has("id_token")) return;
  history.replaceState(null, "", location.pathname + location.search);
  if (recall("state") && answer.get("state") === recall("state")) keep("jwt", answer.get("id_token") ?? "");
  keep("state", "");
}
