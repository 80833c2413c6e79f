/** Describes missions of every kind alike: the fixed, the posted, contracts, and those of them that are taken. */

import type { Game } from "../game";
import type { Wish } from "../net/numbered";
import type { Stack } from "../play/inventory";
import { plain } from "../play/means";
import { isMet, type Objective, objectivesOf, type Standing } from "../play/missions";
import { unpacked } from "../play/staging";
import type { Contracts, Job, Mission, Posting } from "../protocol/messages.gen";
import type { Point } from "../world/torus";
import type { Entry } from "./chooser";
import { button, type Child, el, enabledIf } from "./dom";
import { drawSign } from "./markers";
import type { Outcome } from "./outcome";
import { condition, type Prices } from "./prices";
import { contractTitle, objectiveText, titleOf, whereToHandIn } from "./tracker";
import { listOf, nameOf, say } from "./words";

export class Briefs {
  constructor(
    private readonly game: Game,
    private readonly prices: Prices,
    private readonly outcome: Outcome,
  ) {}

  mission({ mission, objectives, state }: Standing): Entry {
    const [{ key, needs, repeats }, isTaken] = [mission, state === "active" || state === "ready"];
    const rewards = mission.rewards.map(([item, amount]) => plain(item, amount));
    const wish = (step: Mission["step"]) => ({ type: "mission", mission: key, step, at: this.at }) as const;
    const describe = () => [
      el("p.dim", {}, nameOf("mission_text", key)),
      ...this.terms(objectives, isTaken, rewards, repeats),
      state === "locked" &&
        condition(false, say("ui.missions.needs", { names: needs.map((each) => nameOf("mission", each)).join(", ") })),
      (state === "open" || state === "ready") && this.lacksBoard(),
      state === "open" && this.accept(wish("accept")),
      isTaken && this.ending(wish, this.isAtBoard && state === "ready", paid(rewards)),
    ];
    const tone = isTaken ? "here" : state !== "open" && "lacking";
    return {
      key,
      title: nameOf("mission", key),
      note: say(`ui.missions.${state}`),
      icon: this.icon(objectives[0]),
      tone,
      describe,
    };
  }

  job(job: Job): Entry {
    const [objectives, rewards] = [this.progress(job.objectives, job.counted), unpacked(job.rewards)];
    const [isReady, { standingBoards }] = [objectives.every(isMet), this.prices.means];
    const isThere = job.at
      ? job.world === this.game.session.world && standingBoards.some((spot) => String(spot) === String(job.at))
      : this.isAtBoard;
    const wish = (step: "finish" | "abandon") => ({ type: "end_job", job: job.key, step, at: this.at }) as const;
    const describe = () => [
      ...(job.at ? [] : this.byline(job)),
      ...this.terms(objectives, true, rewards),
      job.at ? condition(isThere, whereToHandIn(this.game, job)) : isReady && this.lacksBoard(),
      this.ending(wish, isReady && isThere, job.poster ? say("ui.jobs.handed_in") : paid(rewards)),
    ];
    const note = `${say(isReady ? "ui.missions.ready" : "ui.missions.active")} · ${job.at ? say("ui.jobs.contract") : posterOf(job)}`;
    return { key: job.key, title: titleOf(job), note, icon: this.icon(objectives[0]), tone: "here", describe };
  }

  posting(posting: Posting): Entry {
    const [{ id, title, poster }, { belongings, session }] = [posting, this.game];
    const [key, objectives] = [`posted.${id}`, this.progress(posting.objectives, [])];
    const job = belongings.jobs.get(key);
    if (job) return this.job(job);
    const [isOwn, isDone] = [poster === session.welcome?.name, belongings.missions.done.includes(key)];
    const describe = () => [
      ...this.byline(posting),
      ...this.terms(objectives, false, unpacked(posting.rewards)),
      isOwn && button(say("ui.jobs.withdraw"), () => this.outcome.ask({ type: "withdraw", posting: id })),
      ...(isOwn || isDone ? [] : [this.lacksBoard(), this.accept({ type: "take_job", posting: id, at: this.at })]),
    ];
    const note = isDone ? say("ui.missions.done") : isOwn ? say("ui.jobs.own") : posterOf(posting);
    return { key, title, note, icon: this.icon(objectives[0]), tone: isDone && "lacking", describe };
  }

  contract(at: Point, [key, wanted, amount, pay, payment]: Contracts["offers"][0]): Entry {
    const [objectives, rewards] = [this.progress([["deliver", wanted, amount]], []), [plain(pay, payment)]];
    const describe = () => [
      el("p.dim", {}, say("ui.jobs.about_contract")),
      ...this.terms(objectives, false, rewards),
      this.accept({ type: "take_contract", at, contract: key }),
    ];
    const note = say("ui.jobs.pays", { items: listOf([[pay, payment]]) });
    return { key, title: contractTitle(wanted, amount), note, icon: this.icon(objectives[0]), describe };
  }

  private get at(): Point | null {
    return this.prices.means.isAboard ? null : this.prices.means.board;
  }

  private get isAtBoard(): boolean {
    return this.prices.means.isAboard || this.prices.means.board !== null;
  }

  private lacksBoard(): Child {
    return !this.isAtBoard && condition(false, nameOf("reason", "needs_board"));
  }

  private progress(goals: Job["objectives"], counted: number[]): Objective[] {
    return objectivesOf(goals, counted, (item) => this.prices.means.count(item));
  }

  private icon({ kind, target }: Objective): HTMLElement {
    return kind === "travel" ? el("span.badge", {}, drawSign("ship")) : this.prices.icon(target);
  }

  private byline({ poster, text }: Job | Posting): Child[] {
    return [
      text && el("blockquote", { dir: "auto" }, text),
      el("p.dim", {}, poster ? say("ui.jobs.about_posted", { name: poster }) : say("ui.jobs.about_galaxy")),
    ];
  }

  private terms(objectives: Objective[], isTaken: boolean, rewards: Stack[], repeats = false): Child[] {
    const aims = objectives.map((each) => {
      const parts = [this.icon(each), el("span.label", {}, objectiveText(this.game, each))];
      return isTaken
        ? condition(isMet(each), ...parts, `${each.has} / ${each.needs}`)
        : el("div.row", {}, ...parts, each.kind !== "travel" && `× ${each.needs}`);
    });
    const heading = el("h4", {}, say(repeats ? "ui.missions.reward_each" : "ui.missions.reward"));
    return [...aims, heading, ...rewards.map((stack) => this.prices.row(stack))];
  }

  private accept(wish: Wish): HTMLElement {
    const ask = () => this.outcome.ask(wish, () => say("ui.jobs.taken"));
    return enabledIf(this.isAtBoard, button(say("ui.missions.accept"), ask, ".main"));
  }

  private ending(wish: (step: "finish" | "abandon") => Wish, mayFinish: boolean, thanks: string): HTMLElement {
    const finish = button(say("ui.missions.finish"), () => this.outcome.ask(wish("finish"), () => thanks), ".main");
    const abandon = button(say("ui.missions.abandon"), () => this.outcome.ask(wish("abandon")), ".quiet");
    return el("div.row", {}, enabledIf(mayFinish, finish), abandon);
  }
}

function paid(rewards: Stack[]): string {
  return say("ui.missions.paid", { items: listOf(rewards.map(({ item, amount }) => [item, amount])) });
}

function posterOf({ poster }: Job | Posting): string {
  return poster ? say("ui.jobs.by", { name: poster }) : say("ui.jobs.galaxy");
}
