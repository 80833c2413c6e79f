/** Builds a small model out of coloured boxes. */

import { BoxGeometry, type BufferGeometry, Float32BufferAttribute } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { channelsOf } from "../mesh/looks";

/** Its centre, its size, a colour, and a number that the model's shader gives a meaning. */
export type Part = [
  x: number,
  y: number,
  z: number,
  wide: number,
  tall: number,
  deep: number,
  colour: number,
  role: number,
];

/** With the attribute `paint`: the colour, and the role. */
export function modelOf(parts: Part[]): BufferGeometry {
  return mergeGeometries(
    parts.map(([x, y, z, wide, tall, deep, colour, role]) => {
      const box = new BoxGeometry(wide, tall, deep).translate(x, y, z).deleteAttribute("uv");
      const paint = [...channelsOf(colour).map((channel) => channel / 255), role];
      return box.setAttribute("paint", new Float32BufferAttribute(new Array(24).fill(paint).flat(), 4));
    }),
  );
}
