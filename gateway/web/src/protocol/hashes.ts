/** A blob's hash as a key: one character for each of its bytes. */

import { HASH_BYTES } from "./messages.gen";

export type Hash = string;

export function splitHashes(bytes: Uint8Array): Hash[] {
  const hashes: Hash[] = [];
  for (let at = 0; at < bytes.length; at += HASH_BYTES) {
    hashes.push(String.fromCharCode(...bytes.subarray(at, at + HASH_BYTES)));
  }
  return hashes;
}

export function joinHashes(hashes: Hash[]): Uint8Array {
  return Uint8Array.from(hashes.join(""), (character) => character.charCodeAt(0));
}
