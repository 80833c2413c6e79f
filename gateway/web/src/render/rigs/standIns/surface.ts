/** Stand-ins for boats, tanks, cars and gun mounts. */

import type { PartFigures } from "../../../packs/definitions";
import type { Point } from "../../../world/torus";
import { along, clamp } from "../../../world/ways";
import { block, body, bothSides, rod, wrap } from "../shapes";
import { DARK, type Draft, FLOOR, GLASS, OWN, STEEL, X } from "./draft";

export function boat(draft: Draft): void {
  const { tail, length, type } = draft;
  const [nose, wide] = [draft.nose + 0.15 * length, Math.max(draft.wide, 0.12 * length)];
  const [deck, cabin] = [FLOOR + clamp(0.5 * wide + 0.3, 0.5, 3), Math.min(1.6, 0.9 * wide)];
  const shoulder = tail + 0.65 * length;
  const hull = bothSides((side): Point[] => [
    [side * wide, deck, tail],
    [side * wide, deck, shoulder],
    [side * 0.6 * wide, deck + 0.05 * wide, (shoulder + 2 * nose) / 3],
    [0, deck + 0.15 * wide, nose],
    [side * 0.6 * wide, FLOOR, tail],
    [side * 0.5 * wide, FLOOR, shoulder],
  ]);
  const z = clamp(draft.seat[2], tail + 0.3 * length, shoulder);
  draft.add(
    wrap(hull, OWN),
    block([0, deck + 0.02, (tail + shoulder) / 2], [1.7 * wide, 0.12, 0.95 * (shoulder - tail)], DARK),
    block([0, deck + 0.3 * cabin, z], [1.2 * wide, 0.6 * cabin, 0.25 * length], OWN),
    block([0, deck + 0.78 * cabin, z], [1.12 * wide, 0.36 * cabin, 0.23 * length], GLASS),
    block([0, deck + cabin, z], [1.25 * wide, 0.1 * cabin, 0.26 * length], OWN),
    rod([0, deck + cabin, z], [0, deck + 2 * cabin, z - 0.3], 0.04, STEEL, 6),
  );
  if (type.batteries.length) draft.addTurret([0, deck, (shoulder + nose) / 2], 0.25 * wide, 0.35 * wide, 0.8 * wide);
}

export function landcraft(draft: Draft): void {
  const { type } = draft;
  const [tracks, wheels] = [draft.find("addcrawlertrack").slice(0, 4), draft.find("addpartwheel")];
  const axles = [
    ...tracks.flatMap(({ figures }) =>
      (figures.points ?? []).slice(0, 200).map(([y, z]): Point => [figures.x ?? 0, y, z]),
    ),
    ...wheels.map(({ figures }) => figures.pivot ?? X),
  ];
  const [zs, overhang] = [axles.map(([, , z]) => z), tracks.length ? 0 : 0.8];
  const [nose, tail] = zs.length ? [Math.max(...zs) + overhang, Math.min(...zs) - overhang] : [draft.nose, draft.tail];
  const [length, wide] = [
    Math.max(nose - tail, 1),
    Math.max(...axles.map(([x]) => Math.abs(x)), wheels.length ? 0.4 : draft.wide),
  ];
  const [gun] = type.batteries[0]?.mounts ?? [];
  const roof = tracks.length ? Math.max(...axles.map(([, y]) => y)) + 0.4 : FLOOR + clamp(1.1 * wide, 0.8, 2);
  const [y, tall] = [(roof + FLOOR + 0.3) / 2, Math.max((roof - FLOOR - 0.3) / 2, 0.1)];
  const across = tracks.length ? 0.7 * wide : wide;
  draft.add(
    body(
      [
        [tail, y + 0.2 * tall, across, 0.7 * tall],
        [tail + 0.1 * length, y, across, tall],
        [nose - 0.2 * length, y, across, tall],
        [nose, y, 0.95 * across, 0.45 * tall],
      ],
      OWN,
      0.15,
    ),
  );
  if (tracks.length)
    draft.add(
      body(
        [
          [tail, roof - 0.14, wide, 0.14],
          [nose - 0.2 * length, roof - 0.12, wide, 0.16],
          [nose, roof - 0.26, wide, 0.04],
        ],
        OWN,
        0.08,
      ),
    );
  for (const [nth, { figures }] of tracks.entries()) {
    const x = Math.sign(figures.x || (nth % 2) - 0.5) * 0.85 * wide;
    draft.addPart(
      "addcrawlertrack",
      { ...figures, x, link: 0.45 },
      null,
      block([x, 0.05, 0], [0.3 * wide, 0.1, 0.38], DARK),
    );
    for (let n = 1; n < 7; n++) addWheel(draft, { pivot: [x, FLOOR + 0.5, tail + (length * n) / 7] }, 0.38, STEEL);
  }
  const corners = bothSides((side) =>
    [0.2, 0.8].map((share) => ({ pivot: [side * wide, FLOOR + 0.4, tail + share * length] as Point })),
  );
  for (const each of tracks.length ? [] : wheels.length ? wheels.map(({ figures }) => figures) : corners)
    addWheel(draft, each, clamp((each.pivot?.[1] ?? 0) - FLOOR, 0.2, 1), DARK);
  const [px, , pz] = type.values.turretposition;
  if (gun && gun.min_yaw < gun.max_yaw) draft.addTurret([px, roof, pz], 0.7 * wide, 0.45 * wide, 0.5 * length);
  else {
    const [z, half] = [clamp(draft.seat[2], tail + 0.3 * length, nose - 0.2 * length), Math.min(0.2 * length, 1.2)];
    const slab = (height: number, long: number) =>
      bothSides((side): Point[] => [
        [side * 0.85 * across, height, z + long],
        [side * 0.85 * across, height, z - long],
      ]);
    draft.add(
      wrap([...slab(roof - 0.1, 1.5 * half), ...slab(roof + 0.6, 0.8 * half)], GLASS),
      block([0, roof + 0.62, z], [1.75 * across, 0.07, 1.7 * half], OWN),
    );
  }
}

function addWheel(draft: Draft, figures: Partial<PartFigures>, radius: number, colour: number): void {
  const hub = figures.pivot ?? X;
  const tyre = rod(along(hub, X, -0.35 * radius), along(hub, X, 0.35 * radius), radius, colour, 10);
  draft.addPart("addpartwheel", figures, null, tyre, block(hub, [0.8 * radius, 1.1 * radius, 0.3 * radius], OWN));
}

export function mount(draft: Draft): void {
  const [{ values, batteries }, wide] = [draft.type, clamp(draft.type.values.width / 2, 0.3, 12)];
  if (!batteries.length) {
    const { height, width } = values;
    const ribs = [-0.3, 0.3].map((z) =>
      block([0, FLOOR + height / 2, z * width], [1.03 * width, 1.03 * height, 0.06 * width], DARK),
    );
    draft.add(block([0, FLOOR + height / 2, 0], [width, height, width], OWN), ...ribs);
    return;
  }
  const [radius, [, y, z]] = [0.7 * wide, batteries[0].mounts[0].at];
  const foot = clamp(y - radius / 2, FLOOR + 0.3, FLOOR + 3 * wide);
  draft.add(
    rod([0, FLOOR, 0], [0, FLOOR + 0.2, 0], wide, DARK),
    rod([0, FLOOR, 0], [0, foot, 0], 0.6 * wide, STEEL, 8, 0.4 * wide),
  );
  draft.addTurret([0, foot, 0], radius, radius, clamp(z, 2 * wide, 4 * wide));
}
