/** Where a seated player looks, and from where: the seat, a camera, or behind the rig. */

import type { WeaponValues } from "../packs/definitions";
import { type Attitude, type Facing, fromHull, lookOf } from "../rigs/pose";
import { type Point, shortWay } from "../world/torus";
import { along, clamp, withLength } from "../world/ways";
import type { Berth } from "./berth";
import { openBlocks } from "./cells";
import { extentOf } from "./extent";
import { composed } from "./motion/attitude";
import type { Cells } from "./motion/contact";

const [CENTRING_S, CHASE_EASE_S] = [0.12, 0.3];
/** Behind the rig; and kept between the camera and whatever is behind that. */
const [LEAST_CHASE_BLOCKS, MOST_CHASE_BLOCKS, MARGIN_BLOCKS] = [6, 60, 0.5];
const MOST_RISE_BLOCKS = 8;
/** Behind an aircraft, so that the ground shows. */
const CHASE_DIP_DEGREES = 12;

export interface Lens extends Attitude {
  eye: Point;
}

export class Outlook {
  /** In the world. Weapons follow it. */
  view: Attitude = { yaw: 0, pitch: 0, roll: 0 };
  isChasing = false;
  zoom = 1;
  /** Normal, night and thermal. */
  vision = 0;
  private camera = 0;
  /** From the hull, while the view turns with that. */
  private head: Facing | null = null;
  private chaseBlocks = 0;

  /** In a new seat. */
  reset({ yaw, pitch }: Facing): void {
    [this.view, this.head, this.camera, this.zoom, this.vision] = [{ yaw, pitch, roll: 0 }, null, 0, 1, 0];
  }

  turn(rightDegrees: number, upDegrees: number): void {
    const facing = this.head ?? this.view;
    facing.yaw = shortWay(facing.yaw + rightDegrees, 360);
    facing.pitch = clamp(facing.pitch - upDegrees, -89, 89);
  }

  /** Through the seat's viewpoints, and then behind the rig. */
  nextCamera(berth: Berth): void {
    this.camera = this.isChasing ? 0 : (this.camera + 1) % berth.viewpoints.length;
    [this.isChasing, this.zoom] = [!this.isChasing && this.camera === 0, 1];
  }

  nextZoom(berth: Berth, weapon: WeaponValues | undefined): void {
    const most = berth.type.values.camerazoom;
    const steps = weapon?.zoom.length ? weapon.zoom : [2, 4, most].filter((step) => step <= most);
    this.zoom = steps.toSorted((a, b) => a - b).find((step) => step > this.zoom) ?? 1;
  }

  /** A sight, and a zoom, take the place of the view from behind. */
  isBehind(berth: Berth): boolean {
    return this.isChasing && this.zoom === 1 && !(berth.isSighting && berth.maySwitchSight);
  }

  /** isSteadied: it keeps its way in the world, whatever the hull does. isCentred: it goes back to the nose. */
  follow(elapsedS: number, berth: Berth, isSteadied: boolean, isCentred: boolean): void {
    const [{ pose }, { viewpoints }] = [berth.rig, berth];
    const fixed = !this.isBehind(berth) && (viewpoints[this.camera] ?? viewpoints[0]).facing;
    if (isSteadied && !fixed) {
      [this.head, this.view] = [null, { yaw: this.view.yaw, pitch: clamp(this.view.pitch, ...berth.pitches), roll: 0 }];
      return;
    }
    const [head, kept] = [this.head ?? fromHull(pose, this.view), isCentred ? Math.exp(-elapsedS / CENTRING_S) : 1];
    this.head = fixed ? { yaw: fixed[0], pitch: fixed[1] } : { yaw: head.yaw * kept, pitch: head.pitch * kept };
    const [yaw, pitch, roll] = composed([pose.yaw, pose.pitch, pose.roll], [this.head.yaw, this.head.pitch, 0]);
    this.view = { yaw, pitch, roll };
  }

  lens(elapsedS: number, berth: Berth, cells: Cells): Lens {
    const { rig, type, viewpoints } = berth;
    const { at, isOnTurret } = viewpoints[this.camera] ?? viewpoints[0];
    if (!this.isBehind(berth)) {
      this.chaseBlocks = LEAST_CHASE_BLOCKS;
      return { ...this.view, eye: rig.point(at, isOnTurret) };
    }
    const { reach, top, tail } = extentOf(type.boxes);
    const wished = clamp(reach + 0.6 * tail + 3, LEAST_CHASE_BLOCKS, MOST_CHASE_BLOCKS);
    // Whoever aims must see over the rig.
    const rise = Math.min(this.head ? top / 2 : top, MOST_RISE_BLOCKS) + MARGIN_BLOCKS;
    const middle = along(
      rig.pose.at,
      [0, 1, 0],
      Math.max(openBlocks(cells, rig.pose.at, [0, 1, 0], rise) - MARGIN_BLOCKS, 0),
    );
    const way = withLength(along([0, this.head ? 0.32 : 0.18, 0], lookOf(this.view), -1), 1);
    const free = Math.max(openBlocks(cells, middle, way, wished + MARGIN_BLOCKS) - MARGIN_BLOCKS, 0);
    this.chaseBlocks = Math.min(free, free + (this.chaseBlocks - free) * Math.exp(-elapsedS / CHASE_EASE_S));
    const pitch = Math.min(this.view.pitch + (this.head ? CHASE_DIP_DEGREES : 0), 90);
    return { yaw: this.view.yaw, pitch, roll: 0, eye: along(middle, way, this.chaseBlocks) };
  }
}
