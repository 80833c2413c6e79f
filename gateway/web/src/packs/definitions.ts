/** What packs define, under the names that the server's readers give it. `shared/packs` has the meanings. */

import type { Point } from "../world/torus";

/** A blob's SHA-256, in hex. */
export type Digest = string;
export type Kind = "helicopters" | "planes" | "tanks" | "vehicles";
type Of<Names extends string, Value> = Record<Names, Value>;
type Argb = [a: number, r: number, g: number, b: number];

export interface SearchLight extends Of<"length" | "radius" | "yaw" | "pitch" | "steer", number> {
  at: Point;
  /** ARGB, at the lamp and at the far end. */
  colours: [number, number];
}

export interface Rack extends Of<"range" | "yaw" | "pitch", number> {
  takes: string[];
  at: Point;
  entry: Point;
  on_turret: boolean;
}

// biome-ignore format: a table
export interface RigValues extends
  Of<
    | "maxhp" | "width" | "height" | "stepheight" | "speed" | "motionfactor" | "gravity" | "gravityinwater" | "floatoffset"
    | "throttleupdown" | "throttleupdownonentity" | "pivotturnthrottle" | "autopilotrot" | "ongroundpitch"
    | `mobility${"yaw" | "pitch" | "roll" | "yawonground"}` | `onground${"pitch" | "roll"}factor`
    | `${"min" | "max"}rotation${"pitch" | "roll"}` | "maxfuel" | "fuelconsumption" | "inventorysize"
    | "camerazoom" | "camerarotationspeed" | `entity${"width" | "height" | "pitch" | "roll"}` | "particlesscale"
    | "rotorspeed" | "trackrollerrot" | "partwheelrot" | "soundvolume" | "soundpitch" | "rotorsoundvolume",
    number
  >,
  Of<
    | "float" | "enableback" | "canmoveonground" | "canrotonground" | "canride" | "concurrentgunnermode" | "hideentity"
    | `enable${"gunnermode" | "ejectionseat" | "parachuting" | "entityradar" | "nightvision"}`
    | "uav" | "smalluav" | "targetdrone" | "defaultfreelook",
    boolean
  >,
  // Those that only some kinds have.
  Partial<Of<"enablefoldblade" | "enablevtol" | "defaultvtol" | "variablesweepwing" | "canmove", boolean>>,
  Partial<Of<"vtolyaw" | "vtolpitch" | "sweepwingspeed" | "weightedcenterz", number>>,
  Of<"displayname" | "sound" | "rotorsound", string>,
  Of<"addsearchlight" | "addfixedsearchlight" | "addsteeringsearchlight", SearchLight[]>,
  Of<"soundpitchcurve" | "rotorsoundpitchcurve", Array<[throttle: number, pitch: number]>>,
  Of<"engineposition" | "unmountposition", Point | null> {
  turretposition: Point;
  soundrange: number | null;
  hud: string[];
  flaretype: number[];
  setwheelpos: { x: number; y: number; z: number[] } | null;
  cameraposition: Array<{ at: Point; always: boolean; yaw: number | null; pitch: number | null }>;
  addrack: Rack[];
  addrepellinghook: Array<{ at: Point; interval: number }>;
  addparticlesplash: Array<{ at: Point; figures: number[] }>;
  weaponsound: Array<{ weapon: string; sound: string; pitch: number }>;
}

export interface SeatType {
  key: "addseat" | "addgunnerseat" | "addfixrotseat";
  figures: {
    at: Point;
    on_turret: boolean;
    camera?: Point | null;
    can_switch_view?: boolean;
    pitches?: [least: number, most: number];
    facing?: [yaw: number, pitch: number];
  };
}

export interface Mount extends Of<"yaw" | "pitch" | "default_yaw" | `${"min" | "max"}_${"yaw" | "pitch"}`, number> {
  at: Point;
  on_turret: boolean;
  pilot_may_use: boolean;
  /** From 1. */
  seat: number;
}

export interface Battery {
  weapon: string;
  mounts: Mount[];
}

// biome-ignore format: a table
export interface PartFigures extends
  Of<"pivot" | "axis" | "slide" | "spin", Point>,
  Of<"second_axis" | "steers_about", Point | null>,
  Of<"angle" | "second_angle" | "recoil" | "speed" | "steer" | "blades" | "spacing" | "tilt" | "type" | "link" | "x", number>,
  Of<"follows_yaw" | "follows_pitch" | "hidden_from_gunner" | "shown_in_first_person" | "always" | "folds" | "reverse", boolean> {
  weapons: string[];
  points: Array<[y: number, z: number]>;
}

export interface PartType {
  name: string;
  key: string;
  parent: string | null;
  figures: Partial<PartFigures>;
}

export interface Box extends Of<"width" | "height" | "factor", number> {
  at: Point;
}

export interface RigType {
  kind: Kind;
  item: string;
  values: RigValues;
  seats: SeatType[];
  batteries: Battery[];
  parts: PartType[];
  /** The main one first. */
  boxes: Box[];
  is_limited: boolean;
  model: Digest | null;
  paints: Array<Digest | null>;
}

// biome-ignore format: a table
export interface WeaponValues extends
  Of<
    | "power" | "acceleration" | "gravity" | "explosion" | "delay" | "reloadtime" | "round" | "maxammo" | "maxheatcount"
    | "suppliednum" | "modenum" | "fixmode" | "locktime" | "soundvolume" | "soundpitch",
    number
  >,
  Of<
    | "soundpitchrandom" | "sounddelay" | "smokesize" | "smokenum" | "smokemaxage" | "trajectoryparticlestarttick"
    | "recoil" | "camerarotationspeedpitch",
    number | null
  >,
  Of<"disablesmoke" | "displaymortardistance" | "fixcamerapitch", boolean>,
  Of<"modelbullet" | "modelbomblet" | "trajectoryparticle", string | null>,
  Of<"bulletcolor" | "smokecolor", Argb | null>,
  Of<"displayname" | "type" | "sound", string>,
  Of<"addmuzzleflash" | "addmuzzleflashsmoke", number[][]> {
  sight: "movesight" | "missilesight" | null;
  /** Of `suppliednum` rounds. */
  price: Array<[item: string, amount: number]>;
  zoom: number[];
  recoilbufcount: number[] | null;
}

export interface ThrowableValues
  extends Of<"smokesize" | "smokenum" | "smokevelocityvertical" | "smokevelocityhorizontal", number | null>,
    Of<"explosion" | "timefuse" | "alivetime", number> {
  displayname: string;
  smokecolor: [r: number, g: number, b: number] | null;
}

export interface HudCommand {
  name: string;
  /** Each in postfix. */
  numbers: Array<Array<number | string>>;
  text: string;
  arguments: string[];
}
