/** Reads keyboard and mouse while the game, and no screen, has them. */

import type { Keys } from "../crew/crew";
import { type Action, actionOf, type Settings } from "../store/settings";
import type { Steering } from "./physics";

const DEGREES_PER_PIXEL = 0.12;
const ARROW_DEGREES_PER_S = 120;
const DOUBLE_TAP_MS = 280;
const NOTCH_PIXELS = 40;

export class Controls {
  onAction: (action: Action) => void = () => {};
  onLook: (rightDegrees: number, upDegrees: number) => void = () => {};
  /** A hotbar slot, or a step from the selected one. */
  onSelect: (slot: number, isStep: boolean) => void = () => {};
  onDoubleJump: () => void = () => {};
  private readonly held = new Set<string>();
  /** Pressed since the last frame, so that a tap between two frames still counts. */
  private readonly pressed = new Set<string>();
  private wheeledPixels = 0;
  private jumpedMs = -Infinity;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly settings: Settings,
    private readonly isFree: () => boolean,
    private readonly isSeated: () => boolean,
  ) {
    addEventListener("keydown", (event) => this.onKey(event));
    addEventListener("keyup", (event) => this.held.delete(event.code));
    addEventListener("mouseup", (event) => this.held.delete(`Mouse${event.button}`));
    addEventListener("blur", () => this.held.clear());
    addEventListener("mousedown", (event) => this.isLocked && this.press(`Mouse${event.button}`));
    addEventListener("wheel", (event) => this.isLocked && this.onWheel(event));
    addEventListener("mousemove", ({ movementX, movementY }) => {
      const degrees = (DEGREES_PER_PIXEL * settings.mouse) / 100;
      if (this.isLocked) this.onLook(movementX * degrees, movementY * degrees * (settings.invert ? 1 : -1));
    });
    canvas.addEventListener("click", () => this.lock());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  get isLocked(): boolean {
    return document.pointerLockElement === this.canvas;
  }

  lock(): void {
    // Browsers refuse for a moment after Escape; the next click tries again.
    if (!this.isLocked && this.isFree()) Promise.resolve(this.canvas.requestPointerLock?.()).catch(() => {});
  }

  /** Once a frame. */
  read(yawDegrees: () => number, elapsedS: number): Steering & Keys {
    if (!this.isFree()) this.held.clear();
    const isOn = (code: string) => this.held.has(code) || this.pressed.has(code);
    const axis = (plus: string, minus: string) => Number(isOn(plus)) - Number(isOn(minus));
    const turn = ARROW_DEGREES_PER_S * elapsedS;
    // An arrow turns the view unless it has been given another job.
    const arrow = (code: string) => (isOn(code) && !actionOf(this.settings, code, this.isSeated()) ? turn : 0);
    this.onLook(arrow("ArrowRight") - arrow("ArrowLeft"), arrow("ArrowUp") - arrow("ArrowDown"));
    const { keys, autojump } = this.settings;
    const [ahead, right, yaw] = [
      axis(keys.forward, keys.back),
      axis(keys.right, keys.left),
      (yawDegrees() * Math.PI) / 180,
    ];
    const length = Math.hypot(ahead, right) || 1;
    const reading = {
      x: (ahead * Math.sin(yaw) - right * Math.cos(yaw)) / length,
      z: (ahead * Math.cos(yaw) + right * Math.sin(yaw)) / length,
      up: isOn(keys.jump),
      down: isOn(keys.sink),
      autoJump: autojump,
      ...{ ahead, right, brake: isOn(keys.brake), freeLook: isOn(keys.glance) },
      mine: this.held.has("Mouse0"),
      place: this.held.has("Mouse2"),
      minePressed: this.pressed.has("Mouse0"),
      placePressed: this.pressed.has("Mouse2"),
    };
    this.pressed.clear();
    return reading;
  }

  private press(code: string): void {
    this.held.add(code);
    this.pressed.add(code);
  }

  /** A wheel's notch is one event, and a trackpad sends many small ones. */
  private onWheel({ deltaX, deltaY }: WheelEvent): void {
    this.wheeledPixels += deltaY || deltaX;
    if (Math.abs(this.wheeledPixels) < NOTCH_PIXELS) return;
    this.onSelect(Math.sign(this.wheeledPixels), true);
    this.wheeledPixels = 0;
  }

  private onKey(event: KeyboardEvent): void {
    const action =
      actionOf(this.settings, event.code, this.isSeated()) ?? (event.code === "Enter" ? "chat" : undefined);
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (!this.isFree() || isShortcut || event.defaultPrevented) return;
    if (action || event.code.startsWith("Arrow")) event.preventDefault();
    if (event.repeat) return;
    this.press(event.code);
    if (action) this.onAction(action);
    else if (/^Digit[1-9]$/.test(event.code)) this.onSelect(Number(event.code[5]) - 1, false);
    if (action !== "jump") return;
    const isDouble = event.timeStamp - this.jumpedMs < DOUBLE_TAP_MS;
    this.jumpedMs = isDouble ? -Infinity : event.timeStamp;
    if (isDouble) this.onDoubleJump();
  }
}
