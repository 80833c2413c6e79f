/** The lesson, the missions and the jobs under way at the edge of the screen, and what to do next. */

import type { Game } from "../game";
import { adviceFor } from "../play/advice";
import { Means } from "../play/means";
import { isMet, type Objective, objectivesOf, type Standing, standingsOf } from "../play/missions";
import type { Job, Lesson } from "../protocol/messages.gen";
import type { Settings } from "../store/settings";
import { type Child, el, fill } from "./dom";
import { keyNames } from "./keyNames";
import { filled, listOf, nameOf, say } from "./words";

const SHOWN = 3;
const LINES_SHOWN = 3;
/** Advice that the tutorial gives too. */
const TAUGHT = ["scan", "research"];

export function objectiveText({ catalogue }: Game, { kind, target }: Objective): string {
  const name = kind === "travel" ? (catalogue.bodies.get(target)?.name ?? target) : nameOf("item", target);
  return `${nameOf("ui.objective", kind)}: ${name}`;
}

export function contractTitle(item: string, amount: number): string {
  return say("ui.jobs.wanted", { items: listOf([[item, amount]]) });
}

export function titleOf({ title, objectives: [[, item, amount]] }: Job): string {
  return title || contractTitle(item, amount);
}

/** Of a contract. */
export function whereToHandIn({ catalogue }: Game, { world, at }: Job): string {
  return say("ui.jobs.board", { name: catalogue.bodies.get(world ?? "")?.name ?? "", place: at?.join(" ") ?? "" });
}

export function lessonParts({ key, number, lessons, done, needed }: Lesson, settings: Settings): Child[] {
  const count = needed > 1 && el("span", {}, `${done} / ${needed}`);
  return [
    el("div.row", {}, el("strong", {}, say("ui.lesson.title", { number, lessons })), count),
    el("div", {}, filled(nameOf("lesson", key ?? ""), keyNames(settings))),
  ];
}

export class Tracker {
  readonly root = el("div.tracker");
  private drawn = "";

  constructor(
    private readonly game: Game,
    private readonly settings: Settings,
  ) {}

  update(): void {
    const [{ catalogue, belongings, voyage }, keys, means] = [this.game, keyNames(this.settings), new Means(this.game)];
    const count = (item: string) => means.count(item);
    const standings = standingsOf(catalogue.missions.values(), belongings.missions, count);
    const aboard = say("ui.tracker.ready", keys);
    const tasks = [
      ...standings
        .filter(({ state }) => state === "active" || state === "ready")
        .map(({ mission, objectives }) => ({ title: nameOf("mission", mission.key), objectives, where: aboard })),
      ...[...belongings.jobs.values()].reverse().map((job) => ({
        title: titleOf(job),
        objectives: objectivesOf(job.objectives, job.counted, count),
        where: job.at ? whereToHandIn(this.game, job) : aboard,
      })),
    ].sort((a, b) => Number(b.objectives.every(isMet)) - Number(a.objectives.every(isMet)));
    const [lesson, advice] = [voyage.lesson?.key ? voyage.lesson : null, this.advice(means, standings)];
    const drawn = JSON.stringify([tasks, lesson, advice, keys]);
    if (drawn === this.drawn) return;
    this.drawn = drawn;
    const skip = el("small.dim", {}, say("ui.lesson.keys", keys));
    fill(
      this.root,
      lesson && el("section.lesson", {}, ...lessonParts(lesson, this.settings), skip),
      ...tasks.slice(0, SHOWN).map(({ title, objectives, where }) => this.card(title, objectives, where)),
      tasks.length > SHOWN && el("section.dim", {}, say("ui.tracker.more", { ...keys, count: tasks.length - SHOWN })),
      advice && el("section.advice", {}, advice),
    );
  }

  private advice(means: Means, standings: Standing[]): string | null {
    const [{ voyage }, next] = [this.game, adviceFor(this.game, means, standings)];
    return next && !(voyage.lesson?.key && TAUGHT.includes(next))
      ? say(`ui.tracker.${next}`, keyNames(this.settings))
      : null;
  }

  private card(title: string, objectives: Objective[], where: string): HTMLElement {
    const pressing = objectives.length > LINES_SHOWN ? objectives.filter((each) => !isMet(each)) : objectives;
    const lines = pressing
      .slice(0, LINES_SHOWN)
      .map((each) => el("div.row", {}, objectiveText(this.game, each), el("span", {}, `${each.has} / ${each.needs}`)));
    return el(
      "section",
      {},
      el("strong", { dir: "auto" }, title),
      ...lines,
      objectives.every(isMet) && el("div.ready", {}, where),
    );
  }
}
