/** The lights of rigs. The nearest few light what they shine on, and all show as a glare and a shaft. */

import { Vector3 } from "three";
import type { Game } from "../../game";
import type { SearchLight } from "../../packs/definitions";
import { lookOf, turnOf } from "../../rigs/pose";
import type { Rig } from "../../rigs/rigs";
import type { Point } from "../../world/torus";
import { along, clamp } from "../../world/ways";
import { type Air, BEAMS, vectorOf } from "../air";
import type { Frame } from "./fleet";
import type { Particles } from "./particles";

const [MOST_ON_A_RIG, MOST_SHOWN] = [16, 48];
/** A shorter one, such as a tail light, only glows. */
const LEAST_BEAM_BLOCKS = 2;
const [SHAFT_STEPS, LONGEST_SHAFT_BLOCKS] = [5, 24];

export class SearchLights {
  constructor(
    private readonly game: Game,
    private readonly air: Air,
    private readonly particles: Particles,
  ) {}

  update({ eye }: Frame): void {
    const { torus } = this.game.streaming.terrain;
    const { beamPlaces, beamWays, beamColours, beamCount, skylight } = this.air.uniforms;
    const lit = [...this.game.rigs.all.values()]
      .flatMap(lightsOf)
      .map((each) => ({ ...each, fromEye: new Vector3(...torus.offset(eye, each.at)) }))
      .sort((a, b) => a.fromEye.lengthSq() - b.fromEye.lengthSq());
    const darkness = clamp(1.6 - 2.2 * skylight.value.y, 0, 1);
    beamCount.value = 0;
    for (const { light, at, way, fromEye } of lit.slice(0, MOST_SHOWN)) {
      const [colour, spread] = [light.colours[0] & 0xffffff, clamp(light.radius / light.length, 0.05, 1.5)];
      this.particles.gleam(at, [0, 0, 0], 0.3, colour);
      if (light.length < LEAST_BEAM_BLOCKS) continue;
      for (let n = 1; darkness && n <= SHAFT_STEPS; n++) {
        const blocks = Math.min(light.length / 3, LONGEST_SHAFT_BLOCKS) * (n / SHAFT_STEPS) ** 2;
        const tail = along([0, 0, 0], way, -0.5 * blocks);
        this.particles.gleam(along(at, way, blocks), tail, 0.2 + 0.6 * spread * blocks, colour, (0.14 * darkness) / n);
      }
      if (beamCount.value === BEAMS) continue;
      const n = beamCount.value++;
      beamPlaces.value[n].set(...fromEye.toArray(), light.length);
      beamWays.value[n].set(...way, Math.cos(Math.atan(spread)));
      beamColours.value[n].copy(vectorOf(colour));
    }
  }
}

function lightsOf(rig: Rig): Array<{ light: SearchLight; at: Point; way: Point }> {
  const { works, pose } = rig;
  if (!works || rig.health <= 0 || !rig.switches.has("lights")) return [];
  const { addsearchlight, addfixedsearchlight, addsteeringsearchlight } = works.type.values;
  const shine = (light: SearchLight, yaw: number, pitch: number) => {
    const way = new Vector3(...lookOf({ yaw: light.yaw + yaw, pitch: light.pitch + pitch }));
    return { light, at: rig.point(light.at), way: way.applyQuaternion(turnOf(pose)).toArray() };
  };
  return [
    ...addsearchlight
      .slice(0, MOST_ON_A_RIG)
      .map((light) => shine(light, works.cameraView.yaw, works.cameraView.pitch)),
    ...addfixedsearchlight.slice(0, MOST_ON_A_RIG).map((light) => shine(light, 0, 0)),
    ...addsteeringsearchlight.slice(0, MOST_ON_A_RIG).map((light) => shine(light, light.steer * works.steer, 0)),
  ];
}
