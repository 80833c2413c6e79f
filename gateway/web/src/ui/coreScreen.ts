/** The story's end: hacking the core, arguing with it, and its last words. */

import type { Game } from "../game";
import type { Story } from "../protocol/messages.gen";
import { button, type Child, el, enabledIf, fill, setText, whenChanged } from "./dom";
import { storyText } from "./journalScreen";
import type { Screen } from "./screens";
import { nameOf, say } from "./words";

const ANSWERS = [0, 1, 2];

export function coreScreen(game: Game, entity: number, close: () => void): Screen {
  const [{ session, voyage }, seen_in] = [game, game.session.visit];
  const [body, status] = [el("div"), el("p.status.trouble", { role: "status" })];
  let [isHacking, isOpen] = [false, true];

  /** The server sets the pace, by when it answers. */
  function hack(): void {
    isHacking = isOpen && voyage.journal.hacked < (voyage.story?.hack_steps ?? 0);
    if (!isHacking) return;
    game.walker.report();
    session.submit({ type: "examine", seen_in, entity }, (refusal) => {
      isHacking = false;
      setText(status, refusal ? nameOf("reason", refusal) : "");
      if (!refusal) hack();
    });
  }

  function argue(story: Story, round: number, answer: number): void {
    setText(status, "");
    session.submit({ type: "argue", round, answer }, (refusal) => {
      if (refusal === "wrong_answer")
        setText(status, `${storyText(story, `rebuttal.${round}`)} ${nameOf("reason", refusal)}`);
      else if (refusal && refusal !== "no_need") setText(status, nameOf("reason", refusal));
    });
  }

  function describe(story: Story): Child[] {
    const [{ hacked, round }, { hack_steps, rounds }] = [voyage.journal, story];
    if (story.stage === "won")
      return [
        el("blockquote.ending", {}, storyText(story, "ending")),
        el("p.dim", {}, say("ui.stage.won")),
        button(say("ui.resume"), close, ".main"),
      ];
    if (hacked < hack_steps)
      return [
        el("p.dim", {}, say("ui.core.about")),
        el(
          "label.gauge",
          {},
          say("ui.core.locks"),
          el("span", {}, `${hacked} / ${hack_steps}`),
          el("progress", { max: hack_steps, value: hacked }),
        ),
        enabledIf(!isHacking, button(say("ui.core.hack"), hack, ".main")),
      ];
    if (round >= rounds) return [el("blockquote", {}, "…")];
    return [
      el("p.dim", {}, say("ui.core.round", { number: round + 1, rounds })),
      el("blockquote", {}, storyText(story, `claim.${round}`)),
      el(
        "div.stacked",
        {},
        ...ANSWERS.map((n) => button(storyText(story, `answer.${round}.${n}`), () => argue(story, round, n))),
      ),
    ];
  }

  const update = whenChanged(
    () => [voyage.story, voyage.journal, isHacking],
    () => fill(body, ...(voyage.story ? describe(voyage.story) : [])),
  );
  const onLeave = () => {
    isOpen = false;
  };
  return { name: "core", title: say("ui.core.title"), content: [body, status], update, onLeave };
}
