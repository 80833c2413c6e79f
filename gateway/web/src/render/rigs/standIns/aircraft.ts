/** Stand-ins for helicopters and planes. */

import type { Point } from "../../../world/torus";
import { along, clamp } from "../../../world/ways";
import { block, body, bothSides, foil, rod } from "../shapes";
import { DARK, type Draft, FLOOR, GLASS, OWN, STEEL, X } from "./draft";

export function helicopter(draft: Draft): void {
  const rotors = draft
    .find("addrotor", "addrotorold")
    .map(({ figures }) => ({ pivot: [0, 0, 0] as Point, axis: X, ...figures }));
  const isLifting = ({ axis }: { axis: Point }) => Math.abs(axis[1]) > Math.abs(axis[0]);
  // Any point on its axis will do for a pivot, and some packs give one on the ground.
  for (const rotor of rotors.filter(isLifting))
    if (rotor.pivot[1] < draft.y) rotor.pivot = [rotor.pivot[0], draft.y + draft.tall + 0.6, rotor.pivot[2]];
  const [main, rear]: [Point, Point?] = [
    rotors.find(isLifting)?.pivot ?? [0, draft.y + draft.tall + 0.6, 0],
    rotors.find((each) => !isLifting(each))?.pivot,
  ];
  const tall = clamp((main[1] - FLOOR) * 0.33, 0.08, 3);
  const [y, wide, nose] = [
    FLOOR + 1.3 * tall,
    Math.min(draft.wide, 0.95 * tall),
    Math.max(draft.nose, main[2]) + 0.8 * tall,
  ];
  const end = Math.min(rear?.[2] ?? draft.tail, nose - 6 * tall);
  const isTandem = rotors
    .filter(isLifting)
    .some(({ pivot }) => pivot[2] < main[2] - 3 * tall || pivot[2] > main[2] + 3 * tall);
  const [brow, waist] = [nose - 1.7 * tall, isTandem ? end + tall : nose - 0.42 * (nose - end)];
  const [boomY, finY] = [y + 0.35 * tall, Math.max(rear?.[1] ?? 0, y + 1.2 * tall)];
  draft.add(
    body(
      [
        [brow, y, wide, tall],
        [waist, y, wide, tall],
        [waist - 1.3 * tall, boomY, 0.4 * wide, 0.45 * tall],
      ],
      OWN,
    ),
    body(
      [
        [nose, y - 0.45 * tall, 0.45 * wide, 0.25 * tall],
        [brow, y - 0.45 * tall, wide, 0.55 * tall],
      ],
      OWN,
    ),
    body(
      [
        [nose - 0.25 * tall, y - 0.2 * tall, 0.5 * wide, 0.25 * tall],
        [nose - 0.9 * tall, y + 0.15 * tall, 0.8 * wide, 0.6 * tall],
        [brow, y + 0.2 * tall, 0.96 * wide, 0.76 * tall],
      ],
      GLASS,
    ),
    body(
      [
        [waist, boomY, 0.42 * wide, 0.42 * tall],
        [end, boomY, 0.15 * wide, 0.2 * tall],
      ],
      OWN,
    ),
    body(
      [
        [brow - 0.4 * tall, y + tall, 0.4 * wide, 0.1 * tall],
        [brow - tall, y + tall, 0.65 * wide, 0.35 * tall],
        [waist, y + tall, 0.55 * wide, 0.28 * tall],
      ],
      STEEL,
    ),
    foil([0, boomY, end + 1.1 * tall], 1.1 * tall, [0, finY + 0.3 * tall, end + 0.2 * tall], 0.6 * tall, OWN),
    ...bothSides((side) => [
      foil([0, boomY, end + 1.8 * tall], 0.6 * tall, [side * 1.2 * tall, boomY, end + 1.7 * tall], 0.4 * tall, OWN),
      rod(
        [side * wide, FLOOR + 0.05 * tall, nose - 0.8 * tall],
        [side * wide, FLOOR + 0.05 * tall, waist],
        0.06 * tall,
        DARK,
        6,
      ),
      ...[brow, waist + 0.4 * tall].map((z) =>
        rod([side * wide, FLOOR, z], [side * 0.6 * wide, y - 0.6 * tall, z], 0.05 * tall, DARK, 6),
      ),
    ]),
  );
  const [outer] = draft.stores.filter(([x]) => Math.abs(x) > wide).sort((a, b) => Math.abs(b[0]) - Math.abs(a[0]));
  if (outer) draft.add(block([0, outer[1] + 0.2, outer[2] - 0.35], [2 * Math.abs(outer[0]), 0.12, 0.8], OWN));
  draft.addStores((outer?.[1] ?? 0) + 0.2, outer?.[2] ?? 0);
  for (const rotor of rotors.length ? rotors : [{ pivot: main, axis: [0, 1, 0] as Point }]) {
    const [x, , z] = rotor.pivot;
    if (isLifting(rotor)) draft.add(rod([x, y, z], along(rotor.pivot, [0, 1, 0], 0.1 * tall), 0.12 * tall, DARK));
    draft.addBlades("addrotor", rotor, isLifting(rotor) ? 0.48 * (nose - end) : 0.9 * tall);
  }
}

