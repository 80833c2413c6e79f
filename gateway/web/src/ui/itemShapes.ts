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
};

export function drawItem(pen: CanvasRenderingContext2D, icon: string, colour: string): void {
  for (const [style, outline] of SHAPES[icon] ?? SHAPES.nugget) {
    pen.fillStyle = style ?? colour;
    pen.fill(new Path2D(outline));
  }
}
