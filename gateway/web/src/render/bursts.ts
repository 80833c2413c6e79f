/** Lights that come and fade: shots, the spheres of gadgets, and the ores that a pulse has found. */

import {
  BoxGeometry,
  type BufferGeometry,
  Color,
  DoubleSide,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  SphereGeometry,
  Vector3,
} from "three";
import type { Game } from "../game";
import type { Flash, Ores, Struck } from "../protocol/messages.gen";
import type { Other } from "../world/others";
import type { Point } from "../world/torus";

const MOST = 48;
const [SHOT_S, BEAM_S, FLASH_S, ORES_S] = [0.2, 0.3, 0.7, 15];
const FLASH_COLOURS: Record<string, number> = {
  pulse: 0xffb84a,
  heal: 0x58e0a0,
  freeze: 0x9fe3ff,
  blast: 0xff8040,
  beam: 0x9b7bff,
};
const MACHINE_SHOT = 0xff3a28;
const [SPHERE, ROD, NUGGET] = [
  new SphereGeometry(1, 24, 12),
  new BoxGeometry(0.025, 0.025, 1).translate(0, 0, 0.5),
  new BoxGeometry(0.45, 0.45, 0.45),
];

interface Burst {
  mesh: Mesh<BufferGeometry, MeshBasicMaterial>;
  at: Point;
  lifeS: number;
  ageS: number;
  opacity: number;
  /** What it swells to, if it does. */
  radius?: number;
}

export class Bursts {
  readonly group = new Group();
  private readonly bursts = new Set<Burst>();
  /** Kept, since a shader is compiled anew once its last material has gone. */
  private readonly spare: MeshBasicMaterial[] = [];

  constructor(private readonly game: Game) {
    const { dispatch } = game.session;
    dispatch.on("flash", (flash) => this.flash(flash));
    dispatch.on("ores", (ores) => this.mark(ores));
    dispatch.on("struck", (struck) => this.showShot(struck));
    dispatch.on("entered", () => {
      for (const burst of this.bursts) this.end(burst);
    });
    game.encounters.onBlow.push(({ item }, blocks) => {
      if (item?.icon !== "gun") return;
      const [{ eye }, [x, y, z]] = [game.walker, game.walker.gaze];
      const muzzle: Point = [eye[0] + 0.8 * x - 0.3 * z, eye[1] + 0.8 * y - 0.22, eye[2] + 0.8 * z + 0.3 * x];
      this.shoot(muzzle, [eye[0] + blocks * x, eye[1] + blocks * y, eye[2] + blocks * z], item.colour);
    });
  }

  update(elapsedS: number, origin: Point): void {
    for (const burst of this.bursts) {
      const { mesh, at, radius } = burst;
      const share = burst.ageS / burst.lifeS;
      // After it has been seen once, however slow the frames.
      burst.ageS += elapsedS;
      mesh.position.set(...this.game.streaming.terrain.torus.offset(origin, at));
      mesh.material.opacity = burst.opacity * (1 - share ** 3);
      if (radius) mesh.scale.setScalar(radius * (1 - 0.9 * (1 - share) ** 3));
      if (share >= 1) this.end(burst);
    }
  }

  private flash({ effect, at, radius }: Flash): void {
    this.flare(at, Math.max(radius, 1), FLASH_COLOURS[effect] ?? 0xffffff, effect === "blast" ? 0.6 : 0.25);
  }

  private mark({ cells }: Ores): void {
    if (!cells.length) return;
    const [{ catalogue, streaming }, [[x, y, z]]] = [this.game, cells];
    const mesh = new InstancedMesh(NUGGET, this.paint(0xffffff, false), cells.length);
    for (const [n, cell] of cells.entries()) {
      mesh.setMatrixAt(
        n,
        new Matrix4().setPosition(...streaming.terrain.torus.offset([x, y, z], cell.slice(0, 3) as Point)),
      );
      mesh.setColorAt(n, new Color(catalogue.block(cell[3]).colour).addScalar(0.15));
    }
    this.begin({ mesh, at: [x + 0.5, y + 0.5, z + 0.5], lifeS: ORES_S, opacity: 0.7 });
  }

  /** The player's own shots have shown already. */
  private showShot({ entity, by, weapon }: Struck): void {
    const { others, survey, catalogue, session, walker } = this.game;
    const [shooter, victim, item] = [others.all.get(by), others.all.get(entity), catalogue.items.get(weapon ?? "")];
    const middleOf = (other: Other) =>
      other.position.with(1, other.position[1] + 0.7 * survey.heightOf(other)) as Point;
    const to =
      entity === session.entered?.entity
        ? (walker.eye.with(1, walker.eye[1] - 0.5) as Point)
        : victim && middleOf(victim);
    if (shooter && to && (shooter.kind === "machine" || item?.icon === "gun"))
      this.shoot(middleOf(shooter), to, item?.colour ?? MACHINE_SHOT);
  }

  /** It swells and fades. */
  flare(at: Point, radius: number, colour: number, opacity: number, geometry: BufferGeometry = SPHERE): void {
    const lifeS = geometry === SPHERE ? FLASH_S : 2 * FLASH_S;
    this.begin({ mesh: new Mesh(geometry, this.paint(colour, true)), at, radius, lifeS, opacity });
  }

  /** width: in those of a pistol's shot. */
  shoot(from: Point, to: Point, colour: number, width = 1): void {
    const mesh = new Mesh(ROD, this.paint(colour, true));
    const way = new Vector3(...this.game.streaming.terrain.torus.offset(from, to));
    mesh.material.color.addScalar(0.2);
    mesh.lookAt(way);
    mesh.scale.set(width, width, way.length());
    this.begin({ mesh, at: from, lifeS: width > 1 ? BEAM_S : SHOT_S, opacity: 1 });
  }

  private paint(colour: number, depthTest: boolean): MeshBasicMaterial {
    const material =
      this.spare.pop() ??
      new MeshBasicMaterial({ transparent: true, depthWrite: false, side: DoubleSide, forceSinglePass: true });
    material.setValues({ color: colour, depthTest });
    return material;
  }

  private begin(burst: Omit<Burst, "ageS">): void {
    const [oldest] = this.bursts;
    if (this.bursts.size >= MOST) this.end(oldest);
    this.bursts.add({ ...burst, ageS: 0 });
    this.group.add(Object.assign(burst.mesh, { renderOrder: 3 }));
  }

  private end(burst: Burst): void {
    this.bursts.delete(burst);
    this.spare.push(burst.mesh.removeFromParent().material);
    if (burst.mesh instanceof InstancedMesh) burst.mesh.dispose();
  }
}
