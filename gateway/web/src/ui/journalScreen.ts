/** The story so far, its fragments, the player's memories, and the tutorial. */

import type { Game } from "../game";
import type { Story, Tutor } from "../protocol/messages.gen";
import type { Settings } from "../store/settings";
import { button, type Child, el, fill, whenChanged } from "./dom";
import { Outcome } from "./outcome";
import type { Screen } from "./screens";
import { type Pane, Tabs } from "./tabs";
import { lessonParts } from "./tracker";
import { filled, nameOf, say } from "./words";

export type Chapter = "story" | "fragments" | "memories" | "tutorial";

/** part: as in `beat.3`. */
export function storyText({ key }: Story, part: string): string {
  return nameOf("story", `${key}.${part}`);
}

export function journalScreen(game: Game, settings: Settings, first: Chapter): Screen {
  const { voyage, catalogue } = game;
  const passages = (story: Story, kind: string, count: number) =>
    Array.from({ length: count }, (_, n) => el("blockquote", {}, storyText(story, `${kind}.${n}`)));

  function pane(describe: () => Child[], ...footer: Child[]): Pane {
    const root = el("div.reading");
    const draw = () => fill(root, ...describe());
    return {
      content: [root, ...footer],
      update: whenChanged(() => [voyage.story, voyage.journal, voyage.lesson], draw),
    };
  }

  const chapter = (describe: (story: Story) => Child[]) => () =>
    pane(() => (voyage.story?.key ? describe(voyage.story) : [el("p.dim", {}, say("ui.story.none"))]));

  function told(story: Story): Child[] {
    const { score, next_score, beats, stage } = story;
    const hidden = [...catalogue.systems.values()].find((system) => system.hidden)?.name ?? "";
    const next = next_score !== null && stage === "search";
    const earlier = passages(story, "beat", beats).reverse();
    for (const [n, passage] of earlier.entries()) passage.prepend(el("small.dim.beat", {}, String(beats - n)));
    return [
      el("h3", {}, storyText(story, "title")),
      next &&
        el(
          "label.gauge",
          {},
          say("ui.story.next"),
          el("span", {}, `${score} / ${next_score}`),
          el("progress", { max: next_score, value: score }),
        ),
      el("p.dim", {}, filled(nameOf("ui.stage", stage), { name: hidden })),
      stage === "won" && el("blockquote.ending", {}, storyText(story, "ending")),
      ...earlier,
    ];
  }

  function fragments(story: Story): Child[] {
    const entries = story.fragments.map((world, n) => {
      const body = catalogue.bodies.get(world ?? "");
      if (world === null) return el("blockquote", {}, storyText(story, `fragment.${n}`));
      const system = catalogue.systems.get(body?.system ?? "")?.name ?? "";
      return el("blockquote.unread", {}, say("ui.story.lies", { name: body?.name ?? world, system }));
    });
    return [el("p.dim", {}, say("ui.story.about_fragments")), ...entries];
  }

  const memories = (story: Story) => [
    el("p.dim", {}, say("ui.story.about_memories")),
    ...passages(story, "memory", voyage.journal.memories),
  ];

  function tutorial(): Pane {
    const outcome = new Outcome(game);
    const step = (step: Tutor["step"]) => button(say(`ui.lesson.${step}`), () => outcome.ask({ type: "tutor", step }));
    const describe = () =>
      voyage.lesson?.key
        ? [
            el("blockquote", {}, ...lessonParts(voyage.lesson, settings)),
            el("div.answers", {}, step("skip"), step("end"), step("restart")),
          ]
        : [el("p.dim", {}, say("ui.lesson.over")), step("restart")];
    return pane(describe, outcome.root);
  }

  const panes = { story: chapter(told), fragments: chapter(fragments), memories: chapter(memories), tutorial };
  const tabs = new Tabs(panes, (name) => say(`ui.tab.${name}`), first);
  return {
    name: "journal",
    title: say("ui.action.journal"),
    content: [tabs.root],
    update: (elapsedS) => tabs.update(elapsedS),
  };
}
