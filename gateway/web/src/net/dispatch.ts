/** Hands each message from the server to those who have asked for its type, in the order that they asked. */

import type { State } from "../protocol/messages.gen";

export type StateOf<T extends State["type"]> = Extract<State, { type: T }>;

export class Dispatch {
  private readonly listeners = new Map<string, Array<(message: never) => void>>();

  on<T extends State["type"]>(type: T, listener: (message: StateOf<T>) => void): void {
    this.listeners.set(type, [...(this.listeners.get(type) ?? []), listener]);
  }

  emit(message: State): void {
    for (const listener of this.listeners.get(message.type) ?? []) listener(message as never);
  }
}
