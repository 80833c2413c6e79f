/** Meshes volumes off the main thread, in the order that they come. */

import type { Look } from "./looks";
import { mesh } from "./mesher";
import type { Volume } from "./volume";

let looks: Look[] = [];

self.onmessage = ({ data }: MessageEvent<Look[] | Volume>) => {
  if (Array.isArray(data)) {
    looks = data;
    return;
  }
  const meshed = mesh(data, looks);
  const arrays = [meshed.solid, meshed.clear, ...meshed.doors.map(({ geometry }) => geometry)].flatMap((geometry) =>
    Object.values(geometry ?? {}),
  );
  self.postMessage(meshed, { transfer: arrays.map((array) => array.buffer) });
};
