/** A model as one geometry, in which each corner names the joint that moves it. */

import { decode } from "@msgpack/msgpack";
import { Box3, BufferAttribute, InstancedBufferGeometry, Vector3 } from "three";
import type { PartType } from "../../packs/definitions";
import { type Joint, jointsOf } from "../../rigs/joints";

/** So many fit in one row of the narrowest texture that WebGL 2 allows. */
const MOST_JOINTS = 600;
/** With the copies of blades and links. */
const MOST_CORNERS = 1_800_000;
/** The arrays of a piece, with their floats to a corner. */
const WIDTHS = { positions: 3, normals: 3, uvs: 2, colours: 3 };
const ATTRIBUTES = { positions: "position", normals: "normal", uvs: "uv", colours: "paint" };

/** Unindexed triangles. Without `colours` they are white; black stands for an instance's own colour. */
export interface Piece {
  part: string;
  positions: Float32Array;
  normals: Float32Array;
  uvs?: Float32Array;
  colours?: Float32Array;
}

export function readPieces(data: Uint8Array): Piece[] {
  // Copied, since a view of floats must be aligned.
  const floats = (bytes: Uint8Array) => new Float32Array(new Uint8Array(bytes).buffer);
  const records = decode(data) as Array<{ part: string } & Record<"positions" | "normals" | "uvs", Uint8Array>>;
  return records.map(({ part, positions, normals, uvs }) => ({
    part,
    positions: floats(positions),
    normals: floats(normals),
    uvs: floats(uvs),
  }));
}

export class Model {
  readonly geometry = new InstancedBufferGeometry();
  readonly joints: Joint[];
  /** By joint, how far across it is, or its largest child. */
  readonly sizes: number[];
  /** No corner is further from its origin, at rest. */
  readonly radius: number;
  /** Of its hull. */
  readonly top: number;
  /** The runs of corners, from the largest part to the smallest. */
  private readonly runs: Array<{ size: number; end: number }> = [];

  constructor(pieces: Piece[], parts: PartType[] = []) {
    const named = new Map<string, Piece[]>();
    for (const piece of pieces) {
      const name = piece.part === "canopy" ? "canopy0" : piece.part;
      named.set(name, [...(named.get(name) ?? []), piece]);
    }
    const parents = new Set(parts.map(({ parent }) => parent));
    this.joints = jointsOf(
      parts.filter(({ name }) => named.has(name) || parents.has(name)),
      MOST_JOINTS,
    );
    const moving = new Set(parts.map(({ name }) => name));
    const hull = [...named].filter(([name]) =>
      named.has("body") ? ["body", "cockpit"].includes(name) : !moving.has(name),
    );
    const bounds = new Map(pieces.map((piece) => [piece, new Box3().setFromArray(piece.positions)]));
    const boundsOf = (some: Piece[] = []) => some.reduce((box, each) => box.union(bounds.get(each) ?? box), new Box3());
    this.sizes = this.joints.map(
      ({ part, track }) => track?.blocks ?? boundsOf(named.get(part.name)).getSize(new Vector3()).length(),
    );
    for (const [n, { parent }] of this.joints.entries())
      if (parent >= 0) this.sizes[parent] = Math.max(this.sizes[parent], this.sizes[n]);
    const drawn = [
      ...hull.flatMap(([, some]) => some).map((piece) => ({ piece, joint: -1, size: Infinity })),
      ...this.joints
        .flatMap(({ part }, joint) =>
          (named.get(part.name) ?? []).map((piece) => ({ piece, joint, size: this.sizes[joint] })),
        )
        .sort((a, b) => b.size - a.size),
    ];
    const all = boundsOf(drawn.map(({ piece }) => piece));
    this.top = Math.max(boundsOf(hull.flatMap(([, some]) => some)).max.y, 0);
    this.radius = all.isEmpty() ? 0 : all.max.max(all.min.negate()).length();
    this.fill(drawn);
  }

  /** How many corners must be drawn to show every part of at least that size. */
  cornersDownTo(size: number): number {
    return this.runs.findLast((run) => run.size >= size)?.end ?? 0;
  }

  private fill(drawn: Array<{ piece: Piece; joint: number; size: number }>): void {
    let corners = 0;
    for (const { piece, size } of drawn) {
      if (corners + piece.positions.length / 3 > MOST_CORNERS) break;
      corners += piece.positions.length / 3;
      this.runs.push({ size, end: corners });
    }
    const starts = [0, ...this.runs.map(({ end }) => end)];
    for (const name of Object.keys(WIDTHS) as Array<keyof typeof WIDTHS>) {
      const floats = new Float32Array(corners * WIDTHS[name]).fill(name === "colours" ? 1 : 0);
      for (const n of this.runs.keys()) floats.set(drawn[n].piece[name] ?? [], starts[n] * WIDTHS[name]);
      this.geometry.setAttribute(ATTRIBUTES[name], new BufferAttribute(floats, WIDTHS[name]));
    }
    const joints = new Float32Array(corners);
    for (const n of this.runs.keys()) joints.fill(drawn[n].joint, starts[n], starts[n + 1]);
    this.geometry.setAttribute("joint", new BufferAttribute(joints, 1));
  }
}
