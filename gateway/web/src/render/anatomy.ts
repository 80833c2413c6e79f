/** Assembles an animal out of boxes, from the traits of its species. It faces +z, and its feet are at 0. */

import type { Species } from "../protocol/messages.gen";
import type { Part } from "./boxes";
import { roll } from "./patterns";

/** How a part moves or shines. */
export const Role = { rigid: 0, leg: 1, otherLeg: 2, wing: 3, tail: 4, rotor: 5, glow: 6 } as const;
const { rigid, leg, otherLeg, wing, tail, glow } = Role;
const [BONE, PUPIL, ANGRY_EYE, EMBER] = [0xf0e8d2, 0x14161c, 0xff4630, 0xffa030];

/** Each part, and its like on the other side, where a leg is out of step. */
export function paired(...parts: Part[]): Part[] {
  return parts.flatMap((part) => {
    const role = part[7] === leg ? otherLeg : part[7] === otherLeg ? leg : part[7];
    return [part, part.with(0, -part[0]).with(7, role) as Part];
  });
}

export function scaled(parts: Part[], factor: number): Part[] {
  return parts.map((part) => part.map((value, n) => (n < 6 ? value * factor : value)) as Part);
}

export function isHostile({ temper }: Species): boolean {
  return temper === "aggressive" || temper === "pack" || temper === "machine";
}

interface Trunk {
  y: number;
  wide: number;
  tall: number;
  long: number;
}

type Dice = (question: number) => number;

/** tame: it wears a collar, and its eyes are mild. */
export function animalOf(species: Species, isTame: boolean): Part[] {
  const dice: Dice = (question) => roll(species.looks, question);
  const { habitat, colours } = species;
  const legLength = habitat === "water" ? 0 : habitat === "air" ? 0.15 : 0.2 + 0.3 * dice(0);
  const [wide, tall, long] = [0.36 + 0.26 * dice(1), 0.3 + 0.16 * dice(2), 0.6 + 0.45 * dice(3)];
  const trunk = { y: legLength + tall / 2, wide, tall, long };
  const parts: Part[] = [
    [0, trunk.y, 0, wide, tall, long, colours[0], rigid],
    ...limbsOf(species, trunk, legLength, dice),
    ...backOf(species, trunk, dice),
    ...headOf(species, trunk, dice, isTame),
  ];
  const reach = (axis: number) => Math.max(...parts.map((part) => Math.abs(part[axis]) + part[axis + 3] / 2));
  // A fish or a bird is flat, and would be huge at its species' full height.
  return scaled(parts, species.size / Math.max(reach(0), reach(1), reach(2)));
}

function limbsOf({ habitat, colours }: Species, { y, wide, tall, long }: Trunk, length: number, dice: Dice): Part[] {
  const [coat, trim] = colours;
  if (habitat === "water")
    return [
      [0, y, -long / 2 - 0.2, 0.05, tall, 0.42, trim, tail],
      ...paired([wide / 2 + 0.14, y - tall / 4, long / 6, 0.3, 0.04, 0.22, trim, wing]),
    ];
  const pairs = habitat === "air" ? 1 : [1, 2, 2, 3][Math.floor(4 * dice(4))];
  const thick = (habitat === "air" ? 0.06 : 0.1 + 0.08 * dice(5)) * (pairs === 3 ? 0.7 : 1);
  const legs = Array.from({ length: pairs }, (_, n): Part => {
    const z = pairs === 1 ? 0 : (n / (pairs - 1) - 0.5) * (long - thick - 0.06);
    return [wide / 2 - thick * 0.4, length / 2 + 0.03, z, thick, length + 0.06, thick, trim, n % 2 ? otherLeg : leg];
  });
  const [tailLength, isFlat] = [0.15 + 0.45 * dice(6), habitat === "air" || habitat === "shore"];
  return [
    ...paired(...legs),
    ...(habitat === "air" ? paired([wide / 2 + 0.42, y + tall / 3, 0, 0.86, 0.04, long * 0.65, trim, wing]) : []),
    [
      0,
      y + tall / 4,
      -(long + tailLength) / 2 + 0.02,
      isFlat ? wide * 0.7 : 0.1,
      isFlat ? 0.05 : 0.1,
      tailLength,
      coat,
      tail,
    ],
  ];
}

/** Stripes, spines, a shell or a fin. */
function backOf({ habitat, colours }: Species, { y, wide, tall, long }: Trunk, dice: Dice): Part[] {
  const [colour, role] = habitat === "lava" ? [EMBER, glow] : [colours[1], habitat === "cave" ? glow : rigid];
  const [top, along] = [y + tall / 2, [-0.3, 0, 0.3].map((share) => share * long)];
  const backs: Part[][] = [
    along.map((z) => [0, y + 0.04, z, wide + 0.02, tall - 0.06, long / 9, colour, role]),
    along.map((z) => [0, top + 0.07, z, 0.06, 0.16, 0.1, colour, role]),
    [[0, top + 0.02, -0.03, wide + 0.08, 0.18, long * 0.75, colour, role]],
    [[0, top + 0.1, -0.05, 0.04, 0.22, long * 0.55, colour, role]],
  ];
  return backs[habitat === "water" ? 3 : Math.floor(4 * dice(7))];
}

function headOf(species: Species, trunk: Trunk, dice: Dice, isTame: boolean): Part[] {
  const [[coat, trim], isFierce] = [species.colours, isHostile(species) && !isTame];
  const side = 0.26 + 0.12 * dice(8);
  const neck = species.habitat === "water" ? 0 : 0.12 + 0.35 * dice(9) ** 2;
  const [y, z, snout] = [trunk.y + neck, trunk.long / 2 + side * 0.35, 0.06 + 0.16 * dice(10)];
  const [face, crown] = [z + side / 2, y + side / 2];
  const crowns: Part[][] = [
    paired([side * 0.36, crown + 0.06, z - side / 4, 0.08, 0.14, 0.04, trim, rigid]),
    paired([side * 0.3, crown + 0.09, z, 0.045, 0.2, 0.045, BONE, rigid]),
    paired(
      [side * 0.2, crown + 0.08, z, 0.02, 0.18, 0.02, PUPIL, rigid],
      [side * 0.2, crown + 0.18, z, 0.06, 0.06, 0.06, trim, glow],
    ),
    [],
  ];
  return [
    [0, trunk.y + neck / 2, trunk.long / 2, side * 0.6, neck + 0.1, side * 0.6, coat, rigid],
    [0, y, z, side, side, side, coat, rigid],
    [0, y - side / 4, face + snout / 2, side * 0.6, side * 0.35, snout, trim, rigid],
    ...paired([
      side * 0.33,
      y + side / 6,
      face - 0.02,
      side * 0.37,
      0.09,
      0.06,
      isFierce ? ANGRY_EYE : BONE,
      isFierce ? glow : rigid,
    ]),
    ...paired([side * 0.28, y + side / 6, face, 0.045, 0.06, 0.04, PUPIL, rigid]),
    ...(isHostile(species)
      ? paired([side * 0.2, y - side / 2, face + snout - 0.03, 0.035, 0.1, 0.035, BONE, rigid])
      : []),
    ...(isTame ? [[0, y, z - side / 2, side + 0.05, side + 0.05, 0.06, 0x58e0a0, glow] as Part] : []),
    ...crowns[Math.floor(4 * dice(11))],
  ];
}
