/** Keeps a login on a socket: dials each gateway in turn, notices silence, and resumes. */

import { decodeFrame, encodeIntent } from "../protocol/codec";
import type { Goodbye, Hello, Intent, State } from "../protocol/messages.gen";
import type { Dispatch } from "./dispatch";

const PING_MS = 1_000;
const QUIET_MS = 1_500;
const SILENCE_MS = 12_000;
const FIRST_BACKOFF_MS = 100;
const LONGEST_BACKOFF_MS = 3_000;
const FINAL = ["replaced", "banned", "kicked"];

export class Line {
  isOnline = false;
  pingMs: number | null = null;
  /** The socket has gone. With `willRetry` false, that is the end. */
  onLost: (goodbye: Goodbye | null, willRetry: boolean) => void = () => {};
  private socket: WebSocket | null = null;
  private otherUrls: string[] = [];
  private url = "";
  private login = 0;
  private failures = 0;
  private awaitedSinceMs: number | null = null;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly homeUrl: string,
    private readonly greeting: () => Omit<Hello, "resume">,
    private readonly dispatch: Dispatch,
  ) {}

  /** Its socket may be dead, though it is too early to give it up. */
  get isQuiet(): boolean {
    return this.awaitedSinceMs !== null && performance.now() - this.awaitedSinceMs > QUIET_MS;
  }

  /** Also to send a changed greeting: the login carries on. */
  dial(url = this.homeUrl): void {
    this.hangUp();
    const socket = new WebSocket(url);
    [this.socket, this.url, this.awaitedSinceMs] = [socket, url, performance.now()];
    socket.binaryType = "arraybuffer";
    socket.onopen = () => socket.send(encodeIntent({ ...this.greeting(), resume: this.login }));
    socket.onclose = () => this.lose(null);
    socket.onmessage = (event) => {
      this.awaitedSinceMs = null;
      try {
        for (const message of decodeFrame(new Uint8Array(event.data))) if (this.socket === socket) this.take(message);
      } catch (error) {
        this.lose(null); // the rest of the frame is gone, and only a new visit makes up for it
        throw error;
      }
    };
    this.timer = setTimeout(() => this.watch(), PING_MS);
  }

  hangUp(): void {
    clearTimeout(this.timer);
    if (this.socket) {
      this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
      this.socket.close();
    }
    [this.socket, this.isOnline, this.pingMs] = [null, false, null];
  }

  send(intent: Intent): void {
    if (this.isOnline && this.socket?.readyState === WebSocket.OPEN) this.socket.send(encodeIntent(intent));
  }

  private take(message: State): void {
    if (message.type === "welcome") [this.login, this.isOnline, this.failures] = [message.login, true, 0];
    else if (message.type === "gateways") this.otherUrls = message.urls.filter(mayDial);
    else if (message.type === "pong") this.pingMs = stamp() - message.nonce;
    if (message.type === "goodbye") this.lose(message);
    else this.dispatch.emit(message);
  }

  /** Silence counts from a ping and not from the last frame, since a hidden tab's timers run late. */
  private watch(): void {
    const patienceMs = this.isOnline ? SILENCE_MS : 2.5 * SILENCE_MS;
    if (this.awaitedSinceMs !== null && performance.now() - this.awaitedSinceMs > patienceMs) {
      this.lose(null);
      return;
    }
    this.awaitedSinceMs ??= performance.now();
    this.send({ type: "ping", nonce: stamp() });
    this.timer = setTimeout(() => this.watch(), PING_MS);
  }

  private lose(goodbye: Goodbye | null): void {
    this.hangUp();
    const willRetry = !goodbye || (goodbye.retry_after_s !== null && !FINAL.includes(goodbye.reason));
    if (willRetry) {
      // Jittered, so that the players of a lost gateway do not all come back in the same instant.
      const backoffMs = Math.min(FIRST_BACKOFF_MS * 2 ** this.failures++, LONGEST_BACKOFF_MS) * (1 - Math.random() / 2);
      const urls = [...new Set([this.homeUrl, ...this.otherUrls])];
      const next = urls[(urls.indexOf(this.url) + 1) % urls.length];
      this.timer = setTimeout(() => this.dial(next), Math.max(backoffMs, 1000 * (goodbye?.retry_after_s ?? 0)));
    }
    this.onLost(goodbye, willRetry);
  }
}

function stamp(): number {
  return Math.floor(performance.now()) % 2 ** 31;
}

/** A browser throws on a plain socket from a secure page. */
function mayDial(url: string): boolean {
  return URL.canParse(url) && (url.startsWith("wss:") || location.protocol === "http:");
}
