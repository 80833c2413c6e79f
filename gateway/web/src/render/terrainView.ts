/** Keeps a mesh for each held section, nearest first, placed about the eye so that no seam of the world shows. */

import { Group, Mesh, Sphere, Vector3 } from "three";
import type { Lamp, Meshed } from "../mesh/mesher";
import type { MeshPool } from "../mesh/pool";
import { cutVolume } from "../mesh/volume";
import type { Catalogue } from "../world/catalogue";
import type { Column, Terrain } from "../world/terrain";
import type { Point } from "../world/torus";
import { vectorOf } from "./air";
import { type BlockMaterials, LAMPS, toBuffers } from "./blockMaterials";
import { DoorLeaf } from "./doorLeaf";

const BUDGET_MS = 4;
/** How far under a changed roof the daylight changes. */
const SHADOW_BLOCKS = 20;
const LAMP_SIGHT_BLOCKS = 48;
const BOUNDS = new Sphere(new Vector3(8, 8, 8), 14);

interface Piece {
  column: Column;
  section: number;
  meshes: Mesh[];
  lamps: Lamp[];
  doors: DoorLeaf[];
  isMeshing: boolean;
}

export class TerrainView {
  readonly group = new Group();
  /** Enough of this world is meshed to look at. */
  hasShown = false;
  private terrain: Terrain | null = null;
  private origin: Point = [0, 0, 0];
  private readonly pieces = new Map<Column, Map<number, Piece>>();
  private readonly stale = new Set<Piece>();
  private readonly withDoors = new Set<Piece>();
  private meshing = 0;

  constructor(
    private readonly catalogue: Catalogue,
    private readonly pool: MeshPool,
    private readonly materials: BlockMaterials,
  ) {}

  get backlog(): number {
    return this.stale.size + this.meshing;
  }

  /** Call before any of it has arrived. */
  show(terrain: Terrain): void {
    [this.hasShown, this.terrain] = [this.hasShown && terrain === this.terrain, terrain];
    terrain.onChange = (low, high) => this.markStale(terrain, low, high);
  }

  /** origin: the place in the world that is the scene's zero. */
  update(origin: Point, eye: Point): void {
    const { terrain } = this;
    if (!terrain) return;
    const hasShifted = origin.some((value, n) => value !== this.origin[n]);
    this.origin = origin;
    for (const [column, pieces] of this.pieces) {
      const isHeld = terrain.column(column.cx, column.cz) === column;
      if (isHeld && !hasShifted) continue;
      for (const piece of pieces.values()) {
        if (isHeld) this.place(piece);
        else this.clear(piece, true);
      }
      if (!isHeld) this.pieces.delete(column);
    }
    this.meshStale(terrain, eye);
    this.lightLamps(terrain, eye);
    this.hasShown ||= this.group.children.length > (this.backlog ? 30 : 0);
  }

  /** walkers: the feet of every player. */
  slideDoors(elapsedS: number, walkers: Point[]): void {
    const torus = this.terrain?.torus;
    if (!torus) return;
    for (const piece of this.withDoors) {
      const corner = cornerOf(piece);
      const near = walkers
        .map((feet) => torus.offset(corner, feet))
        .filter((feet) => feet.every((value) => Math.abs(value - 8) < 13));
      for (const door of piece.doors) door.update(elapsedS, torus.offset(this.origin, corner), near);
    }
  }

  private markStale(terrain: Terrain, low: Point, high: Point): void {
    for (let cx = (low[0] - 1) >> 4; cx <= (high[0] + 1) >> 4; cx++) {
      for (let cz = (low[2] - 1) >> 4; cz <= (high[2] + 1) >> 4; cz++) {
        const column = terrain.column(cx, cz);
        if (!column) continue;
        const pieces = this.pieces.get(column) ?? new Map<number, Piece>();
        this.pieces.set(column, pieces);
        for (let section = (low[1] - SHADOW_BLOCKS) >> 4; section <= (high[1] + 1) >> 4; section++) {
          const mayShow = column.chunk(section)?.isEmpty === false || low[1] === high[1];
          if (!pieces.has(section) && mayShow)
            pieces.set(section, { column, section, meshes: [], lamps: [], doors: [], isMeshing: false });
          const piece = pieces.get(section);
          if (piece) this.stale.add(piece);
        }
      }
    }
  }

