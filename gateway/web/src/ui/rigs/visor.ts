/** What is drawn over the view: the seat's HUD script, where a round would land, a lock, and the team's marks. */

import type { Berth } from "../../crew/berth";
import { cellsOf, openBlocks } from "../../crew/cells";
import { impactOf } from "../../crew/gunsight";
import { OPEN } from "../../crew/motion/contact";
import { readingsOf } from "../../crew/script/readings";
import { runScript } from "../../crew/script/run";
import type { Game } from "../../game";
import type { View } from "../../render/view";
import { fromHull } from "../../rigs/pose";
import type { Settings } from "../../store/settings";
import type { Point } from "../../world/torus";
import { along } from "../../world/ways";
import { keyName } from "../keyNames";
import { Painter } from "./painter";

const [MOST_MARKS, RANGE_BLOCKS] = [64, 400];
const [WHITE, AMBER, RED] = ["#ffffffe0", "#ffd166", "#ff3a28"];
const MISSILE_SCRIPT = "tv_missile";

export class Visor {
  private readonly painter = new Painter();
  readonly root = this.painter.canvas;

  constructor(
    private readonly game: Game,
    private readonly view: View,
    private readonly settings: Settings,
  ) {}

  update(): void {
    const { crew, approach, streaming, walker } = this.game;
    const { berth, dials } = crew;
    this.root.hidden = !berth && !approach.isRanging && !dials.marks.length;
    if (this.root.hidden) return;
    this.painter.clear();
    if (approach.isRanging) this.drawRangefinder();
    if (berth) this.drawSeat(berth);
    for (const [sort, ...at] of dials.marks.slice(0, MOST_MARKS)) {
      const blocks = streaming.terrain.torus.distance(walker.eye, at);
      this.drawAt(along(at, [0, 1, 0], sort === "block" ? 0 : 2), sort === "block" ? AMBER : RED, () => {
        this.painter.line(0, -3, -3, -9, 3, -9, 0, -3);
        this.painter.write(blocks.toFixed(0), 0, -18);
      });
    }
  }

  private drawSeat(berth: Berth): void {
    const [{ game, painter }, { pen }] = [this, this.painter];
    const { crew, packs, streaming, catalogue, others } = game;
    const { outlook, weapon, guided, dials } = crew;
    const [cells, sky] = [cellsOf(streaming.terrain, catalogue), cellsOf(streaming.terrain, catalogue, OPEN)];
    const impact = weapon && !guided ? impactOf(berth, dials.weapon.weapon ?? 0, weapon, outlook.view, sky) : null;
    const script = guided ? MISSILE_SCRIPT : outlook.isBehind(berth) ? "" : berth.script;
    const props = {
      picture: (name: string) => packs.image(`textures/gui/${name}.png`),
      ...{ blips: dials.blips, camera: fromHull(berth.rig.pose, outlook.view) },
    };
    const key = keyName(this.settings.keys.inventory);
    runScript(
      script,
      (id) => packs.index.huds.get(id),
      readingsOf(game, berth, { size: painter.size, key, impact, cells }),
      (name, numbers, text, colour) => painter.paint(name, numbers, text, colour, props),
    );
    pen.fillStyle = WHITE;
    if (!outlook.isBehind(berth) || !berth.isAircraft) pen.fillRect(-0.6, -0.6, 1.2, 1.2);
    if (impact) this.drawAt(impact.at, dials.weapon.is_reloading ? RED : WHITE, () => this.ring(4, 1));
    const [{ lock }, target] = [dials.weapon, others.all.get(dials.weapon.target ?? -1)];
    if (target)
      this.drawAt(along(target.position, [0, 1, 0], 1), lock < 1 ? AMBER : RED, () => {
        pen.strokeRect(-7, -7, 14, 14);
        pen.lineWidth *= 2;
        this.ring(12, lock);
      });
  }

  private drawRangefinder(): void {
    const [{ walker, streaming, catalogue, approach }, { painter }, { pen }] = [this.game, this, this.painter];
    const [{ terrain }, { eye, gaze }, [width, height]] = [streaming, walker, painter.size];
    const blocks = approach.nearest(openBlocks(cellsOf(terrain, catalogue, OPEN), eye, gaze, RANGE_BLOCKS, 0.5)).blocks;
    pen.fillStyle = "#000d";
    pen.rect(-width / 2, -height / 2, width, height);
    pen.roundRect(-190, -115, 380, 230, 115);
    pen.fill("evenodd");
    pen.fillStyle = AMBER;
    painter.write(blocks < RANGE_BLOCKS ? blocks.toFixed(0) : "---", 0, 10);
  }

  private ring(radius: number, share: number): void {
    const { pen } = this.painter;
    pen.beginPath();
    pen.arc(0, 0, radius, -Math.PI / 2, (2 * share - 0.5) * Math.PI);
    pen.save();
    Object.assign(pen, { strokeStyle: "#0007", lineWidth: pen.lineWidth + 0.8 });
    pen.stroke();
    pen.restore();
    pen.stroke();
  }

  /** With the pen's origin where a place is seen. */
  private drawAt(place: Point, colour: string, draw: () => void): void {
    const [{ pen, size }, { x, y, isAhead }] = [this.painter, this.view.project(place)];
    if (!isAhead || Math.max(Math.abs(x), Math.abs(y)) > 1) return;
    pen.save();
    pen.translate((x * size[0]) / 2, (-y * size[1]) / 2);
    Object.assign(pen, { fillStyle: colour, strokeStyle: colour });
    draw();
    pen.restore();
  }
}