export function plane(draft: Draft): void {
  const { boxes, values } = draft.type;
  const [nose, tail] = [draft.nose + 0.15 * draft.length, draft.tail - 0.08 * draft.length];
  const length = nose - tail;
  const tall = Math.min(draft.tall, 0.075 * length);
  const [y, wide, props] = [Math.max(draft.y, FLOOR + tall), Math.min(draft.wide, 1.1 * tall), draft.find("addblade")];
  const [outer] = boxes.toSorted((a, b) => Math.abs(b.at[0]) - Math.abs(a.at[0]));
  const hasWings = Math.abs(outer.at[0]) > wide;
  const span = Math.max(
    Math.abs(outer.at[0]) + outer.width / 2,
    (props.length ? 0.55 : 0.36) * length,
    ...draft.stores.map(([x]) => 1.15 * Math.abs(x)),
  );
  const engine = props.map(({ figures }) => figures.pivot ?? X).find(([x]) => Math.abs(x) > wide);
  const onWing = engine ? along(engine, [0, 0, -1], 0.13 * length) : hasWings ? outer.at : [0, y, nose - 0.4 * length];
  const [wingY, wingZ] = [clamp(onWing[1], y - 0.7 * tall, y + (engine ? 2 : 1) * tall), onWing[2]];
  const [chord, sweep] = props.length ? [0.18 * length, 0.04 * span] : [0.33 * length, 0.62 * span];
  const [root, canopyY, canopyZ] = [
    wingZ + (chord + sweep) * 0.45,
    y + 0.8 * tall,
    values.uav ? nose - 0.25 * length : draft.seat[2],
  ];
  const front = props.find(
    ({ figures }) => Math.abs(figures.pivot?.[0] ?? 0) < wide && (figures.pivot?.[2] ?? 0) > wingZ,
  );
  const [tip, blunt] = front ? [(front.figures.pivot?.[2] ?? nose) - 0.05, 0.6] : [nose, 0.06];
  draft.add(
    body(
      [
        [tip, y - 0.15 * tall, blunt * wide, blunt * tall],
        [tip - 0.1 * length, y - 0.1 * tall, 0.7 * wide, 0.7 * tall],
        [tip - 0.25 * length, y, wide, tall],
        [tail + 0.35 * length, y, wide, tall],
        [tail, y + 0.2 * tall, 0.45 * wide, 0.45 * tall],
      ],
      OWN,
    ),
    body(
      [
        [canopyZ + 1.8 * tall, canopyY - 0.3 * tall, 0.2 * wide, 0.1 * tall],
        [canopyZ + 0.3 * tall, canopyY, 0.55 * wide, 0.6 * tall],
        [canopyZ - tall, canopyY, 0.55 * wide, 0.6 * tall],
        [canopyZ - 2.4 * tall, canopyY, 0.2 * wide, 0.15 * tall],
      ],
      GLASS,
    ),
    rod([0, y + 0.2 * tall, tail + 0.1], [0, y + 0.2 * tall, tail - 0.02 * length], 0.4 * tall, DARK),
    foil(
      [0, y, tail + 0.24 * length],
      0.22 * length,
      [0, y + tall + 0.13 * length, tail + 0.07 * length],
      0.07 * length,
      OWN,
    ),
    ...bothSides((side) => [
      foil([0, wingY, root], chord, [side * span, wingY + 0.03 * span, root - sweep], 0.08 * length, OWN),
      foil(
        [0, y + 0.2 * tall, tail + 0.17 * length],
        0.15 * length,
        [side * 0.4 * span, y + 0.2 * tall, tail + 0.06 * length],
        0.06 * length,
        OWN,
      ),
    ]),
  );
  draft.addStores(wingY, wingZ);
  const wheel = clamp(0.25 * tall, 0.03, 0.8);
  for (const [x, z] of [
    [0, tip - 0.2 * length],
    [0.9 * wide, wingZ],
    [-0.9 * wide, wingZ],
  ]) {
    const [pivot, hub]: Point[] = [
      [x, y - 0.3 * tall, z],
      [x, FLOOR + wheel, z],
    ];
    const leg = [
      rod(pivot, hub, 0.25 * wheel, STEEL, 6),
      rod(along(hub, X, -0.4 * wheel), along(hub, X, 0.4 * wheel), wheel, DARK, 10),
    ];
    draft.addPart("addpartlg", { pivot, axis: X, angle: 90 }, null, ...leg);
  }
  const rotors = new Map(draft.find("addpartrotor").map(({ name, figures }) => [name, figures]));
  for (const { parent, figures } of props) {
    const [hub, size]: [Point, number] = [
      figures.pivot ?? [0, 0, 0],
      values.enablevtol ? 0.25 * length : 0.09 * length,
    ];
    const nacelle = rod(
      along(hub, [0, 0, 1], -1.4 * size),
      along(hub, [0, 0, 1], 0.1),
      Math.min(0.3 * size, 0.6 * tall),
      STEEL,
      8,
      0.1 * size,
    );
    draft.addBlades(
      "addblade",
      figures,
      size,
      draft.addPart("addpartrotor", rotors.get(parent ?? "") ?? {}, null, nacelle),
    );
  }
}
