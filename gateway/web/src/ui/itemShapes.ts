/** The icons of items that are no block, as outlines on a square of 96. */

/** No style stands for the item's own colour. */
type Part = [style: string | null, outline: string];

const [LIGHT, SHADE, STEEL, DARK] = ["rgb(255 255 255 / 40%)", "rgb(0 0 20 / 30%)", "#dfe5ea", "#4c5564"];
const disc = (x: number, y: number, radius: number) =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0z`;

// biome-ignore format: a table
const SHAPES: Record<string, Part[]> = {
  nugget: [[null, "M46 12l28 18 6 34-30 22-32-18 4-38z"], [LIGHT, "M46 12l28 18-26 14-26-14z"], [SHADE, "M74 30l6 34-30 22-2-42z"]],
  ingot: [[null, "M16 46l46-20 20 10 8 20-54 24-28-16z"], [LIGHT, "M16 46l46-20 20 10-46 22z"], [SHADE, "M36 58l46-22 8 20-54 24z"]],
  plate: [[null, "M6 46l46-22 38 18v9l-46 24-38-20z"], [SHADE, "M6 46l38 20 46-24v9l-46 24-38-20z"], [LIGHT, disc(22, 46, 3) + disc(52, 31, 3) + disc(75, 42, 3) + disc(44, 58, 3)]],
  coil: [[DARK, "M18 14h60v10h-60zM18 72h60v10h-60z"], [null, "M25 24h46v48h-46zM71 62h17v18h-5v-13h-12z"], [SHADE, "M25 32h46v3h-46zM25 42h46v3h-46zM25 52h46v3h-46zM25 62h46v3h-46z"], [LIGHT, "M32 24h7v48h-7z"]],
  chip: [[STEEL, "M10 30h76v6h-76zM10 45h76v6h-76zM10 60h76v6h-76zM30 10h6v76h-6zM45 10h6v76h-6zM60 10h6v76h-6z"], [null, "M20 20h56v56h-56z"], ["#1c2230", "M35 35h26v26h-26z"]],
  cell: [[STEEL, "M39 8h18v10h-18z"], [DARK, "M26 16h44v72h-44z"], [null, "M31 26h34v56h-34z"], ["white", "M52 32l-14 25h9l-3 19 14-26h-9z"]],
  cog: [[null, `${disc(48, 48, 29)}`], [null, "M40 8h16v80h-16z"], [null, "M8 40h80v16h-80z"], [null, "M14 25l11-11 57 57-11 11z"], [null, "M71 14l11 11-57 57-11-11z"], [SHADE, disc(48, 48, 19)], ["#1c2230", disc(48, 48, 9)]],
  lens: [[DARK, disc(48, 48, 36)], [null, disc(48, 48, 29)], ["white", "M28 46a21 21 0 0 1 18-18l2 7a15 15 0 0 0-13 13z"]],
  drill: [[DARK, "M19 63l16-6 9 31-16 6z"], [null, "M4 46l42-16 10 25-42 16z"], [DARK, "M41 28l8-3 12 31-8 3z"], [STEEL, "M51 30l36-2-28 22z"], ["#7fe9f5", "M15 50l16-7 2 6-16 6z"]],
  scanner: [[STEEL, "M60 6h5v20h-5z"], [DARK, "M38 60h20v30h-20z"], [null, "M22 22h52v44h-52z"], ["#0c1a22", "M28 28h40v26h-40z"], ["#7fe9f5", "M28 41h11l5-10 8 17 4-7h12v3h-10l-6 11-8-17-3 6h-13z"]],
  blade: [[null, "M86 10l-5 21-38 33-11-11 33-38z"], [SHADE, "M86 10l-5 21-38 33-5-6z"], [DARK, "M30 58l8 8-19 20-9-9z"], [STEEL, "M25 45l26 26-6 6-26-26z"]],
  gun: [[DARK, "M20 48h20l-7 34h-20zM68 31h21v12h-21z"], [null, "M10 26h62v24h-62z"], [LIGHT, "M10 26h62v6h-62z"], ["#7fe9f5", "M36 36h26v6h-26z"], [STEEL, "M40 50h12v11h-15l1-4h10v-4h-8z"]],
  tank: [[STEEL, "M43 10h10v14h-10zM35 7h26v6h-26z"], [null, "M28 40a20 20 0 0 1 40 0v42a8 8 0 0 1-8 8h-24a8 8 0 0 1-8-8z"], ["white", "M28 48h40v11h-40z"], [SHADE, "M58 23a20 20 0 0 1 10 17v42a8 8 0 0 1-8 8h-2z"]],
  armour: [[null, "M34 14q14 12 28 0l24 12-6 20-8-3v41h-48v-41l-8 3-6-20z"], [LIGHT, "M30 32h16v20h-16zM50 32h16v20h-16z"], [SHADE, "M24 60h48v5h-48zM24 72h48v12h-48z"]],
  helmet: [[null, "M14 48a34 34 0 0 1 68 0v28h-68z"], ["#16304a", "M24 40q24-10 48 0v18q-24 10-48 0z"], [LIGHT, "M29 43l12-3v6l-12 3z"], [DARK, "M18 76h60v9h-60z"]],
  boots: [[null, "M26 12h32v44l26 12v12h-58z"], [DARK, "M24 78h62v9h-62zM23 10h38v9h-38z"], [LIGHT, "M44 26h14v26h-14z"]],
  jetpack: [[DARK, "M36 24h24v34h-24zM19 62h20v8h-20zM57 62h20v8h-20z"], [null, "M16 24a13 13 0 0 1 26 0v38h-26zM54 24a13 13 0 0 1 26 0v38h-26z"], [LIGHT, "M21 22h5v36h-5zM59 22h5v36h-5z"], ["#7fe9f5", "M21 70h16l-8 21zM59 70h16l-8 21z"]],
  torch: [[LIGHT, "M60 34l32-16v60l-32-16z"], [DARK, "M6 39h36l10-9h8v36h-8l-10-9h-36z"], [null, "M58 30h8v36h-8z"], [STEEL, "M20 35h11v5h-11z"]],
  gadget: [[STEEL, "M27 8h5v20h-5z"], [DARK, "M18 26h60v58h-60z"], [null, disc(48, 52, 20)], [SHADE, disc(48, 52, 13)], ["white", disc(48, 52, 6)], [STEEL, "M24 76h14v4h-14z"]],
  bike: [["#7fe9f5", "M14 72h22l-4 7h-14zM58 72h22l-4 7h-14z"], [DARK, "M12 62h70v9h-70zM16 36h28v9h-28zM64 46l-7-20h-9v-5h13l9 25z"], [null, "M6 44h66l20 12-6 7h-74z"], [LIGHT, "M6 44h66l8 5h-73z"]],
  berry: [["#5fae4a", "M48 34q-2-22 24-24-2 22-24 24z"], [null, disc(48, 42, 16)], [null, disc(31, 64, 18)], [null, disc(65, 64, 18)], [LIGHT, disc(43, 36, 4) + disc(25, 58, 5) + disc(59, 58, 5)]],
  meat: [["#f2ecdf", "M40 50l7 7-20 20-7-7z"], ["#f2ecdf", disc(17, 72, 7) + disc(25, 81, 7)], [null, "M33 52q2-40 32-40a22 22 0 0 1 20 22q-2 28-40 30z"], [LIGHT, "M48 32q6-12 18-12v6q-8 0-13 9z"]],
  ration: [[null, "M14 26h68l-4 6 4 6-4 6 4 6-4 6 4 6-4 6 4 4h-68l4-4-4-6 4-6-4-6 4-6-4-6 4-6z"], [SHADE, "M24 26h4v46h-4zM68 26h4v46h-4z"], ["white", "M34 38h28v22h-28z"], [DARK, "M38 43h20v4h-20zM38 51h13v4h-13z"]],
  flask: [[STEEL, "M39 14h18v22l22 42q3 10-8 10h-46q-11 0-8-10l22-42z"], [null, "M34 54h28l12 25q1 4-4 4h-44q-5 0-4-4z"], [DARK, "M36 8h24v9h-24z"], [LIGHT, disc(42, 70, 4) + disc(55, 64, 3)]],
  medpack: [[DARK, "M34 16h28v14h-6v-8h-16v8h-6z"], [null, "M10 28h76v54h-76z"], [SHADE, "M10 74h76v8h-76z"], ["#2fae6a", "M42 35h12v11h11v12h-11v11h-12v-11h-11v-12h11z"]],
  can: [[STEEL, "M60 16l10-8 10 12-10 8z"], [null, "M20 14h34l22 22v52h-56z"], ["#1c2230", "M27 20h22v8h-22z"], [SHADE, "M30 40h36v40h-36z"], ["white", "M48 46q12 15 10 21a10 9 0 0 1-20 0q-2-6 10-21z"]],
  parachute: [[STEEL, "M10 44l36 34h4l36-34h-4l-31 29 11-29h-3l-11 29-11-29h-3l11 29-31-29z"], [null, "M8 46a40 38 0 0 1 80 0q-13-8-26 0-14-8-28 0-13-8-26 0z"], ["white", "M48 8q15 12 14 38-14-8-28 0-1-26 14-38z"], [DARK, "M39 74h18v16h-18z"]],
  chain: [[null, `${disc(25, 71, 18)}M15 71a10 10 0 1 1 20 0a10 10 0 1 1-20 0z`], [null, `${disc(71, 25, 18)}M61 25a10 10 0 1 1 20 0a10 10 0 1 1-20 0z`], [STEEL, "M27 61l34-34a6 6 0 0 1 8 8l-34 34a6 6 0 0 1-8-8z"]],
  controller: [[STEEL, "M22 8h4v28h-4zM70 8h4v28h-4z"], [null, "M14 34h68l8 42-14 8-12-12h-32l-12 12-14-8z"], ["#7fe9f5", "M37 40h22v16h-22z"], [DARK, disc(24, 54, 8) + disc(72, 54, 8)]],
  binoculars: [[DARK, "M22 16h16v14h-16zM58 16h16v14h-16zM40 38h16v18h-16z"], [null, "M18 28h24l2 38h-36zM54 28h24l10 38h-36z"], [DARK, disc(26, 66, 18) + disc(70, 66, 18)], ["#7fe9f5", disc(26, 66, 12) + disc(70, 66, 12)]],
  helicopter: [[STEEL, "M22 22h70v4h-70zM55 26h5v10h-5zM38 74h48v4h-48zM48 66h4v8h-4zM70 66h4v8h-4z"], [null, "M4 30h7l5 14h20l8-9h24q18 8 20 22l-8 10h-36l-10-14h-28z"], ["#7fe9f5", "M64 39h4q12 5 16 16h-20z"]],
  plane: [[null, "M48 4l8 22v12l34 26v9l-34-8v10l12 10v6l-20-4-20 4v-6l12-10v-10l-34 8v-9l34-26v-12z"], [SHADE, "M56 38l34 26v9l-34-8zM40 38l-34 26v9l34-8z"], ["#7fe9f5", "M48 18l4 10v12h-8v-12z"]],
  tracks: [[STEEL, "M60 32h32v6h-32z"], [null, "M28 26h28l8 8v10h18l8 12h-84l6-12h12z"], [DARK, "M6 56h84l-12 20h-60z"], [STEEL, disc(24, 65, 6) + disc(40, 65, 6) + disc(56, 65, 6) + disc(72, 65, 6)]],
  rover: [[STEEL, "M12 30h36v16h-36z"], [null, "M6 46h48v-22h22l14 22v18h-84z"], ["#7fe9f5", "M60 29h13l10 17h-23z"], [DARK, disc(19, 67, 11) + disc(43, 67, 11) + disc(75, 67, 11)], [STEEL, disc(19, 67, 4) + disc(43, 67, 4) + disc(75, 67, 4)]],
  boat: [[STEEL, "M26 30h28l12 20h-40z"], ["#7fe9f5", "M42 34h10l8 13h-18z"], [null, "M8 50h84l-18 22h-62z"], ["#4f86d9", "M4 70q11-7 22 0t22 0 22 0 22 0v9h-88z"]],
  turret: [[STEEL, "M48 36l36-24 4 6-36 24zM54 45l36-24 3 6-35 24z"], [DARK, "M38 60h16v14l24 8v6h-64v-6l24-8z"], [null, "M22 42l26-14 16 24-6 12h-32z"]],
  drone: [[DARK, "M22 27l5-5 47 47-5 5zM69 22l5 5-47 47-5-5z"], [LIGHT, disc(24, 24, 17) + disc(72, 24, 17) + disc(24, 72, 17) + disc(72, 72, 17)], [STEEL, "M9 22h30v4h-30zM57 22h30v4h-30zM9 70h30v4h-30zM57 70h30v4h-30z"], [null, disc(48, 48, 15)], ["#7fe9f5", disc(48, 48, 6)]],
  container: [[DARK, "M6 24h84v52h-84z"], [null, "M11 29h74v42h-74z"], [SHADE, "M19 33h5v34h-5zM32 33h5v34h-5zM45 33h5v34h-5zM58 33h5v34h-5zM71 33h5v34h-5z"]],
  grenade: [[DARK, "M38 14h18v18h-18z"], [null, disc(46, 58, 29)], [SHADE, "M18 52h56v5h-56zM19 66h54v5h-54z"], [STEEL, "M40 10h20q20 14 22 44h-6q-4-26-18-37h-18z"]],
};

export function drawItem(pen: CanvasRenderingContext2D, icon: string, colour: string): void {
  for (const [style, outline] of SHAPES[icon] ?? SHAPES.nugget) {
    pen.fillStyle = style ?? colour;
    pen.fill(new Path2D(outline));
  }
}
