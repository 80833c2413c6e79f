/** Plain solids in one colour, from which models are made in code. */

import { BoxGeometry, type BufferGeometry, CylinderGeometry, Quaternion, Vector3 } from "three";
import { ConvexGeometry } from "three/addons/geometries/ConvexGeometry.js";
import { channelsOf } from "../../mesh/looks";
import type { Point } from "../../world/torus";
import { roll } from "../patterns";
import type { Piece } from "./model";

const FURTHEST = 500;

export type Solid = Omit<Piece, "part">;
/** A cut across a body: where along it, the height of its middle, and half of its width and height. */
export type Rib = [z: number, y: number, wide: number, tall: number];

export function solidOf(geometry: BufferGeometry, colour: number): Solid {
  const { position, normal } = (geometry.index ? geometry.toNonIndexed() : geometry).attributes;
  const channels = channelsOf(colour);
  return {
    positions: position.array as Float32Array,
    normals: normal.array as Float32Array,
    colours: Float32Array.from(position.array, (_, n) => channels[n % 3] / 255),
  };
}

export function block(at: Point, size: Point, colour: number): Solid {
  return solidOf(new BoxGeometry(...size).translate(...at), colour);
}

export function rod(from: Point, to: Point, radius: number, colour: number, sides = 8, endRadius = radius): Solid {
  const way = new Vector3(...to).sub(new Vector3(...from));
  const geometry = new CylinderGeometry(endRadius, radius, way.length(), sides).translate(0, way.length() / 2, 0);
  const turn = new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), way.normalize());
  return solidOf(geometry.applyQuaternion(turn).translate(...from), colour);
}

/** What a sheet would cover that was stretched round the points. */
export function wrap(points: Point[], colour: number): Solid {
  // A pack's figures can put them all in one plane, where the library finds no hull.
  const shaken = points.map((point, n) =>
    new Vector3(...point)
      .clampScalar(-FURTHEST, FURTHEST)
      .addScaledVector(new Vector3(roll(1, n), roll(2, n), roll(3, n)), 1e-3),
  );
  return solidOf(new ConvexGeometry(shaken), colour);
}

/** Round ribs of eight sides. bevel: from 0 for square ones to 1 for diamonds. */
export function body(ribs: Rib[], colour: number, bevel = 0.5, x = 0): Solid {
  const corners = ribs.flatMap(([z, y, wide, tall]) =>
    [-1, 1].flatMap((across) =>
      [-1, 1].flatMap((up): Point[] => [
        [x + across * wide, y + up * tall * (1 - bevel), z],
        [x + across * wide * (1 - bevel), y + up * tall, z],
      ]),
    ),
  );
  return wrap(corners, colour);
}

/** A wing or a fin, between the leading corners of its root and its tip. */
export function foil(root: Point, rootChord: number, tip: Point, tipChord: number, colour: number): Solid {
  const axis = Math.abs(tip[0] - root[0]) > Math.abs(tip[1] - root[1]) ? 1 : 0;
  const section = ([x, y, z]: Point, chord: number): Point[] => {
    const thickest: Point = [x, y, z - 0.3 * chord];
    const sides = [-1, 1].map((side) => thickest.with(axis, thickest[axis] + side * (0.02 + 0.035 * chord)) as Point);
    return [[x, y, z], ...sides, [x, y, z - chord]];
  };
  return wrap([...section(root, rootChord), ...section(tip, tipChord)], colour);
}

export function bothSides<T>(make: (side: number) => T[]): T[] {
  return [...make(1), ...make(-1)];
}

export function piecesOf(part: string, ...solids: Solid[]): Piece[] {
  return solids.map((solid) => ({ ...solid, part }));
}