  private meshStale(terrain: Terrain, eye: Point): void {
    const startedMs = performance.now();
    const ranked = [...this.stale]
      .filter((piece) => !piece.isMeshing)
      .map((piece) => {
        const [x, y, z] = terrain.torus.offset(eye, cornerOf(piece));
        return { piece, distance: Math.hypot(x + 8, y + 8, z + 8) };
      });
    for (const [n, { piece }] of ranked
      .sort((a, b) => a.distance - b.distance)
      .slice(0, this.pool.room)
      .entries()) {
      if (n >= 8 && performance.now() - startedMs > BUDGET_MS) break;
      this.stale.delete(piece);
      [piece.isMeshing, this.meshing] = [true, this.meshing + 1];
      this.pool.mesh(cutVolume(terrain, this.catalogue, piece.column, piece.section), (meshed) =>
        this.take(piece, meshed),
      );
    }
  }

  private take(piece: Piece, meshed: Meshed): void {
    [piece.isMeshing, this.meshing] = [false, this.meshing - 1];
    if (this.pieces.get(piece.column)?.get(piece.section) !== piece) return;
    const slides = new Map(piece.doors.map(({ door, slide }) => [door.place.join(), slide]));
    this.clear(piece, false);
    piece.doors = meshed.doors.map((door) => new DoorLeaf(door, this.materials.solid, slides.get(door.place.join())));
    for (const { mesh } of piece.doors) this.group.add(mesh);
    if (piece.doors.length) this.withDoors.add(piece);
    for (const pass of ["solid", "clear"] as const) {
      const geometry = meshed[pass];
      if (!geometry) continue;
      const mesh = new Mesh(toBuffers(geometry), this.materials[pass]);
      [mesh.geometry.boundingSphere, mesh.matrixAutoUpdate] = [BOUNDS, false];
      piece.meshes.push(mesh);
      this.group.add(mesh);
    }
    piece.lamps = meshed.lamps;
    this.place(piece);
  }

  private place(piece: Piece): void {
    for (const mesh of piece.meshes) {
      mesh.position.set(...(this.terrain?.torus.offset(this.origin, cornerOf(piece)) ?? this.origin));
      mesh.updateMatrix();
    }
  }

  private clear(piece: Piece, forGood: boolean): void {
    for (const mesh of piece.meshes.splice(0)) mesh.removeFromParent().geometry.dispose();
    for (const { mesh } of piece.doors.splice(0)) mesh.removeFromParent().geometry.dispose();
    this.withDoors.delete(piece);
    if (forGood) this.stale.delete(piece);
  }

  private lightLamps(terrain: Terrain, eye: Point): void {
    const near: Array<{ place: Vector3; colour: number; distance: number }> = [];
    const from = new Vector3(...terrain.torus.offset(this.origin, eye));
    for (const pieces of this.pieces.values()) {
      for (const { lamps, meshes } of pieces.values()) {
        if (!lamps.length || !meshes.length || meshes[0].position.distanceTo(from) > LAMP_SIGHT_BLOCKS + 28) continue;
        for (const { place, colour } of lamps) {
          const at = new Vector3(...place).add(meshes[0].position);
          near.push({ place: at, colour, distance: at.distanceTo(from) });
        }
      }
    }
    near.sort((a, b) => a.distance - b.distance);
    // Each fades out before a nearer one takes its place.
    const reach = Math.min(near[LAMPS]?.distance ?? Infinity, LAMP_SIGHT_BLOCKS);
    const lit = near.slice(0, LAMPS).filter(({ distance }) => distance < reach);
    const { lampPlaces, lampColours, lampCount } = this.materials.uniforms;
    for (const [n, { place, colour, distance }] of lit.entries()) {
      lampPlaces.value[n].copy(place);
      lampColours.value[n].copy(vectorOf(colour)).multiplyScalar(Math.min((4 * (reach - distance)) / reach, 1));
    }
    lampCount.value = lit.length;
  }
}

function cornerOf({ column, section }: Piece): Point {
  return [column.cx * 16, section * 16, column.cz * 16];
}
