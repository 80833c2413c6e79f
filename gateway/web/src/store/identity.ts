/** The secret tokens that own this browser's names, and the recovery code that spells one out. */

import { loadList, save } from "./saved";

export interface Identity {
  name: string;
  token: string;
}

/** Crockford's base 32: no two of its letters look alike. */
const ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const TOKEN_LETTERS = 24;

export function newToken(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(TOKEN_LETTERS)), (byte) => ALPHABET[byte % 32]).join("");
}

export function recoveryCode(token: string): string {
  return token.replace(/(.{4})(?=.)/g, "$1-");
}

/** As people type or paste it: in any case, with any separators, and with O, I or L for 0 and 1. */
export function readRecoveryCode(typed: string): string | null {
  const letters = typed
    .normalize("NFKC")
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
  const token = letters.replace(/O/g, "0").replace(/[IL]/g, "1");
  return token.length === TOKEN_LETTERS && [...token].every((letter) => ALPHABET.includes(letter)) ? token : null;
}

/** The latest to have played first. */
export function knownIdentities(): Identity[] {
  return (loadList("identities") as Identity[]).filter((each) => typeof each?.name === "string" && each.token);
}

/**
 * A name's own token, or else the one that this browser gives to all new names. That one is saved before it is first
 * sent, so no lost reply or closed tab can leave a name bound to a token that nobody has.
 */
export function tokenFor(name: string): string {
  const known = knownIdentities().find((each) => isSameName(each.name, name));
  if (known) return known.token;
  const [spare = newToken()] = loadList("spare") as string[];
  save("spare", [spare]);
  return spare;
}

/** Call once the server has accepted it. Returns whether it could be saved. */
export function remember(identity: Identity): boolean {
  const others = knownIdentities().filter((each) => !isSameName(each.name, identity.name));
  const isSaved = save("identities", [identity, ...others]);
  if (isSaved && loadList("spare")[0] === identity.token) save("spare", []);
  return isSaved;
}

function isSameName(one: string, other: string): boolean {
  const fold = (name: string) => name.normalize("NFKC").trim().toUpperCase().toLowerCase();
  return fold(one) === fold(other);
}
