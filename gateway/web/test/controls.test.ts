import { afterEach, expect, test, vi } from "vitest";
import { Controls } from "../src/play/controls";
import { bindKey, settingsFrom } from "../src/store/settings";

afterEach(() => vi.unstubAllGlobals());

/** Which way the view goes, rightwards and upwards, when a key is pressed while another is bound to sinking. */
function lookOn(code: string, sink: string): number[] {
  const [page, settings] = [new EventTarget(), settingsFrom(null)];
  vi.stubGlobal("addEventListener", page.addEventListener.bind(page));
  bindKey(settings, "sink", sink);
  const controls = new Controls(
    page as HTMLCanvasElement,
    settings,
    () => true,
    () => false,
  );
  let look: number[] = [];
  controls.onLook = (...degrees) => {
    look = degrees.map(Math.sign);
  };
  page.dispatchEvent(Object.assign(new Event("keydown"), { code }));
  controls.read(() => 0, 0.1);
  return look;
}

test.each([
  ["ArrowLeft", "ArrowRight", [-1, 0]],
  ["ArrowRight", "ArrowLeft", [1, 0]],
  ["ArrowUp", "ArrowDown", [0, 1]],
  ["ArrowDown", "ArrowUp", [0, -1]],
])("%s turns the view unless it has another job itself", (arrow, opposite, way) => {
  expect(lookOn(arrow, opposite)).toEqual(way);
  expect(lookOn(arrow, arrow)).toEqual([0, 0]);
});
