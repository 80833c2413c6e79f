/** The forms that a block can take within its cell: faces to draw, and boxes to collide with. */

import { SHAPES } from "../protocol/messages.gen";
import type { Point } from "./torus";

export type Box = [low: Point, high: Point];
/** Three or four corners, anticlockwise from outside. */
export type Face = Point[];
export interface Form {
  faces: Face[];
  boxes: Box[];
}

const ROUND = 12;

function box(x0: number, y0: number, z0: number, x1: number, y1: number, z1: number): Box {
  return [
    [x0, y0, z0],
    [x1, y1, z1],
  ];
}

/** With the top of its near side (low z) at `nearY`, which makes a wedge if that is its floor. */
function facesOf([[x0, y0, z0], [x1, y1, z1]]: Box, nearY = y1): Face[] {
  const corner = (n: number): Point => [n & 1 ? x1 : x0, n & 2 ? (n & 4 ? y1 : nearY) : y0, n & 4 ? z1 : z0];
  const sides = ["1375", "0462", "2673", "0154", "4576", "0231"];
  return sides.map((side) => [...side].map((n) => corner(Number(n))));
}

function ofBoxes(...boxes: Box[]): Form {
  return { faces: boxes.flatMap((each) => facesOf(each)), boxes };
}

function wedge(height: number): Form {
  const boxes = [0, 1, 2, 3].map((step) => box(0, 0, step / 4, 1, (height * (step + 1)) / 4, 1));
  return { faces: facesOf(box(0, 0, 0, 1, height, 1), 0), boxes };
}

/** An outline of radius and height, from the bottom up, turned about the cell's axis. */
function lathed(outline: Array<[number, number]>, boxes: Box[], sides = ROUND): Form {
  const at = ([radius, y]: [number, number], side: number): Point => {
    const angle = ((side + 0.5) * 2 * Math.PI) / sides;
    return [0.5 + radius * Math.sin(angle), y, 0.5 + radius * Math.cos(angle)];
  };
  const faces = outline
    .slice(1)
    .flatMap((upper, n) =>
      Array.from({ length: sides }, (_, side) => [
        at(outline[n], side),
        at(outline[n], side + 1),
        at(upper, side + 1),
        at(upper, side),
      ]),
    );
  return { faces, boxes };
}

function arc(from: number, centreY: number, height: number): Array<[number, number]> {
  const angles = Array.from({ length: 4 - from }, (_, n) => ((from + n) * Math.PI) / 6);
  return angles.map((angle) => [Math.cos(angle) / 2, centreY + height * Math.sin(angle)]);
}

const WHOLE = box(0, 0, 0, 1, 1, 1);
const PEAK = [box(0, 0, 0, 1, 0.4, 1), box(0.25, 0, 0.25, 0.75, 0.9, 0.75)];
// biome-ignore format: a table
const UPRIGHT: Record<string, Form> = {
  cube: ofBoxes(WHOLE),
  slab: ofBoxes(box(0, 0, 0, 1, 0.5, 1)),
  pyramid: lathed([[0, 0], [Math.SQRT1_2, 0], [0, 1]], PEAK, 4),
  dome: lathed([[0, 0], ...arc(0, 0, 0.5)], [box(0.1, 0, 0.1, 0.9, 0.5, 0.9)]),
  sphere: lathed(arc(-3, 0.5, 0.5), [box(0.1, 0, 0.1, 0.9, 1, 0.9)]),
  ramp: wedge(1),
  stairs: ofBoxes(box(0, 0, 0, 1, 0.5, 1), box(0, 0.5, 0.5, 1, 1, 1)),
  cone: lathed([[0, 0], [0.5, 0], [0, 1]], PEAK),
  cylinder: lathed([[0, 0], [0.5, 0], [0.5, 1], [0, 1]], [box(0.05, 0, 0.05, 0.95, 1, 0.95)]),
  panel: ofBoxes(box(0, 0, 0, 1, 0.125, 1)),
  post: ofBoxes(box(0.375, 0, 0.375, 0.625, 1, 0.625)),
  beam: ofBoxes(box(0.25, 0.25, 0, 0.75, 0.75, 1)),
  low_ramp: wedge(0.5),
  quarter_cube: ofBoxes(box(0, 0, 0, 0.5, 0.5, 0.5)),
};

/** Each takes +y to one of the up faces, in the protocol's order. */
const TILTS: Array<(point: Point) => Point> = [
  (point) => point,
  ([x, y, z]) => [1 - x, 1 - y, z],
  ([x, y, z]) => [y, 1 - x, z],
  ([x, y, z]) => [1 - y, x, z],
  ([x, y, z]) => [x, 1 - z, y],
  ([x, y, z]) => [x, z, 1 - y],
];

const forms = new Map<number, Form>();

/** facing: 4 * up face + quarter turns, each of which takes +z to +x. */
export function formOf(shape: number, facing: number): Form {
  let form = forms.get(shape * 32 + facing);
  if (!form) {
    const place = ([x, y, z]: Point): Point => {
      for (let turn = 0; turn < facing % 4; turn++) [x, z] = [z, 1 - x];
      return (TILTS[facing >> 2] ?? TILTS[0])([x, y, z]);
    };
    const { faces, boxes } = UPRIGHT[SHAPES[shape]] ?? UPRIGHT.cube;
    const bound = (pick: typeof Math.min, [a, b]: Point[]) => a.map((value, axis) => pick(value, b[axis])) as Point;
    form = {
      faces: faces.map((face) => face.map(place)).filter((face) => Math.hypot(...normalOf(face)) > 0),
      boxes: boxes.map((each) => [bound(Math.min, each.map(place)), bound(Math.max, each.map(place))]),
    };
    forms.set(shape * 32 + facing, form);
  }
  return form;
}

/** From its diagonals, so two of its corners may coincide. Zero if it has no area. */
export function normalOf([a, b, c, d = a]: Face): Point {
  const [u, v] = [c.map((value, n) => value - a[n]), d.map((value, n) => value - b[n])];
  const cross = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
  const length = Math.hypot(...cross);
  return cross.map((value) => (length > 1e-9 ? value / length : 0)) as Point;
}
