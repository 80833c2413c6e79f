import { Matrix4, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { pitchAt } from "../src/audio/rigSounds";
import type { Kind, PartFigures, WeaponValues } from "../src/packs/definitions";
import { Model } from "../src/render/rigs/model";
import { block, piecesOf } from "../src/render/rigs/shapes";
import { standInFor } from "../src/render/rigs/standIns/standIn";
import { jointsOf, placeJoints } from "../src/rigs/joints";
import { Track } from "../src/rigs/track";
import { withinArc } from "../src/rigs/works";
import type { Point } from "../src/world/torus";
import { mountOf, partOf, RIG, RigScene, typeOf } from "./rigScene";
import { dice } from "./scene";

const [X, Y, Z]: Point[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const near = (point: number[]) => point.map((value) => expect.closeTo(value, 3));
const [cos, sin] = [Math.cos, Math.sin].map((of) => (degrees: number) => of((degrees * Math.PI) / 180));

/** Where a point of each joint has got to; null if it is hidden. */
function placed({ rig }: RigScene, point: Point): Array<Point | null> {
  if (!rig.works) throw new Error("it has no type");
  const matrices: Matrix4[] = [];
  return placeJoints(jointsOf(rig.works.type.parts, 600), rig.works, rig.pose, matrices).map((isShown, n) =>
    isShown ? new Vector3(...point).applyMatrix4(matrices[n]).toArray() : null,
  );
}

function seat(scene: RigScene, number: number, yaw = 0, pitch = 0): void {
  scene.hear({ type: "seat", entity: RIG, seat: number, is_remote: false, is_gunner: false });
  [scene.rigs.aim, scene.rigs.isFirstPerson] = [{ yaw, pitch }, false];
}

describe("switched parts", () => {
  test.each([
    ["addpartcanopy", "canopy", 3.5],
    ["addpartwing", "wings", 2.5],
    ["addpartlg", "gear", 2.5],
    ["addparthatch", "hatch", 1.5],
  ])("%s turns about its pivot at the format's pace", (key, name, pace) => {
    const scene = new RigScene(typeOf({ parts: [partOf(key, { pivot: [0, 1, 2], axis: [3, 0, 0], angle: 45 })] }));
    scene.report({ switches: [name] });
    scene.tick(10);
    expect(placed(scene, [0, 2, 2])).toEqual([near([0, 1 + cos(5 * pace), 2 + sin(5 * pace)])]);
    scene.tick(100);
    expect(placed(scene, [0, 2, 2])).toEqual([near([0, 1 + cos(45), 2 + sin(45)])]);
  });

  test("of the gear, one kind runs backwards, and its doors are open only on the way", () => {
    const turn = { pivot: Z, axis: Z, angle: 90 };
    const parts = [
      partOf("addpartlgrev", turn),
      partOf("addpartlghatch", turn),
      partOf("addpartsliderotlg", { ...turn, slide: Z }),
    ];
    const scene = new RigScene(
      typeOf({ parts: [...parts, partOf("addpartlg", { ...turn, second_axis: Y, second_angle: 90 })] }),
    );
    expect(placed(scene, X)).toEqual([Y, X, X, X].map(near));
    scene.report({ switches: ["gear"] });
    scene.tick(18);
    expect(placed(scene, X)[1]).toEqual(near(Y));
    scene.tick(19);
    expect(placed(scene, X)).toEqual([X, X, [0, 1, 1], [0, -1, 0]].map(near));
  });

  test("a pylon turns against its swept wing, and a blade tilts with its rotor", () => {
    const parts = [
      partOf("addpartwing", { pivot: X, axis: Y, angle: 90 }, "wing0"),
      partOf("addpartpylon", { pivot: [3, 0, 0], axis: [0, -1, 0], angle: 90 }, "wing0_pylon0", "wing0"),
      partOf("addpartrotor", { pivot: X, axis: [-1, 0, 0], tilt: 90 }, "rotor0"),
      partOf("addblade", { pivot: X, axis: Z, blades: 2, spacing: 180 }, "blade0", "rotor0"),
    ];
    const scene = new RigScene(typeOf({ kind: "planes", parts }, { variablesweepwing: true }), {
      sweep: 90,
      nozzle: 90,
    });
    expect(placed(scene, [3, 0, 1])).toEqual(
      [
        [2, 0, -2],
        [1, 0, -1],
        [3, 1, 0],
        [3, 1, 0],
        [-1, 1, 0],
      ].map(near),
    );
  });
});

test("a rotor comes up to its speed, and its blades fold together", () => {
  const parts = [partOf("addrotor", { pivot: Y, axis: Y, blades: 3, spacing: 120, folds: true })];
  const scene = new RigScene(typeOf({ parts }), { throttle: 1 });
  const bearings = () => placed(scene, Z).map((at) => (Math.atan2(at?.[0] ?? 0, at?.[2] ?? 0) * 180) / Math.PI);
  scene.tick(200);
  const [first, second] = bearings();
  scene.tick();
  expect([second - first, bearings()[0] - first].map((turn) => (turn + 360) % 360)).toEqual(near([120, 80]));
  scene.report({ switches: ["wings"] });
  scene.tick(40);
  expect(bearings()).toEqual(near([-7, 0, 7]));
});

describe("a weapon", () => {
  const gun: Partial<PartFigures> = { weapons: ["gun"], pivot: Y, follows_yaw: true };
  const barrel = partOf("addpartweaponchild", { pivot: Y, follows_pitch: true, recoil: 0.5 }, "weapon0_0", "weapon0");
  const armed = (own = {}, key = "addpartweapon", figures = gun) => ({
    batteries: [{ weapon: "gun", mounts: [mountOf(own)] }],
    parts: [partOf(key, figures, "weapon0"), barrel],
  });

  test("follows its user's view at 15 degrees a tick, within its limits", () => {
    const scene = new RigScene(typeOf(armed({ min_yaw: -90, max_yaw: 90, max_pitch: 30 })), { yaw: 20 }, { crew: [0] });
    seat(scene, 0, 170, 60);
    scene.tick(2);
    expect(placed(scene, [0, 1, 1])[0]).toEqual(near([-sin(30), 1, cos(30)]));
    scene.tick(10);
    expect(placed(scene, [0, 1, 1])).toEqual(
      [
        [-1, 1, 0],
        [-cos(30), 0.5, 0],
      ].map(near),
    );
  });

  test("is the gunner's once there is one, and is hidden from their own eyes only", () => {
    const type = typeOf(armed({ seat: 2 }, "addpartweapon", { ...gun, hidden_from_gunner: true }));
    const scene = new RigScene(type, {}, { crew: [0, 3] });
    scene.hear({ type: "appear", entity: 3, kind: "player", name: "ada", x: 0, y: 0, z: 0, yaw: 90, model: "" });
    seat(scene, 0, 90);
    scene.rigs.isFirstPerson = true;
    scene.tick(10);
    expect(placed(scene, [0, 1, 1])[0]).toEqual(near([1, 1, 0]));
    scene.report({ crew: [0, null] });
    scene.tick();
    expect(placed(scene, Z)).toEqual([null, null]);
  });

  test("that faces backwards recoils forwards, and returns", () => {
    const scene = new RigScene(typeOf(armed({ default_yaw: -180 })));
    scene.fire();
    scene.tick(2);
    expect(placed(scene, [0, 1, -2])[1]).toEqual(near([0, 1, -1.5]));
    scene.tick(20);
    expect(placed(scene, [0, 1, -2])[1]).toEqual(near([0, 1, -2]));
  });

  test("on a tank keeps to the turret, however far ahead the view is", () => {
    const own = armed({ on_turret: true }, "addpartturretweapon", { ...gun, pivot: [0, 1, 2] });
    const scene = new RigScene(typeOf({ kind: "tanks", ...own }, { turretposition: Z }), { turret: 90 }, { crew: [0] });
    seat(scene, 0, 170);
    scene.tick(20);
    expect(placed(scene, [0, 1, 3])[0]).toEqual(near([-2, 1, 1]));
  });

  test("lacks each missile from its launch until it is reloaded", () => {
    const parts = ["weapon0", "weapon1"].map((name) => partOf("addpartweaponmissile", { weapons: ["gun"] }, name));
    const scene = new RigScene(typeOf({ parts, batteries: [{ weapon: "gun", mounts: [mountOf(), mountOf()] }] }));
    scene.packs.index.weapons.set("gun", { delay: 10, reloadtime: 40 } as WeaponValues);
    const seen = [1, 2, 0, 0].map((shot) => {
      if (shot) scene.fire(0, shot);
      scene.tick(15);
      return placed(scene, Z).map(Boolean);
    });
    expect(seen.map(String)).toEqual(["false,true", "false,false", "true,false", "true,true"]);
  });
});

test("a wheel steers to the right and rolls forwards", () => {
  const scene = new RigScene(typeOf({ parts: [partOf("addpartwheel", { pivot: X, axis: Y, steer: 30 })] }), {
    side: 1,
  });
  scene.tick(5);
  expect(placed(scene, [1, 0, 1])).toEqual([near([1 - sin(30), 0, cos(30)])]);
  scene.move({ at: [0, 0, 0.75] });
  scene.tick(5);
  expect(placed(scene, [1, 1, 0])).toEqual([near([1, 0, 1])]);
});

test.each([false, true])(
  "a track's lower run stands still on the ground, outside down (reversed: %s)",
  (isReversed) => {
    // biome-ignore format: a table
    const corners: Array<[number, number]> = [[1, -2], [0, -2], [0, 2], [1, 2]];
    const [track, matrix] = [new Track(isReversed ? corners.reverse() : corners, 0.5), new Matrix4()];
    const outsideOf = (link: number, travel: number) => {
      track.place(matrix, link, travel);
      return new Vector3(0, 0.1, 0).applyMatrix4(matrix);
    };
    const lower = Array.from({ length: track.links }, (_, n) => n).filter(
      (n) => outsideOf(n, 0).y < -0.099 && outsideOf(n, 0).z > -1.2,
    );
    expect([track.links, lower.length]).toEqual([20, 6]);
    for (const link of lower)
      expect(outsideOf(link, 0.3).sub(outsideOf(link, 0)).toArray()).toEqual(near([0, 0, -0.3]));
  },
);

describe("a model", () => {
  const cube = (part: string, size = 1) => piecesOf(part, block([0, 0, 0], [size, size, size], 0xffffff));

  test("draws its body and the parts that are named, and the small ones last", () => {
    const pieces = [...cube("blade0", 0.1), ...cube("body"), ...cube("spare"), ...cube("canopy", 2)];
    const model = new Model(pieces, [
      partOf("addrotor", { blades: 2 }, "blade0"),
      partOf("addpartcanopy", {}, "canopy0"),
    ]);
    expect([...model.geometry.attributes.joint.array].filter((_, n) => n % 36 === 0)).toEqual([-1, 2, 0, 1]);
    expect([0, 1, 9].map((size) => model.cornersDownTo(size))).toEqual([144, 72, 36]);
    expect(new Model([...cube(""), ...cube("spare")]).cornersDownTo(9)).toBe(72);
  });

  test("has a bound on its joints, whatever the pack asks for", () => {
    const parts = Array.from({ length: 10_000 }, () => partOf("addrotor", { blades: 2 ** 31 }, "blade0"));
    expect(new Model(cube("blade0"), parts).joints.length).toBe(600);
  });

  test("can be made up for any figures", () => {
    const roll = dice(2);
    const figure = () => [0, 0, 1, -1, 1e3, -1e6, 3e38, 8 * roll(), -8 * roll()][Math.floor(9 * roll())];
    const point = (): Point => [figure(), figure(), figure()];
    const keys = ["addrotor", "addblade", "addpartwheel", "addcrawlertrack"];
    for (let n = 0; n < 120; n++) {
      const points = [0, 1, 2, 3].map((): [number, number] => [figure(), figure()]);
      const type = typeOf(
        {
          kind: (["helicopters", "planes", "tanks", "vehicles"] as Kind[])[n % 4],
          boxes: [0, 1, 2].map(() => ({ at: point(), width: figure(), height: figure(), factor: 1 })),
          parts: keys
            .filter(() => roll() < 0.5)
            .map((key) =>
              partOf(key, { pivot: point(), axis: point(), x: figure(), ...(key === keys[3] && { points }) }),
            ),
          batteries: [{ weapon: "gun", mounts: [mountOf({ at: point() })] }],
        },
        { float: roll() < 0.3, gravity: -0.1, speed: 1 },
      );
      const model = standInFor(type);
      expect(model.cornersDownTo(0)).toBeGreaterThan(0);
      expect(
        placed(new RigScene({ ...type, parts: [...new Set(model.joints.map(({ part }) => part))] }), Z),
      ).toHaveLength(model.joints.length);
    }
  });
});

test("an engine's pitch follows the pack's curve, or else the throttle", () => {
  // biome-ignore format: a table
  const curve: Array<[number, number]> = [[0.8, 2], [0.2, 0.5]];
  expect([...[0, 0.4, 1].map((throttle) => pitchAt(curve, throttle)), pitchAt([], 0.5)]).toEqual(
    near([0.5, 1, 2, 0.75]),
  );
});

test("a gun whose arc reaches past the back is drawn where it is aimed", () => {
  const aimed = [-160, 170, 0, -60].map((yaw) => withinArc({ min_yaw: 90, max_yaw: 270 }, yaw + 1));
  expect(aimed).toEqual([201, 171, 90, 270]);
});
