/** Tells the player of whatever is new in the story, and lets them examine its relics. */

import type { Game } from "../game";
import type { Story } from "../protocol/messages.gen";
import { load, save } from "../store/saved";
import type { Settings } from "../store/settings";
import type { Other } from "../world/others";
import { coreScreen } from "./coreScreen";
import { button, el } from "./dom";
import { type Chapter, journalScreen, storyText } from "./journalScreen";
import { keyNames } from "./keyNames";
import type { Screen, Screens } from "./screens";
import type { Tidings } from "./tidings";
import { nameOf, say } from "./words";

export class Narrator {
  /** Of the latest news that has not been looked up. */
  private unread: Chapter | null = null;
  private story: Story | null = null;
  private memories: number | null = null;
  private core: Screen | null = null;
  private isReading = false;

  constructor(
    private readonly game: Game,
    private readonly screens: Screens,
    private readonly settings: Settings,
    private readonly tidings: Tidings,
    private readonly flash: (text: string) => void,
  ) {
    game.session.dispatch.on("story", (story) => this.hear(story));
    game.session.dispatch.on("journal", ({ memories }) => {
      if (this.story?.key && memories > (this.memories ?? memories))
        this.tell("memories", say("ui.story.memory"), storyText(this.story, `memory.${memories - 1}`));
      this.memories = memories;
    });
  }

  openJournal(): void {
    const chapter = this.unread ?? (this.game.voyage.lesson?.key ? "tutorial" : "story");
    this.unread = null;
    this.tidings.dismiss("more");
    this.screens.open(journalScreen(this.game, this.settings, chapter));
  }

  examine({ entity, model }: Other): void {
    const { game, screens } = this;
    if (model === "core") {
      this.core = coreScreen(game, entity, () => screens.close());
      screens.open(this.core);
    } else if (!this.isReading) {
      this.isReading = true;
      game.walker.report();
      game.session.submit({ type: "examine", seen_in: game.session.visit, entity }, (refusal) => {
        if (!refusal) return;
        this.isReading = false;
        this.flash(nameOf("reason", refusal));
      });
    }
  }

  private hear(story: Story): void {
    const before = this.story?.key === story.key ? this.story : null;
    if (this.story && !before) this.memories = null;
    this.story = story;
    if (!story.key) return;
    for (const [n, world] of story.fragments.entries())
      if (world === null && before?.fragments[n]) this.read(storyText(story, `fragment.${n}`), before.fragments[n]);
    // Kept in the browser, so that one who comes back hears of what was told meanwhile, and only once.
    const [key, part] = [
      `story.${this.game.session.welcome?.name}`,
      story.stage === "won" ? "ending" : `beat.${story.beats - 1}`,
    ];
    const isNews = before
      ? before.beats < story.beats || (part === "ending" && before.stage !== "won")
      : load(key) !== `${story.key}.${part}`;
    if (!isNews) return;
    save(key, `${story.key}.${part}`);
    if (!this.screens.isShowing(this.core)) this.tell("story", storyText(story, "title"), storyText(story, part));
  }

  private read(text: string, world: string): void {
    const [{ screens }, title] = [this, say("ui.story.fragment")];
    const isOwnFind = this.isReading && world === this.game.session.world;
    if (isOwnFind) this.isReading = false;
    if (isOwnFind && !screens.isOpen) {
      const content = [el("blockquote", {}, text), button(say("ui.resume"), () => screens.close(), ".main")];
      screens.open({ name: "core", title, content });
    } else this.tell("fragments", title, text);
  }

  private tell(chapter: Chapter, title: string, text: string): void {
    this.unread = chapter;
    this.tidings.dismiss(`to-${chapter}`);
    const more = el(`small.dim.more.to-${chapter}`, {}, say("ui.story.more", keyNames(this.settings)));
    this.tidings.post(el("strong", {}, title), el("div", {}, text), more);
  }
}
