/** What one seat of a rig lets its user do and see. */

import type { RigType, SeatType } from "../packs/definitions";
import type { Flip, Seat } from "../protocol/messages.gen";
import type { Rig } from "../rigs/rigs";
import type { Point } from "../world/torus";

/** Above the seat, as the format's models expect it. */
const EYE_BLOCKS = 1.1;
/** The most that each kind has, against its weight. */
const LIFTS: Record<string, number> = { helicopters: 0.055, planes: 0.09 };

export interface Viewpoint {
  at: Point;
  isOnTurret: boolean;
  /** From the hull, if the view cannot be turned. */
  facing: [yaw: number, pitch: number] | null;
}

export class Berth {
  readonly seat: number;
  readonly isPilot: boolean;
  private readonly place: SeatType | undefined;

  constructor(
    readonly rig: Rig,
    readonly type: RigType,
    private readonly told: Seat,
  ) {
    [this.seat, this.isPilot, this.place] = [told.seat, told.seat === 0, type.seats[told.seat]];
  }

  /** Packs make their boats and trucks as planes too, which are too heavy to fly. */
  get isAircraft(): boolean {
    return this.type.values.gravity + (LIFTS[this.type.kind] ?? -Infinity) > 0;
  }

  get isRemote(): boolean {
    return this.told.is_remote;
  }

  get maySwitchSight(): boolean {
    return this.isPilot ? this.type.values.enablegunnermode : Boolean(this.place?.figures.can_switch_view);
  }

  /** Its user looks through a gunner's camera. */
  get isSighting(): boolean {
    return this.maySwitchSight || this.isPilot ? this.told.is_gunner : this.place?.key !== "addseat";
  }

  get script(): string {
    const { hud } = this.type.values;
    if (this.isPilot) return hud[Number(this.isSighting)];
    return hud[this.maySwitchSight && !this.isSighting && this.seat === 1 ? 0 : this.seat];
  }

  /** By their places among the rig's. The pilot has those of empty seats too. */
  get weapons(): number[] {
    return this.type.batteries.flatMap(({ mounts: [{ seat, pilot_may_use }] }, n) =>
      seat === this.seat + 1 || (this.isPilot && pilot_may_use && (this.rig.crew[seat - 1] ?? null) === null)
        ? [n]
        : [],
    );
  }

  get switches(): Array<Flip["switch"]> {
    const { values, parts } = this.type;
    const has = (keys: RegExp) => parts.some(({ key }) => keys.test(key));
    const lamps = [values.addsearchlight, values.addfixedsearchlight, values.addsteeringsearchlight];
    const fitted = {
      ...{ hover: this.isAircraft, vtol: values.enablevtol, wings: values.enablefoldblade || has(/^addpartwing$/) },
      ...{
        gear: has(/^addpart(sliderot)?lg/),
        canopy: has(/^addpart(slide)?canopy$/),
        hatch: has(/^addpart(slide)?hatch$/),
        lights: lamps.flat().length > 0,
      },
    };
    return (Object.keys(fitted) as Array<keyof typeof fitted>).filter((name) => this.isPilot && fitted[name]);
  }

  /** The way out in mid-air. */
  get escape(): "eject" | "jump" | "rope" | null {
    const { enableejectionseat, enableparachuting, addrepellinghook } = this.type.values;
    if (this.isRemote) return null;
    if (this.seat < 2) return enableejectionseat ? "eject" : null;
    return enableparachuting ? "jump" : addrepellinghook.length ? "rope" : null;
  }

  /** The least and the most, where the seat limits it. */
  get pitches(): [number, number] {
    return (this.isSighting && this.place?.figures.pitches) || [-90, 90];
  }

  /** The usual one first. */
  get viewpoints(): Viewpoint[] {
    const { kind, values } = this.type;
    const { at: [x, y, z] = [0, 0, 0], on_turret = false, camera, facing = null } = this.place?.figures ?? {};
    const isOnTurret = on_turret || (this.isPilot && kind === "vehicles");
    const eyes: Viewpoint = { at: [x, y + EYE_BLOCKS, z], isOnTurret, facing: null };
    const cameras = values.cameraposition.map(({ at, yaw, pitch }): Viewpoint => {
      return { at, isOnTurret: isOnTurret && yaw === null, facing: yaw === null ? null : [yaw, pitch ?? 0] };
    });
    const own = camera ? { at: camera, isOnTurret, facing } : null;
    if (!this.isPilot) return [this.isSighting ? (own ?? { ...(cameras[0] ?? eyes), facing }) : eyes];
    const isForced = this.isSighting || this.isRemote || values.cameraposition[0]?.always;
    return [(isForced && cameras[0]) || own || eyes, ...cameras.slice(1)];
  }
}
